//! Which of the old callees that are no longer called to copy into the old body.

use super::unexplained::OddCall;
use super::{MOST_SITES, Splicer};
use crate::transfer::align::Aligned;
use crate::transfer::is_blind;

// The most blocks copied into one body in one round.
const MOST_BLOCKS: usize = 2000;
const SURE: f32 = 0.74;
const ANCHOR_REACH: usize = 2;

impl Splicer<'_> {
    pub(super) fn inlined(&self, aligned: &Aligned, lost: Vec<OddCall>) -> Vec<(u32, usize, u32)> {
        let (old, sides) = (&aligned.old, self.callees.sides);
        // A call in the midst of code that has gone went with that code.
        let is_anchored = std::cell::LazyCell::new(|| anchored(aligned));
        let mut room = MOST_BLOCKS;
        let splice = |OddCall { node, site, .. }: OddCall| {
            let row = self.callees.row_of(old.sites[site].old_callee()?)?;
            let callee = sides.old(row);
            let is_plain = callee.entries > 0 && old.sites[site].calls.iter().all(|call| call.entry == 0);
            let is_worth = is_plain && !is_blind(callee) && self.weight_through(old, site, row) > self.least_weight;
            if !is_worth || !is_anchored[node as usize] || old.call_chain(node).any(|caller| caller == row) {
                return None;
            }
            room = room.checked_sub(callee.blocks.len())?;
            Some((node, site, row))
        };
        let mut chosen: Vec<_> = lost.into_iter().filter_map(splice).take(MOST_SITES).collect();
        chosen.sort_unstable();
        chosen
    }
}

/// The old nodes that are the entry or surely paired, or a few taken edges from one that is.
fn anchored(aligned: &Aligned) -> Vec<bool> {
    let old = &aligned.old;
    let is_sure = |node: u32| aligned.of_old(node).is_some_and(|pair| pair.confidence >= SURE);
    let mut found: Vec<bool> = old.indices().map(|node| node == old.entry || is_sure(node)).collect();
    for _ in 0..ANCHOR_REACH {
        let before = found.clone();
        for (node, from) in old.nodes.iter().zip(0..) {
            for link in node.links.iter().filter(|link| link.count > 0.0) {
                found[from] |= before[link.to as usize];
                found[link.to as usize] |= before[from];
            }
        }
    }
    found
}
