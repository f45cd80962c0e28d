//! The calls that one side makes and the other does not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Splicer;
use crate::transfer::align::Aligned;
use crate::transfer::body::{Body, Site};

pub struct OddCall {
    pub node: u32,
    pub site: usize,
    /// On the new side, a rough one.
    pub count: f64,
    key: u32,
}

impl Splicer<'_> {
    /// The old side's, hottest first, and the new side's.
    pub(super) fn unexplained_calls(&self, aligned: &Aligned, entries: f64) -> [Vec<OddCall>; 2] {
        let (old, new, callees) = (&aligned.old, &aligned.new, self.callees);
        let pairs = aligned.pairs().flat_map(|pair| aligned.pair_sites(pair, callees));
        let (ours, theirs) =
            pairs.filter(|&(ours, theirs)| self.is_same_call(&old.sites[ours], &new.sites[theirs])).unzip();
        let warmth = aligned.warmth(entries);
        let mut lost = odd_calls(old, &ours, |_, site| {
            (site.count > 0.0 && site.old_callee().is_some()).then(|| (site.count, site.old_key(callees)))
        });
        let mut gained = odd_calls(new, &theirs, |node, site| {
            site.new_callee.map(|callee| (warmth[node as usize].floor(), callees.new_key(callee)))
        });

        // A call that merely moved shows up on both sides, and cancels out.
        let mut surplus: FxHashMap<u32, f64> = FxHashMap::default();
        lost.iter().for_each(|call| *surplus.entry(call.key).or_default() -= call.count);
        gained.iter().for_each(|call| *surplus.entry(call.key).or_default() += call.count);
        lost.retain(|call| -surplus[&call.key] > 0.5 * call.count);
        gained.retain(|call| surplus[&call.key] >= 0.5 * call.count);
        lost.sort_by(|a, b| b.count.total_cmp(&a.count));
        [lost, gained]
    }

    fn is_same_call(&self, old: &Site, new: &Site) -> bool {
        let (Some(id), Some(callee)) = (old.old_callee(), new.new_callee) else { return new.new_callee.is_none() };
        let is_redirected = || self.redirected.contains(&(self.callees.sides.old_target(id), callee));
        self.callees.old_key(id) == self.callees.new_key(callee) || is_redirected()
    }
}

/// `read` gives a site's count and key, if it is of interest.
fn odd_calls(body: &Body, settled: &FxHashSet<usize>, read: impl Fn(u32, &Site) -> Option<(f64, u32)>) -> Vec<OddCall> {
    let sites = body.indices().flat_map(|node| body.open_sites(node).map(move |(row, site)| (node, row, site)));
    let open = sites.filter(|(_, row, _)| !settled.contains(row));
    open.filter_map(|(node, row, site)| read(node, site).map(|(count, key)| OddCall { node, site: row, count, key }))
        .collect()
}
