//! Which new call site each old one has become.

use smallvec::SmallVec;

use super::{Aligned, Pair};
use crate::transfer::callees::{CallEvidence, Callees, UNKNOWN};

/// Blocks with more calls than this, such as table initialisers, look only this far ahead for an equal callee.
const LOOK_AHEAD: usize = 64;

// Calls in blocks that are paired less surely cast no vote.
const LEAST_CONFIDENCE: f32 = 0.3;

impl Aligned<'_> {
    /// Rows of the old and the new sites: those with one callee, then the rest in order if they are equally many.
    pub fn pair_sites(&self, pair: Pair, callees: Callees) -> SmallVec<[(usize, usize); 4]> {
        let mut pairs = SmallVec::new();
        if self.old.node(pair.old).open_calls == 0 || self.new.node(pair.new).open_calls == 0 {
            return pairs;
        }
        let mut theirs: std::collections::VecDeque<_> =
            self.new.open_sites(pair.new).map(|(row, site)| (row, site.new_key(callees))).collect();
        let mut ours: SmallVec<[usize; 4]> = SmallVec::new();
        for (row, site) in self.old.open_sites(pair.old).filter(|_| !theirs.is_empty()).collect::<SmallVec<[_; 4]>>() {
            let key = site.old_key(callees);
            let same = theirs.iter().take(LOOK_AHEAD).position(|each| key != UNKNOWN && each.1 == key);
            match same.and_then(|at| theirs.remove(at)) {
                Some((new, _)) => pairs.push((row, new)),
                None => ours.push(row),
            }
        }
        if ours.len() != theirs.len() {
            // Calls were added or inlined, but an indirect one is still indirect.
            theirs.retain(|&(_, key)| key == UNKNOWN);
            ours.retain(|&mut row| self.old.sites[row].code.is_none() || self.old.sites[row].old_callee().is_none());
        }
        if ours.len() == theirs.len() {
            pairs.extend(ours.into_iter().zip(theirs.into_iter().map(|(row, _)| row)));
        }
        pairs
    }

    pub fn call_evidence(&self, callees: Callees) -> impl Iterator<Item = CallEvidence> {
        let sure = self.pairs().filter(|pair| pair.confidence >= LEAST_CONFIDENCE);
        sure.flat_map(move |pair| self.pair_sites(pair, callees)).filter_map(|(old, new)| {
            let (old, new) = (&self.old.sites[old], &self.new.sites[new]);
            (old.count > 0.0).then_some(CallEvidence {
                id: callees.sides.old_target(old.old_callee()?),
                new: new.new_callee?,
                count: old.count,
            })
        })
    }
}
