//! What later stages rely on, checked once after either reader.

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{REGENERATE, leading_integer};
use crate::names;
use crate::profile::text::line_at;
use crate::profile::{FunctionProfile, Loaded, Profile, sum};
use crate::support::Problem;

/// Later stages keep arrays of `nblocks` rows. The largest functions seen have some tens of thousands.
const MOST_BLOCKS: u32 = 1 << 22;
const MOST_BLOCKS_IN_ALL: u64 = 1 << 28;
/// Finding a fault's line takes a pass over the text.
const MOST_LOCATED: usize = 10;
/// BOLT's count for code that has no profile.
const NO_PROFILE: u64 = u64::MAX;

/// What is wrong with a function, and the key and value that show it.
struct Fault {
    cause: String,
    key: &'static str,
    value: u32,
}

impl Fault {
    fn locate(&self, function: &FunctionProfile, text: &[u8]) -> Problem {
        let find = |key: &str, value: u32, from: usize| {
            let mut keys = memmem::find_iter(&text[from..], key).map(|at| from + at);
            keys.find(|at| {
                let after = &text[at + key.len()..];
                let padding = after.iter().take_while(|byte| b"\"': ".contains(byte)).count();
                leading_integer(&after[padding..]).is_some_and(|(found, _)| found == u64::from(value))
            })
        };
        let name = names::to_bytes(&function.name);
        let is_in_name =
            |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|byte| !b" \r\n'\"(,".contains(byte));
        let start = memmem::find_iter(text, &name)
            .filter(|&at| !is_in_name(at.checked_sub(1)) && !is_in_name(Some(at + name.len())))
            .find(|&at| !text[..at].trim_ascii_end().ends_with(b"binary-name:"));
        let at = find(self.key, self.value, start.unwrap_or(0)).or(start);
        let problem = Problem::new("malformed_profile", format!("`{}` {}", function.name, self.cause), REGENERATE);
        Problem { line: at.map(|at| line_at(text, at)), ..problem }
    }
}

/// Sorts blocks, joins entries of one name and gives every function an id. A function that makes no sense is dropped.
pub fn validate(mut profile: Profile, text: &[u8]) -> Result<Loaded, Problem> {
    let checked = profile.functions.par_iter_mut().with_min_len(256).enumerate();
    let faults = checked.filter_map(|(row, function)| Some((row, check_function(function).err()?))).collect();
    let mut dropped = take_out(&mut profile, faults);
    let clashes = find_clashes(&profile.functions);
    dropped.extend(take_out(&mut profile, clashes));
    if let ([], Some((function, fault))) = (&profile.functions[..], dropped.first()) {
        return Err(fault.locate(function, text));
    }
    if profile.functions.iter().map(|function| u64::from(function.block_count)).sum::<u64>() > MOST_BLOCKS_IN_ALL {
        let cause = format!("its functions have more than {MOST_BLOCKS_IN_ALL} blocks in all");
        return Err(Problem::new("profile_too_large", cause, REGENERATE));
    }
    join_repeats(&mut profile);
    name_dropped_callees(&mut profile, &dropped);
    // Calls use id 0 for an unknown callee.
    if let Some(row) = profile.functions.iter().position(|function| function.id == 0) {
        profile.functions[row].id = sum::free_ids(&profile).next().unwrap_or(u32::MAX);
    }
    let (warnings, kind) = (warnings(&dropped, text), profile.header.kind);
    let unplaced = dropped.into_iter().map(|(function, _)| (function.weight(kind), function.name));
    Ok(Loaded {
        profile,
        unplaced: unplaced.map(|(weight, name)| (name, weight)).collect(),
        warnings,
        moved: Vec::new(),
    })
}

type Dropped = Vec<(FunctionProfile, Fault)>;

fn take_out(profile: &mut Profile, faults: Vec<(usize, Fault)>) -> Dropped {
    let rows: FxHashSet<_> = faults.iter().map(|&(row, _)| row).collect();
    remove_rows(profile, &rows).into_iter().zip(faults).map(|(function, (_, fault))| (function, fault)).collect()
}

fn remove_rows(profile: &mut Profile, rows: &FxHashSet<usize>) -> Vec<FunctionProfile> {
    let mut numbers = 0..;
    profile.functions.extract_if(.., |_| numbers.next().is_some_and(|row| rows.contains(&row))).collect()
}

