//! The calls that one side makes and the other does not.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::align::aligner::Aligner;
use crate::align::{calls, estimate};
use crate::tables::{BlockMap, Fid, FlowGraph, NewFn, NewNode, OldNode, Side, Site};

pub struct Unexplained<Node> {
    pub node: Node,
    pub site: usize,
    /// On the new side, an estimate.
    pub count: f64,
    key: u32,
}

/// The old side's, hottest first, and the new side's.
pub fn calls(
    &Aligner { callees, model, .. }: &Aligner,
    map: &BlockMap,
    entries: f64,
    redirected: &FxHashSet<(Fid, NewFn)>,
) -> (Vec<Unexplained<OldNode>>, Vec<Unexplained<NewNode>>) {
    let is_same_call = |&(old, new): &(usize, usize)| match (map.old.sites[old].callee(), map.new.sites[new].target) {
        (Some(old), Some(new)) => {
            callees.old_key(old) == callees.new_key(new) || redirected.contains(&(callees.old.target(old), new))
        }
        (_, new) => new.is_none(),
    };
    let (ours, theirs) = map.pairs().flat_map(|pair| calls::pair(map, pair, callees)).filter(is_same_call).unzip();
    let estimate = estimate::counts(map, entries, &model.edges);
    let mut lost = other_than(&map.old, &ours, |_, site| {
        (site.target.count > 0.0 && site.callee().is_some()).then(|| (site.target.count, site.key(callees)))
    });
    let mut gained =
        other_than(&map.new, &theirs, |node, site| Some((estimate[node].floor(), callees.new_key(site.target?))));

    // A call that merely moved shows up on both sides, and cancels out.
    let mut surplus: FxHashMap<u32, f64> = FxHashMap::default();
    lost.iter().for_each(|call| *surplus.entry(call.key).or_default() -= call.count);
    gained.iter().for_each(|call| *surplus.entry(call.key).or_default() += call.count);
    lost.retain(|call| -surplus[&call.key] > 0.5 * call.count);
    gained.retain(|call| surplus[&call.key] >= 0.5 * call.count);
    lost.sort_by(|a, b| b.count.total_cmp(&a.count));
    (lost, gained)
}

/// `read` gives a site's count and key, if it is of interest.
fn other_than<S: Side>(
    graph: &FlowGraph<S>,
    explained: &FxHashSet<usize>,
    read: impl Fn(S::Node, &Site<S>) -> Option<(f64, u32)>,
) -> Vec<Unexplained<S::Node>> {
    let mut found = Vec::new();
    for node in graph.nodes.ids() {
        for (row, site) in graph.open_sites(node).filter(|(row, _)| !explained.contains(row)) {
            found.extend(read(node, site).map(|(count, key)| Unexplained { node, site: row, count, key }));
        }
    }
    found
}
