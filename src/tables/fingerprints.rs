//! What each function's body looks like, and how alike an old and a new one are.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::features;
use super::flow_graph::outlines;
use super::ids::{Fid, NewFn, OldFn};
use super::new_functions::NewFunctions;
use super::old_functions::OldFunctions;
use crate::binary::Cfg;
use crate::model;
use crate::names::{self, Demangled};
use crate::profile::Outline;
use crate::support::{Column, sorted_set};

pub struct Fingerprints<'a> {
    old: &'a OldFunctions<'a>,
    new: &'a NewFunctions<'a>,
    weights: &'a model::Fingerprint,
    /// Each feature with its share of the function's identity. Rare ones have more.
    of_old: Column<OldFn, Vec<(u32, f32)>>,
    of_new: Column<NewFn, OnceLock<Box<Fingerprint>>>,
    /// The inverse document frequency of the features that several old functions have, and of any other.
    shared_idf: FxHashMap<u32, f32>,
    top_idf: f32,
    old_hashes: FxHashSet<u64>,
    old_names: Column<OldFn, OnceLock<Box<Demangled>>>,
    new_names: Column<NewFn, OnceLock<Box<Demangled>>>,
}

/// What matching needs of a new function, at a small part of its CFG's memory.
#[derive(Default)]
pub struct Fingerprint {
    /// As llvm-bolt and as perf2bolt would write it in this profile.
    pub hashes: [u64; 2],
    pub block_count: u32,
    pub instruction_count: u32,
    /// Both sorted.
    pub features: Box<[u32]>,
    pub callees: Box<[NewFn]>,
}

impl<'a> Fingerprints<'a> {
    pub fn new(old: &'a OldFunctions, new: &'a NewFunctions, weights: &'a model::Fingerprint) -> Self {
        let mut of_old: Column<_, _> = old.fid.par_ids().map(|function| old_features(old, function, weights)).collect();
        let mut held: Vec<_> = of_old.iter().flatten().map(|&(token, _)| token).collect();
        held.par_sort_unstable();
        let idf = |holders: usize| (old.fid.len().max(100) as f32 / holders as f32).ln_1p();
        let shared = held.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
        let mut all = Self {
            old,
            new,
            weights,
            of_old: Column::default(),
            of_new: new.target.iter().map(|_| OnceLock::new()).collect(),
            shared_idf: shared.map(|same| (same[0], idf(same.len()))).collect(),
            top_idf: idf(1),
            old_hashes: old.hash.iter().copied().collect(),
            old_names: old.fid.iter().map(|_| OnceLock::new()).collect(),
            new_names: new.target.iter().map(|_| OnceLock::new()).collect(),
        };
        of_old.par_iter_mut().for_each(|listed| {
            listed.iter_mut().for_each(|(token, weight)| *weight *= all.idf(*token));
            let total: f32 = listed.iter().map(|(_, weight)| weight).sum();
            listed.iter_mut().for_each(|(_, weight)| *weight /= total);
        });
        all.of_old = of_old;
        all
    }

    pub fn of_old(&self, old: OldFn) -> &[(u32, f32)] {
        &self.of_old[old]
    }

    pub fn of_new(&self, new: NewFn) -> &Fingerprint {
        self.of_new[new].get_or_init(|| {
            let binary = self.new.binary;
            let Some(cfg) = binary.peek_cfg(new.into()) else { return Box::default() };
            let callees = sorted_set(cfg.calls.iter().filter_map(|call| self.new.callee(call)).collect());
            let mut found = Vec::with_capacity(2 * cfg.blocks.len() + callees.len());
            found.extend(cfg.blocks.iter().flat_map(|it| [features::loose(it.hash), features::strict(it.hash)]));
            found.extend(callees.iter().map(|&callee| features::callee(self.new.stable_key[callee])));
            if self.old.binary.is_some() {
                found.extend(cfg.instructions.iter().filter_map(|each| features::literal(binary, new.into(), each)));
            }
            if self.old.is_outlined() {
                found.extend(outlines(&cfg).flat_map(|it| features::of_outline(&it)));
            }
            let print = Fingerprint {
                hashes: self.hashes(&cfg),
                block_count: cfg.blocks.len() as u32,
                instruction_count: cfg.instructions.len() as u32,
                features: sorted_set(found).into(),
                callees: callees.into(),
            };
            // Likely to be matched, and so to be needed again.
            if let Cow::Owned(cfg) = cfg
                && self.old_hashes.contains(&print.hashes[0])
            {
                binary.keep_cfg(new.into(), cfg);
            }
            Box::new(print)
        })
    }

    pub fn old_name(&self, old: OldFn) -> &Demangled {
        self.old_names[old].get_or_init(|| names::demangle(self.old.name[old]).into())
    }

    pub fn new_name(&self, new: NewFn) -> &Demangled {
        self.new_names[new].get_or_init(|| names::demangle(&self.new.function(new).name).into())
    }

    pub fn is_demangled(&self, new: NewFn) -> bool {
        self.new_names[new].get().is_some()
    }

