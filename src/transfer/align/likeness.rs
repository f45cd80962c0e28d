//! How alike an old and a new block are by themselves, in log-odds.

use smallvec::SmallVec;

use super::bags::{Bags, Frequencies};
use super::drift::Drift;
use crate::matching::traits::{self, token};
use crate::transfer::body::{Body, Place, Site};
use crate::transfer::callees::{Callees, UNKNOWN};
use crate::transfer::groups::Groups;

/// A token held by more new blocks than this suggests only those nearest to where the old block stood.
const FEW: usize = 4;

// Marks, each worth this much when common and more when rare.
const LOOSE_HASH: f32 = 0.47;
const STRICT_HASH: f32 = 0.83;
const CALLEE: f32 = 3.1;
const SHAPE: f32 = 0.47;
const TEST: f32 = 0.8;
const BRANCH_PLACE: f32 = 1.6;
const RARITY: f32 = 0.53;

// The weight of each cosine, and the cosine that speaks neither for nor against.
const INSTRUCTIONS: f32 = 7.0;
const INSTRUCTIONS_NEUTRAL: f32 = 0.45;
const PLACES: f32 = 5.1;
const PLACES_NEUTRAL: f32 = 0.34;
const MNEMONICS: f32 = 3.7;
const MNEMONICS_NEUTRAL: f32 = 0.64;
const LINE_WITHOUT_COLUMN: f32 = 0.44;

// What is added for having something in common.
const SAME_PREDECESSORS: f32 = 1.2;
const SAME_SUCCESSORS: f32 = 0.97;
const SAME_LENGTH: f32 = 0.58;
const SAME_SIZE: f32 = 0.62;
const BOTH_TABLES: f32 = 3.4;
const BOTH_ENTRIES: f32 = 3.0;
const HEAT: f32 = 0.97;
const UNHASHED: f32 = 1.0;
const UNHASHED_SAME_SIZE: f32 = 2.0;
const UNHASHED_SAME_CALL_OFFSET: f32 = 2.0;

// What is taken off for differing.
const OTHER_LENGTH: f32 = 0.8;
const OTHER_DEGREE: f32 = 0.42;
const CALL_ON_ONE_SIDE: f32 = 1.1;
const OTHER_DEPTH: f32 = 0.69;

pub struct Likeness<'a> {
    old: &'a Body<'a>,
    new: &'a Body<'a>,
    /// A small head start for the old blocks whose loss would cost most.
    heat: Vec<f32>,
    /// Evidence that adds up: hashes, callees, the branch.
    marks: Channel,
    /// Evidence compared as a whole, where both binaries are at hand: instructions, then places in the source.
    cosines: Vec<(Channel, f32, f32)>,
}

struct Channel {
    old: Bags,
    new: Bags,
    frequencies: Frequencies,
}

impl<'a> Likeness<'a> {
    /// Only the nodes that are free, on the old side and on the new, can be compared.
    pub fn new(old: &'a Body<'a>, new: &'a Body<'a>, [ours, theirs]: &[Vec<bool>; 2], callees: Callees) -> Self {
        let wanted = old.indices().filter(|&node| ours[node as usize]).flat_map(|node| old.code.places(node));
        let drift = Drift::between(old.code.all_places(), new.code.all_places(), wanted.map(|&(place, _)| place));
        let old_marks = marks(old, ours, |site| site.old_key(callees), |place| drift.follow(place));
        let mut marks = Channel::new(old_marks, marks(new, theirs, |site| site.new_key(callees), |place| place));
        let rarity = rarity(new);
        let frequencies = &marks.frequencies;
        marks.old.reweigh(|token| 1.0 + RARITY * rarity(frequencies.of(token)));
        marks.new.flatten();

        let mut cosines = Vec::new();
        if !old.code.nodes.is_empty() {
            let instructions = Channel::cosine(instructions(old, ours), instructions(new, theirs), &rarity);
            cosines.push((instructions, INSTRUCTIONS, INSTRUCTIONS_NEUTRAL));
            let places = Channel::cosine(
                places(old, ours, |place| drift.follow(place)),
                places(new, theirs, |place| place),
                &rarity,
            );
            cosines.push((places, PLACES, PLACES_NEUTRAL));
        }
        let hottest = old.nodes.iter().map(|node| node.count).fold(1.0, f64::max);
        let heat = old.nodes.iter().map(|node| HEAT * (((node.count / hottest) as f32).sqrt().sqrt() - 0.5)).collect();
        Self { old, new, heat, marks, cosines }
    }

