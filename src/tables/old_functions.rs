//! The functions of a profile, with their code if the old binary is at hand.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::ids::{Fid, OldFn};
use super::new_functions::NewFunctions;
use super::{features, stubs};
use crate::binary::{Binary, Cfg, FuncId};
use crate::model::Model;
use crate::names;
use crate::profile::{Hashes, Outline, Profile};
use crate::support::{Column, sorted_set};

/// In bytes. A duplicate whose cold blocks are longer on average is left to the next stage.
const LONG_BLOCK: u32 = 96;

pub struct OldFunctions<'a> {
    pub profile: &'a Profile,
    pub binary: Option<&'a Binary>,
    /// `old`, `name_key`, `stable_key` and `hash`.
    pub frame: DataFrame,
    pub counts: Counts<'a, OldFn>,
    pub name: Column<OldFn, &'a str>,
    pub stable_key: Column<OldFn, u64>,
    pub fid: Column<OldFn, Fid>,
    pub hash: Column<OldFn, u64>,
    pub block_count: Column<OldFn, u32>,
    pub weight: Column<OldFn, f64>,
    pub total_weight: f64,
    /// Whether each of these can be compared with the new binary's.
    pub has_hash: Column<OldFn, bool>,
    pub has_block_hashes: Column<OldFn, bool>,
    by_fid: FxHashMap<Fid, OldFn>,
    /// The jumps back from a fragment that the new binary no longer has. Instrumentation counts them as entries.
    reentries: FxHashMap<Fid, u64>,
    stub_targets: FxHashMap<Fid, Fid>,
    callee_names: FxHashMap<Fid, &'a str>,
    arcs: OnceLock<DataFrame>,
}

pub struct OldSize {
    /// Only an estimate, without the old binary.
    pub bytes: u32,
    /// The sizes that the same instructions may come to, with other operands and padding.
    pub if_unchanged: RangeInclusive<u32>,
}

impl<'a> OldFunctions<'a> {
    /// Without the old binary, `new` helps to tell where the profile's PLT stubs lead.
    pub fn new(
        profile: &'a Profile,
        binary: Option<&'a Binary>,
        ignore_hash: bool,
        new: &NewFunctions,
        model: &Model,
    ) -> Result<Self> {
        let (functions, is_comparable) = (&profile.functions, profile.header.hashes != Hashes::Std);
        let name: Column<_, _> = functions.iter().map(|function| function.name.as_str()).collect();
        let fid: Column<OldFn, _> = functions.iter().map(|function| Fid(function.id)).collect();
        let hash: Column<_, _> = functions.iter().map(|function| function.hash).collect();
        let (counts, (stable_key, weight)): (Counts<OldFn>, (Column<_, _>, Column<_, _>)) = rayon::join(
            || Counts::of(profile),
            || {
                let weights = functions.par_iter().map(|function| function.weight(profile.header.kind) as f64);
                (name.par_iter().map(|name| features::stable_key(name)).collect(), weights.collect())
            },
        );
        let has_block_hashes = |old| is_comparable && counts.blocks(old).any(|block| block.hash.0 >> 16 != 0);
        Ok(Self {
            frame: df!(
                "old" => fid.ids().map(|old| old.0).collect::<Vec<_>>(),
                "name_key" => name.iter().map(|name| features::name_key(name)).collect::<Vec<_>>(),
                "stable_key" => stable_key.as_slice(),
                "hash" => hash.as_slice(),
            )?,
            block_count: functions.iter().map(|function| function.block_count).collect(),
            total_weight: weight.iter().sum(),
            has_hash: hash.iter().map(|&hash| is_comparable && !ignore_hash && hash != 0).collect(),
            has_block_hashes: fid.ids().map(has_block_hashes).collect(),
            by_fid: fid.rows().map(|(old, &fid)| (fid, old)).collect(),
            stub_targets: match binary {
                Some(binary) => stubs::in_binary(binary),
                None if !profile.callee_names.is_empty() => stubs::from_names(profile),
                None => stubs::from_counts(&counts, &name, &fid, new, &model.stubs),
            },
            callee_names: profile.callee_names.iter().map(|(id, name)| (Fid(*id), name.as_str())).collect(),
            reentries: reentries(&counts, &name, new),
            arcs: OnceLock::new(),
            profile,
            binary,
            counts,
            name,
            stable_key,
            fid,
            hash,
            weight,
        })
    }

    pub fn entries(&self, old: OldFn) -> f64 {
        let reentries = self.reentries.get(&self.fid[old]).copied().unwrap_or(0);
        self.counts.entries[old].checked_sub(reentries).filter(|&left| left > 0).unwrap_or(self.counts.entries[old])
            as f64
    }

    /// Whether the profile has only names and offsets. Its ids then say nothing of where a function stood.
    pub fn is_outlined(&self) -> bool {
        self.profile.header.hashes == Hashes::Absent
    }

