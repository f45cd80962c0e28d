//! The same name but for the parts that change with every build, and the same hash.

use anyhow::Result;

use super::proposal::Proposal;
use crate::matching::scorer::Scorer;
use crate::tables::Matches;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    Ok(Proposal::of(scorer.same_stable_name(matches)?, |old, new| {
        // Duplicates are many, and most can be told by their size without being decoded.
        let may_agree = scorer.old.size(old).is_none_or(|it| it.if_unchanged.contains(&scorer.new.function(new).size));
        (may_agree && scorer.prints.agree(old, new)).then(|| scorer.score(matches, old, new))
    }))
}