/// So that the calls to them still lead somewhere.
fn name_dropped_callees(profile: &mut Profile, dropped: &Dropped) {
    if dropped.is_empty() {
        return;
    }
    let mut ids: FxHashSet<_> = profile.functions.iter().map(|function| function.id).chain([0]).collect();
    let mut names: FxHashSet<_> = profile.functions.iter().map(|function| function.name.as_str()).collect();
    for (function, _) in dropped {
        if ids.insert(function.id) && names.insert(&function.name) {
            profile.callee_names.push((function.id, function.name.clone()));
        }
    }
    profile.callee_names.sort_unstable();
}

fn warnings(dropped: &Dropped, text: &[u8]) -> Vec<Problem> {
    const CODE: &str = "inconsistent_function";
    let (first, rest) = dropped.split_at(dropped.len().min(MOST_LOCATED));
    let mut warnings = Vec::new();
    for (function, fault) in first {
        let problem = fault.locate(function, text);
        warnings.push(Problem { code: CODE.into(), cause: problem.cause + ", so its counts are dropped", ..problem });
    }
    if !rest.is_empty() {
        warnings.push(Problem::new(CODE, format!("{} more functions are dropped likewise", rest.len()), REGENERATE));
    }
    warnings
}

fn check_function(function: &mut FunctionProfile) -> Result<(), Fault> {
    function.name.truncate(names::without_alias_count(&function.name).len());
    let clear_marker = |count: &mut u64| {
        if *count == NO_PROFILE {
            *count = 0;
        }
    };
    clear_marker(&mut function.entries);
    for block in &mut function.blocks {
        clear_marker(&mut block.count);
        for edge in &mut block.successors {
            clear_marker(&mut edge.count);
            clear_marker(&mut edge.mispredictions);
        }
    }
    let blocks = function.block_count;
    if blocks > MOST_BLOCKS {
        let cause = format!("has {blocks} blocks, and the limit is {MOST_BLOCKS}");
        return Err(Fault { cause, key: "nblocks", value: blocks });
    }
    function.blocks.sort_by_key(|block| block.index);
    let mut previous = None;
    for block in &function.blocks {
        let mut indices = block.successors.iter().map(|edge| edge.target).chain([block.index]);
        if let Some(index) = indices.find(|&index| index >= blocks) {
            let cause = format!("has {blocks} blocks but refers to block {index}");
            return Err(Fault { cause, key: "bid", value: index });
        }
        if previous.replace(block.index) == Some(block.index) {
            return Err(Fault { cause: format!("lists block {} twice", block.index), key: "bid", value: block.index });
        }
    }
    Ok(())
}

/// The rows that contradict an earlier one.
fn find_clashes(functions: &[FunctionProfile]) -> Vec<(usize, Fault)> {
    let mut by_name = FxHashMap::with_capacity_and_hasher(functions.len(), Default::default());
    let mut by_id = FxHashMap::with_capacity_and_hasher(functions.len(), Default::default());
    let mut clashes = Vec::new();
    for (row, function) in functions.iter().enumerate() {
        let owner: &str = by_id.entry(function.id).or_insert(&function.name);
        let shape = (function.hash, function.block_count);
        let cause = if owner != function.name {
            format!("has the same `fid`, {}, as `{owner}`", function.id)
        } else if *by_name.entry(&function.name).or_insert(shape) != shape {
            "is listed twice, with different hashes or block counts".into()
        } else {
            continue;
        };
        clashes.push((row, Fault { cause, key: "fid", value: function.id }));
    }
    clashes
}

/// Sums the entries of one name.
fn join_repeats(profile: &mut Profile) {
    let mut by_name = FxHashMap::with_capacity_and_hasher(profile.functions.len(), Default::default());
    let firsts = profile
        .functions
        .iter()
        .enumerate()
        .map(|(row, function)| (row, *by_name.entry(&function.name).or_insert(row)));
    let repeats: Vec<_> = firsts.filter(|(row, first)| row != first).collect();
    if repeats.is_empty() {
        return;
    }
    let ids: FxHashMap<_, _> =
        repeats.iter().map(|&(row, first)| (profile.functions[row].id, profile.functions[first].id)).collect();
    sum::renumber_callees(&mut profile.functions, &ids);
    for &(row, first) in &repeats {
        let repeat = std::mem::take(&mut profile.functions[row]);
        sum::add_function(&mut profile.functions[first], repeat);
    }
    remove_rows(profile, &repeats.iter().map(|&(row, _)| row).collect());
}
