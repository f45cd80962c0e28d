//! A consistent flow through a new graph, as near to the evidence as its confidence asks. It sees nothing else.

mod costs;
mod min_cost_flow;
mod network;
mod propagate;

use costs::Costs;
use network::FlowNetwork;

use crate::model::Model;
use crate::tables::{Evidence, Flow, FlowGraph, New};

/// A function is solved a second time only for a branch with this share of the profile's weight.
const LEAST_SHARE: f64 = 1e-5;

pub fn solve(graph: &FlowGraph<New>, evidence: &Evidence, total_weight: f64, model: &Model) -> Flow {
    let costs = Costs::new(graph, evidence, &model.costs);
    let mut network = FlowNetwork::new(&costs);
    let solution = network.solve(None);
    let (first, least) = (network.flow(&solution), (LEAST_SHARE * total_weight).max(2.0));
    let Some(hints) = propagate::hints(graph, evidence, &first, least, &model.propagation) else { return first };
    network.follow(&hints);
    network.flow(&network.solve(Some(solution)))
}
