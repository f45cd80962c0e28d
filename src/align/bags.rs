//! A weighted set of tokens for each node, and an inverted index of them.

use crate::support::{Column, Id, Ragged};
use crate::tables::NewNode;

/// Each bag is sorted by token.
pub struct Bags<Node>(Ragged<Node, (u32, f32)>);

/// The nodes that hold each token. Tokens that collide share theirs, which only makes them look commoner.
pub struct InvertedIndex(Ragged<u32, NewNode>);

impl InvertedIndex {
    /// `held` has each token with its node, by node.
    pub fn new(held: &[(u32, NewNode)]) -> Self {
        let slots = (held.len() + held.len() / 2).next_power_of_two();
        Self(Ragged::group(slots, held.iter().map(|&(token, node)| (slot(token, slots), node))))
    }

    pub fn holders(&self, token: u32) -> &[NewNode] {
        self.0.of(slot(token, self.0.row_count()))
    }
}

fn slot(token: u32, slots: usize) -> u32 {
    (token >> 1) & (slots as u32 - 1)
}

impl<Node: Id> Bags<Node> {
    pub fn collect(is_wanted: &Column<Node, bool>, mut fill: impl FnMut(Node, &mut Vec<(u32, f32)>)) -> Self {
        Self(Ragged::build(is_wanted.len(), |node, bag| {
            if is_wanted[node] {
                fill(node, bag);
                bag.sort_unstable_by_key(|&(token, _)| token);
                bag.dedup_by_key(|&mut (token, _)| token);
            }
        }))
    }

    pub fn of(&self, node: Node) -> &[(u32, f32)] {
        self.0.of(node)
    }

    /// Each token with its node.
    pub fn held(&self) -> Vec<(u32, Node)> {
        let mut held = Vec::with_capacity(self.0.values().len());
        for node in Node::range(0..self.0.row_count()) {
            held.extend(self.of(node).iter().map(|&(token, _)| (token, node)));
        }
        held
    }

    pub fn reweigh(&mut self, factor: impl Fn(u32) -> f32) {
        self.0.values_mut().iter_mut().for_each(|(token, weight)| *weight *= factor(*token));
    }

    /// Scales each bag to length 1, so that [`dot`] is a cosine.
    pub fn normalise(&mut self) {
        for node in Node::range(0..self.0.row_count()) {
            let bag = self.0.of_mut(node);
            let scale = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().recip();
            bag.iter_mut().for_each(|(_, weight)| *weight *= scale);
        }
    }
}
