//! Which new edge each of a block's old edges has become.

use smallvec::{SmallVec, smallvec};

use crate::model::Edges;
use crate::tables::*;

/// How many nodes down an edge are looked at for a pair.
const REACH: usize = 8;

pub fn pair(map: &BlockMap, old: OldNode, new: NewNode, weights: &Edges) -> EdgePairing {
    let (a, b) = (&map.old.nodes[old], &map.new.nodes[new]);
    match (a.edges.len(), b.edges.len()) {
        (1, 1) if a.degree == b.degree => EdgePairing::Settled(EdgePairs { pairs: smallvec![(0, 0)], certainty: 1.0 }),
        (2, 2) => orient(map, old, new, weights),
        (2, 1) if b.condition.is_some() => EdgePairing::Settled(pair_staying_arm(map, old, new, weights)),
        (3.., 3..) => EdgePairing::Settled(pair_cases(map, a, b)),
        // Records show only the cases that ran.
        (1.., 3..) if map.old.outline(old).is_some() => EdgePairing::Settled(pair_cases(map, a, b)),
        _ => EdgePairing::Settled(EdgePairs { pairs: SmallVec::new(), certainty: 0.0 }),
    }
}

/// For each edge of a new node, the old edge that leads to its target's partner; `None` unless every old edge that was
/// taken is accounted for in this way.
pub fn intact(map: &BlockMap, new: NewNode, weights: &Edges) -> Option<[Option<usize>; 2]> {
    let is_sure = |pair: &Pair| pair.confidence >= weights.intact_confidence;
    let pair = map.of_new(new).filter(is_sure)?;
    let (ours, theirs) = (&map.old.nodes[pair.old].edges, &map.new.nodes[new].edges);
    if ours.len() != theirs.len() || ours.len() > 2 || ours.iter().all(|edge| edge.counts.count == 0.0) {
        return None;
    }
    let mut found = [None; 2];
    for (at, edge) in ours.iter().enumerate().filter(|(_, edge)| edge.counts.count > 0.0) {
        let target = map.of_old(map.old.skip_trampolines(edge.to)).filter(is_sure)?;
        let to = theirs.iter().position(|edge| map.new.skip_trampolines(edge.to) == target.new)?;
        if found[to].replace(at).is_some() {
            return None;
        }
    }
    Some(found)
}

fn orient(map: &BlockMap, old: OldNode, new: NewNode, weights: &Edges) -> EdgePairing {
    let (a, b) = (&map.old.nodes[old], &map.new.nodes[new]);
    let is_partner = map.of_new(new).is_some_and(|pair| pair.old == old);
    if is_partner && let Some(intact) = intact(map, new, weights) {
        return EdgePairing::Settled(EdgePairs::two_way(intact[0] == Some(0) || intact[1] == Some(1), 1.0));
    }
    let ours = [0, 1].map(|arm| partners(map, old, arm, weights));
    let theirs = [0, 1].map(|arm| reached(&map.new, new, arm, weights.step_decay));
    let meet = |from: usize, to: usize| meeting(&ours[from], &theirs[to]);
    let mut straight = weights.arms_meet * (meet(0, 0) + meet(1, 1) - meet(0, 1) - meet(1, 0));
    if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
        // The strict hash holds the condition, and the successors' hash their order.
        straight += weights.same_strict_hash * f32::from(ours.strict() == theirs.strict());
        straight += weights.same_successor_order * f32::from(ours.successors() == theirs.successors());
    }
    if let (Some(ours), Some(theirs)) = (map.old.outline(old), map.new.outline(new)) {
        straight += weights.same_jump * f32::from(ours.jump == theirs.jump);
    }
    if let (Some(ours), Some(theirs)) = (a.condition, b.condition) {
        straight += weights.same_condition * (f32::from(ours.0 == theirs.0) - f32::from(ours.0 == theirs.0 ^ 1));
    }
    let [taken, other] = [0, 1].map(|arm| a.edges[arm].counts.count);
    EdgePairing::Open {
        straight: straight + weights.unchanged,
        same_branch: same_branch(map, old, new, weights),
        lean: (taken + other > 0.0).then(|| ((taken - other) / (taken + other)) as f32),
    }
}

