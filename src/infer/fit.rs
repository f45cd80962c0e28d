//! The consistent flow that is as near to the old counts as the confidence in each asks.

use super::costs::Costs;
use super::min_cost_flow::{Network, OUTSIDE};
use crate::model;
use crate::support::Column;
use crate::tables::{Evidence, Flow, FlowGraph, New, NewNode};

/// Each node that flow can reach is two vertices with an arc between them, so that its own count can be held too.
pub fn fit(graph: &FlowGraph<New>, evidence: &Evidence, weights: &model::Costs) -> Flow {
    let (costs, mut vertices) = (Costs::new(graph, evidence, weights), 1);
    let mut entrances = Column::<NewNode, _>::filled(None, graph.nodes.len());
    for node in graph.nodes.ids().filter(|&node| evidence.nodes[node].is_reachable) {
        entrances[node] = Some(vertices);
        vertices += 2;
    }
    let mut network = Network::with_capacity(3 * vertices as usize / 2);
    let (mut node_arcs, mut edge_arcs) = (Column::filled(None, graph.nodes.len()), evidence.edges.map(|_, _| None));
    for (node, entrance) in entrances.rows().filter_map(|(node, &entrance)| Some((node, entrance?))) {
        let exit = entrance + 1;
        node_arcs[node] = Some(network.add(entrance, exit, 1, |all| costs.of_node(node, all)));
        for (at, edge) in graph.nodes[node].edges.iter().enumerate() {
            if let Some(target) = entrances[edge.to] {
                edge_arcs.of_mut(node)[at] = Some(network.add(exit, target, 0, |all| costs.of_edge(node, at, all)));
            }
        }
        let [source, sink] = costs.of_source_and_sink(node);
        for (penalty, from, to) in [(source, OUTSIDE, entrance), (sink, exit, OUTSIDE)] {
            if let Some(penalty) = penalty {
                network.add(from, to, 0, |all| all.push(penalty));
            }
        }
    }
    let entry_arc = entrances[graph.entry].map(|entrance| network.add(OUTSIDE, entrance, 0, |all| costs.of_entry(all)));
    let flows = network.solve(vertices as usize);
    let count = |arc: &Option<u32>| arc.map_or(0.0, |arc| flows[arc as usize] as f64 * costs.unit);
    Flow {
        entries: count(&entry_arc),
        nodes: node_arcs.iter().map(count).collect(),
        edges: edge_arcs.map(|_, arc| count(arc)),
    }
}

#[test]
fn a_loop_that_only_its_source_lines_vouch_for_gets_their_count() {
    use crate::support::Ragged;
    use crate::tables::{Counting, Edge, Node, NodeEvidence, Observation};
    let mut graph = FlowGraph::<New>::default();
    let node = |next: &[u32]| Node {
        edges: next.iter().map(|&to| Edge { to: NewNode(to), counts: () }).collect(),
        returns: next.is_empty(),
        ..Node::default()
    };
    graph.nodes = [&[2, 1][..], &[1, 2], &[]].into_iter().map(node).collect();
    let trips = |by_lines| {
        let known = |node| NodeEvidence {
            is_reachable: true,
            by_lines: (node == NewNode(1)).then_some(by_lines).flatten(),
            ..Default::default()
        };
        let evidence = Evidence {
            counting: Counting::Exact,
            entries: 10.0,
            largest: 10.0,
            samples: 0.0,
            is_guess: false,
            is_entry_only: false,
            is_by_source: true,
            nodes: graph.nodes.ids().map(known).collect(),
            edges: Ragged::build(3, |node, row| row.resize(graph.nodes[node].edges.len(), Default::default())),
            bounds: Ragged::build(3, |_, _| {}),
        };
        fit(&graph, &evidence, &model::Model::current().costs).nodes[NewNode(1)]
    };
    assert_eq!([None, Some(Observation { count: 5000.0, confidence: 1.0 })].map(trips), [0.0, 5000.0]);
}
