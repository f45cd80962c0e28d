//! Counts from branch probabilities: a wrong one spoils its own branch, and not a whole path.

use std::collections::VecDeque;

use super::markov;
use crate::model;
use crate::support::{Column, Ragged, Walk};
use crate::tables::{Counting, Evidence, Flow, FlowGraph, New, NewNode, Odds};

/// What one clock sample stands for: about the instructions that one sample of branch records covers.
const INSTRUCTIONS_PER_SAMPLE: f64 = 200.0;
/// So many turns of a loop for each entry need no old count to vouch for them.
const FREE_TRIPS: f64 = 30.0;
/// The share of its flow that each loop header gives up, at first, in a function that runs away.
const FIRST_DAMPING: f64 = 0.01;
const DAMPING_ROUNDS: i32 = 3;
const STRAY: f64 = 0.25;

pub fn follow(graph: &FlowGraph<New>, evidence: &Evidence, fitted: Flow, odds: &Odds, weights: &model::Odds) -> Flow {
    if evidence.counting == Counting::SampledBlocks {
        return from_samples(graph, evidence, odds, weights);
    }
    let mut flow = fitted;
    if odds.is_revised {
        // What came in from the side, as at a landing pad, still does.
        let mut arrivals = flow.nodes.clone();
        for (node, own) in graph.nodes.rows() {
            own.edges.iter().zip(flow.edges.of(node)).for_each(|(edge, count)| arrivals[edge.to] -= count);
        }
        // An old count says more of a long loop's trips than its exits' odds do, which are all near 0.
        let anchor = |node: NewNode| {
            let known = &evidence.nodes[node];
            let confidence = known.observed.or(known.by_lines).map_or(0.0, |old| old.confidence);
            (weights.anchor * f64::from(confidence), flow.nodes[node])
        };
        let mut solved = solve(graph, odds, flow.entries, &arrivals, |_| (0.0, 0.0), weights.most_trips);
        // Anchors cost the flow its balance, so they are kept for when it strays.
        let total = |flow: &Flow| flow.nodes.iter().sum::<f64>();
        if (total(&solved) - total(&flow)).abs() > STRAY * total(&flow) {
            solved = solve(graph, odds, flow.entries, &arrivals, anchor, weights.most_trips);
        }
        // Small errors in the exits of nested loops multiply.
        let ceiling = (weights.ceiling * evidence.largest).max(FREE_TRIPS * flow.entries);
        for round in 0..DAMPING_ROUNDS {
            let highest = solved.nodes.iter().copied().fold(0.0, f64::max);
            if highest <= ceiling {
                break;
            }
            let damp = |node: NewNode| {
                let (share, count) = anchor(node);
                let least = FIRST_DAMPING * 4f64.powi(round);
                (share.max(least), if count > 0.0 { count } else { f64::MIN_POSITIVE })
            };
            solved = solve(graph, odds, flow.entries, &arrivals, damp, weights.most_trips);
        }
        flow = solved;
    }
    feed_loops(graph, evidence, &mut flow);
    flow
}

/// Samples give a function's time, and the odds its shape.
fn from_samples(graph: &FlowGraph<New>, evidence: &Evidence, odds: &Odds, weights: &model::Odds) -> Flow {
    let mut arrivals = Column::filled(0.0, graph.nodes.len());
    arrivals[graph.entry] = 1.0;
    let mut flow = solve(graph, odds, 1.0, &arrivals, |_| (0.0, 0.0), weights.most_trips);
    let instructions = |node: NewNode| f64::from(graph.nodes[node].instructions);
    let executed: f64 = flow.nodes.rows().map(|(node, count)| count * instructions(node)).sum();
    let scale = INSTRUCTIONS_PER_SAMPLE * evidence.samples / executed.max(1.0);
    flow.entries *= scale;
    flow.nodes.iter_mut().chain(flow.edges.values_mut()).for_each(|count| *count *= scale);
    flow
}

