//! Where the stubs that a profile calls lead. A shared library calls its own functions through its PLT, and YAML
//! gives such a call the id of the stub, which it never names.

use std::collections::BTreeMap;

use rapidfuzz::distance::lcs_seq;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::position::Landmarks;
use super::traits;
use crate::binary::{Binary, FuncId};
use crate::profile::Profile;

/// Counts under this many per candidate are equal by chance, so they need the new binary's word.
const TELLING_COUNT: u64 = 200;
const NEAR: f32 = 0.5;
const MOST_CANDIDATES: usize = 256;
/// Of a stub's callers, how many are asked.
const WITNESSES: usize = 3;

/// The function that each function of a binary stands for: a stub's target, or else itself.
pub fn targets(binary: &Binary) -> Vec<FuncId> {
    let ids = (0..binary.functions().len() as u32).into_par_iter().map(FuncId);
    ids.map(|id| (binary.function(id).size <= 32).then(|| binary.stub_target(id)).flatten().unwrap_or(id)).collect()
}

pub fn from_old_binary(old: &Binary) -> FxHashMap<u32, u32> {
    let stubs = targets(old).into_iter().zip(0..).filter(|&(target, row)| target.0 != row);
    stubs.map(|(target, row)| (row + 1, target.0 + 1)).collect()
}

#[derive(Default)]
struct Stub {
    count: u64,
    callers: Vec<u32>,
}

/// A stub leads to a function that was entered exactly as often, beyond the calls that name it. Among several, it is
/// one that the stub's callers still call, or else the one whose stub is in that place in the new PLT.
pub fn from_counts(profile: &Profile, new: &Binary, targets: &[FuncId]) -> FxHashMap<u32, u32> {
    let new_stubs: FxHashMap<FuncId, FuncId> = targets
        .iter()
        .zip(0..)
        .filter(|&(target, row)| target.0 != row)
        .map(|(&target, row)| (target, FuncId(row)))
        .collect();
    if new_stubs.is_empty() {
        return FxHashMap::default();
    }
    let (stubs, unexplained) = tally(profile);
    let namesakes: Vec<_> = profile.functions.iter().map(|function| new.find(&function.name)).collect();
    let stub_of = |row: u32| new_stubs.get(&namesakes[row as usize]?).copied();
    let rows: FxHashMap<FuncId, u32> = namesakes.iter().zip(0..).filter_map(|(&id, row)| Some((id?, row))).collect();
    let still_called = |(&id, stub): (&u32, &Stub)| {
        let cfgs = stub.callers.iter().filter_map(|&caller| new.cfg(namesakes[caller as usize]?));
        let callees = cfgs.flat_map(|cfg| &cfg.calls).filter_map(|call| traits::known_callee(call.callee));
        let called = callees.filter_map(|callee| rows.get(&targets[callee.index()]).copied());
        let mut called: Vec<_> =
            called.filter(|&row| unexplained[row as usize] == stub.count).map(|row| (id, row)).collect();
        called.sort_unstable();
        called.dedup();
        called
    };
    let confirmed: Vec<Vec<(u32, u32)>> = stubs.par_iter().map(still_called).collect();
    let sure = confirmed.iter().filter(|pairs| pairs.len() == 1).map(|pairs| pairs[0]);
    let landmarks: Landmarks = sure.filter_map(|(id, row)| Some((id, stub_of(row)?))).collect();
    let mut by_count: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
    unexplained.iter().zip(0..).for_each(|(&count, row)| by_count.entry(count).or_default().push(row));

    let name = |row: u32| profile.functions[row as usize].name.bytes().take(256);
    let guesses_for = |((&id, stub), confirmed): ((&u32, &Stub), Vec<(u32, u32)>)| {
        let nearness = |row: u32| stub_of(row).map_or(0.0, |stub| landmarks.nearness(id, stub));
        let mut found: Vec<_> = confirmed.iter().map(|&(_, row)| (1.0 + nearness(row), id, row)).collect();
        let same_count =
            by_count.get(&stub.count).filter(|rows| rows.len() <= MOST_CANDIDATES).map_or(&[][..], Vec::as_slice);
        for &row in same_count.iter().filter(|row| !stub.callers.contains(row)) {
            // Instances of one template have its arguments in common with their callers.
            let kinship = || lcs_seq::normalized_similarity(name(row), name(stub.callers[0])) as f32;
            let is_telling = stub.count >= TELLING_COUNT * same_count.len() as u64;
            found.extend((is_telling || nearness(row) > NEAR).then(|| (nearness(row) + 0.5 * kinship(), id, row)));
        }
        found
    };
    let stubs: Vec<_> = stubs.iter().zip(confirmed).collect();
    let mut guesses: Vec<_> = stubs.into_par_iter().flat_map_iter(guesses_for).collect();
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut found, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (_, id, row) in guesses {
        if !found.contains_key(&id) && taken.insert(row) {
            found.insert(id, profile.functions[row as usize].id);
        }
    }
    found
}

/// The calls to each id that names no function, and each function's entries that no call accounts for.
fn tally(profile: &Profile) -> (BTreeMap<u32, Stub>, Vec<u64>) {
    let rows: FxHashMap<u32, usize> = profile.functions.iter().zip(0..).map(|(each, row)| (each.id, row)).collect();
    let mut unexplained: Vec<_> =
        profile.functions.iter().map(|each| each.entries.saturating_sub(each.external_entries)).collect();
    let mut stubs: BTreeMap<u32, Stub> = BTreeMap::new();
    for (function, caller) in profile.functions.iter().zip(0..) {
        for call in
            function.blocks.iter().flat_map(|block| &block.calls).filter(|call| call.callee != 0 && call.count > 0)
        {
            if let Some(&row) = rows.get(&call.callee) {
                unexplained[row] = unexplained[row].saturating_sub(call.count);
                continue;
            }
            let stub = stubs.entry(call.callee).or_default();
            stub.count += call.count;
            if stub.callers.len() < WITNESSES && !stub.callers.contains(&caller) {
                stub.callers.push(caller);
            }
        }
    }
    (stubs, unexplained)
}