    /// How much it says that two functions share this feature.
    pub fn idf(&self, token: u32) -> f32 {
        self.shared_idf.get(&token).copied().unwrap_or(self.top_idf)
    }

    /// Equal function hashes, or equal block counts where hashes cannot be compared, or branches at the same offsets.
    pub fn agree(&self, old: OldFn, new: NewFn) -> bool {
        let end = |it: &Outline| Some(it.offset + it.length?);
        if self.old.outlines(old).iter().any(|it| it.length.is_some()) {
            let Some(cfg) = self.new.cfg(new) else { return false };
            let ends: Vec<_> = outlines(cfg).filter_map(|it| end(&it)).collect();
            return self.old.outlines(old).iter().filter_map(end).all(|it| ends.binary_search(&it).is_ok());
        }
        self.new.cfg(new).is_some_and(|cfg| self.has_shape(old, cfg.blocks.len() as u32, || self.hashes(cfg)))
    }

    /// Like [`Self::agree`], but keeps few CFGs: for the members of a family, of which most will stay unmatched.
    pub fn agree_in_passing(&self, old: OldFn, new: NewFn) -> bool {
        if self.old.is_outlined() {
            return self.agree(old, new);
        }
        let print = self.of_new(new);
        print.block_count > 0 && self.has_shape(old, print.block_count, || print.hashes)
    }

    fn has_shape(&self, old: OldFn, block_count: u32, hashes: impl FnOnce() -> [u64; 2]) -> bool {
        block_count == self.old.block_count[old] && (!self.old.has_hash[old] || hashes().contains(&self.old.hash[old]))
    }

    /// The share of the old function's features that the new one has, by rarity.
    pub fn share(&self, old: OldFn, new: NewFn) -> f32 {
        let features = &self.of_new(new).features;
        self.of_old(old).iter().filter(|(token, _)| features.binary_search(token).is_ok()).map(|it| it.1).sum()
    }

    /// The share of the old function's features that the new one has, less for a change in size and more for an equal
    /// hash. `None` if nothing is known of the old body.
    pub fn similarity(&self, old: OldFn, new: NewFn) -> Option<f32> {
        let (listed, block_count, other) = (self.of_old(old), self.old.block_count[old], self.of_new(new));
        let (ours, theirs) = match block_count {
            0 => self.old.size(old).map_or((1, 1), |size| (size.bytes, self.new.function(new).size)),
            _ => (block_count.saturating_add(1), other.block_count + 1),
        };
        let (share, size) = (self.share(old, new), ours.min(theirs) as f32 / ours.max(theirs).max(1) as f32);
        if self.old.has_hash[old] && other.hashes.contains(&self.old.hash[old]) {
            Some(self.weights.equal_hash + self.weights.equal_hash_features * share)
        } else if listed.is_empty() {
            (block_count > 0).then_some(self.weights.size_alone * size)
        } else {
            Some(share * size.powf(self.weights.size_exponent))
        }
    }

    pub fn share_stable_name(&self, old: OldFn, new: NewFn) -> bool {
        self.new.has_stable_key(new, self.old.stable_key[old])
    }

    /// Whether a new function is a stub, or the old binary shows that it was there already and never ran.
    pub fn is_preexisting(&self, new: NewFn) -> bool {
        let function = self.new.function(new);
        function.is_plt_stub || self.old.never_ran(&function.name)
    }

    fn hashes(&self, cfg: &Cfg) -> [u64; 2] {
        let is_dfs = self.old.profile.header.dfs_order;
        if is_dfs { [self.new.binary.dfs_order(cfg).1; 2] } else { [cfg.hash, cfg.strict_mode_hash] }
    }
}

fn old_features(old: &OldFunctions, function: OldFn, weights: &model::Fingerprint) -> Vec<(u32, f32)> {
    let mut found = Vec::new();
    let of_block = |hash| [(features::loose(hash), 1.0), (features::strict(hash), weights.strict_hash)];
    let called: Vec<Fid> = if let Some((binary, id, cfg)) = old.code(function) {
        found.extend(cfg.blocks.iter().flat_map(|block| of_block(block.hash)));
        found.extend(cfg.instructions.iter().filter_map(|each| Some((features::literal(binary, id, each)?, 1.0))));
        cfg.calls.iter().filter_map(|call| features::known_callee(call.callee)).map(Fid::of).collect()
    } else {
        if old.has_block_hashes[function] {
            found.extend(old.counts.blocks(function).flat_map(|block| of_block(block.hash)));
        }
        for outline in old.outlines(function) {
            let [length, size, jump] = features::of_outline(outline);
            let known = [length, if outline.falls_through { size } else { 0 }, jump].into_iter().filter(|&it| it != 0);
            found.extend(known.map(|token| (token, weights.offset)));
        }
        old.counts.calls(function).map(|call| Fid(call.callee)).collect()
    };
    let keys = sorted_set(called).into_iter().filter_map(|callee| old.stable_key_of(callee));
    found.extend(keys.map(|key| (features::callee(key), 1.0)));
    found.sort_unstable_by_key(|&(token, _)| token);
    found.dedup_by_key(|&mut (token, _)| token);
    found
}
