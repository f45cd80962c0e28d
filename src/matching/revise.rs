//! Lets what block alignment has seen overturn the stages' matches.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::settle::{Candidate, Ties};
use super::{Matches, Sides};
use crate::binary::FuncId;
use crate::names;

const VOTE_WEIGHT: f32 = 1.0;

// A challenger needs this much, so a vote alone does not make a match.
const LEAST_SCORE: f32 = 1.3;

/// Block evidence for a pair, from 0 to 1: the share of the old function's calls that aligned call sites now send to
/// the new one, or the share of its weight that aligns with the new one's blocks.
#[derive(Clone, Copy, Debug)]
pub struct Vote {
    pub old: u32,
    pub new: FuncId,
    pub share: f32,
}

/// Settles again every function that a vote disputes. Returns whether any match changed.
pub fn revise(sides: &Sides, matches: &mut Matches, votes: &[Vote], method: &'static str) -> bool {
    let shares: BTreeMap<_, _> = votes.iter().map(|vote| ((vote.old, vote.new), vote.share)).collect();
    let disputes = votes.iter().filter(|vote| matches.new_of(vote.old) != Some(vote.new));
    let disputed: BTreeSet<u32> =
        disputes.flat_map(|vote| [Some(vote.old), matches.old_of(vote.new)]).flatten().collect();

    let mut pairs: BTreeSet<_> = shares.keys().copied().filter(|(old, _)| disputed.contains(old)).collect();
    for &old in &disputed {
        let namesakes = matches.rivals(old).filter(|&rival| sides.share_stable_name(old, rival));
        pairs.extend(namesakes.chain(matches.new_of(old)).map(|new| (old, new)));
    }
    let candidate = |(old, new): (u32, FuncId)| {
        let share = shares.get(&(old, new)).copied().unwrap_or(0.0);
        let is_held = matches.new_of(old) == Some(new);
        let merit = name_merit(sides, old, new) + sides.evidence(matches, old, new);
        let score = merit + VOTE_WEIGHT * share.sqrt() + 0.05 * f32::from(is_held);
        (is_held || score >= LEAST_SCORE).then_some(Candidate { old, new, score })
    };
    let candidates = pairs.into_par_iter().filter_map(candidate).collect();

    let before: Vec<_> = disputed.iter().map(|&old| (old, matches.release(old))).collect();
    matches.settle(sides, method, candidates, Ties::Break);
    let mut changed = false;
    for (old, held) in before {
        changed |= matches.new_of(old) != held.map(|held| held.new);
        if let Some(held) = held.filter(|held| matches.new_of(old) == Some(held.new)) {
            matches.assign(old, held);
        }
    }
    changed
}

fn name_merit(sides: &Sides, old: u32, new: FuncId) -> f32 {
    if sides.share_stable_name(old, new) {
        return 1.0;
    }
    let base = |name| names::base(name);
    if base(&sides.old(old).name) == base(&sides.new.function(new).name) { 0.6 } else { 0.0 }
}
