//! Each node's successors and predecessors, past trampolines.

use crate::support::Ragged;
use crate::tables::{Edge, FlowGraph, Side};

/// Successors, then predecessors, each with its weight.
pub type Neighbours<Node> = [Ragged<Node, (Node, f32)>; 2];

/// `weight` gives an edge's, as seen from the node at one of its ends.
pub fn of<S: Side>(graph: &FlowGraph<S>, weight: impl Fn(&Edge<S>, S::Node) -> f32) -> Neighbours<S::Node> {
    let mut steps = Vec::with_capacity(2 * graph.nodes.len());
    for (from, node) in graph.nodes.rows().filter(|(_, node)| !node.is_trampoline) {
        for edge in &node.edges {
            let to = graph.skip_trampolines(edge.to);
            if graph.nodes[to].is_described {
                steps.push(([from, to], [weight(edge, from), weight(edge, to)]));
            }
        }
    }
    [0, 1].map(|end| {
        Ragged::group(graph.nodes.len(), steps.iter().map(|(ends, weights)| (ends[end], (ends[1 - end], weights[end]))))
    })
}
