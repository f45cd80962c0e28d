//! How alike an old and a new block are by themselves, in log-odds.

use super::bags::{Bags, Holders};
use super::drift::Drift;
use super::{Pair, expected, rough};
use crate::matching::traits::{self, token};
use crate::transfer::body::{Body, Place, Site, Turn};
use crate::transfer::callees::{Callees, UNKNOWN};

/// A token held by more new blocks than this suggests only those nearest to where the old block stood.
const FEW: usize = 6;

// Marks, each worth this much when common and more when rare.
const LOOSE_HASH: f32 = 0.297;
// Enough to outweigh the layout where two arms have swapped.
const STRICT_HASH: f32 = 1.55;
const CALLEE: f32 = 5.21;
const SHAPE: f32 = 0.298;
const TEST: f32 = 0.604;
const BRANCH_PLACE: f32 = 2.82;
const RARITY: f32 = 0.525;

// The weight of each cosine, and the cosine that speaks neither for nor against.
const INSTRUCTIONS: f32 = 5.6;
const INSTRUCTIONS_NEUTRAL: f32 = 0.514;
const PLACES: f32 = 6.66;
const PLACES_NEUTRAL: f32 = 0.328;
const MNEMONICS: f32 = 7.31;
const MNEMONICS_NEUTRAL: f32 = 0.417;
const LINE_WITHOUT_COLUMN: f32 = 0.359;

// What is added for having something in common.
const SAME_PREDECESSORS: f32 = 1.18;
const SAME_SUCCESSORS: f32 = 1.41;
const SAME_LENGTH: f32 = 0.342;
const SAME_SIZE: f32 = 0.473;
const BOTH_LOOPS: f32 = 1.79;
const BOTH_TABLES: f32 = 5.06;
const BOTH_ENTRIES: f32 = 2.31;
const HEAT: f32 = 0.539;
const UNHASHED: f32 = 1.0;
const UNHASHED_SAME_SIZE: f32 = 2.0;
const UNHASHED_SAME_CALL_OFFSET: f32 = 2.0;

// What is taken off for differing.
const OTHER_LENGTH: f32 = 0.896;
const OTHER_DEGREE: f32 = 0.25;
const CALL_ON_ONE_SIDE: f32 = 0.872;
const OTHER_DEPTH: f32 = 0.532;
const OTHER_DIRECTION: f32 = 0.872;

// For standing where it is expected, less by the logarithm of how far away it is.
const IN_PLACE: f32 = 0.317;
const OUT_OF_PLACE: f32 = 0.216;
const NEAR_BLOCKS: f32 = 2.41;

/// The tokens of which a block has one at most: its hashes, its shape, and the test and place of its branch. 0 for none.
type Marks = [u32; 5];

pub struct Likeness<'a> {
    old: &'a Body<'a>,
    new: &'a Body<'a>,
    old_looks: Vec<OldLook>,
    expected: Vec<[f32; 2]>,
    new_marks: Vec<Marks>,
    /// Its holders include those of the marks.
    callees: Channel,
    /// Evidence compared as a whole, where both binaries are at hand: instructions, then places in the source.
    cosines: Vec<(Channel, f32, f32)>,
}

#[derive(Clone, Default)]
struct OldLook {
    marks: Marks,
    worths: [f32; 5],
    /// A small head start for the old blocks whose loss would cost most.
    heat: f32,
}

struct Channel {
    old: Bags,
    new: Bags,
    /// Of the new side's tokens.
    holders: Holders,
}

