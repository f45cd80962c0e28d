//! The pairs that need no weighing: most blocks of a changed function have not changed.

use rustc_hash::FxHashMap;

use crate::binary::BlockHash;
use crate::support::{Column, Id};
use crate::tables::{CalleeMap, FlowGraph, New, NewNode, Node, Old, OldNode, Pair, Side};

/// Fewer blocks can be equal by chance.
const SHORTEST_RUN: usize = 5;
const CALLS_COMPARED: usize = 16;

/// Blocks whose whole hash is unique on both sides, and the runs of look-alikes that go on from them in the layout.
pub fn find(old: &FlowGraph<Old>, new: &FlowGraph<New>, callees: CalleeMap) -> Vec<Pair> {
    let key = |hash: BlockHash| hash.0 >> 16;
    let mut holders: FxHashMap<u64, (Holder<OldNode>, Holder<NewNode>)> = FxHashMap::default();
    holders.reserve(old.nodes.len());
    for (node, hash) in old.nodes.rows().filter_map(|(id, node)| Some((id, node.hash?))) {
        holders.entry(key(hash)).or_default().0.add(node);
    }
    for (node, hash) in new.nodes.rows().filter_map(|(id, node)| Some((id, node.hash?))) {
        holders.entry(key(hash)).and_modify(|both| both.1.add(node));
    }
    let is_alike = |a: OldNode, b: NewNode| {
        let is_still_called = |key: u32| {
            let mut theirs = new.open_sites(b).take(CALLS_COMPARED).map(|(_, site)| site.key(callees));
            key == CalleeMap::UNKNOWN || theirs.any(|other| other == key || other == CalleeMap::UNKNOWN)
        };
        outline(&old.nodes[a]) == outline(&new.nodes[b])
            && old.code.of(a).map(|code| code.shape) == new.code.of(b).map(|code| code.shape)
            && old.open_sites(a).take(CALLS_COMPARED).all(|(_, site)| is_still_called(site.key(callees)))
    };
    let mut partner = Column::<OldNode, _>::filled(None, old.nodes.len());
    let mut is_taken = Column::<NewNode, _>::filled(false, new.nodes.len());
    for (seed, node) in old.nodes.rows() {
        let Some((Holder::One(_), Holder::One(other))) = node.hash.map(|hash| holders[&key(hash)]) else { continue };
        let shift = new.nodes[other].block as isize - node.block as isize;
        let extend = |a: OldNode| {
            let b = (old.nodes[a].block as usize).checked_add_signed(shift).filter(|&b| b < new.nodes.len())?;
            let b = NewNode::from_index(b);
            (partner[a].is_none() && !is_taken[b] && is_alike(a, b)).then_some((a, b))
        };
        let is_hashed = |&a: &OldNode| old.nodes[a].hash.is_some();
        let mut run: Vec<_> =
            OldNode::range(seed.index()..old.nodes.len()).filter(is_hashed).map_while(extend).collect();
        if !run.is_empty() {
            run.extend(OldNode::range(0..seed.index()).rev().filter(is_hashed).map_while(extend));
        }
        if run.len() >= SHORTEST_RUN {
            for (a, b) in run {
                (partner[a], is_taken[b]) = (Some(b), true);
            }
        }
    }
    let working = partner.rows().filter(|&(a, _)| !old.nodes[a].is_trampoline);
    working.filter_map(|(old, &new)| Some(Pair { old, new: new?, confidence: 1.0 })).collect()
}

fn outline<S: Side>(node: &Node<S>) -> Option<(u16, u8, u8, u32)> {
    node.hash.map(|hash| (hash.loose(), hash.predecessors(), hash.successors(), node.instructions))
}

#[derive(Clone, Copy, Default)]
enum Holder<Node> {
    #[default]
    None,
    One(Node),
    Many,
}

impl<Node> Holder<Node> {
    fn add(&mut self, node: Node) {
        *self = if matches!(self, Self::None) { Self::One(node) } else { Self::Many };
    }
}
