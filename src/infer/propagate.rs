//! Frequency propagation. The cheapest flow never goes round an unknown loop, and sends any surplus down one arm; this
//! shares it out by the branch probabilities.

use crate::model::Propagation;
use crate::support::{Column, Walk};
use crate::tables::{EdgeEvidence, Evidence, Flow, FlowGraph, New, NewNode, probability};

const SWEEPS: usize = 10;

/// The flow that the odds suggest for each node and edge, and for an edge how firmly.
pub struct Hints {
    pub nodes: Column<NewNode, f64>,
    pub edges: Vec<(f64, f32)>,
}

/// `None` if the odds would change no branch that runs `least` times.
pub fn hints(
    graph: &FlowGraph<New>,
    evidence: &Evidence,
    flow: &Flow,
    least: f64,
    weights: &Propagation,
) -> Option<Hints> {
    let split = |node| taken_share(evidence, flow, node, weights);
    if !graph.nodes.ids().any(|node| flow.nodes[node] >= least && split(node).is_some()) {
        return None;
    }
    let successor =
        |node, at| graph.nodes[NewNode(node)].edges.get(at).map(|edge: &crate::tables::Edge<New>| edge.to.0);
    let walk = Walk::from(graph.entry.0, graph.nodes.len(), successor);
    let edges = flow.edges.values().iter().map(|&count| (count, 0.0)).collect();
    let mut hints = Hints { nodes: flow.nodes.clone(), edges };
    let mut is_stale: Column<NewNode, _> = flow.nodes.iter().map(|&count| count > 0.0).collect();
    for _ in 0..SWEEPS {
        for node in walk.postorder.iter().rev().copied().map(NewNode) {
            if !std::mem::take(&mut is_stale[node]) {
                continue;
            }
            let (count, solved, split) = (hints.nodes[node].max(0.0), flow.nodes[node], split(node));
            for (at, (edge, row)) in graph.nodes[node].edges.iter().zip(evidence.edges.span(node)).enumerate() {
                let (share, hold) = match split {
                    Some((taken, hold)) => (f64::from(if at == 0 { taken } else { 1.0 - taken }), hold),
                    None if solved > 0.0 => (flow.edges.values()[row] / solved, 0.0),
                    None => (f64::from(Some(at) == likeliest(evidence.edges.of(node))), 0.0),
                };
                let change = share * count - std::mem::replace(&mut hints.edges[row], (share * count, hold)).0;
                let is_fixed =
                    evidence.nodes[edge.to].observed.is_some_and(|it| it.confidence > weights.fixed_confidence);
                if change.abs() > 0.01 * count && !is_fixed {
                    hints.nodes[edge.to] += change;
                    is_stale[edge.to] = true;
                }
            }
        }
    }
    Some(hints)
}

fn likeliest(edges: &[EdgeEvidence]) -> Option<usize> {
    (0..edges.len()).rev().max_by(|&a, &b| edges[a].log_odds.total_cmp(&edges[b].log_odds))
}

/// The share that a branch's taken edge should get, and how firmly; `None` to leave it as solved.
fn taken_share(evidence: &Evidence, flow: &Flow, node: NewNode, weights: &Propagation) -> Option<(f32, f32)> {
    let [taken, other] = evidence.edges.of(node) else { return None };
    let share = probability(taken.log_odds);
    if taken.has_old_odds {
        let (old, solved) = ([taken, other].map(|arm| arm.observed.unwrap_or_default().count), flow.edges.of(node));
        let moved = (solved[0] - old[0]).abs() + (solved[1] - old[1]).abs();
        let share = if (share - 0.5).abs() > 0.48 { share.round() } else { share };
        return (moved > weights.moved_share * (old[0] + old[1]) + 2.0).then_some((share, weights.observed_hold));
    }
    if share.min(1.0 - share) >= weights.least_loop_doubt && evidence.nodes[node].facts.decides_loop {
        return Some((share.clamp(weights.least_loop_share, 1.0 - weights.least_loop_share), weights.guessed_hold));
    }
    // Elsewhere the likelier arm takes all: a split would call twice the code hot, and lay it out no better.
    None
}
