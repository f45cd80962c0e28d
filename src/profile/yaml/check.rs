//! What later stages rely on, checked once after either reader.

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{REGENERATE, leading_integer};
use crate::names;
use crate::profile::text::line_at;
use crate::profile::{FunctionProfile, Profile, sum};
use crate::support::Problem;

/// Later stages keep arrays of `nblocks` rows. The largest functions seen have some tens of thousands.
const MOST_BLOCKS: u32 = 1 << 22;
const MOST_BLOCKS_IN_ALL: u64 = 1 << 28;
/// BOLT's count for code that has no profile.
const NO_PROFILE: u64 = u64::MAX;

/// What is wrong with a function, and the key and value that show it.
struct Fault {
    cause: String,
    key: &'static str,
    value: u32,
}

impl Fault {
    fn locate(self, function: &FunctionProfile, text: &[u8]) -> Problem {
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

/// Sorts blocks, joins entries of one name, gives every function an id, and refuses what makes no sense.
pub fn settle(profile: &mut Profile, text: &[u8]) -> Result<(), Problem> {
    let faults = profile.functions.par_iter_mut().with_min_len(256);
    if let Some(problem) =
        faults.find_map_first(|function| Some(settle_function(function).err()?.locate(function, text)))
    {
        return Err(problem);
    }
    if profile.functions.iter().map(|function| u64::from(function.block_count)).sum::<u64>() > MOST_BLOCKS_IN_ALL {
        let cause = format!("its functions have more than {MOST_BLOCKS_IN_ALL} blocks in all");
        return Err(Problem::new("profile_too_large", cause, REGENERATE));
    }
    let repeats =
        find_repeats(&profile.functions).map_err(|(row, fault)| fault.locate(&profile.functions[row], text))?;
    join_repeats(profile, &repeats);
    // Calls use id 0 for an unknown callee.
    if let Some(row) = profile.functions.iter().position(|function| function.id == 0) {
        profile.functions[row].id = sum::free_ids(profile).next().unwrap_or(u32::MAX);
    }
    Ok(())
}

fn settle_function(function: &mut FunctionProfile) -> Result<(), Fault> {
    function.name.truncate(names::without_alias_count(&function.name).len());
    let blocks = function.block_count;
    if blocks > MOST_BLOCKS {
        let cause = format!("has {blocks} blocks, and the limit is {MOST_BLOCKS}");
        return Err(Fault { cause, key: "nblocks", value: blocks });
    }
    let in_range = |index: u32| match index < blocks {
        true => Ok(()),
        false => {
            Err(Fault { cause: format!("has {blocks} blocks but refers to block {index}"), key: "bid", value: index })
        }
    };
    let clear_marker = |count: &mut u64| *count = if *count == NO_PROFILE { 0 } else { *count };
    clear_marker(&mut function.entries);
    function.blocks.sort_by_key(|block| block.index);
    let mut previous = None;
    for block in &mut function.blocks {
        in_range(block.index)?;
        if previous.replace(block.index) == Some(block.index) {
            return Err(Fault { cause: format!("lists block {} twice", block.index), key: "bid", value: block.index });
        }
        clear_marker(&mut block.count);
        for edge in &mut block.successors {
            in_range(edge.target)?;
            clear_marker(&mut edge.count);
            clear_marker(&mut edge.mispredictions);
        }
    }
    Ok(())
}

/// Each row that repeats the name of an earlier one, with that row.
fn find_repeats(functions: &[FunctionProfile]) -> Result<Vec<(usize, usize)>, (usize, Fault)> {
    let mut by_name = FxHashMap::with_capacity_and_hasher(functions.len(), Default::default());
    let mut by_id = FxHashMap::with_capacity_and_hasher(functions.len(), Default::default());
    let mut repeats = Vec::new();
    for (row, function) in functions.iter().enumerate() {
        let fault = |cause| Err((row, Fault { cause, key: "fid", value: function.id }));
        let owner: &str = by_id.entry(function.id).or_insert(&function.name);
        if owner != function.name {
            return fault(format!("has the same `fid`, {}, as `{owner}`", function.id));
        }
        let first = *by_name.entry(&function.name).or_insert(row);
        if (functions[first].hash, functions[first].block_count) != (function.hash, function.block_count) {
            return fault("is listed twice, with different hashes or block counts".into());
        }
        if first != row {
            repeats.push((row, first));
        }
    }
    Ok(repeats)
}

fn join_repeats(profile: &mut Profile, repeats: &[(usize, usize)]) {
    if repeats.is_empty() {
        return;
    }
    let ids: FxHashMap<_, _> =
        repeats.iter().map(|&(row, first)| (profile.functions[row].id, profile.functions[first].id)).collect();
    sum::renumber_callees(&mut profile.functions, &ids);
    for &(row, first) in repeats {
        let repeat = std::mem::take(&mut profile.functions[row]);
        sum::add_function(&mut profile.functions[first], repeat);
    }
    let repeated: FxHashSet<_> = repeats.iter().map(|&(row, _)| row).collect();
    let mut rows = 0..;
    profile.functions.retain(|_| rows.next().is_some_and(|row| !repeated.contains(&row)));
}

/// Whether control flows past the last block listed. BOLT lists every block that has flow.
pub fn lacks_its_last_blocks(function: &FunctionProfile) -> bool {
    let Some(last) = function.blocks.iter().map(|block| block.index).max() else { return false };
    function.blocks.iter().flat_map(|block| &block.successors).any(|edge| edge.count > 0 && edge.target > last)
}
