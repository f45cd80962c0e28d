//! The same stable name on a changed body, the very same symbol first.

use anyhow::Result;

use super::content::FEWEST_FEATURES;
use super::proposal::Proposal;
use crate::matching::scorer::Scorer;
use crate::names;
use crate::tables::{Matches, NewFn, OldFn};

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    Ok(Proposal::of(scorer.same_stable_name(matches)?, |old, new| {
        // A clone that has taken most of a function's body is still reached through the function.
        let is_clone = names::is_clone(&scorer.new.function(new).name) && !names::is_clone(scorer.old.name[old]);
        let penalty = scorer.weights.clone_of_original * f32::from(is_clone);
        is_plausible(scorer, old, new).then(|| scorer.score(matches, old, new) - penalty)
    }))
}

/// Once every other stage has had its turn, the same name is better than nothing.
pub fn propose_leftovers(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    Ok(Proposal::of(scorer.same_stable_name(matches)?, |old, new| Some(scorer.score(matches, old, new))))
}

/// A stable name also covers other instances of a generic and other clones; a symbol is one function.
fn is_plausible(scorer: &Scorer, old: OldFn, new: NewFn) -> bool {
    let (prints, weights) = (scorer.prints, scorer.weights);
    let reaches = |least: f32| prints.similarity(old, new).is_none_or(|similarity| similarity >= least);
    if !scorer.share_symbol(old, new) {
        return reaches(weights.name_least_similarity);
    }
    let is_own_part = |&callee: &NewFn| callee != new && prints.share_stable_name(old, callee);
    prints.of_old(old).len() < FEWEST_FEATURES
        || reaches(weights.symbol_least_similarity)
        || prints.of_new(new).callees.iter().any(is_own_part)
}
