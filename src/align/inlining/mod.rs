//! Follows code across calls, by virtual inlining. A callee that is no longer called was inlined, so a copy of it joins
//! the old graph; a callee that is newly called was outlined, so it joins the new one. The next alignment does the rest.

mod inlined;
mod outlined;
mod unexplained;

use rustc_hash::FxHashSet;

use super::aligner::Aligner;
use super::assignment;
use crate::tables::{BlockMap, Fid, NewFn, NewNode, OldFn, OldNode, Pair, Transfer};

/// The most callees inlined into one side of one function in one round.
const MOST_SITES: usize = 64;
/// Each round follows code one call deeper.
const ROUNDS: usize = 3;
/// A larger graph gets one round: more are slow there, and find nothing.
const MOST_NODES_AGAIN: usize = 300;
/// Less of the profile's weight than this is not worth another alignment.
const LEAST_SHARE: f64 = 1e-4;

pub struct Inliner<'a, 'm> {
    aligner: Aligner<'a, 'm>,
    /// The callees between which counts already move as a whole.
    redirected: FxHashSet<(Fid, NewFn)>,
}

impl<'a, 'm> Inliner<'a, 'm> {
    pub fn new(aligner: Aligner<'a, 'm>, transfers: &[Transfer]) -> Self {
        Self { aligner, redirected: transfers.iter().map(|it| (aligner.old.fid[it.old], it.new)).collect() }
    }

    pub fn follow_moved_code(&self, mut map: BlockMap<'a>) -> BlockMap<'a> {
        let (aligner, function) = (&self.aligner, map.old.instances[0].function);
        let least_weight = aligner.old.total_weight * LEAST_SHARE;
        let through = |site: usize| {
            Some(inlined::weight(aligner.old, &map, site, aligner.callees.old_of(map.old.sites[site].callee()?)?))
        };
        let is_light = aligner.old.weight[function] <= least_weight
            && (0..map.old.sites.len()).filter_map(through).all(|weight| weight <= least_weight);
        if is_light || aligner.old.is_entry_only(function) {
            return map;
        }
        for _ in 0..ROUNDS {
            let (lost, gained) = unexplained::calls(aligner, &map, aligner.old.entries(function), &self.redirected);
            let mut old = inlined::choose(aligner, &map, lost, least_weight, MOST_SITES);
            let mut new = outlined::choose(aligner, &map, gained, &old, least_weight, MOST_SITES);
            self.spare_nested(&map, &mut old, &mut new);
            if old.is_empty() && new.is_empty() {
                break;
            }
            map = self.realign(map, &old, &new);
            if map.new.nodes.len() > MOST_NODES_AGAIN {
                break;
            }
        }
        map
    }

    /// `old` and `new` have each calling node, its site and the callee, in order.
    fn realign(
        &self,
        map: BlockMap<'a>,
        old: &[(OldNode, usize, OldFn)],
        new: &[(NewNode, usize, NewFn)],
    ) -> BlockMap<'a> {
        let aligner = &self.aligner;
        let is_kept = |pair: &Pair| {
            pair.confidence >= aligner.model.inlining.kept_confidence
                && old.binary_search_by_key(&pair.old, |call| call.0).is_err()
                && new.binary_search_by_key(&pair.new, |call| call.0).is_err()
        };
        let known: Vec<_> = map.pairs().filter(is_kept).collect();
        let BlockMap { old: mut old_graph, new: mut new_graph, .. } = map;
        old_graph.inline(aligner.old, aligner.mnemonics, old);
        new_graph.inline(aligner.new, new);
        let mut map = BlockMap::unpaired(old_graph, new_graph);
        assignment::complete(&mut map, &known, aligner.callees, aligner.model);
        map
    }

    /// A call that has only moved into, or out of, another inlined callee will turn up there.
    fn spare_nested(
        &self,
        map: &BlockMap,
        old: &mut Vec<(OldNode, usize, OldFn)>,
        new: &mut Vec<(NewNode, usize, NewFn)>,
    ) {
        let Aligner { prints, callees, .. } = self.aligner;
        let inner = new.iter().flat_map(|&(_, _, callee)| &prints.of_new(callee).callees);
        let new_inner: FxHashSet<u32> = inner.map(|&inner| callees.new_key(inner)).collect();
        old.retain(|&(_, site, _)| !new_inner.contains(&map.old.sites[site].key(callees)));
        let inner = old.iter().flat_map(|&(_, _, callee)| callees.old.counts.calls(callee));
        let old_inner: FxHashSet<u32> = inner.map(|call| callees.old_key(Fid(call.callee))).collect();
        new.retain(|&(_, _, callee)| !old_inner.contains(&callees.new_key(callee)));
    }
}
