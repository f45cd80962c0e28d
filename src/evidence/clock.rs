//! Clock samples as evidence. They measure time, so they are taken per instruction; and a block's own are few and
//! skewed by stalls and skid, so they are pooled over the blocks that must run equally often.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Column, Id, Ragged};
use crate::tables::{BlockMap, EdgeEvidence, Evidence, Flow, FlowGraph, KnownBranch, New, NewNode, NodeEvidence, Pool};

/// What a call and its return add to a block's time, in instructions.
const CALL_COST: f32 = 2.0;
/// The rate that a block might have, as shares of its hottest predecessor's and of its function's usual one.
const LEVEL_OF_PREDECESSOR: f32 = 0.5;
const LEVEL_OF_FUNCTION: f32 = 0.05;
/// With fewer samples on its block, a branch teaches nothing.
const TEACHING_SAMPLES: f64 = 4.0;

/// The branches of the graph's own function that the fitted flow has enough samples for.
pub fn known_branches(graph: &FlowGraph<New>, evidence: &Evidence, fitted: &Flow) -> Vec<KnownBranch> {
    let function = graph.instances[0].function;
    let known = |node: NewNode| {
        let (&[taken, other], pool) = (fitted.edges.of(node), evidence.nodes[node].pool) else { return None };
        let arms: f32 = evidence.edges.of(node).iter().map(|edge| edge.pool.cost).sum();
        let scale = f64::from(pool.cost.min(arms));
        let (block, counts) = (graph.nodes[node].block, [taken * scale, other * scale]);
        (counts[0] + counts[1] >= TEACHING_SAMPLES).then_some(KnownBranch { function, block, counts })
    };
    graph.instances[0].nodes().filter_map(known).collect()
}

/// Gives each node and edge the pool of its class.
pub fn pool(map: &BlockMap, nodes: &mut Column<NewNode, NodeEvidence>, edges: &mut Ragged<NewNode, EdgeEvidence>) {
    let (graph, arcs) = (&map.new, arcs(&map.new, nodes));
    let labels = classes(2 * nodes.len() + 1, &arcs.iter().map(|arc| arc.0).collect::<Vec<_>>());
    // Blocks without samples are not listed, so one without a partner had none, unless its code is new.
    let unsampled = map.share_found(map.old.nodes.ids()).powi(8);
    let mut pools = FxHashMap::<u64, Pool>::default();
    for (node, &label) in graph.nodes.ids().zip(&labels) {
        let own = &graph.nodes[node];
        let (samples, trust) = map.of_new(node).map_or((0.0, unsampled), |pair| {
            (map.old.count(pair.old) as f32 * map.old.nodes[pair.old].instructions.max(1) as f32, pair.confidence)
        });
        let cost = trust * (own.instructions as f32 + CALL_COST * own.open_calls as f32);
        nodes[node].own = Pool { samples: trust * samples, cost };
        let pool = pools.entry(label).or_default();
        (pool.samples, pool.cost) = (pool.samples + trust * samples, pool.cost + cost);
    }
    // How much a pool without samples says depends on how many it might have had.
    let rate_of = |node: NewNode| pools[&labels[node.index()]].rate() as f32;
    let all = nodes
        .iter()
        .fold((0.0, 0.0), |sum, it| (sum.0 + it.own.samples * it.own.rate() as f32, sum.1 + it.own.samples));
    let mut levels = FxHashMap::<u64, f32>::default();
    for (node, own) in graph.nodes.rows() {
        for edge in &own.edges {
            let level = levels.entry(labels[edge.to.index()]).or_default();
            *level = level.max(LEVEL_OF_PREDECESSOR * rate_of(node));
        }
    }
    for (known, label) in nodes.iter_mut().zip(&labels) {
        known.level =
            levels.get(label).map_or(0.0, |&level| level).max(LEVEL_OF_FUNCTION * all.0 / f32::max(all.1, 1.0));
    }
    // No flow can pass the arcs of that label, so they are no class.
    pools.remove(&0);
    for (&(_, place), label) in arcs.iter().zip(&labels) {
        let pool = pools.get(label).copied();
        match place {
            Place::Node(node) => nodes[node].pool = pool.unwrap_or(nodes[node].own),
            Place::Edge(node, at) => edges.of_mut(node)[at].pool = pool.unwrap_or_default(),
            Place::Outside => {}
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    Node(NewNode),
    Edge(NewNode, usize),
    Outside,
}

/// The graph as a circulation, the nodes' own arcs first. Dead ends are left out, since they would part every class.
fn arcs(graph: &FlowGraph<New>, nodes: &Column<NewNode, NodeEvidence>) -> Vec<([u32; 2], Place)> {
    let (outside, ends) = (2 * nodes.len() as u32, |node: NewNode| [2 * node.0, 2 * node.0 + 1]);
    let mut arcs: Vec<_> = graph.nodes.ids().map(|node| (ends(node), Place::Node(node))).collect();
    arcs.push(([outside, ends(graph.entry)[0]], Place::Outside));
    for (node, own) in graph.nodes.rows() {
        let facts = nodes[node].facts;
        if own.edges.is_empty() || facts.calls_noreturn || graph.open_sites(node).any(|(_, site)| site.is_tail()) {
            arcs.push(([ends(node)[1], outside], Place::Outside));
        }
        for (at, edge) in own.edges.iter().enumerate().filter(|_| !facts.calls_noreturn) {
            if facts.is_dead_end || !nodes[edge.to].facts.is_dead_end {
                arcs.push(([ends(node)[1], ends(edge.to)[0]], Place::Edge(node, at)));
            }
        }
    }
    arcs
}

/// Arcs carry equal flows if they lie on the same cycles. Each arc off a spanning forest gets a random label, and each
/// arc on it the xor of the labels whose cycles pass it.
fn classes(vertices: usize, arcs: &[[u32; 2]]) -> Vec<u64> {
    let ends = arcs.iter().enumerate().flat_map(|(arc, &[from, to])| [(from, (arc, to)), (to, (arc, from))]);
    let around = Ragged::<u32, _>::group(vertices, ends);
    let mut labels: Vec<_> = (0..arcs.len()).map(|arc| xxh3_64(&arc.to_le_bytes())).collect();
    let (mut is_seen, mut tree) = (vec![false; vertices], Vec::new());
    for root in 0..vertices as u32 {
        let mut pending = Vec::from_iter((!std::mem::replace(&mut is_seen[root.index()], true)).then_some(root));
        while let Some(vertex) = pending.pop() {
            for &(arc, other) in around.of(vertex) {
                if !std::mem::replace(&mut is_seen[other.index()], true) {
                    labels[arc] = 0;
                    tree.push((arc, other));
                    pending.push(other);
                }
            }
        }
    }
    for &(arc, vertex) in tree.iter().rev() {
        labels[arc] = around.of(vertex).iter().fold(0, |sum, &(other, _)| sum ^ labels[other]);
    }
    labels
}

#[test]
fn the_blocks_before_and_after_a_diamond_are_one_class() {
    let labels = classes(6, &[[0, 1], [1, 2], [2, 4], [1, 3], [3, 4], [4, 0], [4, 5]]);
    assert_eq!((labels[0], labels[1], labels[3], labels[6]), (labels[5], labels[2], labels[4], 0));
    assert_eq!(labels[0], labels[1] ^ labels[3]);
    assert!(labels[0] != 0 && labels[0] != labels[1] && labels[1] != labels[3]);
}
