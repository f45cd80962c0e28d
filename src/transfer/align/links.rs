//! Which new edge each of a block's old edges has become.

use smallvec::{SmallVec, smallvec};

use super::Aligned;
use crate::transfer::body::{Body, NodeCode};

/// How many nodes down an edge are looked at for a pair.
const REACH: usize = 8;

// Evidence, in log-odds, that the taken edge is still the taken edge.
const ARMS_MEET: f32 = 2.3;
const SAME_STRICT_HASH: f32 = 1.25;
const SAME_SUCCESSOR_ORDER: f32 = 1.2;
const SAME_CONDITION: f32 = 1.03;
const AGREES_WITH_ODDS: f32 = 0.724;
const HABIT: f32 = 0.985;
const CERTAIN: f32 = 2.52;
const STEP_DECAY: f32 = 0.443;
const TABLE_CERTAINTY: f32 = 1.0;

// Parts of the certainty that two blocks end in the same branch.
const BRANCH_BASE: f32 = 0.742;
const BRANCH_LOOSE_HASH: f32 = 0.315;
const BRANCH_LENGTH: f32 = 0.957;
const BRANCH_SUCCESSORS: f32 = 0.224;
const BRANCH_TEST: f32 = 0.125;
const BRANCH_PLACE: f32 = 0.326;
const BRANCH_DIFFERENCE: f32 = 0.431;

pub struct LinkPairs {
    /// The position of an old link and of its new one, among their nodes' links.
    pub pairs: SmallVec<[(usize, usize); 2]>,
    /// From 0 to 1.
    pub certainty: f32,
}

