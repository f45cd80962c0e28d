//! The same BOLT name and the same hash.

use anyhow::Result;

use super::proposal::Proposal;
use crate::matching::buckets::{Buckets, Pairs};
use crate::matching::scorer::Scorer;
use crate::tables::Matches;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let pairs = Buckets::join(&scorer.unmatched_old(matches)?, &scorer.new.names, &["name_key"])?.pairs();
    // Functions that the linker has folded into one all agree with it, and the hottest takes it.
    Ok(Proposal::of(Pairs { pairs, capped: 0 }, |old, new| {
        scorer.prints.agree(old, new).then(|| (scorer.old.weight[old] as f32).ln_1p())
    }))
}
