//! Which of the old callees that are no longer called to copy into the old graph.

use super::unexplained::Unexplained;
use crate::align::aligner::Aligner;
use crate::support::Column;
use crate::tables::{BlockMap, OldFn, OldFunctions, OldNode};

/// The most blocks copied into one graph in one round.
const MOST_BLOCKS: usize = 2000;
const ANCHOR_REACH: usize = 2;

pub fn choose(
    aligner: &Aligner,
    map: &BlockMap,
    lost: Vec<Unexplained<OldNode>>,
    least_weight: f64,
    most: usize,
) -> Vec<(OldNode, usize, OldFn)> {
    let (graph, functions) = (&map.old, aligner.old);
    // A call in the midst of code that has gone went with that code.
    let is_anchored = std::cell::LazyCell::new(|| anchored(map, aligner.model.inlining.anchor_confidence));
    let mut room = MOST_BLOCKS;
    let choose = |Unexplained { node, site, .. }| {
        let callee = aligner.callees.old_of(graph.sites[site].callee()?)?;
        let is_plain = functions.entries(callee) > 0.0 && graph.sites[site].recorded.iter().all(|it| it.entry == 0);
        let is_worth =
            is_plain && !functions.is_entry_only(callee) && weight(functions, map, site, callee) > least_weight;
        if !is_worth || !is_anchored[node] || graph.is_inside(node, callee) {
            return None;
        }
        room = room.checked_sub(functions.counts.indices(callee).len())?;
        Some((node, site, callee))
    };
    let mut chosen: Vec<_> = lost.into_iter().filter_map(choose).take(most).collect();
    chosen.sort_unstable();
    chosen
}

/// The part of a callee's weight that came through this site.
pub fn weight(functions: &OldFunctions, map: &BlockMap, site: usize, callee: OldFn) -> f64 {
    functions.weight[callee] * map.old.share_of_calls(site, functions, callee)
}

/// The old nodes that are the entry or surely paired, or a few taken edges from one that is.
fn anchored(map: &BlockMap, least_confidence: f32) -> Column<OldNode, bool> {
    let is_sure = |node| map.of_old(node).is_some_and(|pair| pair.confidence >= least_confidence);
    let mut found: Column<_, _> = map.old.nodes.ids().map(|node| node == map.old.entry || is_sure(node)).collect();
    for _ in 0..ANCHOR_REACH {
        let before = found.clone();
        for (from, node) in map.old.nodes.rows() {
            for edge in node.edges.iter().filter(|edge| edge.counts.count > 0.0) {
                found[from] |= before[edge.to];
                found[edge.to] |= before[from];
            }
        }
    }
    found
}
