//! What each function's body looks like, and how alike an old and a new one are.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features;
use super::ids::{Fid, NewFn, OldFn};
use super::new_functions::NewFunctions;
use super::old_functions::OldFunctions;
use crate::binary::Cfg;
use crate::model;
use crate::support::{Column, sorted_set};

pub struct Fingerprints<'a> {
    old: &'a OldFunctions<'a>,
    new: &'a NewFunctions<'a>,
    weights: &'a model::Fingerprint,
    /// Each feature with its share of the function's identity. Rare ones have more.
    of_old: Column<OldFn, Vec<(u32, f32)>>,
    of_new: Column<NewFn, OnceLock<Fingerprint>>,
    /// The inverse document frequency of the features that several old functions have, and of any other.
    shared_idf: FxHashMap<u32, f32>,
    top_idf: f32,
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
            let Some(cfg) = binary.peek_cfg(new.into()) else { return Fingerprint::default() };
            let callees = sorted_set(cfg.calls.iter().filter_map(|call| self.new.callee(call)).collect());
            let mut found = Vec::with_capacity(2 * cfg.blocks.len() + callees.len());
            found.extend(cfg.blocks.iter().flat_map(|it| [features::loose(it.hash), features::strict(it.hash)]));
            found.extend(callees.iter().map(|&callee| features::callee(self.new.stable_key[callee])));
            if self.old.binary.is_some() {
                found.extend(cfg.instructions.iter().filter_map(|each| features::literal(binary, new.into(), each)));
            }
            Fingerprint {
                hashes: self.hashes(&cfg),
                block_count: cfg.blocks.len() as u32,
                instruction_count: cfg.instructions.len() as u32,
                features: sorted_set(found).into(),
                callees: callees.into(),
            }
        })
    }

    /// How much it says that two functions share this feature.
    pub fn idf(&self, token: u32) -> f32 {
        self.shared_idf.get(&token).copied().unwrap_or(self.top_idf)
    }

    /// Equal function hashes, or equal block counts where hashes cannot be compared.
    pub fn agree(&self, old: OldFn, new: NewFn) -> bool {
        self.new.cfg(new).is_some_and(|cfg| {
            cfg.blocks.len() == self.old.block_count[old] as usize
                && (!self.old.has_hash[old] || self.hashes(cfg).contains(&self.old.hash[old]))
        })
    }

    /// The share of the old function's features that the new one has, less for a change in size and more for an equal
    /// hash. `None` if nothing is known of the old body.
    pub fn similarity(&self, old: OldFn, new: NewFn) -> Option<f32> {
        let (listed, block_count, other) = (self.of_old(old), self.old.block_count[old], self.of_new(new));
        let present = listed.iter().filter(|(token, _)| other.features.binary_search(token).is_ok());
        let share: f32 = present.map(|(_, weight)| weight).sum();
        let (ours, theirs) = (block_count as f32 + 1.0, other.block_count as f32 + 1.0);
        let size = if block_count == 0 { 1.0 } else { (ours / theirs).min(theirs / ours) };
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
        old.counts.calls(function).map(|call| Fid(call.callee)).collect()
    };
    let keys = sorted_set(called).into_iter().filter_map(|callee| old.stable_key_of(callee));
    found.extend(keys.map(|key| (features::callee(key), 1.0)));
    found.sort_unstable_by_key(|&(token, _)| token);
    found.dedup_by_key(|&mut (token, _)| token);
    found
}
