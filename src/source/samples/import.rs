//! Places a sample profile on a binary's blocks, whether or not it was recorded on that build.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Importer;
use super::records::{self, Recorded};
use super::{locations, renames};
use crate::binary::{Binary, FuncId};
use crate::names;
use crate::profile::llvm_sample::{Record, SampleProfile};
use crate::profile::{FunctionProfile, Header, Loaded, Profile};
use crate::source::SourceCounts;
use crate::source::build::Graphs;
use crate::source::graph::{SourceGraph, Symbol, plain_name};
use crate::source::reader::{Aligned, Target};
use crate::support::{Problem, sorted_set};

/// How many calls deep renamed functions are followed.
const RENAME_ROUNDS: usize = 2;

struct Function {
    graph: SourceGraph,
    /// By block, how many rounds of a loop one run stands for.
    duplication: Vec<u32>,
}

/// The counts of lines that the binary no longer has are left unplaced. Fails if the binary's debug data cannot say where a line of the profile is.
pub fn place_sample_profile(samples: &SampleProfile, binary: &Binary) -> Result<Loaded, Problem> {
    locations::check_discriminators(binary)?;
    let recorded: Vec<Recorded> = samples.0.par_iter().map(|(name, record)| Recorded::of(name, record)).collect();
    let (graphs, targets) = recorded.into_iter().map(|each| ((each.graph, each.flow), each.targets)).unzip();
    let counts = SourceCounts::of_graphs(graphs);
    let symbols: Vec<Symbol> = binary.functions().par_iter().map(|function| Symbol::of(&function.name)).collect();
    let functions = functions_in(samples, &counts, binary, &symbols)?;
    let aligned = Aligned::new(&counts, &functions.values().map(|function| &function.graph).collect::<Vec<_>>());

    let real = || ids(binary).filter(|&id| !binary.function(id).is_plt_stub).rev();
    let by_symbol = real().map(|id| (symbols[id.index()].stable, id));
    let by_symbol = by_symbol.chain(real().map(|id| (symbols[id.index()].exact, id))).collect();
    let importer = Importer { binary, counts: &counts, targets, by_symbol };
    let was_inlined = |(_, function): &(&FuncId, &Function)| !counts.by_name.contains_key(&function.graph.name);
    let only_inlined = functions.iter().filter(was_inlined).map(|(id, _)| id.0 + 1).collect();
    let place = |(id, function): (FuncId, Function)| {
        let target = aligned.target(function.graph);
        let has_moved = has_moved(&target);
        (importer.profile(id, &aligned, &target, &function.duplication, has_moved), has_moved, target.code.lines)
    };
    let (mut placed, mut moved, mut is_found) = (Vec::new(), Vec::new(), vec![false; counts.lines.len()]);
    for (profile, has_moved, lines) in functions.into_par_iter().map(place).collect::<Vec<_>>() {
        for line in lines.into_iter().flatten() {
            is_found[line as usize] = true;
        }
        if let Some(profile) = profile {
            if has_moved {
                moved.push(profile.name.clone());
            }
            placed.push(profile);
        }
    }
    drop_uncalled(&mut placed, &only_inlined);
    let unplaced = unplaced(samples, &counts, &is_found);
    Ok(Loaded { profile: finish(binary, placed), unplaced, moved, warnings: Vec::new() })
}

fn ids(binary: &Binary) -> impl DoubleEndedIterator<Item = FuncId> {
    (0..binary.functions().len() as u32).map(FuncId)
}

fn add_names(name: &str, record: &Record, names: &mut FxHashSet<u64>) {
    if record.total > 0 || record.head > 0 {
        names.insert(Symbol::of(name).stable);
    }
    for ((_, callee), inlined) in &record.inlined {
        add_names(callee, inlined, names);
    }
}

