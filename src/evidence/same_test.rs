//! Old branches that make the same test at the same place in the source as a new one, whatever became of their blocks.

use rustc_hash::FxHashMap;

use crate::model;
use crate::tables::features::token;
use crate::tables::{FlowGraph, New, NewNode, Old, Side};

/// By key, the counts where the even condition of the pair held and where it did not.
pub struct SameTests(FxHashMap<u32, [f64; 2]>);

impl SameTests {
    pub fn of(old: &FlowGraph<Old>) -> Self {
        let mut totals: FxHashMap<u32, [f64; 2]> = FxHashMap::default();
        for (id, node) in old.nodes.rows().filter(|(_, node)| node.counts.count > 0.0) {
            let (Some(condition), [taken, other]) = (node.condition, &node.edges[..]) else { continue };
            for key in keys(old, id).into_iter().flatten() {
                let (total, odd) = (totals.entry(key).or_default(), usize::from(condition.0 & 1));
                total[odd] += taken.counts.count;
                total[1 - odd] += other.counts.count;
            }
        }
        Self(totals)
    }

    /// The counts for a new branch's taken edge and its other, and how far to trust them.
    pub fn counts(&self, new: &FlowGraph<New>, node: NewNode, weights: &model::Evidence) -> Option<([f64; 2], f32)> {
        let odd = usize::from(new.nodes[node].condition?.0 & 1);
        let mut keys =
            keys(new, node).into_iter().zip([weights.same_location_and_test, weights.same_location, weights.same_test]);
        keys.find_map(|(key, trust)| self.0.get(&key?).map(|total| ([total[odd], total[1 - odd]], trust)))
    }
}

/// The location with the test, then each alone. Lines shift between builds, so only columns are used.
fn keys<S: Side>(graph: &FlowGraph<S>, node: S::Node) -> [Option<u32>; 3] {
    let (code, kind) = (graph.code.of(node), graph.nodes[node].condition.map(|condition| condition.0 >> 1));
    let location = code.and_then(|code| code.branch_location).map(|at| token((at.source, at.column, kind)));
    let test = code.and_then(|code| code.test);
    [location.zip(test).map(token), location, test]
}
