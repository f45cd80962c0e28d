//! What the old counts say of a new block and its edges, through the block map: known hot, known cold or unknown.

use crate::model::Model;
use crate::tables::{BlockMap, EdgeEvidence, EdgeMap, NewNode, NodeEvidence, Observation};

pub fn node(map: &BlockMap, new: NewNode) -> NodeEvidence {
    let Some(pair) = map.of_new(new) else { return NodeEvidence::default() };
    let old = &map.old.nodes[pair.old];
    let calls = map.old.open_sites(pair.old).filter(|(_, site)| !site.is_tail());
    let (sum, sites) = calls.fold((0.0, 0.0), |(sum, sites), (_, site)| (sum + site.target.count, sites + 1.0));
    NodeEvidence {
        observed: Some(Observation { count: old.counts.count, confidence: pair.confidence }),
        calls: (sites > 0.0).then(|| (sum / f64::from(sites), sites)),
        side_in: old.counts.side_in,
        side_out: old.counts.side_out,
        was_exit: old.degree == 0,
        ..NodeEvidence::default()
    }
}

/// Fills in the observed counts of a node's edges. Returns those of its two arms, with how far to trust their ratio.
pub fn edges(
    (map, edge_map): (&BlockMap, &EdgeMap),
    new: NewNode,
    prior: impl FnOnce() -> f32,
    model: &Model,
    edges: &mut [EdgeEvidence],
) -> Option<([f64; 2], f32)> {
    let (old, pairing) = edge_map.edges[new].as_ref()?;
    let (paired, pair, mut counts) = (pairing.settle(prior, &model.edges), map.of_new(new), [0.0; 2]);
    for &(from, to) in &paired.pairs {
        let (recorded, edge) = (map.old.nodes[*old].edges[from as usize].counts, &mut edges[to as usize]);
        let count = edge.observed.map_or(0.0, |earlier| earlier.count) + recorded.count;
        // A duplicate has only a share of its original's counts.
        edge.observed = pair.map(|pair| Observation { count, confidence: pair.confidence * paired.certainty });
        edge.mispredicted_share = recorded.mispredicted_share;
        counts[to.min(1) as usize] = recorded.count;
    }
    let trust = pair.map_or(model.evidence.duplicate, |it| (model.evidence.per_confidence * it.confidence).min(1.0));
    Some((counts, paired.certainty * trust))
}
