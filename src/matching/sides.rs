//! The old and the new functions, and how alike any two of them are.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{MatchOptions, Matches, stubs, traits};
use crate::binary::{Binary, CallSite, Cfg, FuncId};
use crate::callgraph::CallGraph;
use crate::names;
use crate::profile::{FunctionProfile, Hashes, Profile};

// How hard a change in block count cuts the likeness.
const SIZE_EXPONENT: f32 = 0.4;
const PLACE_WEIGHT: f32 = 0.3;

// In bytes. A twin whose cold blocks are longer on average is left to the next stage.
const LONG_BLOCK: u32 = 96;

pub struct Sides<'a> {
    pub profile: &'a Profile,
    pub old_binary: Option<&'a Binary>,
    pub new: &'a Binary,
    pub options: &'a MatchOptions,
    /// Of each old function, and of all.
    pub weights: Vec<f64>,
    pub total_weight: f64,
    pub old_stable: Vec<u64>,
    pub new_stable: Vec<u64>,
    /// The other stable keys of the new functions that have aliases, sorted.
    pub new_alias_keys: Vec<(FuncId, u64)>,
    /// The function behind each new one, which differs for a stub, and the id behind each old stub's.
    new_targets: Vec<FuncId>,
    old_targets: FxHashMap<u32, u32>,
    rows_by_id: FxHashMap<u32, u32>,
    callee_names: FxHashMap<u32, &'a str>,
    /// Each old function's traits with their share of its identity. Rare ones have more.
    old_traits: Vec<Vec<(u32, f32)>>,
    /// Of the traits that several old functions have, and of any other.
    rarities: FxHashMap<u32, f32>,
    top_rarity: f32,
    sketches: Vec<OnceLock<Sketch>>,
    pub(super) old_graph: OnceLock<anyhow::Result<CallGraph>>,
}

pub struct OldSize {
    /// Only an estimate, without the old binary.
    pub bytes: u32,
    /// The sizes that the same instructions may come to, with other operands and padding.
    pub if_unchanged: RangeInclusive<u32>,
}

/// What matching needs of a new function, at a small part of its CFG's memory.
#[derive(Default)]
pub struct Sketch {
    /// As llvm-bolt and as perf2bolt would write it in this profile.
    pub hashes: [u64; 2],
    pub block_count: u32,
    pub instruction_count: u32,

    /// Sorted.
    pub traits: Box<[u32]>,
    pub callees: Box<[FuncId]>,
}

impl<'a> Sides<'a> {
    pub fn new(
        profile: &'a Profile,
        old_binary: Option<&'a Binary>,
        new: &'a Binary,
        options: &'a MatchOptions,
    ) -> Self {
        let new_targets = stubs::targets(new);
        let own_keys: Vec<_> = new.functions().par_iter().map(|function| traits::stable_key(&function.name)).collect();
        let other_keys = |(row, &own): (usize, &u64)| {
            let (id, symbol) = (FuncId(row as u32), names::symbol(&new.functions()[row].name));
            let keys = new.aliases(id).filter(move |alias| names::symbol(alias) != symbol).map(traits::stable_key);
            keys.filter(move |&key| key != own).map(move |key| (id, key))
        };
        let weights: Vec<_> =
            profile.functions.par_iter().map(|function| function.weight(profile.header.kind) as f64).collect();
        let mut sides = Self {
            total_weight: weights.iter().sum(),
            weights,
            profile,
            old_binary,
            new,
            options,
            old_stable: profile.functions.par_iter().map(|function| traits::stable_key(&function.name)).collect(),
            new_stable: new_targets.iter().map(|target| own_keys[target.index()]).collect(),
            new_alias_keys: sorted(own_keys.par_iter().enumerate().flat_map_iter(other_keys).collect()),
            old_targets: old_binary
                .map_or_else(|| stubs::from_counts(profile, new, &new_targets), stubs::from_old_binary),
            new_targets,
            rows_by_id: profile.functions.iter().zip(0..).map(|(function, row)| (function.id, row)).collect(),
            callee_names: profile.callee_names.iter().map(|(id, name)| (*id, name.as_str())).collect(),
            old_traits: Vec::new(),
            rarities: FxHashMap::default(),
            top_rarity: 0.0,
            sketches: new.functions().iter().map(|_| OnceLock::new()).collect(),
            old_graph: OnceLock::new(),
        };
        sides.weigh_old_traits();
        sides
    }