impl<'a> Likeness<'a> {
    /// Only the nodes that are free, on the old side and on the new, can be compared.
    pub fn new(
        old: &'a Body<'a>,
        new: &'a Body<'a>,
        known: &[Pair],
        [ours, theirs]: &[Vec<bool>; 2],
        callees: Callees,
    ) -> Self {
        let wanted = old.indices().filter(|&node| ours[node as usize]).flat_map(|node| old.code.places(node));
        let drift = Drift::between(old.code.all_places(), new.code.all_places(), wanted.map(|&(place, _)| place));
        let follow = |place| drift.follow(place);

        let marks_if_free = |node: u32| if theirs[node as usize] { marks(new, node, |place| place) } else { [0; 5] };
        let new_marks: Vec<_> = new.indices().map(marks_if_free).collect();
        let new_callees = callee_keys(new, theirs, |site| site.new_key(callees));
        let mut held: Vec<_> = Vec::with_capacity(3 * new_marks.len());
        for (marks, node) in new_marks.iter().zip(0..) {
            held.extend(marks.iter().filter(|&&mark| mark != 0).map(|&mark| (mark, node)));
            held.extend(new_callees.of(node).iter().map(|&(key, _)| (key, node)));
        }
        let holders = Holders::new(held.len(), held.iter().copied());
        let worth = |token: u32| 1.0 + RARITY * rarity(new, &holders, token);
        let mut old_callees = callee_keys(old, ours, |site| site.old_key(callees));
        old_callees.reweigh(|key| CALLEE * worth(key));

        let hottest = old.nodes.iter().map(|node| node.count).fold(1.0, f64::max);
        let look = |node: u32| {
            let (marks, weights) = (marks(old, node, follow), [LOOSE_HASH, STRICT_HASH, SHAPE, TEST, BRANCH_PLACE]);
            let worths = std::array::from_fn(|at| if marks[at] == 0 { 0.0 } else { weights[at] * worth(marks[at]) });
            OldLook { marks, worths, heat: HEAT * (((old.node(node).count / hottest) as f32).sqrt().sqrt() - 0.5) }
        };
        let old_looks = old.indices().map(|node| if ours[node as usize] { look(node) } else { OldLook::default() });

        let mut cosines = Vec::new();
        if !old.code.nodes.is_empty() {
            let instructions = Channel::cosine(instructions(old, ours), instructions(new, theirs), new);
            cosines.push((instructions, INSTRUCTIONS, INSTRUCTIONS_NEUTRAL));
        }
        if !old.code.all_places().is_empty() {
            let places = Channel::cosine(places(old, ours, follow), places(new, theirs, |place| place), new);
            cosines.push((places, PLACES, PLACES_NEUTRAL));
        }
        let old_looks = old_looks.collect();
        let callees = Channel { old: old_callees, new: new_callees, holders };
        Self { old, new, old_looks, expected: expected::blocks(old, new, known), new_marks, callees, cosines }
    }

    pub fn score(&self, old: u32, new: u32) -> f32 {
        let (a, b) = (self.old.node(old), self.new.node(new));
        let (look, marks) = (&self.old_looks[old as usize], &self.new_marks[new as usize]);
        let mut score = look.heat + Bags::dot(self.callees.old.of(old), self.callees.new.of(new));
        score += (0..marks.len()).map(|at| f32::from(look.marks[at] == marks[at]) * look.worths[at]).sum::<f32>();
        for (channel, weight, neutral) in &self.cosines {
            let (ours, theirs) = (channel.old.of(old), channel.new.of(new));
            if !ours.is_empty() && !theirs.is_empty() {
                score += weight * (Bags::dot(ours, theirs) - neutral);
            }
        }
        if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
            score += SAME_PREDECESSORS * f32::from(ours.predecessors() == theirs.predecessors());
            score += SAME_SUCCESSORS * f32::from(ours.successors() == theirs.successors());
        } else {
            // Offsets are all that a profile without hashes tells of a block's code.
            let offsets = |body: &'a Body, node| body.open_sites(node).map(|(_, site)| site.offset);
            let same_offsets =
                offsets(self.old, old).zip(offsets(self.new, new)).filter(|(ours, theirs)| ours == theirs).count();
            score += UNHASHED
                + UNHASHED_SAME_SIZE * f32::from(a.size == b.size)
                + UNHASHED_SAME_CALL_OFFSET * same_offsets.min(2) as f32;
        }
        if a.instructions != 0 {
            let (ours, theirs) = (a.instructions as f32, b.instructions as f32);
            // Within a tenth of the logarithm of the ratio, up to a ratio of 3.
            score -= OTHER_LENGTH * 2.0 * (ours - theirs).abs() / (ours + theirs);
            score += SAME_LENGTH * f32::from(a.instructions == b.instructions);
        }
        if a.mnemonics != 0 {
            let shared = (a.mnemonics & b.mnemonics).count_ones() as f32;
            score += MNEMONICS * (shared / (a.mnemonics | b.mnemonics).count_ones() as f32 - MNEMONICS_NEUTRAL);
        }
        if a.part == 0 && b.part == 0 {
            let [before, after] = self.expected[old as usize].map(|block| (block - b.block as f32).abs());
            score += IN_PLACE - OUT_OF_PLACE * rough::ln(1.0 + before.min(after) / NEAR_BLOCKS);
            score -= OTHER_DEPTH * (a.depth - b.depth).abs();
        }

