//! Where the stubs that a profile calls lead. A shared library calls its own functions through its PLT, and YAML
//! gives such a call the id of the stub, which it never names.

use std::collections::BTreeMap;

use rapidfuzz::distance::lcs_seq;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::Anchors;
use super::counts::Counts;
use super::ids::{Fid, NewFn, OldFn};
use super::new_functions::{NewFunctions, call_targets};
use crate::binary::{Binary, FuncId};
use crate::model;
use crate::profile::Profile;
use crate::support::{Column, sorted_set};

/// Counts under this many per candidate are equal by chance, so they need the new binary's word.
const TELLING_COUNT: u64 = 200;
const MOST_CANDIDATES: usize = 256;
const CALLERS_ASKED: usize = 3;

pub fn in_binary(old: &Binary) -> FxHashMap<Fid, Fid> {
    let stubs = call_targets(old).enumerate().filter(|&(row, target)| target.index() != row);
    stubs.map(|(row, target)| (Fid::of(FuncId(row as u32)), Fid::of(target))).collect()
}

/// fdata names its stubs.
pub fn from_names(profile: &Profile) -> FxHashMap<Fid, Fid> {
    let listed: FxHashMap<&str, Fid> = profile.functions.iter().map(|it| (it.name.as_str(), Fid(it.id))).collect();
    let target = |(id, name): &(u32, String)| Some((Fid(*id), *listed.get(name.strip_suffix("@PLT")?)?));
    profile.callee_names.iter().filter_map(target).collect()
}

#[derive(Default)]
struct Stub {
    count: u64,
    callers: Vec<OldFn>,
}

/// A stub leads to a function that was entered exactly as often, beyond the calls that name it. Among several, it is
/// one that the stub's callers still call, or else the one whose stub is in that place in the new PLT.
pub fn from_counts(
    counts: &Counts<OldFn>,
    names: &Column<OldFn, &str>,
    fids: &Column<OldFn, Fid>,
    new: &NewFunctions,
    weights: &model::Stubs,
) -> FxHashMap<Fid, Fid> {
    let new_stubs: FxHashMap<NewFn, NewFn> =
        new.target.rows().filter(|&(stub, &target)| target != stub).map(|(stub, &target)| (target, stub)).collect();
    if new_stubs.is_empty() {
        return FxHashMap::default();
    }
    let (stubs, unexplained) = tally(counts, fids);
    let same_name: Column<OldFn, _> = names.iter().map(|name| new.find(name)).collect();
    let stub_of = |old: OldFn| new_stubs.get(&same_name[old]?).copied();
    let old_of: FxHashMap<NewFn, OldFn> = same_name.rows().filter_map(|(old, &new)| Some((new?, old))).collect();
    let still_called = |(&fid, stub): (&Fid, &Stub)| {
        let sites = stub.callers.iter().filter_map(|&caller| new.cfg(same_name[caller]?)).flat_map(|cfg| &cfg.calls);
        let called = sites.filter_map(|site| old_of.get(&new.callee(site)?).copied());
        sorted_set(called.filter(|&old| unexplained[old] == stub.count).map(|old| (fid, old)).collect())
    };
    let confirmed: Vec<Vec<(Fid, OldFn)>> = stubs.par_iter().map(still_called).collect();
    let sure = confirmed.iter().filter(|pairs| pairs.len() == 1).map(|pairs| pairs[0]);
    let anchors: Anchors = sure.filter_map(|(fid, old)| Some((fid, stub_of(old)?))).collect();
    let mut by_count: FxHashMap<u64, Vec<OldFn>> = FxHashMap::default();
    for (old, &count) in unexplained.rows() {
        by_count.entry(count).or_default().push(old);
    }

    let name = |old: OldFn| names[old].bytes().take(256);
    let guesses_for = |((&fid, stub), confirmed): ((&Fid, &Stub), Vec<(Fid, OldFn)>)| {
        let nearness = |old: OldFn| stub_of(old).map_or(0.0, |stub| anchors.nearness(fid, stub));
        let mut found: Vec<_> = confirmed.iter().map(|&(_, old)| (1.0 + nearness(old), fid, old)).collect();
        let same_count =
            by_count.get(&stub.count).filter(|all| all.len() <= MOST_CANDIDATES).map_or(&[][..], Vec::as_slice);
        let is_telling = stub.count >= TELLING_COUNT * same_count.len() as u64;
        for &old in same_count.iter().filter(|old| !stub.callers.contains(old)) {
            if is_telling || nearness(old) > weights.least_nearness {
                // Instances of one template have its arguments in common with their callers.
                let likeness = lcs_seq::normalized_similarity(name(old), name(stub.callers[0])) as f32;
                found.push((nearness(old) + weights.name_likeness * likeness, fid, old));
            }
        }
        found
    };
    let stubs: Vec<_> = stubs.iter().zip(confirmed).collect();
    let mut guesses: Vec<_> = stubs.into_par_iter().flat_map_iter(guesses_for).collect();
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut found, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (_, fid, old) in guesses {
        if !found.contains_key(&fid) && taken.insert(old) {
            found.insert(fid, fids[old]);
        }
    }
    found
}

/// The calls to each id that names no function, and each function's entries that no call accounts for.
fn tally(counts: &Counts<OldFn>, fids: &Column<OldFn, Fid>) -> (BTreeMap<Fid, Stub>, Column<OldFn, u64>) {
    let listed: FxHashMap<Fid, OldFn> = fids.rows().map(|(old, &fid)| (fid, old)).collect();
    let mut unexplained: Column<OldFn, _> =
        fids.ids().map(|old| counts.entries[old].saturating_sub(counts.external_entries[old])).collect();
    let mut stubs: BTreeMap<Fid, Stub> = BTreeMap::new();
    for caller in fids.ids() {
        for call in counts.calls(caller).filter(|call| Fid(call.callee) != Fid::UNKNOWN && call.count > 0) {
            if let Some(&callee) = listed.get(&Fid(call.callee)) {
                unexplained[callee] = unexplained[callee].saturating_sub(call.count);
                continue;
            }
            let stub = stubs.entry(Fid(call.callee)).or_default();
            stub.count += call.count;
            if stub.callers.len() < CALLERS_ASKED && !stub.callers.contains(&caller) {
                stub.callers.push(caller);
            }
        }
    }
    (stubs, unexplained)
}