    pub fn score(&self, old: u32, new: u32) -> f32 {
        let (a, b) = (self.old.node(old), self.new.node(new));
        let mut score = Bags::dot(self.marks.old.of(old), self.marks.new.of(new));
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
            score -= OTHER_DEPTH * ((a.depth - b.depth).abs() - 0.1);
        }
        score += self.heat[old as usize];
        score += SAME_SIZE * f32::from(a.size == b.size);
        score -= OTHER_DEGREE * f32::from(a.degree.min(3) != b.degree.min(3));
        score += BOTH_TABLES * f32::from(a.degree > 2 && b.degree > 2);
        let calls = |body: &Body, node| body.open_sites(node).next().is_some();
        score -= CALL_ON_ONE_SIDE * f32::from(calls(self.old, old) != calls(self.new, new));
        score + BOTH_ENTRIES * f32::from(old == self.old.entry && new == self.new.entry)
    }

    /// Hands each of these old nodes the free new ones that share a token with it.
    pub fn suggest(&self, open: &[u32], is_taken: &[bool], mut offer: impl FnMut(u32, &[u32])) {
        let free: Vec<u32> = self.new.indices().filter(|&new| !is_taken[new as usize]).collect();
        if free.len() <= FEW {
            return open.iter().for_each(|&old| offer(old, &free));
        }
        let channels = self.cosines.iter().map(|(channel, ..)| (channel, FEW as u16)).chain([(&self.marks, u16::MAX)]);
        let indexes: SmallVec<[_; 3]> =
            channels.map(|(channel, commonest)| (channel, channel.holders(&free, commonest))).collect();
        let stretch = self.new.parts[0].nodes.len() as f32 / self.old.parts[0].nodes.len() as f32;
        let mut found = Vec::new();
        for &old in open {
            found.clear();
            found.extend(Some(self.new.entry).filter(|&new| old == self.old.entry && !is_taken[new as usize]));
            for (channel, holders) in &indexes {
                for &(token, _) in channel.old.of(old) {
                    let nodes = holders.of(channel.frequencies.slot(token) as u32);
                    let middle = nodes.partition_point(|&new| (new as f32) < old as f32 * stretch);
                    let start = middle.saturating_sub(FEW / 2).min(nodes.len().saturating_sub(FEW));
                    found.extend(nodes[start..].iter().take(FEW));
                }
            }
            found.sort_unstable();
            found.dedup();
            offer(old, &found);
        }
    }
}

impl Channel {
    fn new(old: Bags, new: Bags) -> Self {
        Self { frequencies: new.frequencies(), old, new }
    }

    /// The nodes that hold each slot's tokens, in order.
    fn holders(&self, nodes: &[u32], commonest: u16) -> Groups<u32> {
        let held = nodes.iter().flat_map(|&node| self.new.of(node).iter().map(move |&(token, _)| (token, node)));
        let useful = held.filter(|&(token, _)| self.frequencies.of(token) <= commonest);
        Groups::new(self.frequencies.slots(), useful.map(|(token, node)| (self.frequencies.slot(token) as u32, node)))
    }

    fn cosine(old: Bags, new: Bags, rarity: &impl Fn(u16) -> f32) -> Self {
        let mut channel = Self::new(old, new);
        for bags in [&mut channel.old, &mut channel.new] {
            bags.reweigh(|token| rarity(channel.frequencies.of(token)));
            bags.normalise();
        }
        channel
    }
}

/// ln(1 + blocks / holders), from a table since it is taken of every token.
fn rarity(new: &Body) -> impl Fn(u16) -> f32 + use<> {
    let blocks = new.nodes.len();
    let table: Vec<f32> =
        (0..=blocks.min(256)).map(|holders| (blocks as f32 / holders.max(1) as f32).ln_1p()).collect();
    move |holders| table[usize::from(holders).min(table.len() - 1)]
}

fn marks(body: &Body, is_free: &[bool], key: impl Fn(&Site) -> u32, follow: impl Fn(Place) -> Place) -> Bags {
    Bags::collect(is_free, |index, bag| {
        let node = body.node(index);

        if let Some(hash) = node.hash {
            bag.extend([(traits::loose(hash), LOOSE_HASH), (traits::strict(hash), STRICT_HASH)]);
        }
        let keys = body.open_sites(index).map(|(_, site)| key(site)).filter(|&key| key != UNKNOWN);
        bag.extend(keys.map(|key| (key, CALLEE)));
        if let Some(code) = body.code.nodes.get(index as usize) {
            bag.extend(code.shape.map(|shape| (shape, SHAPE)));
            bag.extend(code.test.map(|test| (test, TEST)));
            bag.extend(code.branch_place.map(|place| (token(follow(place)), BRANCH_PLACE)));
        }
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
