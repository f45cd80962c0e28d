//! The same stable name on a changed body, the very same symbol first.

use anyhow::Result;

use super::content::FEWEST_FEATURES;
use super::proposal::Proposal;
use crate::matching::scorer::Scorer;
use crate::names;
use crate::tables::{Match, Matches, Method, NewFn, OldFn, Stage};

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    Ok(Proposal::of(scorer.same_stable_name(matches)?, |old, new| {
        // A clone that has taken most of a function's body is still reached through the function.
        let is_clone = names::is_clone(&scorer.new.function(new).name) && !names::is_clone(scorer.old.name[old]);
        let penalty = scorer.weights.clone_of_original * f32::from(is_clone);
        is_plausible(scorer, old, new).then(|| scorer.score(matches, old, new) - penalty)
    }))
}

/// Once every other stage has had its turn, the same name is better than nothing, unless a counter made it up.
pub fn propose_leftovers(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    Ok(Proposal::of(scorer.same_stable_name(matches)?, |old, new| {
        let (ours, theirs) = (scorer.old.name[old], &scorer.new.function(new).name);
        let is_named = [ours, theirs].iter().all(|name| names::family(name) == names::stable(name));
        let is_alike =
            || scorer.prints.similarity(old, new).is_none_or(|it| it >= scorer.weights.symbol_least_similarity);
        (is_named || is_alike()).then(|| scorer.score(matches, old, new))
    }))
}

/// The linker has folded these functions into one that is taken, and that bears all their names.
pub fn fold(scorer: &Scorer, matches: &mut Matches) {
    for old in matches.unmatched_old().collect::<Vec<_>>() {
        let Some(new) = scorer.new.find(scorer.old.name[old]) else { continue };
        let is_alias = matches.old_of(new).is_some_and(|holder| {
            let name = scorer.old.name[holder];
            scorer.new.find(name) == Some(new) && names::symbol(name) != names::symbol(scorer.old.name[old])
        });
        if is_alias && scorer.prints.similarity(old, new).is_none_or(|it| it >= scorer.weights.name_least_similarity) {
            matches.assign(old, Match { new, method: Method::Stage(Stage::Name) });
        }
    }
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
