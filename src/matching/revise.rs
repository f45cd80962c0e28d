//! What the votes of block alignment do to the stages' matches.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::scorer::Scorer;
use super::select::{self, Candidate, Ties};
use crate::tables::{Matches, Method, NewFn, OldFn, Stage, Transfer, Vote};
use crate::{model, names};

/// Selects again for every function that a vote disputes. Returns whether any match changed.
pub fn revise(
    scorer: &Scorer,
    matches: &mut Matches,
    votes: &[Vote],
    method: Method,
    weights: &model::Revision,
) -> bool {
    let shares: BTreeMap<_, _> = votes.iter().map(|vote| ((vote.old, vote.new), vote.share)).collect();
    let disputes = votes.iter().filter(|vote| matches.new_of(vote.old) != Some(vote.new));
    let disputed: BTreeSet<_> = disputes
        .flat_map(|vote| [Some(vote.old), matches.old_of(vote.new)])
        .flatten()
        .filter(|&old| !matches.is_pinned(old))
        .collect();

    let mut pairs: BTreeSet<_> = shares.keys().copied().filter(|(old, _)| disputed.contains(old)).collect();
    for &old in &disputed {
        let same_name = matches.rivals(old).filter(|&rival| scorer.prints.share_stable_name(old, rival));
        pairs.extend(same_name.chain(matches.new_of(old)).map(|new| (old, new)));
    }
    let name_score = |old: OldFn, new: NewFn| {
        if scorer.prints.share_stable_name(old, new) {
            1.0
        } else if names::base(scorer.old.name[old]) == names::base(&scorer.new.function(new).name) {
            weights.same_base_name
        } else {
            0.0
        }
    };
    let candidate = |(old, new): (OldFn, NewFn)| {
        let share = shares.get(&(old, new)).copied().unwrap_or(0.0);
        let is_held = matches.new_of(old) == Some(new);
        let own = name_score(old, new) + scorer.score(matches, old, new);
        // Where a function has gone and a new one has come, its callers' word needs little help.
        let is_heir = matches.get(old).is_none() && matches.old_of(new).is_none() && !scorer.prints.is_preexisting(new);
        let own = own + weights.heir * share * f32::from(is_heir && scorer.are_same_sort(old, new));
        let score = own + weights.vote * share.sqrt() + weights.incumbent * f32::from(is_held);
        (is_held || score >= weights.least_score).then_some(Candidate { old, new, score })
    };
    let candidates = pairs.into_par_iter().filter_map(candidate).collect();

    let before: Vec<_> = disputed.iter().map(|&old| (old, matches.release(old))).collect();
    if select::best(matches, candidates, method, Ties::Break, 0.0) > 0 {
        matches.update_anchors(&scorer.old.fid);
    }
    let mut changed = false;
    for (old, held) in before {
        match held {
            // It keeps the method that first found it.
            Some(held) if matches.new_of(old) == Some(held.new) => matches.assign(old, held),
            _ => changed |= held.is_some() || matches.get(old).is_some(),
        }
    }
    changed
}

/// One for each match, and one for each other copy of a function that its callers now reach.
pub fn transfers(scorer: &Scorer, matches: &Matches, votes: &[Vote], weights: &model::Revision) -> Vec<Transfer> {
    let prints = scorer.prints;
    let is_clone = |&&Vote { old, new, .. }: &&Vote| {
        if !scorer.options.runs(Stage::CallGraph) || matches.new_of(old) == Some(new) || matches.is_pinned(old) {
            return false;
        }
        let similarity = || prints.similarity(old, new).unwrap_or(0.0);
        if prints.share_stable_name(old, new) {
            return similarity() >= weights.same_name_clone_similarity;
        }
        // Beside a function that has kept its name, a look-alike under another name is its sibling, not its copy.
        let has_kept_name = matches.new_of(old).is_some_and(|held| prints.share_stable_name(old, held));
        // The exception is one that the linker had folded into it, which has no counts of its own.
        let may_have_parted = matches.old_of(new).is_none() && !prints.is_preexisting(new);
        (!has_kept_name || may_have_parted) && similarity() >= weights.clone_similarity
    };
    let clone = |vote: &Vote| Transfer { old: vote.old, new: vote.new, clone_share: Some(vote.share.into()) };
    let whole = matches.pairs().map(|(old, new)| Transfer { old, new, clone_share: None });
    whole.chain(votes.iter().filter(is_clone).map(clone)).collect()
}
