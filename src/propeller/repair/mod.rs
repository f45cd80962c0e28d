//! Carries a cluster file and its symbol order to a new binary, through the matcher that repairs BOLT profiles.

mod account;
mod as_profile;
mod order;
mod pairing;
mod place;

use std::path::Path;

use anyhow::Result;
use order::{Heir, OrderCarrier};
use pairing::{OldFunction, Pairing};
use place::Carrier;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::build::{hot_cluster, hot_order};
use super::check::applying;
use super::machine::{Heat, Machine};
use super::model::{ClusterFile, Entry, Version};
use super::output::{Layout, Placed, drop_clashes, symbol_order};
use super::program::{BlockMap, governing_entries, heading};
use super::read::Parsed;
use crate::binary::{Binary, FuncId};
use crate::callgraph::ProfiledCalls;
use crate::matching::MatchOptions;
use crate::problem::Problem;
use crate::profile::Loaded;
use crate::repair::{self, Ledger, Source, Verdict};
use crate::{layout, names};

pub struct ClusterRepair {
    pub layout: Layout,
    /// Weights are the file's `g` counts, or without them its listed blocks. Blocks go by their address-map ids.
    pub ledger: Ledger,
    pub verdict: Verdict,
    pub verdict_reason: String,
    pub warnings: Vec<Problem>,
}

/// Fails if the file is of another program, or if nothing of it is left.
/// Without `old_order`, the symbol order is made anew.
pub fn repair_clusters(
    new: &Binary,
    old: Binary,
    clusters: &Path,
    old_order: Option<&Path>,
    options: &MatchOptions,
) -> Result<ClusterRepair> {
    let parsed = Parsed::read(clusters)?;
    applying(&parsed, &old)?;
    let (file, mut warnings) = (&parsed.file, parsed.warnings.clone());
    let (old_map, new_map) = (BlockMap::required(&old)?, BlockMap::required(new)?);
    let mut governed: Vec<_> = governing_entries(&old, &file.entries).into_iter().collect();
    governed.sort_by_key(|&(_, index)| index);
    let old_function = |&(id, index): &(FuncId, usize)| {
        Some(OldFunction::new(old_map.machine(&old, id)?, &file.entries[index], index))
    };
    let functions: Vec<_> = governed.par_iter().filter_map(old_function).collect();
    if functions.iter().all(|function| function.entry.clusters.is_empty() && function.entry.counts.is_empty()) {
        let cause = format!("it has no clusters for any function of {}", old.path().display());
        let remedy = warnings
            .first()
            .map_or("give the binary that the clusters were made for".to_owned(), |warning| warning.to_string());
        return Err(Problem::new("empty_clusters", cause, remedy).in_file(clusters).into());
    }

    check_is_base_build(&old, &functions)?;

    let loaded = Loaded { profile: as_profile::profile(&old, &functions), ..Loaded::default() };
    let sources = [Source { path: clusters.to_owned(), loaded, old_binary: Some(old), weight: 1.0 }];
    let repaired = repair::repair(new, &sources, options)?;
    repaired.refusal().map_or(Ok(()), Err)?;
    let old = sources[0].old_binary.as_ref().expect("it was just put there");
    let accepted = layout::accept(new, &repaired.profile);
    let pairing = Pairing::new(old, &functions, &repaired.ledger);

    let carry = |(index, id): (usize, FuncId)| {
        let (function, machine) = (&functions[index], new_map.machine(new, id)?);
        let (moved, heat) = (pairing.moved_blocks(index, &machine), machine.heat(&accepted));
        let blocks = pairing.block_rows(index, &machine, &moved, &heat);
        let carried =
            Carrier { entry: function.entry, old: &function.machine, new: &machine, moved, heat: &heat }.carry();
        let Entry { names, module, .. } = heading(new, id, file.version, function.entry.module.is_some());
        let entry = Entry { names, module: module.or_else(|| function.entry.module.clone()), ..carried.entry };
        let heir = Heir { old: function.machine.function, new: id, cluster_numbers: carried.cluster_numbers };
        Some(((Placed::new(&machine, entry), heir), (blocks, carried.lost_paths)))
    };
    let ((mut placed, heirs), (blocks, lost_paths)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<usize>)) =
        pairing.heirs().into_par_iter().filter_map(carry).collect();
    let calls = ProfiledCalls::new(new, &repaired.profile)?;
    let lines =
        (file.entries.iter().any(as_profile::has_counts), file.entries.iter().any(|entry| !entry.hashes.is_empty()));
    let machines =
        newly_hot(old, &functions, new, &calls, &heirs).into_par_iter().filter_map(|id| new_map.machine(new, id));
    placed.par_extend(
        machines.map(|machine| {
            Placed::new(&machine, new_entry(new, &machine, &machine.heat(&accepted), file.version, lines))
        }),
    );
    drop_clashes(new, &mut placed, &mut warnings);
    if placed.iter().all(|placed| placed.entry.clusters.is_empty() && placed.entry.counts.is_empty()) {
        let cause = format!("none of its clusters fits {}", new.path().display());
        return Err(Problem::new("empty_clusters", cause, "record a new profile").in_file(clusters).into());
    }
    warnings.extend(
        losses(file, &functions, &placed, lost_paths.iter().sum()).into_iter().map(|warning| warning.in_file(clusters)),
    );

    let symbol_order = match old_order {
        Some(path) => OrderCarrier { old, new, heirs: &heirs, placed: &placed, calls: &calls }.carry(
            path,
            options,
            &mut warnings,
        )?,
        None => symbol_order(new, &hot_order(&calls, &placed), &placed),
    };
    let ledger = pairing.ledger(file, blocks.concat(), &placed);
    let entries = placed.into_iter().map(|placed| placed.entry).collect();
    warnings.extend(repaired.warnings);
    let layout = Layout { clusters: ClusterFile { version: file.version, entries }, symbol_order };
    Ok(ClusterRepair { layout, ledger, verdict: repaired.verdict, verdict_reason: repaired.verdict_reason, warnings })
}

