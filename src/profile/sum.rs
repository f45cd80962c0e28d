//! Adds up profiles of one build.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlockProfile, FunctionProfile, Header, Kind, Profile};
use crate::support::Problem;

const USE_MERGE: &str = "give each build's files apart, to `profmatch merge` or as `profiles` in a manifest";

pub fn check_kinds(first: Kind, other: Kind) -> Result<(), Problem> {
    if first == other {
        return Ok(());
    }
    let cause =
        format!("holds {}, which cannot be summed with the {} of the files before it", other.name(), first.name());
    Err(Problem::new("mixed_profile_kinds", cause, "give files of one kind"))
}

/// What perf calls an event, without modifiers such as `:u`, and without the kind of core that counted it.
pub fn event_name(event: &[u8]) -> &[u8] {
    const CORES: [&[u8]; 4] = [b"cpu/", b"cpu_", b"armv", b"apple_"];
    let mut name = event.strip_suffix(b":").unwrap_or(event);
    if CORES.iter().any(|core| name.starts_with(core)) {
        name = name.split(|&byte| byte == b'/').nth(1).unwrap_or(name);
    }
    match memchr::memrchr(b':', name) {
        Some(colon) if name[colon + 1..].iter().all(|byte| b"ukhpPGHISDW".contains(byte)) => &name[..colon],
        _ => name,
    }
}

/// Samples of different events count different things.
pub fn join_events(total: &mut String, other: String) -> Result<(), Problem> {
    if total.is_empty() {
        *total = other;
    } else if !other.is_empty() && event_name(total.as_bytes()) != event_name(other.as_bytes()) {
        let cause =
            format!("counts the event `{other}`, which cannot be summed with the `{total}` of the files before it");
        return Err(Problem::new("mixed_profile_kinds", cause, "give files of one event"));
    }
    Ok(())
}

fn check_headers(first: &Header, other: &Header) -> Result<(), Problem> {
    check_kinds(first.kind, other.kind)?;
    let cause = match (&first.build_id, &other.build_id) {
        (Some(first), Some(other)) if first != other => {
            format!("is of build {other}, and the files before it of {first}")
        }
        _ if (first.dfs_order, first.hashes) != (other.dfs_order, other.hashes) => {
            "numbers or hashes its blocks in another way than the files before it".into()
        }
        _ => return Ok(()),
    };
    Err(Problem::new("mixed_builds", cause, USE_MERGE))
}

/// Joins functions by name.
pub fn add(total: &mut Profile, mut other: Profile) -> Result<(), Problem> {
    check_headers(&total.header, &other.header)?;
    if total.header.kind == Kind::Samples {
        join_events(&mut total.header.events, std::mem::take(&mut other.header.events))?;
    }
    // perf2bolt and llvm-bolt hash some functions of one build differently.
    let is_one_build = total.header.build_id.is_some() && total.header.build_id == other.header.build_id;
    adopt_ids(total, &mut other);
    let rows: FxHashMap<u32, usize> = total.functions.iter().zip(0..).map(|(known, row)| (known.id, row)).collect();
    for function in other.functions {
        let Some(known) = rows.get(&function.id).map(|&row| &mut total.functions[row]) else {
            total.functions.push(function);
            continue;
        };
        if known.block_count != function.block_count || known.hash != function.hash && !is_one_build {
            let cause = format!("its `{}` has other code than in the files before it", function.name);
            return Err(Problem::new("mixed_builds", cause, USE_MERGE));
        }
        add_function(known, function);
    }
    total.callee_names.extend(other.callee_names);
    total.callee_names.sort_unstable();
    total.callee_names.dedup();
    let listed: FxHashSet<u32> = total.functions.iter().map(|function| function.id).collect();
    total.callee_names.retain(|(id, _)| !listed.contains(id));
    total.header.memory_events |= other.header.memory_events;
    Ok(())
}

fn named_ids(profile: &Profile) -> impl Iterator<Item = (u32, &str)> {
    let functions = profile.functions.iter().map(|function| (function.id, function.name.as_str()));
    functions.chain(profile.callee_names.iter().map(|(id, name)| (*id, name.as_str())))
}

