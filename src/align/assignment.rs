//! Picks pairs of blocks one to one, best first, and says how sure each is.

use std::cmp::Reverse;

use super::similarity::{Free, Similarity};
use super::{beliefs, branches};
use crate::model::Model;
use crate::support::Column;
use crate::tables::{BlockMap, CalleeMap, FlowGraph, Pair, Side};

/// Fills an empty map with the `known` pairs, and aligns the rest around them.
pub fn complete(map: &mut BlockMap, known: &[Pair], callees: CalleeMap, model: &Model) {
    let weights = &model.assignment;
    let mut free = Free { old: working(&map.old), new: working(&map.new) };
    for pair in known {
        (free.old[pair.old], free.new[pair.new]) = (false, false);
    }
    let similarity = Similarity::new(map, known, &free, callees, model);
    let rows = beliefs::of(map, &similarity, known, free, weights);

    let mut ranked: Vec<_> = rows.rows().flat_map(|(old, row)| row.iter().map(move |each| (old, each))).collect();
    ranked.retain(|(_, each)| each.score > weights.least_score);
    ranked.sort_by_cached_key(|(_, each)| Reverse((each.score + weights.belief * each.belief).max(0.0).to_bits()));
    for &(old, candidate) in &ranked {
        let trusted = candidate.similarity + weights.support_trust * (candidate.score - candidate.similarity);
        let strength = ((trusted - weights.doubtful_score) / weights.score_span).clamp(weights.least_confidence, 1.0);
        let confidence = strength * (1.0 - weights.rivalry * (1.0 - candidate.belief));
        map.add(Pair { old, new: candidate.new, confidence });
    }
    map.add(Pair { old: map.old.entry, new: map.new.entry, confidence: weights.least_confidence });
    for &(old, candidate) in ranked.iter().filter(|(_, each)| each.score > weights.duplicate_score) {
        if map.of_new(candidate.new).is_none() && map.old.count(old) > 0.0 {
            map.original[candidate.new].get_or_insert(old);
        }
    }
    branches::restore(map, callees.old);
}

fn working<S: Side>(graph: &FlowGraph<S>) -> Column<S::Node, bool> {
    graph.nodes.iter().map(|node| node.is_described && !node.is_trampoline).collect()
}