    pub fn old(&self, row: u32) -> &'a FunctionProfile {
        &self.profile.functions[row as usize]
    }

    /// The id of the function that a call to this id reaches.
    pub fn old_target(&self, id: u32) -> u32 {
        self.old_targets.get(&id).copied().unwrap_or(id)
    }

    /// Whether this id is a stub whose target was worked out from counts.
    pub fn is_guessed(&self, id: u32) -> bool {
        self.old_binary.is_none() && self.old_targets.contains_key(&id)
    }

    pub fn new_target(&self, callee: FuncId) -> FuncId {
        self.new_targets[callee.index()]
    }

    /// The function that a new call site is sure to reach.
    pub fn new_callee(&self, site: &CallSite) -> Option<FuncId> {
        traits::known_callee(site.callee).map(|callee| self.new_target(callee))
    }

    pub fn row_of_id(&self, id: u32) -> Option<u32> {
        self.rows_by_id.get(&self.old_target(id)).copied()
    }

    /// The name behind a call's id, which a profile alone may not tell.
    pub fn name_of_id(&self, id: u32) -> Option<&'a str> {
        let id = self.old_target(id);
        let listed = self.row_of_id(id).map(|row| self.old(row).name.as_str());
        let in_binary = || Some(self.old_binary?.functions().get(id.checked_sub(1)? as usize)?.name.as_str());
        listed.or_else(|| self.callee_names.get(&id).copied()).or_else(in_binary)
    }

    /// The old function's code, if we have the old binary and the profile fits it.
    pub fn old_code(&self, row: u32) -> Option<(&'a Binary, FuncId, &'a Cfg)> {
        let (binary, function) = (self.old_binary?, self.old(row));
        let id = FuncId(function.id.checked_sub(1).filter(|&id| (id as usize) < binary.functions().len())?);
        let fits = |cfg: &&Cfg| cfg.hash == function.hash && cfg.blocks.len() == function.block_count as usize;
        Some((binary, id, binary.cfg(id).filter(fits)?))
    }

    /// Whether this function's block hashes can be compared with ours.
    pub fn has_block_hashes(&self, row: u32) -> bool {
        self.profile.header.hashes != Hashes::Std && self.old(row).blocks.iter().any(|block| block.hash.0 >> 16 != 0)
    }

    pub fn has_function_hash(&self, row: u32) -> bool {
        !self.options.ignore_hash && self.profile.header.hashes != Hashes::Std && self.old(row).hash != 0
    }

    /// Equal function hashes, or equal block counts where hashes cannot be compared.
    pub fn agree(&self, old: u32, new: FuncId) -> bool {
        let same_hash = |cfg: &Cfg| !self.has_function_hash(old) || self.hashes(cfg).contains(&self.old(old).hash);
        let agrees = |cfg: &Cfg| cfg.blocks.len() == self.old(old).block_count as usize && same_hash(cfg);
        self.new.cfg(new).is_some_and(agrees)
    }

    /// From the old binary, or else from how far in the last block that ran lies.
    pub fn old_size(&self, row: u32) -> Option<OldSize> {
        if let Some((binary, id, _)) = self.old_code(row) {
            let bytes = binary.function(id).size;
            return Some(OldSize { bytes, if_unchanged: with_slack(bytes, bytes) });
        }
        // A hash holds only 16 bits of its offset.
        let function = Some(self.old(row)).filter(|function| (1..1000).contains(&function.block_count))?;
        let last = function.blocks.last().filter(|_| self.has_block_hashes(row) && !self.profile.header.dfs_order)?;
        let (start, instructions) = (u32::from(last.hash.offset()), last.instructions.min(1 << 16));
        let bytes = (start + 4 * instructions) * function.block_count / (last.index + 1);
        let most = start + 12 * instructions + LONG_BLOCK * (function.block_count - last.index - 1);
        Some(OldSize { bytes, if_unchanged: with_slack(start + instructions, most) })
    }

    fn hashes(&self, cfg: &Cfg) -> [u64; 2] {
        if self.profile.header.dfs_order { [self.new.dfs_order(cfg).1; 2] } else { [cfg.hash, cfg.strict_mode_hash] }
    }

    /// Whether the old binary shows that this function was there already, under its own name and never run.
    pub fn is_bystander(&self, new: FuncId) -> bool {
        let name = &self.new.function(new).name;
        let namesake = self.old_binary.and_then(|old| old.find(name));
        self.new.function(new).is_plt_stub || namesake.is_some_and(|id| self.row_of_id(id.0 + 1).is_none())
    }

    pub fn sketch(&self, id: FuncId) -> &Sketch {
        self.sketches[id.index()].get_or_init(|| {
            let Some(cfg) = self.new.peek_cfg(id) else { return Sketch::default() };
            let callees = sorted(cfg.calls.iter().filter_map(|call| self.new_callee(call)).collect());
            let mut found = Vec::with_capacity(2 * cfg.blocks.len() + callees.len());
            found.extend(cfg.blocks.iter().flat_map(|block| [traits::loose(block.hash), traits::strict(block.hash)]));
            found.extend(callees.iter().map(|callee| traits::callee(self.new_stable[callee.index()])));
            if self.old_binary.is_some() {
                found.extend(cfg.instructions.iter().filter_map(|each| traits::literal(self.new, id, each)));
            }
            Sketch {
                hashes: self.hashes(&cfg),
                block_count: cfg.blocks.len() as u32,
                instruction_count: cfg.instructions.len() as u32,

                traits: sorted(found).into(),
                callees: callees.into(),
            }
        })
    }

    pub fn old_traits(&self, row: u32) -> &[(u32, f32)] {
        &self.old_traits[row as usize]
    }

    /// How much it says that two functions share this trait.
    pub fn rarity(&self, token: u32) -> f32 {
        self.rarities.get(&token).copied().unwrap_or(self.top_rarity)
    }

    fn weigh_old_traits(&mut self) {
        let rows = 0..self.profile.functions.len() as u32;
        let mut all: Vec<_> = rows.into_par_iter().map(|row| self.list_old_traits(row)).collect();
        let mut held: Vec<_> = all.iter().flatten().map(|&(token, _)| token).collect();
        held.par_sort_unstable();
        let rarity = |holders: usize| (all.len().max(100) as f32 / holders as f32).ln_1p();
        let shared = held.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
        (self.rarities, self.top_rarity) = (shared.map(|same| (same[0], rarity(same.len()))).collect(), rarity(1));
        all.par_iter_mut().for_each(|listed| {
            listed.iter_mut().for_each(|(token, weight)| *weight *= self.rarity(*token));
            let total: f32 = listed.iter().map(|(_, weight)| weight).sum();
            listed.iter_mut().for_each(|(_, weight)| *weight /= total);
        });
        self.old_traits = all;
    }

    fn list_old_traits(&self, row: u32) -> Vec<(u32, f32)> {
        let mut found = Vec::new();
        let mut add_block = |hash| found.extend([(traits::loose(hash), 1.0), (traits::strict(hash), 0.25)]);
        let called: Vec<u32> = if let Some((binary, id, cfg)) = self.old_code(row) {
            cfg.blocks.iter().for_each(|block| add_block(block.hash));
            found.extend(cfg.instructions.iter().filter_map(|each| Some((traits::literal(binary, id, each)?, 1.0))));
            cfg.calls.iter().filter_map(|call| Some(traits::known_callee(call.callee)?.0 + 1)).collect()
        } else {
            if self.has_block_hashes(row) {
                self.old(row).blocks.iter().for_each(|block| add_block(block.hash));
            }
            self.old(row).blocks.iter().flat_map(|block| &block.calls).map(|call| call.callee).collect()
        };
        let keys = sorted(called).into_iter().filter_map(|id| self.stable_key_of_id(id));
        found.extend(keys.map(|key| (traits::callee(key), 1.0)));
        found.sort_unstable_by_key(|&(token, _)| token);
        found.dedup_by_key(|&mut (token, _)| token);
        found
    }

    pub fn stable_key_of_id(&self, id: u32) -> Option<u64> {
        let listed = self.row_of_id(id).map(|row| self.old_stable[row as usize]);
        listed.or_else(|| self.name_of_id(id).map(traits::stable_key))
    }

    /// The share of the old function's traits that the new one has, less for a change in size, plus 0.2 for an equal
    /// hash. `None` if nothing is known of the old body.
    pub fn likeness(&self, old: u32, new: FuncId) -> Option<f32> {
        let (function, sketch) = (self.old(old), self.sketch(new));
        let same_hash = self.has_function_hash(old) && sketch.hashes.contains(&function.hash);
        let listed = self.old_traits(old);
        let present = |&&(token, _): &&(u32, f32)| sketch.traits.binary_search(&token).is_ok();
        let share: f32 = listed.iter().filter(present).map(|(_, weight)| weight).sum();
        let (ours, theirs) = (function.block_count as f32 + 1.0, sketch.block_count as f32 + 1.0);
        let size = if function.block_count == 0 { 1.0 } else { (ours / theirs).min(theirs / ours) };
        if same_hash {
            Some(0.8 + 0.4 * share)
        } else if listed.is_empty() {
            (function.block_count > 0).then_some(0.4 * size)
        } else {
            Some(share * size.powf(SIZE_EXPONENT))
        }
    }

    /// Everything but the stable name that speaks for a pair: the body, the very symbol, the place in the binary.
    pub fn evidence(&self, matches: &Matches, old: u32, new: FuncId) -> f32 {
        let same_symbol = names::symbol(&self.old(old).name) == names::symbol(&self.new.function(new).name);
        let place = matches.landmarks.nearness(self.old(old).id, new);
        self.likeness(old, new).unwrap_or(0.0) + 0.3 * f32::from(same_symbol) + PLACE_WEIGHT * place
    }

    pub fn share_stable_name(&self, old: u32, new: FuncId) -> bool {
        let key = self.old_stable[old as usize];
        self.new_stable[new.index()] == key || self.new_alias_keys.binary_search(&(new, key)).is_ok()
    }
}

fn with_slack(least: u32, most: u32) -> RangeInclusive<u32> {
    (least - least / 8).saturating_sub(16)..=most.saturating_add(most / 8 + 16)
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