/// The functions that ran, inlined or not, with renamed ones under their old names.
fn functions_in(
    samples: &SampleProfile,
    counts: &SourceCounts,
    binary: &Binary,
    symbols: &[Symbol],
) -> Result<BTreeMap<FuncId, Function>, Problem> {
    let (mut graphs, mut ran) = (Graphs::new(binary), FxHashSet::default());
    graphs.keeps_layout = true;
    for (name, record) in &samples.0 {
        add_names(name, record, &mut ran);
    }
    let read = |ids: Vec<FuncId>| -> Vec<(FuncId, Function)> {
        let read =
            |id| records::of_function(&graphs, id).map(|(graph, duplication)| (id, Function { graph, duplication }));
        ids.into_par_iter().filter_map(read).collect()
    };
    let namesakes: Vec<FuncId> = ids(binary).filter(|id| ran.contains(&symbols[id.index()].stable)).collect();
    let mut functions = BTreeMap::from_iter(read(namesakes.clone()));
    if functions.is_empty() && !namesakes.is_empty() {
        return Err(locations::no_first_lines(binary));
    }

    let old_names: FxHashSet<u32> =
        counts.functions.iter().flat_map(|old| renames::names_in(&old.code.graph)).collect();
    let mut renamed = FxHashMap::default();
    for _ in 0..RENAME_ROUNDS {
        let known: Vec<&SourceGraph> = functions.values().map(|function| &function.graph).collect();
        renamed.extend(renames::find(counts, &Aligned::new(counts, &known), &known));
        // A callee that keeps its plain name may have other parameters or another namespace.
        let was_known = |name: u32| old_names.contains(renamed.get(&name).unwrap_or(&name));
        let calls = functions.keys().filter_map(|&id| binary.any_cfg(id)).flat_map(|cfg| &cfg.calls);
        let calls = calls.filter(|site| graphs.callee_name(site.callee).is_some_and(was_known));
        let callees = calls.filter_map(|site| site.callee.function()).filter(|id| !functions.contains_key(id));
        let more = read(sorted_set(callees.collect()));
        functions.extend(more);
        for function in functions.values_mut() {
            renames::apply(&renamed, &mut function.graph);
        }
    }

    let found: FxHashSet<u32> = functions.values().flat_map(|function| renames::names_in(&function.graph)).collect();
    let records = samples.0.iter().map(|(name, record)| (&**name, record));
    let lost: Vec<_> =
        records.filter(|&(name, record)| record.total > 0 && !found.contains(&plain_name(name))).collect();
    let strangers = ids(binary).filter(|id| !functions.contains_key(id) && !binary.function(*id).is_plt_stub);
    let strangers: Vec<_> = strangers.map(|id| (id, names::symbol(&binary.function(id).name))).collect();
    let mut taken = FxHashSet::default();
    for (name, record, id) in renames::like_names(&lost, &strangers) {
        if let Some((_, mut function)) = read(vec![id]).pop()
            && !functions.contains_key(&id)
            && renames::has_same_lines(&function.graph, record)
            && taken.insert(name)
        {
            renamed.insert(function.graph.name, plain_name(name));
            renames::apply(&renamed, &mut function.graph);
            function.graph.symbol = Symbol::of(name);
            functions.insert(id, function);
        }
    }
    Ok(functions)
}

fn has_moved(target: &Target) -> bool {
    let graph = &target.code.graph;
    let is_in_place = |site: usize| {
        target.code.lines[site].is_some_and(|line| Some(line) == target.counts.lines.row(graph.sites[site].line))
    };
    !graph.steps.iter().filter_map(|step| step.site).all(|site| is_in_place(site as usize))
}

/// For each record, the counts of its lines that no line of the binary was aligned with.
fn unplaced(samples: &SampleProfile, counts: &SourceCounts, is_found: &[bool]) -> Vec<(String, u64)> {
    let mut unplaced = Vec::new();
    for (name, old) in samples.0.keys().zip(&counts.functions) {
        let mut weight = 0.0;
        for (step, count) in old.code.graph.steps.iter().zip(&old.flow.nodes) {
            if let Some(site) = step.site.filter(|_| step.callee.is_none())
                && let Some(row) = old.code.lines[site as usize]
                && !is_found[row as usize]
                && !counts.lines.is_lonely(row as usize)
            {
                weight += count;
            }
        }
        if weight > 0.0 {
            unplaced.push((name.to_string(), weight as u64));
        }
    }
    unplaced
}

/// A function that was only inlined before has counts only if it is called now.
fn drop_uncalled(functions: &mut Vec<FunctionProfile>, only_inlined: &FxHashSet<u32>) {
    let calls = functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.calls);
    let called: FxHashSet<u32> = calls.map(|call| call.callee).collect();
    functions.retain(|function| called.contains(&function.id) || !only_inlined.contains(&function.id));
}

fn finish(binary: &Binary, functions: Vec<FunctionProfile>) -> Profile {
    let calls = functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.calls);
    let is_listed = |id: &u32| functions.binary_search_by_key(id, |function| function.id).is_ok();
    let unlisted = sorted_set(calls.map(|call| call.callee).filter(|id| !is_listed(id)).collect());
    let callee_names = unlisted.into_iter().map(|id| (id, binary.function(FuncId(id - 1)).name.clone())).collect();
    Profile { header: Header { origin: "sample profile".into(), ..Header::default() }, functions, callee_names }
}
