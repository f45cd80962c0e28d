//! The same BOLT name and the same hash.

use anyhow::Result;

use super::proposal::{Proposal, ROUNDING};
use crate::matching::buckets::{Buckets, Pairs};
use crate::matching::scorer::Scorer;
use crate::names;
use crate::support::Ragged;
use crate::tables::{Matches, NewFn, OldFn};

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let pairs = Buckets::join(&scorer.unmatched_old(matches)?, &scorer.new.names, &["name_key"])?.pairs();
    let families = scorer.same_stable_name(matches)?.pairs;
    let families = Ragged::<OldFn, _>::group(scorer.old.fid.len(), families.iter().copied());
    // Functions that the linker has folded into one all agree with it, and the hottest takes it.
    Ok(Proposal::of(Pairs { pairs, capped: 0 }, |old, new| {
        (scorer.prints.agree(old, new) && !is_renumbered(scorer, old, new, families.of(old)))
            .then(|| (scorer.old.weight[old] as f32).ln_1p())
    }))
}

/// A function hash leaves out operands and callees, so two lambdas can share one, and trade their numbers.
fn is_renumbered(scorer: &Scorer, old: OldFn, namesake: NewFn, family: &[NewFn]) -> bool {
    let prints = scorer.prints;
    let is_numbered =
        |twin: NewFn| [scorer.old.name[old], &scorer.new.function(twin).name].into_iter().any(names::is_numbered);
    let mut twins =
        family.iter().filter(|&&it| it != namesake && scorer.may_agree(old, it) && is_numbered(it)).peekable();
    if twins.peek().is_none() {
        return false;
    }
    let to_beat = prints.share(old, namesake) + ROUNDING;
    to_beat < 1.0 && twins.any(|&twin| prints.agree_in_passing(old, twin) && prints.share(old, twin) > to_beat)
}