impl Aligned<'_> {
    /// `taken_odds` is what the new branch would be guessed to do, in log-odds; it breaks ties.
    pub fn pair_links(&self, old: u32, new: u32, taken_odds: impl FnOnce() -> f32) -> LinkPairs {
        let (a, b) = (self.old.node(old), self.new.node(new));
        match (a.links.len(), b.links.len()) {
            (0, _) | (_, 0) => LinkPairs { pairs: SmallVec::new(), certainty: 0.0 },
            (1, 1) if a.degree == b.degree => LinkPairs { pairs: smallvec![(0, 0)], certainty: 1.0 },
            (2, 2) => self.orient(old, new, taken_odds),
            _ => self.pair_by_targets(old, new),
        }
    }

    fn orient(&self, old: u32, new: u32, taken_odds: impl FnOnce() -> f32) -> LinkPairs {
        let (a, b) = (self.old.node(old), self.new.node(new));
        if let Some(intact) = self.intact_links(new).filter(|_| self.of_new(new).is_some_and(|pair| pair.old == old)) {
            let is_straight = intact[0] == Some(0) || intact[1] == Some(1);
            return LinkPairs { pairs: two_way(is_straight), certainty: 1.0 };
        }
        let ours = [0, 1].map(|link| self.reached_from_old(old, link));
        let theirs = [0, 1].map(|link| reached(&self.new, new, link));
        let meet = |from: usize, to: usize| {
            let weight = |&(node, ours): &(u32, f32)| Some(ours * theirs[to].iter().find(|each| each.0 == node)?.1);
            ours[from].iter().filter_map(weight).sum::<f32>()
        };
        let mut straight = ARMS_MEET * (meet(0, 0) + meet(1, 1) - meet(0, 1) - meet(1, 0));
        if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
            // The strict hash holds the condition, and the successors' hash their order.
            straight += SAME_STRICT_HASH * f32::from(ours.strict() == theirs.strict());
            straight += SAME_SUCCESSOR_ORDER * f32::from(ours.successors() == theirs.successors());
        }
        if let (Some(ours), Some(theirs)) = (a.condition, b.condition) {
            straight += SAME_CONDITION * (f32::from(ours.0 == theirs.0) - f32::from(ours.0 == theirs.0 ^ 1));
        }
        straight += HABIT;
        let total = a.links[0].count + a.links[1].count;
        if straight.abs() < 4.0 && total > 0.0 {
            let lean = ((a.links[0].count - a.links[1].count) / total) as f32;
            straight += AGREES_WITH_ODDS * lean * taken_odds().clamp(-4.0, 4.0);
        }
        LinkPairs {
            pairs: two_way(straight >= 0.0),
            certainty: (straight.abs() / CERTAIN).min(1.0) * self.same_branch(old, new),
        }
    }

    /// How sure it is that two paired blocks end in the same branch. One that was split or joined does not.
    fn same_branch(&self, old: u32, new: u32) -> f32 {
        let (a, b) = (self.old.node(old), self.new.node(new));
        let mut same = BRANCH_BASE;
        if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
            same += BRANCH_LOOSE_HASH * f32::from(ours.loose() == theirs.loose())
                + BRANCH_LENGTH * f32::from(a.instructions == b.instructions);
            same += BRANCH_SUCCESSORS * f32::from(ours.successors() == theirs.successors());
        }
        if let (Some(ours), Some(theirs)) =
            (self.old.code.nodes.get(old as usize), self.new.code.nodes.get(new as usize))
        {
            let spot = |code: &NodeCode| code.branch_place.map(|place| (place.source, place.column));
            let vote = |known: bool, equal: bool| f32::from(known) * if equal { 1.0 } else { -BRANCH_DIFFERENCE };
            same += BRANCH_TEST * vote(ours.test.or(theirs.test).is_some(), ours.test == theirs.test);
            same += BRANCH_PLACE * vote(spot(ours).and(spot(theirs)).is_some(), spot(ours) == spot(theirs));
        }
        same.clamp(0.05, 1.0)
    }

    /// For jump tables, and for blocks that have gained or lost a branch.
    fn pair_by_targets(&self, old: u32, new: u32) -> LinkPairs {
        let (a, b) = (self.old.node(old), self.new.node(new));
        if a.links.len() <= 2 || b.links.len() <= 2 {
            return LinkPairs { pairs: SmallVec::new(), certainty: 0.0 };
        }
        let mut targets: Vec<_> = b.links.iter().map(|link| self.new.skip_passes(link.to)).zip(0..).collect();
        targets.sort_unstable();
        let pair = |(link, from): (&crate::transfer::body::Link, usize)| {
            let target = self.of_old(self.old.skip_passes(link.to))?.new;
            Some((from, targets[targets.binary_search_by_key(&target, |each| each.0).ok()?].1))
        };
        LinkPairs { pairs: a.links.iter().zip(0..).filter_map(pair).collect(), certainty: TABLE_CERTAINTY }
    }

    /// The new nodes that those down an old edge were paired with.
    fn reached_from_old(&self, old: u32, link: usize) -> SmallVec<[(u32, f32); REACH]> {
        let paired =
            |(node, weight): (u32, f32)| self.of_old(node).map(|pair| (pair.new, weight * pair.confidence.sqrt()));
        reached(&self.old, old, link).into_iter().filter_map(paired).collect()
    }
}

fn two_way(is_straight: bool) -> SmallVec<[(usize, usize); 2]> {
    if is_straight { smallvec![(0, 0), (1, 1)] } else { smallvec![(0, 1), (1, 0)] }
}

/// The first few nodes down an edge, each weighing less than the one before it.
fn reached(body: &Body, from: u32, link: usize) -> SmallVec<[(u32, f32); REACH]> {
    let mut found: SmallVec<[(u32, f32); REACH]> = smallvec![(body.skip_passes(body.node(from).links[link].to), 1.0)];
    let mut next = 0;
    while let Some(&(node, weight)) = found.get(next) {
        next += 1;
        for link in body.node(node).links.iter().take(2).filter(|_| node != from) {
            let to = body.skip_passes(link.to);
            if found.len() < REACH && found.iter().all(|each| each.0 != to) {
                found.push((to, weight * STEP_DECAY));
            }
        }
    }
    found
}