/// One arm of the new branch leaves for a `.cold` part, so it has an edge only for the other.
fn pair_staying_arm(map: &BlockMap, old: OldNode, new: NewNode, weights: &Edges) -> EdgePairs {
    let theirs = reached(&map.new, new, 0, weights.step_decay);
    let [first, second] = [0, 1].map(|arm| meeting(&partners(map, old, arm, weights), &theirs));
    let certainty = (weights.arms_meet * (first - second).abs() / weights.certain).min(1.0);
    EdgePairs { pairs: smallvec![(u32::from(second > first), 0)], certainty }
}

/// The new nodes that the first few down an old arm have become.
fn partners(map: &BlockMap, old: OldNode, arm: usize, weights: &Edges) -> SmallVec<[(NewNode, f32); REACH]> {
    let partner = |(node, weight): (OldNode, f32)| map.of_old(node).map(|it| (it.new, weight * it.confidence.sqrt()));
    reached(&map.old, old, arm, weights.step_decay).into_iter().filter_map(partner).collect()
}

fn meeting(ours: &[(NewNode, f32)], theirs: &[(NewNode, f32)]) -> f32 {
    ours.iter().filter_map(|&(node, weight)| Some(weight * theirs.iter().find(|each| each.0 == node)?.1)).sum()
}

/// How sure it is that two paired blocks end in the same branch. One that was split or joined does not.
fn same_branch(map: &BlockMap, old: OldNode, new: NewNode, weights: &Edges) -> f32 {
    let (a, b) = (&map.old.nodes[old], &map.new.nodes[new]);
    let mut same = weights.branch_base;
    if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
        same += weights.branch_loose_hash * f32::from(ours.loose() == theirs.loose())
            + weights.branch_length * f32::from(a.instructions == b.instructions);
        same += weights.branch_successors * f32::from(ours.successors() == theirs.successors());
    }
    if let (Some(ours), Some(theirs)) = (map.old.outline(old), map.new.outline(new)) {
        same += weights.branch_length * f32::from(ours.length == theirs.length);
    }
    if let (Some(ours), Some(theirs)) = (map.old.code.of(old), map.new.code.of(new)) {
        let vote = |is_equal: bool| if is_equal { 1.0 } else { -weights.branch_difference };
        if ours.test.is_some() || theirs.test.is_some() {
            same += weights.branch_test * vote(ours.test == theirs.test);
        }
        if let (Some(ours), Some(theirs)) = (ours.branch_location, theirs.branch_location) {
            same += weights.branch_location * vote((ours.source, ours.column) == (theirs.source, theirs.column));
        }
    }
    same.clamp(0.05, 1.0)
}

/// The edges of two jump tables, by their targets' partners.
fn pair_cases(map: &BlockMap, a: &Node<Old>, b: &Node<New>) -> EdgePairs {
    let mut targets: Vec<_> = b.edges.iter().map(|edge| map.new.skip_trampolines(edge.to)).zip(0..).collect();
    targets.sort_unstable();
    let pair = |(edge, from): (&Edge<Old>, u32)| {
        let target = map.of_old(map.old.skip_trampolines(edge.to))?.new;
        Some((from, targets[targets.binary_search_by_key(&target, |each| each.0).ok()?].1))
    };
    EdgePairs { pairs: a.edges.iter().zip(0..).filter_map(pair).collect(), certainty: 1.0 }
}

/// The first few nodes down an arm, each weighing less than the one before it.
fn reached<S: Side>(graph: &FlowGraph<S>, from: S::Node, arm: usize, decay: f32) -> SmallVec<[(S::Node, f32); REACH]> {
    let mut found: SmallVec<[_; REACH]> = smallvec![(graph.skip_trampolines(graph.nodes[from].edges[arm].to), 1.0)];
    let mut next = 0;
    while let Some(&(node, weight)) = found.get(next) {
        next += 1;
        if node == from {
            continue;
        }
        for edge in graph.nodes[node].edges.iter().take(2) {
            let to = graph.skip_trampolines(edge.to);
            if found.len() < REACH && found.iter().all(|each| each.0 != to) {
                found.push((to, weight * decay));
            }
        }
    }
    found
}