        score += BOTH_LOOPS * f32::from(a.turn == Turn::Itself && b.turn == Turn::Itself);
        score -= OTHER_DIRECTION * f32::from(a.turn != b.turn);
        score += SAME_SIZE * f32::from(a.size == b.size);
        score -= OTHER_DEGREE * f32::from(a.degree.min(3) != b.degree.min(3));
        score += BOTH_TABLES * f32::from(a.degree > 2 && b.degree > 2);
        score -= CALL_ON_ONE_SIDE * f32::from((a.open_calls == 0) != (b.open_calls == 0));
        score + BOTH_ENTRIES * f32::from(old == self.old.entry && new == self.new.entry)
    }

    /// Hands each of these old nodes the free new ones that share a token with it.
    pub fn suggest(&self, open: &[u32], is_taken: &[bool], mut offer: impl FnMut(u32, &[u32])) {
        let free: Vec<u32> = self.new.indices().filter(|&new| !is_taken[new as usize]).collect();
        if free.len() <= FEW {
            return open.iter().for_each(|&old| offer(old, &free));
        }

        let (mut found, mut last_offered_to) = (Vec::new(), vec![u32::MAX; self.new.nodes.len()]);
        for &old in open {
            found.clear();
            let caller = std::iter::successors(Some(old), |&node| self.old.part_of(node).caller).last().unwrap_or(old);
            let centre = self.expected[caller as usize][0];
            let mut add = |nodes: &[u32]| {
                let is_before = |&new: &u32| (new as f32) < centre;
                let middle = if nodes.len() > FEW { nodes.partition_point(is_before) } else { 0 };
                let near =
                    nodes[middle.saturating_sub(FEW / 2).min(nodes.len().saturating_sub(FEW))..].iter().take(FEW);
                found.extend(near.filter(|&&new| std::mem::replace(&mut last_offered_to[new as usize], old) != old));
            };
            if old == self.old.entry && !is_taken[self.new.entry as usize] {
                add(&[self.new.entry]);
            }
            let marks = self.old_looks[old as usize].marks.into_iter().filter(|&mark| mark != 0);
            let keys = self.callees.old.of(old).iter().map(|&(key, _)| key);
            marks.chain(keys).for_each(|token| add(self.callees.holders.of(token)));
            for (channel, ..) in &self.cosines {
                let holders = channel.old.of(old).iter().map(|&(token, _)| channel.holders.of(token));
                holders.filter(|nodes| nodes.len() <= FEW).for_each(&mut add);
            }
            offer(old, &found);
        }
    }
}

impl Channel {
    fn cosine(mut old: Bags, mut new: Bags, new_body: &Body) -> Self {
        let holders = Holders::new(new.token_count(), new.held());
        for bags in [&mut old, &mut new] {
            bags.reweigh(|token| rarity(new_body, &holders, token));
            bags.normalise();
        }
        Self { old, new, holders }
    }
}

fn rarity(new: &Body, holders: &Holders, token: u32) -> f32 {
    rough::ln(1.0 + new.nodes.len() as f32 / holders.of(token).len().clamp(1, new.nodes.len()) as f32)
}

fn marks(body: &Body, node: u32, follow: impl Fn(Place) -> Place) -> Marks {
    let [loose, strict] = body.node(node).hash.map_or([0; 2], |hash| [traits::loose(hash), traits::strict(hash)]);
    let Some(code) = body.code.nodes.get(node as usize) else { return [loose, strict, 0, 0, 0] };
    let place = code.branch_place.map_or(0, |place| token(follow(place)));
    [loose, strict, code.shape.unwrap_or(0), code.test.unwrap_or(0), place]
}

fn callee_keys(body: &Body, is_free: &[bool], key: impl Fn(&Site) -> u32) -> Bags {
    Bags::collect(is_free, |node, bag| {
        let keys = body.open_sites(node).map(|(_, site)| key(site)).filter(|&key| key != UNKNOWN);
        bag.extend(keys.map(|key| (key, 1.0)));
    })
}

fn instructions(body: &Body, is_free: &[bool]) -> Bags {
    Bags::collect(is_free, |node, bag| bag.extend(body.code.tokens(node).iter().map(|&token| (token, 1.0))))
}

fn places(body: &Body, is_free: &[bool], follow: impl Fn(Place) -> Place) -> Bags {
    Bags::collect(is_free, |node, bag| {
        for same in body.code.places(node).chunk_by(|a, b| a.0 == b.0) {
            let place = follow(same[0].0);
            bag.extend([(token(place), 1.0), (token((place.source, place.line)), LINE_WITHOUT_COLUMN)]);
        }
    })
}
