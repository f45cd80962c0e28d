//! Old branches that make the same test at the same place in the source as a new one, whatever became of their blocks.

use rustc_hash::FxHashMap;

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

    /// By each of the keys, the counts for a new branch's taken edge and its other.
    pub fn counts(&self, new: &FlowGraph<New>, node: NewNode) -> [Option<[f64; 2]>; 3] {
        let odd = new.nodes[node].condition.map_or(0, |condition| usize::from(condition.0 & 1));
        keys(new, node).map(|key| self.0.get(&key?).map(|total| [total[odd], total[1 - odd]]))
    }
}

/// The location with the test, then each alone. Lines shift between builds, so only columns are used.
fn keys<S: Side>(graph: &FlowGraph<S>, node: S::Node) -> [Option<u32>; 3] {
    let (code, kind) = (graph.code.of(node), graph.nodes[node].condition.map(|condition| condition.0 >> 1));
    let location = code.and_then(|code| code.branch_location).map(|at| token((at.source, at.column, kind)));
    let test = code.and_then(|code| code.test);
    [location.zip(test).map(token), location, test]
}
