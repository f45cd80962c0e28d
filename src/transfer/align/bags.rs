//! A weighted set of tokens for each node, and the nodes that hold each token.

use crate::transfer::groups::Groups;

/// Each bag is sorted by token.
pub struct Bags(Groups<(u32, f32)>);

/// Tokens that collide share their holders, which only makes them look commoner.
pub struct Holders(Groups<u32>);

impl Holders {
    /// `held` gives at most `count` tokens, each with its node, by node.
    pub fn new(count: usize, held: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let slots = (count + count / 2).next_power_of_two();
        Self(Groups::new(slots, held.map(|(token, node)| (slot(token, slots), node))))
    }

    pub fn of(&self, token: u32) -> &[u32] {
        self.0.of(slot(token, self.0.len()))
    }
}

fn slot(token: u32, slots: usize) -> u32 {
    (token >> 1) & (slots as u32 - 1)
}

impl Bags {
    pub fn collect(is_wanted: &[bool], mut fill: impl FnMut(u32, &mut Vec<(u32, f32)>)) -> Self {
        Self(Groups::collect(is_wanted.len(), |node, bag| {
            if !is_wanted[node as usize] {
                return;
            }
            fill(node, bag);
            bag.sort_unstable_by_key(|&(token, _)| token);
            bag.dedup_by_key(|&mut (token, _)| token);
        }))
    }

    pub fn of(&self, node: u32) -> &[(u32, f32)] {
        self.0.of(node)
    }

    pub fn token_count(&self) -> usize {
        self.0.values().len()
    }

    /// Each token with its node.
    pub fn held(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.0.len() as u32).flat_map(|node| self.of(node).iter().map(move |&(token, _)| (token, node)))
    }

    pub fn reweigh(&mut self, factor: impl Fn(u32) -> f32) {
        self.0.values_mut().iter_mut().for_each(|(token, weight)| *weight *= factor(*token));
    }

    /// Scales each bag to length 1, so that [`Self::dot`] is a cosine.
    pub fn normalise(&mut self) {
        for node in 0..self.0.len() as u32 {
            let bag = self.0.of_mut(node);
            let scale = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().recip();
            bag.iter_mut().for_each(|(_, weight)| *weight *= scale);
        }
    }

    pub fn dot(ours: &[(u32, f32)], theirs: &[(u32, f32)]) -> f32 {
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (ours.get(i), theirs.get(j)) {
            sum += f32::from(a.0 == b.0) * a.1 * b.1;
            i += usize::from(a.0 <= b.0);
            j += usize::from(b.0 <= a.0);
        }
        sum
    }
}
