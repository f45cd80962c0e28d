//! Functions whose executed code is the same in both builds, and whose counts are therefore copied.

use rustc_hash::FxHashSet;

use super::callees::{CallEvidence, Callees};
use crate::binary::{Block, CallSite, Callee, Cfg, FuncId};
use crate::matching::{Sides, traits};
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile};

pub struct Unchanged<'a> {
    old: &'a FunctionProfile,
    cfg: &'a Cfg,
    /// The new block for each old index, where the profile numbers them depth first.
    order: Option<Vec<u32>>,
}

impl<'a> Unchanged<'a> {
    /// An equal function hash is no proof, since two arms can swap under it, so every listed block is compared.
    pub fn check(sides: &Sides<'a>, callees: Callees, row: u32, new: FuncId) -> Option<Self> {
        let (old, cfg) = (sides.old(row), sides.new.cfg(new)?);
        let hashed = sides.has_block_hashes(row);
        if old.block_count as usize != cfg.blocks.len() || (!hashed && !sides.agree(row, new)) {
            return None;
        }
        let order = sides.profile.header.dfs_order.then(|| sides.new.dfs_order(cfg).0);
        if order.as_ref().is_some_and(|order| order.len() != cfg.blocks.len()) {
            return None;
        }
        let unchanged = Self { old, cfg, order };
        // Under an equal function hash only jumps can have come or gone, and tools differ on whether to count them.
        let same_hash = sides.has_function_hash(row) && sides.agree(row, new);
        let same_length = |listed: &BlockProfile| {
            same_hash || [0, unchanged.block(listed).instruction_count].contains(&listed.instructions)
        };
        let fits = old.blocks.iter().all(|listed| same_length(listed) && unchanged.block_fits(listed, hashed));
        let is_plain = fits && !(hashed && unchanged.blocks_have_swapped()) && !unchanged.calls_have_moved(callees);
        is_plain.then_some(unchanged)
    }

    pub fn place(&self, index: u32) -> u32 {
        self.order.as_ref().map_or(index, |order| order[index as usize])
    }

    fn block(&self, listed: &BlockProfile) -> &'a Block {
        &self.cfg.blocks[self.place(listed.index) as usize]
    }

    fn block_fits(&self, listed: &BlockProfile, hashed: bool) -> bool {
        let block = self.block(listed);
        let successors = self.cfg.successors(block);
        let is_edge = |(at, edge): (usize, &Edge)| {
            let target = self.place(edge.target);
            // perf2bolt gives an unexplained jump edges that llvm-bolt's CFG lacks.
            successors.get(at) == Some(&target) || successors.contains(&target) || successors.is_empty()
        };
        (!hashed || listed.hash.loose() == block.hash.loose())
            && listed.successors.iter().enumerate().all(is_edge)
            && self.sites(listed).all(|(_, site)| site.is_some())
    }

    /// Whether a block's operands turn up in another block that has changed as well.
    fn blocks_have_swapped(&self) -> bool {
        let changed =
            || self.old.blocks.iter().filter(|listed| listed.hash.strict() != self.block(listed).hash.strict());
        let lost: FxHashSet<u32> = changed().map(|listed| traits::strict(listed.hash)).collect();
        if lost.is_empty() {
            return false;
        }
        let kept = self.old.blocks.iter().filter(|listed| listed.hash.strict() == self.block(listed).hash.strict());
        let kept: FxHashSet<u32> = kept.map(|listed| self.place(listed.index)).collect();
        let holds_lost = |(block, at): (&Block, u32)| !kept.contains(&at) && lost.contains(&traits::strict(block.hash));
        self.cfg.blocks.iter().zip(0..).any(holds_lost)
    }

    /// Whether a site's callee is now called from another site instead.
    fn calls_have_moved(&self, callees: Callees) -> bool {
        let key = |site: &CallSite| traits::known_callee(site.callee).map(|new| callees.new_key(new));
        self.old.blocks.iter().flat_map(|listed| self.sites(listed)).any(|(calls, site)| {
            let Some(new_key) = site.and_then(key) else { return false };
            let old_key = callees.old_key(calls[0].callee);
            old_key != new_key
                && !callees.sides.is_guessed(calls[0].callee)
                && self.cfg.calls.iter().any(|other| key(other) == Some(old_key))
        })
    }

    /// Each old call site with its new one: by their order, since a wider operand shifts offsets, or else by offset.
    fn sites(&self, listed: &'a BlockProfile) -> impl Iterator<Item = (&'a [Call], Option<&'a CallSite>)> {
        let sites = self.cfg.calls_in(self.block(listed));
        let groups = || listed.calls.chunk_by(|a, b| a.offset == b.offset);
        let all_ran = groups().count() == sites.len() && listed.calls.is_sorted_by_key(|call| call.offset);
        groups().enumerate().map(move |(at, calls)| {
            (calls, if all_ran { sites.get(at) } else { sites.iter().find(|site| site.offset == calls[0].offset) })
        })
    }

    pub fn call_evidence(&self, sides: &Sides) -> impl Iterator<Item = CallEvidence> {
        self.old.blocks.iter().flat_map(|listed| self.sites(listed)).filter_map(|(calls, site)| {
            let new = sides.new_callee(site?)?;
            Some(CallEvidence { id: sides.old_target(calls[0].callee), new, count: calls[0].count as f64 })
        })
    }

    /// Each two-way branch's new block, with the counts of its taken edge and its other.
    pub fn branches(&self) -> impl Iterator<Item = (u32, [f64; 2])> {
        self.old.blocks.iter().filter_map(|listed| {
            let &[taken, other] = self.cfg.successors(self.block(listed)) else { return None };
            let count = |to| {
                listed
                    .successors
                    .iter()
                    .find(|edge| self.place(edge.target) == to)
                    .map_or(0.0, |edge| edge.count as f64)
            };
            Some((self.place(listed.index), [count(taken), count(other)]))
        })
    }

    /// The old counts under the new function's hashes, offsets and ids.
    pub fn copy(&self, callees: Callees) -> FunctionProfile {
        let copy_block = |listed: &'a BlockProfile| {
            let block = self.block(listed);
            let mut copy = listed.clone();
            (copy.index, copy.instructions, copy.hash) =
                (self.place(listed.index), block.instruction_count, block.hash);
            copy.successors.retain(|_| !block.edges.is_empty());
            copy.successors.iter_mut().for_each(|edge| edge.target = self.place(edge.target));
            let sites = self.sites(listed).flat_map(|(calls, site)| calls.iter().filter_map(move |_| site));
            for (call, site) in copy.calls.iter_mut().zip(sites) {
                let callee = match site.callee {
                    Callee::Direct { function, .. } => Some(function),
                    other => callees.new_of(call.callee).map(|new| traits::known_callee(other).unwrap_or(new)),
                };
                (call.offset, call.callee) = (site.offset, callee.map_or(0, |new| new.0 + 1));
            }
            copy
        };
        let mut blocks: Vec<_> = self.old.blocks.iter().map(copy_block).collect();
        blocks.sort_by_key(|block| block.index);
        let FunctionProfile { entries, external_entries, ref unused, .. } = *self.old;
        FunctionProfile { entries, external_entries, blocks, unused: unused.clone(), ..Default::default() }
    }
}
