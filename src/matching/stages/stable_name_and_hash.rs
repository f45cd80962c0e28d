//! The same name but for the parts that change with every build, and the same hash.

use anyhow::Result;

use super::proposal::Proposal;
use crate::matching::scorer::Scorer;
use crate::tables::Matches;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let proposal = Proposal::of(scorer.same_stable_name(matches)?, |old, new| {
        (scorer.may_agree(old, new) && scorer.prints.agree_in_passing(old, new))
            .then(|| scorer.score(matches, old, new))
    });
    Ok(proposal.favour_closest_bodies(scorer))
}