/// Renumbers `other` so that, across both profiles, one name has one id.
fn adopt_ids(total: &Profile, other: &mut Profile) {
    let known: FxHashMap<&str, u32> = named_ids(total).map(|(id, name)| (name, id)).collect();
    let taken: FxHashSet<u32> = known.values().copied().collect();
    let mut free = None;
    let mut changes = FxHashMap::default();
    for (id, name) in named_ids(other) {
        let new_id = match known.get(name) {
            Some(&known) => known,
            None if taken.contains(&id) => {
                let free = free.get_or_insert_with(|| (free_ids(other), used_ids(total)));
                free.0.find(|id| !free.1.contains(id)).unwrap_or(u32::MAX)
            }
            None => id,
        };
        if new_id != id {
            changes.insert(id, new_id);
        }
    }
    if !changes.is_empty() {
        let functions = other.functions.iter_mut().map(|function| &mut function.id);
        for id in functions.chain(other.callee_names.iter_mut().map(|(id, _)| id)) {
            *id = *changes.get(id).unwrap_or(id);
        }
        renumber_callees(&mut other.functions, &changes);
    }
}

fn used_ids(profile: &Profile) -> FxHashSet<u32> {
    let calls = profile.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.calls);
    named_ids(profile).map(|(id, _)| id).chain(calls.map(|call| call.callee)).collect()
}

/// The ids that no function has and no call refers to.
pub fn free_ids(profile: &Profile) -> impl Iterator<Item = u32> + use<> {
    let used = used_ids(profile);
    (1..u32::MAX).filter(move |id| !used.contains(id))
}

pub fn renumber_callees(functions: &mut [FunctionProfile], changes: &FxHashMap<u32, u32>) {
    let calls = functions.iter_mut().flat_map(|function| &mut function.blocks).flat_map(|block| &mut block.calls);
    for call in calls.filter(|call| call.callee != 0) {
        call.callee = *changes.get(&call.callee).unwrap_or(&call.callee);
    }
}

/// Counts stop at the largest value, which [`check_size`] then refuses.
pub fn grow(total: &mut u64, more: u64) {
    *total = total.saturating_add(more);
}

pub fn add_function(total: &mut FunctionProfile, other: FunctionProfile) {
    grow(&mut total.entries, other.entries);
    grow(&mut total.external_entries, other.external_entries);
    let listed = total.blocks.len();
    for block in other.blocks {
        match total.blocks[..listed].binary_search_by_key(&block.index, |known| known.index) {
            Ok(row) => add_block(&mut total.blocks[row], block),
            Err(_) => total.blocks.push(block),
        }
    }
    total.blocks.sort_by_key(|block| block.index);
}

fn add_block(total: &mut BlockProfile, other: BlockProfile) {
    grow(&mut total.count, other.count);
    grow(&mut total.samples, other.samples);
    for (place, edge) in other.successors.into_iter().enumerate() {
        let is_in_place = total.successors.get(place).is_some_and(|known| known.target == edge.target);
        let found = if is_in_place {
            Some(place)
        } else {
            total.successors.iter().position(|known| known.target == edge.target)
        };
        match found {
            Some(row) => {
                grow(&mut total.successors[row].count, edge.count);
                grow(&mut total.successors[row].mispredictions, edge.mispredictions);
            }
            None => total.successors.push(edge),
        }
    }
    total.calls.extend(other.calls);
    join_calls(total);
}

/// Sorts a block's calls, and sums those from one place to one callee.
pub fn join_calls(block: &mut BlockProfile) {
    block.calls.sort_by_key(|call| (call.offset, call.callee, call.entry));
    block.calls.dedup_by(|repeat, first| {
        let is_same = (repeat.offset, repeat.callee, repeat.entry) == (first.offset, first.callee, first.entry);
        if is_same {
            grow(&mut first.count, repeat.count);
            grow(&mut first.mispredictions, repeat.mispredictions);
        }
        is_same
    });
}

/// Refuses counts whose sum would not fit the signed columns of the tables. Returns the profile's weight.
pub fn check_size(profile: &Profile, unplaced: u64) -> Result<u64, Problem> {
    let measure = |function: &FunctionProfile| {
        let blocks = function.blocks.iter().map(|block| block.count);
        let own_counts = blocks.fold(function.external_entries.max(function.entries), u64::saturating_add);
        (function.weight(profile.header.kind), own_counts)
    };
    let measured = profile.functions.par_iter().with_min_len(64).map(measure);
    let (weight, largest) = measured.reduce(|| (0, 0), |a, b| (a.0.saturating_add(b.0), a.1.max(b.1)));
    if i64::try_from(largest.max(weight.saturating_add(unplaced))).is_ok() {
        return Ok(weight);
    }
    Err(Problem::new(
        "counts_too_large",
        "its counts add up to 2^63 or more",
        "check the file, or scale its counts down",
    ))
}