/// Entries for the functions that hot code reaches now and did not reach before. One that a listed block already
/// called was left out of the file on purpose.
fn newly_hot(
    old: &Binary,
    functions: &[OldFunction],
    new: &Binary,
    calls: &ProfiledCalls,
    heirs: &[Heir],
) -> Vec<FuncId> {
    let callees = functions.iter().flat_map(|function| function.hot_callees(old));
    let left_out: FxHashSet<_> = callees.map(|id| names::stable(&old.function(id).name)).collect();
    let mut reached: Vec<_> = heirs.iter().map(|heir| heir.new).collect();
    let mut seen: FxHashSet<_> = reached.iter().copied().collect();
    let mut visited = 0;
    while let Some(&caller) = reached.get(visited) {
        let callees = calls.callees(caller).filter(|&id| !left_out.contains(&names::stable(&new.function(id).name)));
        reached.extend(callees.filter(|&id| seen.insert(id)));
        visited += 1;
    }
    reached.split_off(heirs.len())
}

/// An entry made from inferred counts alone, with the kinds of lines that the file has.
fn new_entry(
    new: &Binary,
    machine: &Machine,
    heat: &Heat,
    version: Version,
    (has_counts, has_hashes): (bool, bool),
) -> Entry {
    let counts = if has_counts { machine.count_line(heat) } else { Vec::new() };
    let hashes = if has_hashes { machine.hash_line() } else { Vec::new() };
    Entry {
        clusters: vec![hot_cluster(machine, heat)],
        counts,
        hashes,
        ..heading(new, machine.function, version, false)
    }
}

/// The matcher joins a function with its cold piece, but not with several hot ones or with copies of its blocks.
fn check_is_base_build(old: &Binary, functions: &[OldFunction]) -> Result<(), Problem> {
    let is_apart = |machine: &Machine| machine.pieces.iter().skip(1).any(|&piece| old.parent(piece).is_none());
    let Some(function) = functions.iter().find(|function| function.machine.has_clones() || is_apart(&function.machine))
    else {
        return Ok(());
    };
    let cause = format!("`{}` is already laid out in clusters", function.entry.names[0]);
    Err(Problem::new("clustered_binary", cause, "give the old build that was made without the cluster file")
        .in_file(old.path()))
}

fn losses(file: &ClusterFile, functions: &[OldFunction], placed: &[Placed], lost_paths: usize) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let unknown = file.entries.len() - functions.iter().map(|function| function.index).collect::<FxHashSet<_>>().len();
    if unknown > 0 {
        let cause = format!("{unknown} of its {} entries did not apply to the old binary", file.entries.len());
        warnings.push(Problem::new("unknown_function", cause, "`profmatch clusters check --binary OLD` lists them"));
    }
    if lost_paths > 0 {
        let cause = format!("{lost_paths} of its clone paths are no longer paths, and were dropped");
        warnings.push(Problem::new("dropped_path", cause, "a new profile will bring cloning back"));
    }
    if file.entries.iter().any(|entry| !entry.hashes.is_empty())
        && placed.iter().all(|placed| placed.entry.hashes.is_empty())
    {
        let cause = "its `h` lines were dropped, since the new binary has no block hashes";
        warnings.push(Problem::new("dropped_hashes", cause, "build it with -mllvm -emit-bb-hash if they are needed"));
    }
    warnings
}
