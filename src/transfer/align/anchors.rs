//! The pairs that need no weighing: most blocks of a changed function have not changed.

use rustc_hash::FxHashMap;

use super::Pair;
use crate::transfer::body::{Body, Node, Site};
use crate::transfer::callees::{Callees, UNKNOWN};

const SHORTEST_RUN: usize = 5;

/// Blocks whose whole hash is unique on both sides, and the runs of look-alikes that go on from them in the layout.
pub fn anchors(old: &Body, new: &Body, callees: Callees) -> Vec<Pair> {
    let mut holders: FxHashMap<u64, [Holder; 2]> = FxHashMap::default();
    holders.reserve(old.nodes.len());
    for (node, index) in old.nodes.iter().zip(0..) {
        node.hash.into_iter().for_each(|hash| holders.entry(hash.0 >> 16).or_default()[0].add(index));
    }
    for (node, index) in new.nodes.iter().zip(0..) {
        node.hash.and_then(|hash| holders.get_mut(&(hash.0 >> 16))).into_iter().for_each(|both| both[1].add(index));
    }
    let is_alike = |a: u32, b: u32| {
        let (ours, theirs) = (old.node(a), new.node(b));
        let outline = |node: &Node| {
            node.hash.map(|hash| (hash.loose(), hash.predecessors(), hash.successors(), node.instructions))
        };
        let calls_alike = |(_, site): (usize, &Site)| {
            let key = site.old_key(callees);
            key == UNKNOWN
                || new.open_sites(b).take(16).any(|(_, other)| [key, UNKNOWN].contains(&other.new_key(callees)))
        };
        let shape = |body: &Body, node: u32| body.code.nodes.get(node as usize).map(|code| code.shape);
        outline(ours) == outline(theirs)
            && shape(old, a) == shape(new, b)
            && old.open_sites(a).take(16).all(calls_alike)
    };
    let (mut partners, mut is_taken) = (vec![None; old.nodes.len()], vec![false; new.nodes.len()]);
    for seed in old.indices() {
        let Some([Holder::One(_), Holder::One(other)]) = old.node(seed).hash.map(|hash| holders[&(hash.0 >> 16)])
        else {
            continue;
        };
        let shift = i64::from(new.node(other).block) - i64::from(old.node(seed).block);
        let partner = |a: u32| {
            let b =
                u32::try_from(i64::from(old.node(a).block) + shift).ok().filter(|&b| (b as usize) < new.nodes.len())?;
            (partners[a as usize].is_none() && !is_taken[b as usize] && is_alike(a, b)).then_some((a, b))
        };
        let described = |&a: &u32| old.node(a).hash.is_some();
        let mut run: Vec<_> = (seed..old.nodes.len() as u32).filter(described).map_while(partner).collect();
        if !run.is_empty() {
            run.extend((0..seed).rev().filter(described).map_while(partner));
        }
        // One block alone can be equal by chance.
        let is_telling = run.len() >= SHORTEST_RUN;
        for (a, b) in run.into_iter().filter(|_| is_telling) {
            (partners[a as usize], is_taken[b as usize]) = (Some(b), true);
        }
    }
    let pair = |(new, index): (Option<u32>, u32)| {
        Some(Pair { old: index, new: new?, confidence: 1.0 }).filter(|_| !old.node(index).is_pass)
    };
    partners.into_iter().zip(0..).filter_map(pair).collect()
}

#[derive(Clone, Copy, Default)]
enum Holder {
    #[default]
    None,
    One(u32),
    Many,
}

impl Holder {
    fn add(&mut self, node: u32) {
        *self = if matches!(self, Self::None) { Self::One(node) } else { Self::Many };
    }
}
