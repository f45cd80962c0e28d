//! Where the stubs that a profile calls lead. A shared library calls its own functions through its PLT, and YAML
//! gives such a call the id of the stub, which it never names.

use std::collections::BTreeMap;

use rapidfuzz::distance::lcs_seq;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::traits;
use crate::binary::{Binary, FuncId};
use crate::profile::Profile;

/// Smaller counts are equal by chance, so they need the new binary's word.
const TELLING_COUNT: u64 = 30;
const MOST_CANDIDATES: usize = 32;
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

/// A stub leads to the function that was entered exactly as often, beyond the calls that name it.
pub fn from_counts(profile: &Profile, new: &Binary, targets: &[FuncId]) -> FxHashMap<u32, u32> {
    if targets.iter().zip(0..).all(|(target, row)| target.0 == row) {
        return FxHashMap::default();
    }
    let (stubs, unexplained) = tally(profile);
    let namesakes: Vec<_> = profile.functions.iter().map(|function| new.find(&function.name)).collect();
    let rows: FxHashMap<FuncId, u32> = namesakes.iter().zip(0..).filter_map(|(&id, row)| Some((id?, row))).collect();
    let still_called = |stub: &Stub| {
        let cfgs = stub.callers.iter().filter_map(|&caller| new.cfg(namesakes[caller as usize]?));
        let callees = cfgs.flat_map(|cfg| &cfg.calls).filter_map(|call| traits::known_callee(call.callee));
        let called = callees.filter_map(|callee| rows.get(&targets[callee.index()]).copied());
        called.filter(|&row| unexplained[row as usize] == stub.count).collect::<std::collections::BTreeSet<u32>>()
    };
    let confirmed: Vec<_> = stubs.par_iter().map(|(_, stub)| still_called(stub)).collect();
    let mut taken: FxHashSet<u32> = confirmed.iter().flatten().copied().collect();
    let mut by_count: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
    unexplained.iter().zip(0..).for_each(|(&count, row)| by_count.entry(count).or_default().push(row));

    let (mut found, mut claimed) = (FxHashMap::default(), FxHashSet::default());
    let name = |row: u32| profile.functions[row as usize].name.bytes().take(256);
    let mut guesses = Vec::new();
    for ((&id, stub), confirmed) in stubs.iter().zip(confirmed) {
        if let (1, Some(&row)) = (confirmed.len(), confirmed.first()) {
            if claimed.insert(row) {
                found.insert(id, profile.functions[row as usize].id);
                continue;
            }
        }
        let same_count =
            by_count.get(&stub.count).filter(|rows| stub.count >= TELLING_COUNT && rows.len() <= MOST_CANDIDATES);
        // Instances of one template have its arguments in common with their callers.
        let open = same_count.into_iter().flatten().filter(|row| confirmed.len() < 2 && !stub.callers.contains(row));
        guesses.extend(open.map(|&row| (lcs_seq::normalized_similarity(name(row), name(stub.callers[0])), id, row)));
    }
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));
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
