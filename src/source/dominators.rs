//! Which nodes every path to a node passes through.

use std::ops::Range;

use super::graph::SourceGraph;

/// The dominator tree, as nested ranges: a node dominates those whose ranges lie in its own.
pub struct Dominators(Vec<Range<u32>>);

impl Dominators {
    /// By one pass of Cooper, Harvey and Kennedy's algorithm, below a root that leads to every entry. Back edges are left
    /// out, which is exact unless a loop has several entries.
    pub fn of(graph: &SourceGraph, predecessors: &[Vec<u32>]) -> Self {
        let (order, is_start) = postorder(graph);
        let root = order.len();
        let mut rank = vec![0; root];
        for (at, &node) in order.iter().enumerate() {
            rank[node as usize] = at;
        }
        // By rank. A dominator ranks higher than the nodes below it.
        let (mut parents, mut earlier) = (vec![root; root], Vec::new());
        for (at, &node) in order.iter().enumerate().rev() {
            earlier
                .extend(predecessors[node as usize].iter().map(|&from| rank[from as usize]).filter(|&from| from > at));
            // The deepest first, so that one climb passes them all.
            earlier.sort_unstable();
            let common = earlier.drain(..).reduce(|mut own, mut other| {
                while own != other {
                    let lower = if own < other { &mut own } else { &mut other };
                    *lower = parents[*lower];
                }
                own
            });
            parents[at] = common.filter(|_| !is_start[node as usize]).unwrap_or(root);
        }

        let mut sizes = vec![1; root + 1];
        for at in 0..root {
            sizes[parents[at]] += sizes[at];
        }
        let (mut spans, mut next) = (vec![0..0; root], vec![0; root + 1]);
        for at in (0..root).rev() {
            let parent = parents[at];
            let start = next[parent];
            (next[parent], next[at]) = (start + sizes[at], start + 1);
            spans[order[at] as usize] = start..start + sizes[at];
        }
        Self(spans)
    }

    /// Sorting by this puts each node straight before those that it dominates.
    pub fn position(&self, node: u32) -> u32 {
        self.0[node as usize].start
    }

    pub fn dominates(&self, node: u32, other: u32) -> bool {
        self.0[node as usize].contains(&self.position(other))
    }
}

/// All nodes, and for each whether a walk had to start there.
fn postorder(graph: &SourceGraph) -> (Vec<u32>, Vec<bool>) {
    let mut is_start: Vec<bool> = graph.nodes.iter().map(|node| node.is_entry).collect();
    let (mut order, mut is_seen) = (Vec::new(), vec![false; graph.nodes.len()]);
    for start in 0..graph.nodes.len() {
        if std::mem::replace(&mut is_seen[start], true) {
            continue;
        }
        is_start[start] = true;
        let mut path = vec![(start as u32, graph.successors(start as u32).iter())];
        while let Some((node, successors)) = path.last_mut() {
            match successors.find(|&&next| !std::mem::replace(&mut is_seen[next as usize], true)) {
                Some(&next) => path.push((next, graph.successors(next).iter())),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    (order, is_start)
}