/// `anchor` gives a share and a count: a loop header gives up that share of its flow for as much of that count.
fn solve(
    graph: &FlowGraph<New>,
    odds: &Odds,
    entries: f64,
    arrivals: &Column<NewNode, f64>,
    anchor: impl Fn(NewNode) -> (f64, f64),
    most_trips: f64,
) -> Flow {
    let root = graph.nodes.len() as u32;
    let starts = graph.nodes.ids().filter(|&node| arrivals[node] > 0.0 || anchor(node).1 > 0.0);
    let mut successors = Ragged::build(graph.nodes.len(), |node: u32, row| {
        let edges = graph.nodes[NewNode(node)].edges.iter().zip(odds.edges.of(NewNode(node)));
        row.extend(edges.filter(|(_, share)| **share > 0.0).map(|(edge, &share)| (edge.to, share)));
    });
    successors.push([graph.entry].into_iter().chain(starts).map(|start| (start, 0.0)));
    let walk = Walk::from(root, root as usize + 1, |node, at| successors.of(node).get(at).map(|step| step.0.0));
    let order: Vec<_> = walk.postorder.iter().copied().filter(|&node| node != root).map(NewNode).collect();

    let (mut state, mut held) = (Column::filled(0, graph.nodes.len()), Column::filled(0.0, graph.nodes.len()));
    order.iter().zip(0..).for_each(|(&node, at)| state[node] = at);
    for &node in &order {
        for &(header, _) in successors.of(node.0).iter().filter(|step| state[step.0] >= state[node]) {
            held[header] = if anchor(header).1 > 0.0 { anchor(header).0 } else { 0.0 };
        }
    }
    let steps = Ragged::build(order.len(), |at: u32, row| {
        row.extend(
            successors.of(order[at as usize].0).iter().map(|&(to, share)| (state[to], share * (1.0 - held[to]))),
        );
    });
    let arriving = |&node: &NewNode| arrivals[node].max(0.0) * (1.0 - held[node]) + held[node] * anchor(node).1;
    let mut nodes = Column::filled(0.0, graph.nodes.len());
    for (&node, count) in order.iter().zip(markov::visits(&steps, order.iter().map(arriving).collect(), most_trips)) {
        nodes[node] = count;
    }
    let edges =
        Ragged::build(nodes.len(), |node, row| row.extend(odds.edges.of(node).iter().map(|share| share * nodes[node])));
    Flow { entries, nodes, edges }
}

/// Sends one count down the shortest path to each block that runs although nothing leads to it, as a loop does that was
/// entered before sampling began.
fn feed_loops(graph: &FlowGraph<New>, evidence: &Evidence, flow: &mut Flow) {
    let mut is_fed = Column::<NewNode, _>::filled(false, graph.nodes.len());
    let feed = |start: NewNode, is_fed: &mut Column<NewNode, bool>, flow: &Flow| {
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_fed[node], true) {
                let edges = graph.nodes[node].edges.iter().zip(flow.edges.of(node));
                pending.extend(edges.filter(|(_, count)| **count > 0.0).map(|(edge, _)| edge.to));
            }
        }
    };
    for node in graph.nodes.ids().filter(|&node| node == graph.entry || evidence.nodes[node].facts.has_side_entry) {
        feed(node, &mut is_fed, flow);
    }
    if graph.nodes.ids().all(|node| is_fed[node] || flow.nodes[node] < 1.0) {
        return;
    }
    let mut reached_by = Column::<NewNode, _>::filled(None, graph.nodes.len());
    let mut pending: VecDeque<_> =
        is_fed.ids().filter(|&node| is_fed[node] && (node == graph.entry || flow.nodes[node] > 0.0)).collect();
    while let Some(from) = pending.pop_front() {
        for (at, edge) in graph.nodes[from].edges.iter().enumerate() {
            if is_fed[edge.to] || reached_by[edge.to].is_some() {
                continue;
            }
            reached_by[edge.to] = Some((from, at));
            pending.push_back(edge.to);
            let (mut node, is_running) = (edge.to, flow.nodes[edge.to] >= 1.0);
            while is_running
                && !is_fed[node]
                && let Some((before, at)) = reached_by[node]
            {
                feed(node, &mut is_fed, flow);
                flow.edges.of_mut(before)[at] += 1.0;
                flow.nodes[before] = flow.nodes[before].max(1.0);
                node = before;
            }
        }
    }
    flow.entries = flow.entries.max(1.0);
}
