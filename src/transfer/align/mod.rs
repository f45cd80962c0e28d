//! Which new block each old block has become.

mod anchors;
mod bags;
mod drift;
mod expected;
mod likeness;
mod links;
mod neighbours;
mod rough;
mod rounds;
mod sites;
mod warmth;

use likeness::Likeness;

use super::body::Body;
use super::callees::Callees;

const LEAST_SCORE: f32 = 1.12;

// What full belief is worth beside the score, when pairs are picked.
const BELIEF_WEIGHT: f32 = 5.7;

// Confidence rises from this score, over this span.
const DOUBTFUL_SCORE: f32 = 0.857;
const SCORE_SPAN: f32 = 7.27;
const SUPPORT_TRUST: f32 = 1.12;
const LEAST_CONFIDENCE: f32 = 0.1;
const RIVALRY_PENALTY: f32 = 0.9;
const DUPLICATE_SCORE: f32 = 2.98;

/// Two bodies and how their nodes pair up, one to one.
pub struct Aligned<'a> {
    pub old: Body<'a>,
    pub new: Body<'a>,
    of_old: Vec<Option<Pair>>,
    of_new: Vec<Option<Pair>>,
    /// For an unpaired new node, a look-alike that went to another: the compiler has duplicated its code.
    originals: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub old: u32,
    pub new: u32,
    /// From 0 to 1.
    pub confidence: f32,
}

impl<'a> Aligned<'a> {
    /// With nothing paired, as for a function of which only the entry count is known.
    pub fn blank(old: Body<'a>, new: Body<'a>) -> Self {
        let (of_old, of_new) = (vec![None; old.nodes.len()], vec![None; new.nodes.len()]);
        Self { originals: vec![None; new.nodes.len()], old, new, of_old, of_new }
    }

    /// For a function that has not changed. `place` gives the new index of an old block.
    pub fn in_place(old: Body<'a>, new: Body<'a>, place: impl Fn(u32) -> u32) -> Self {
        let mut aligned = Self::blank(old, new);
        for old in aligned.old.indices() {
            let new = place(aligned.old.node(old).block);
            let pair = Some(Pair { old, new, confidence: 1.0 });
            (aligned.of_old[old as usize], aligned.of_new[new as usize]) = (pair, pair);
        }
        aligned
    }

    pub fn new(old: Body<'a>, new: Body<'a>, callees: Callees) -> Self {
        let known = anchors::anchors(&old, &new, callees);
        Self::around(&known, old, new, callees)
    }

    /// Keeps the `known` pairs, and aligns the rest.
    pub fn around(known: &[Pair], old: Body<'a>, new: Body<'a>, callees: Callees) -> Self {
        let mut is_free = [&old, &new]
            .map(|body| body.nodes.iter().map(|node| node.is_described && !node.is_pass).collect::<Vec<_>>());
        known.iter().for_each(|pair| (is_free[0][pair.old as usize], is_free[1][pair.new as usize]) = (false, false));
        let rows = rounds::believe(&old, &new, &Likeness::new(&old, &new, known, &is_free, callees), known, &is_free);
        let mut aligned = Self::blank(old, new);
        let mut ranked: Vec<_> =
            rows.iter().zip(0u32..).flat_map(|(row, old)| row.iter().map(move |each| (old, each))).collect();
        ranked.retain(|(_, each)| each.score > LEAST_SCORE);
        let merit = |each: &rounds::Candidate| each.score + BELIEF_WEIGHT * each.belief;
        ranked.sort_by_cached_key(|(_, each)| std::cmp::Reverse(merit(each).max(0.0).to_bits()));
        for &(old, candidate) in &ranked {
            if aligned.of_old(old).is_none() && aligned.of_new(candidate.new).is_none() {
                let support = candidate.score - candidate.likeness;
                let strength = ((candidate.likeness + SUPPORT_TRUST * support - DOUBTFUL_SCORE) / SCORE_SPAN)
                    .clamp(LEAST_CONFIDENCE, 1.0);

                let confidence = strength * (1.0 - RIVALRY_PENALTY * (1.0 - candidate.belief));
                let pair = Some(Pair { old, new: candidate.new, confidence });
                (aligned.of_old[old as usize], aligned.of_new[candidate.new as usize]) = (pair, pair);
            }
        }
        let entries = Pair { old: aligned.old.entry, new: aligned.new.entry, confidence: LEAST_CONFIDENCE };
        if aligned.of_old(entries.old).is_none() && aligned.of_new(entries.new).is_none() {
            (aligned.of_old[entries.old as usize], aligned.of_new[entries.new as usize]) =
                (Some(entries), Some(entries));
        }
        for &(old, candidate) in ranked.iter().filter(|(_, each)| each.score > DUPLICATE_SCORE) {
            if aligned.of_new(candidate.new).is_none() && aligned.old.node(old).count > 0.0 {
                aligned.originals[candidate.new as usize].get_or_insert(old);
            }
        }
        aligned
    }

    pub fn of_old(&self, old: u32) -> Option<Pair> {
        self.of_old[old as usize]
    }

    pub fn of_new(&self, new: u32) -> Option<Pair> {
        self.of_new[new as usize]
    }

    pub fn original_of(&self, new: u32) -> Option<u32> {
        self.originals[new as usize]
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.of_old.iter().flatten().copied()
    }

    /// The share of these old nodes' counts that found a new block, each by the confidence in it.
    pub fn fit_of(&self, nodes: std::ops::Range<u32>) -> f32 {
        let working = || nodes.clone().map(|old| (self.old.node(old), old)).filter(|(node, _)| !node.is_pass);
        let total: f64 = working().map(|(node, _)| node.count).sum();
        let kept = working().filter_map(|(node, old)| Some(node.count * f64::from(self.of_old(old)?.confidence)));
        if total > 0.0 { (kept.sum::<f64>() / total) as f32 } else { 1.0 }
    }
}
