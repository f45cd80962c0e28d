//! Follows code across calls. A callee that is no longer called was inlined, so a copy of it joins the old body; a
//! callee that is newly called was outlined, so it joins the new one. The next alignment does the rest.

mod inlined;
mod outlined;
mod unexplained;

use rustc_hash::FxHashSet;

use super::align::{Aligned, Pair};
use super::body::{Body, Mnemonics};
use super::callees::Callees;
use super::shares::Job;
use crate::binary::FuncId;

/// The most callees spliced into one side of one function in one round.
const MOST_SITES: usize = 64;

// Each round follows code one call deeper.
const ROUNDS: usize = 3;
const LEAST_SHARE: f64 = 1e-4;

// A larger body gets one round: more are slow there, and find nothing.
const MOST_NODES_AGAIN: usize = 300;

// Pairs this sure are not aligned again.
const KEPT_CONFIDENCE: f32 = 0.75;

#[derive(Default)]
struct Splices {
    /// The calling node, its site, and the callee.
    old: Vec<(u32, usize, u32)>,
    new: Vec<(u32, usize, FuncId)>,
}

pub struct Splicer<'a> {
    callees: Callees<'a>,
    mnemonics: &'a Mnemonics,
    /// Old ids and new functions between which counts already move as a whole.
    redirected: FxHashSet<(u32, FuncId)>,
    /// Less weight than this is not worth another alignment.
    least_weight: f64,
}

impl<'a> Splicer<'a> {
    pub fn new(callees: Callees<'a>, mnemonics: &'a Mnemonics, jobs: &[Job]) -> Self {
        let least_weight = callees.sides.total_weight * LEAST_SHARE;
        let redirected = jobs.iter().map(|job| (callees.sides.old(job.old).id, job.new)).collect();
        Self { callees, mnemonics, redirected, least_weight }
    }

    pub fn follow_moved_code(&self, mut aligned: Aligned<'a>) -> Aligned<'a> {
        let function = self.callees.sides.old(aligned.old.parts[0].function);
        for _ in (0..ROUNDS).filter(|_| !super::is_blind(function)) {
            let Some(splices) = self.choose(&aligned, function.entries as f64) else { break };
            aligned = self.apply(splices, aligned);
            if aligned.new.nodes.len() > MOST_NODES_AGAIN {
                break;
            }
        }
        aligned
    }

    fn apply(&self, splices: Splices, aligned: Aligned<'a>) -> Aligned<'a> {
        let is_split = |pair: &Pair| {
            splices.old.binary_search_by_key(&pair.old, |site| site.0).is_ok()
                || splices.new.binary_search_by_key(&pair.new, |site| site.0).is_ok()
        };
        let known: Vec<_> =
            aligned.pairs().filter(|pair| pair.confidence >= KEPT_CONFIDENCE && !is_split(pair)).collect();
        let (Aligned { mut old, mut new, .. }, sides) = (aligned, self.callees.sides);
        old.splice_old(sides, self.mnemonics, &splices.old);
        new.splice_new(sides, &splices.new);
        Aligned::around(&known, old, new, self.callees)
    }

    /// `None` if every call that matters is accounted for.
    fn choose(&self, aligned: &Aligned, entries: f64) -> Option<Splices> {
        let [lost, gained] = self.unexplained_calls(aligned, entries);
        let old = self.inlined(aligned, lost);
        let mut splices = Splices { new: self.outlined(aligned, gained, &old), old };
        self.spare_nested(aligned, &mut splices);
        (!splices.old.is_empty() || !splices.new.is_empty()).then_some(splices)
    }

    /// A call that has only moved into, or out of, another spliced callee will turn up there.
    fn spare_nested(&self, aligned: &Aligned, splices: &mut Splices) {
        let (sides, callees) = (self.callees.sides, self.callees);
        let outlined = splices.new.iter().map(|&(_, _, callee)| callee);
        let new_inner: FxHashSet<u32> =
            outlined.flat_map(|callee| &sides.sketch(callee).callees).map(|&inner| callees.new_key(inner)).collect();
        splices.old.retain(|&(_, site, _)| !new_inner.contains(&aligned.old.sites[site].old_key(callees)));
        let inlined = splices.old.iter().flat_map(|&(_, _, row)| &sides.old(row).blocks).flat_map(|block| &block.calls);
        let old_inner: FxHashSet<u32> = inlined.map(|call| callees.old_key(call.callee)).collect();
        splices.new.retain(|&(_, _, callee)| !old_inner.contains(&callees.new_key(callee)));
    }

    fn weight_through(&self, old: &Body, site: usize, row: u32) -> f64 {
        self.callees.sides.weights[row as usize]
            * (old.sites[site].count / self.callees.sides.old(row).entries as f64).min(1.0)
    }
}
