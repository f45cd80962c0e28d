//! Where in the new graph counts may go, before any flow is solved.

use std::collections::VecDeque;

use super::edges;
use crate::model::Edges;
use crate::support::Column;
use crate::tables::{BlockMap, NewNode};

/// A rough count for each new node: its partner's, or else a share of what leads to it. It is 0 only where no flow can
/// get, behind edges that are known to be cold.
pub fn counts(map: &BlockMap, entries: f64, weights: &Edges) -> Column<NewNode, f64> {
    let own = |new| map.of_new(new).map_or(0.0, |pair| map.old.count(pair.old));
    let mut counts: Column<NewNode, f64> = map.new.nodes.ids().map(own).collect();
    counts[map.new.entry] = counts[map.new.entry].max(entries).max(f64::MIN_POSITIVE);
    let mut pending: VecDeque<_> = counts.ids().filter(|&new| counts[new] > 0.0).collect();
    while let Some(new) = pending.pop_front() {
        let (edges, intact) = (&map.new.nodes[new].edges, edges::intact(map, new, weights));
        let share = (counts[new] / edges.len() as f64).max(f64::MIN_POSITIVE);
        for (at, edge) in edges.iter().enumerate() {
            if counts[edge.to] == 0.0 && intact.is_none_or(|intact| intact[at].is_some()) {
                let is_cold = map.of_new(edge.to).is_some_and(|pair| pair.confidence > weights.cold_confidence);
                counts[edge.to] = if is_cold { f64::MIN_POSITIVE } else { share };
                pending.push_back(edge.to);
            }
        }
    }
    counts
}
