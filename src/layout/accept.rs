//! The part of a profile that llvm-bolt takes when it is given no stale-matching flag.

use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Counts;
use crate::binary::{Binary, Cfg, FuncId};
use crate::profile::{FunctionProfile, Hashes, Kind, Profile};

/// Stands in for the CFG of a function that has none, of whose profile only the entry count is kept.
static NO_CFG: LazyLock<Cfg> = LazyLock::new(Cfg::default);

pub(crate) struct Accepted<'a> {
    /// In address order.
    pub functions: Vec<AcceptedFunction<'a>>,
    /// Entries that name no function of the binary, or are stale where llvm-bolt would have used them.
    pub rejected: usize,
    pub rejected_weight: u64,
}

pub(crate) struct AcceptedFunction<'a> {
    pub id: FuncId,
    pub cfg: &'a Cfg,
    pub entries: u64,
    /// `None` if the entry is stale.
    pub counts: Option<Counts>,
}

impl<'a> Accepted<'a> {
    pub fn function(&self, id: FuncId) -> Option<&AcceptedFunction<'a>> {
        self.functions.binary_search_by_key(&id, |function| function.id).ok().map(|row| &self.functions[row])
    }
}

pub(crate) fn accept<'a>(binary: &'a Binary, profile: &Profile) -> Accepted<'a> {
    let owners = owners(binary, profile);
    let by_id: FxHashMap<u32, FuncId> =
        profile.functions.iter().zip(&owners).filter_map(|(entry, &owner)| Some((entry.id, owner?))).collect();
    let read = |(entry, owner): (&FunctionProfile, &Option<FuncId>)| {
        let (id, header) = ((*owner)?, &profile.header);
        let Some(cfg) = binary.cfg(id) else {
            let counts = Some(Counts::default());
            return Some(AcceptedFunction { id, cfg: &NO_CFG, entries: entry.entries, counts });
        };
        let dfs = header.dfs_order.then(|| binary.dfs_order(cfg));
        let same_hash = header.hashes != Hashes::Xxh3 || entry.hash == dfs.as_ref().map_or(cfg.hash, |dfs| dfs.1);
        let numbering = |index: u32| dfs.as_ref().map_or(Some(index), |dfs| dfs.0.get(index as usize).copied());
        let counts = (same_hash && entry.block_count as usize == cfg.blocks.len())
            .then(|| Counts::read(cfg, entry, header, numbering, |call| by_id.get(&call.callee).copied()))
            .flatten();
        let entries = match (header.kind, &counts) {
            (Kind::Samples, Some(counts)) => counts.blocks.first().copied().unwrap_or(0),
            _ => entry.entries,
        };
        Some(AcceptedFunction { id, cfg, entries, counts })
    };
    let functions: Vec<_> = profile.functions.par_iter().zip(&owners).map(read).collect();
    let mut accepted = Accepted { functions: Vec::new(), rejected: 0, rejected_weight: 0 };
    for ((entry, owner), function) in profile.functions.iter().zip(owners).zip(functions) {
        if owner.is_none()
            || function.as_ref().is_some_and(|function| function.counts.is_none() && function.cfg.is_simple)
        {
            accepted.rejected += 1;
            accepted.rejected_weight = accepted.rejected_weight.saturating_add(entry.weight(profile.header.kind));
        }
        accepted.functions.extend(function);
    }
    accepted.functions.sort_unstable_by_key(|function| function.id);
    accepted
}

/// Each entry's function: its namesake, or else the only function that differs from it by an LTO number.
fn owners(binary: &Binary, profile: &Profile) -> Vec<Option<FuncId>> {
    let mut claimed = vec![false; binary.functions().len()];
    let mut claim = |id: &FuncId| !std::mem::replace(&mut claimed[id.index()], true);
    let mut owners: Vec<_> =
        profile.functions.iter().map(|entry| binary.find(&entry.name).filter(&mut claim)).collect();
    if owners.iter().all(Option::is_some) {
        return owners;
    }
    let functions = only_bearers(binary.functions().iter().map(|function| function.name.as_str()));
    for (name, entry) in only_bearers(profile.functions.iter().map(|entry| entry.name.as_str())) {
        if let Some(entry) = entry.filter(|&entry| owners[entry].is_none()) {
            owners[entry] = functions.get(name).copied().flatten().map(|row| FuncId(row as u32)).filter(&mut claim);
        }
    }
    owners
}

/// For each name up to its LTO number, the row that has it, if only one does.
fn only_bearers<'a>(names: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, Option<usize>> {
    let mut bearers = FxHashMap::default();
    for (row, name) in names.enumerate() {
        let marks = [".__uniq.", ".lto_priv.", ".constprop.", ".llvm."];
        if let Some(end) = marks.iter().find_map(|mark| Some(name.find(mark)? + mark.len())) {
            bearers.entry(&name[..end]).and_modify(|only| *only = None).or_insert(Some(row));
        }
    }
    bearers
}