    /// One for each block, or none.
    pub fn outlines(&self, old: OldFn) -> &'a [Outline] {
        let function = &self.profile.functions[old.0 as usize];
        if function.outlines.len() == function.blocks.len() { &function.outlines } else { &[] }
    }

    pub fn is_entry_only(&self, old: OldFn) -> bool {
        self.counts.is_entry_only(old, self.block_count[old])
    }

    /// The function that a call to this id reaches, past a stub.
    pub fn target(&self, callee: Fid) -> Fid {
        self.stub_targets.get(&callee).copied().unwrap_or(callee)
    }

    /// Whether this id is a stub whose target was worked out from counts.
    pub fn is_guessed(&self, callee: Fid) -> bool {
        self.binary.is_none() && self.stub_targets.contains_key(&callee)
    }

    pub fn find(&self, callee: Fid) -> Option<OldFn> {
        self.by_fid.get(&self.target(callee)).copied()
    }

    /// A profile alone may not tell.
    pub fn name_of(&self, callee: Fid) -> Option<&'a str> {
        let callee = self.target(callee);
        let listed = self.find(callee).map(|old| self.name[old]);
        let in_binary = || Some(self.binary?.functions().get(callee.row()?.index())?.name.as_str());
        listed.or_else(|| self.callee_names.get(&callee).copied()).or_else(in_binary)
    }

    pub fn stable_key_of(&self, callee: Fid) -> Option<u64> {
        let listed = self.find(callee).map(|old| self.stable_key[old]);
        listed.or_else(|| self.name_of(callee).map(features::stable_key))
    }

    /// The call graph from each end: `old`, `other`, and whether the other `is_callee`. It has the recorded calls, and
    /// with the old binary those that never ran as well.
    pub fn arcs(&self) -> Result<&DataFrame> {
        if let Some(arcs) = self.arcs.get() {
            return Ok(arcs);
        }
        let arcs_from = |caller: OldFn| {
            let sites = self.code(caller).into_iter().flat_map(|(_, _, cfg)| &cfg.calls);
            let written = sites.filter_map(|site| features::known_callee(site.callee)).map(Fid::of);
            let called = self.counts.calls(caller).map(|call| Fid(call.callee)).chain(written);
            let callees = sorted_set(called.filter_map(|callee| self.find(callee)).collect());
            callees.into_iter().flat_map(move |callee| [(caller.0, (callee.0, true)), (callee.0, (caller.0, false))])
        };
        let (old, (other, is_callee)): (Vec<_>, (Vec<_>, Vec<_>)) = self.fid.par_ids().flat_map_iter(arcs_from).unzip();
        let arcs = df!("old" => old, "other" => other, "is_callee" => is_callee)?;
        Ok(self.arcs.get_or_init(|| arcs))
    }

    /// Whether the old binary has a function of this name that never ran.
    pub fn never_ran(&self, name: &str) -> bool {
        self.binary.and_then(|binary| binary.find(name)).is_some_and(|id| self.find(Fid::of(id)).is_none())
    }

    /// The function's code, if we have the old binary and the profile fits it.
    pub fn code(&self, old: OldFn) -> Option<(&'a Binary, FuncId, &'a Cfg)> {
        let binary = self.binary?;
        let id = self.fid[old].row().filter(|id| id.index() < binary.functions().len())?;
        let fits = |cfg: &&Cfg| cfg.hash == self.hash[old] && cfg.blocks.len() == self.block_count[old] as usize;
        Some((binary, id, binary.any_cfg(id).filter(fits)?))
    }

    /// From the old binary, or else from how far in the last block that ran lies.
    pub fn size(&self, old: OldFn) -> Option<OldSize> {
        if let Some((binary, id, _)) = self.code(old) {
            let bytes = binary.function(id).size;
            return Some(OldSize { bytes, if_unchanged: with_slack(bytes, bytes) });
        }
        if let Some(last) = self.outlines(old).last().filter(|last| last.offset > 0) {
            let least = last.offset + last.length.unwrap_or(0);
            return Some(OldSize { bytes: least.saturating_add(least / 2), if_unchanged: least..=u32::MAX });
        }
        let block_count = self.block_count[old];
        // A hash holds only 16 bits of its offset.
        if !(1..1000).contains(&block_count) || !self.has_block_hashes[old] || self.profile.header.dfs_order {
            return None;
        }
        let last = self.counts.blocks(old).next_back()?;
        let (start, instructions) = (u32::from(last.hash.offset()), last.instructions.min(1 << 16));
        let bytes = (start + 4 * instructions) * block_count / (last.index + 1);
        let most = start + 12 * instructions + LONG_BLOCK * (block_count - last.index - 1);
        Some(OldSize { bytes, if_unchanged: with_slack(start + instructions, most) })
    }
}

fn with_slack(least: u32, most: u32) -> RangeInclusive<u32> {
    (least - least / 8).saturating_sub(16)..=most.saturating_add(most / 8 + 16)
}

fn reentries(counts: &Counts<OldFn>, name: &Column<OldFn, &str>, new: &NewFunctions) -> FxHashMap<Fid, u64> {
    let mut found = FxHashMap::default();
    for (fragment, _) in name.rows().filter(|(_, name)| names::is_fragment(name) && new.find(name).is_none()) {
        for call in counts.calls(fragment).filter(|call| call.entry != 0) {
            *found.entry(Fid(call.callee)).or_default() += call.count;
        }
    }
    found
}
