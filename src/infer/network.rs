//! A new graph as a flow network. Each node is two vertices with an arc between them, so that its own count can be held.

use super::costs::Costs;
use super::min_cost_flow::{Network, OUTSIDE, Solution};
use super::propagate::Hints;
use crate::support::Column;
use crate::tables::{Flow, NewNode};

pub struct FlowNetwork<'a> {
    costs: &'a Costs<'a>,
    network: Network,
    vertices: u32,
    entry_arc: Option<u32>,
    node_arcs: Column<NewNode, Option<u32>>,
    edge_arcs: Vec<Option<u32>>,
}

impl<'a> FlowNetwork<'a> {
    /// Only of the nodes that flow can reach.
    pub fn new(costs: &'a Costs<'a>) -> Self {
        let (graph, evidence, mut vertices) = (costs.graph, costs.evidence, 1);
        let mut entrances = Column::<NewNode, _>::filled(None, graph.nodes.len());
        for node in graph.nodes.ids().filter(|&node| evidence.nodes[node].is_reachable) {
            entrances[node] = Some(vertices);
            vertices += 2;
        }
        let mut network = Network::with_capacity(3 * vertices as usize / 2);
        let (mut node_arcs, mut edge_arcs) =
            (Column::filled(None, graph.nodes.len()), vec![None; evidence.edges.values().len()]);
        for (node, entrance) in entrances.rows().filter_map(|(node, &entrance)| Some((node, entrance?))) {
            let exit = entrance + 1;
            node_arcs[node] = Some(network.add(entrance, exit, 1, |all| costs.of_node(node, 0.0, all)));
            for (edge, row) in graph.nodes[node].edges.iter().zip(evidence.edges.span(node)) {
                if let Some(target) = entrances[edge.to] {
                    edge_arcs[row] =
                        Some(network.add(exit, target, 0, |all| costs.of_edge(node, row, (0.0, 0.0), all)));
                }
            }
            for (penalty, (from, to)) in
                costs.of_source_and_sink(node).into_iter().zip([(OUTSIDE, entrance), (exit, OUTSIDE)])
            {
                if let Some(penalty) = penalty {
                    network.add(from, to, 0, |all| all.push(penalty));
                }
            }
        }
        let entry_arc =
            entrances[graph.entry].map(|entrance| network.add(OUTSIDE, entrance, 0, |all| costs.of_entry(all)));
        Self { costs, network, vertices, entry_arc, node_arcs, edge_arcs }
    }

    pub fn follow(&mut self, hints: &Hints) {
        let (costs, evidence) = (self.costs, self.costs.evidence);
        for (node, arc) in self.node_arcs.rows().filter_map(|(node, &arc)| Some((node, arc?))) {
            if hints.nodes[node] != 0.0 && evidence.nodes[node].observed.is_none() {
                self.network.set_penalties(arc, |all| costs.of_node(node, hints.nodes[node], all));
            }
            for row in evidence.edges.span(node) {
                let ((hinted, hold), observed) =
                    (hints.edges[row], evidence.edges.values()[row].observed.unwrap_or_default());
                if let Some(arc) = self.edge_arcs[row]
                    && (hinted > observed.count || hold > 0.0)
                {
                    self.network.set_penalties(arc, |all| costs.of_edge(node, row, (hinted, hold), all));
                }
            }
        }
    }

    /// `earlier` is the solution without hints, a near start for the one with them.
    pub fn solve(&self, earlier: Option<Solution>) -> Solution {
        self.network.solve(self.vertices as usize, earlier)
    }

    pub fn flow(&self, solution: &Solution) -> Flow {
        let count = |arc: &Option<u32>| arc.map_or(0.0, |arc| solution.flows[arc as usize] as f64 * self.costs.unit);
        let edges = self.costs.evidence.edges.map(|row, _| count(&self.edge_arcs[row]));
        Flow { entries: count(&self.entry_arc), nodes: self.node_arcs.iter().map(count).collect(), edges }
    }
}
