//! A weighted set of tokens for each node.

use crate::transfer::groups::Groups;

/// Each bag is sorted by token.
pub struct Bags(Groups<(u32, f32)>);

/// How many nodes hold each token. Tokens that collide are counted together, which only makes them look commoner.
pub struct Frequencies(Vec<u16>);

impl Frequencies {
    pub fn of(&self, token: u32) -> u16 {
        self.0[self.slot(token)]
    }

    pub fn slot(&self, token: u32) -> usize {
        (token >> 1) as usize & (self.slots() - 1)
    }

    pub fn slots(&self) -> usize {
        self.0.len()
    }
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

    pub fn frequencies(&self) -> Frequencies {
        let mut counts = vec![0u16; (self.0.values().len() * 2).next_power_of_two()];
        let mask = counts.len() - 1;
        for &(token, _) in self.0.values() {
            let count = &mut counts[(token >> 1) as usize & mask];
            *count = count.saturating_add(1);
        }
        Frequencies(counts)
    }

    pub fn reweigh(&mut self, factor: impl Fn(u32) -> f32) {
        self.0.values_mut().iter_mut().for_each(|(token, weight)| *weight *= factor(*token));
    }

    pub fn flatten(&mut self) {
        self.0.values_mut().iter_mut().for_each(|(_, weight)| *weight = 1.0);
    }

    /// Scales each bag to length 1, so that [`Self::dot`] is a cosine.
    pub fn normalise(&mut self) {
        for node in 0..self.0.len() as u32 {
            let bag = self.0.of_mut(node);
            let length = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            bag.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
    }

    pub fn dot(ours: &[(u32, f32)], theirs: &[(u32, f32)]) -> f32 {
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (ours.get(i), theirs.get(j)) {
            sum += if a.0 == b.0 { a.1 * b.1 } else { 0.0 };
            i += usize::from(a.0 <= b.0);
            j += usize::from(b.0 <= a.0);
        }
        sum
    }
}
