//! A new name on an unchanged body, where no other unmatched function on either side has that hash.

use anyhow::Result;
use polars::df;

use super::proposal::Proposal;
use crate::matching::buckets::{self, Buckets};
use crate::matching::scorer::Scorer;
use crate::tables::{Matches, NewFn};

/// Shorter functions, such as getters and wrappers, have equal opcodes by chance.
const FEWEST_INSTRUCTIONS: u32 = 8;
/// Beyond this many functions to choose from, longer ones do too.
const FEW_CANDIDATES: usize = 20_000;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let old = buckets::keep(&scorer.old.frame, "old", |old| matches.get(old).is_none() && scorer.old.has_hash[old])?;
    if old.height() == 0 {
        return Ok(Proposal::default());
    }
    let candidates = scorer.renamed_candidates(matches);
    let fewest = FEWEST_INSTRUCTIONS + 3 * (1 + candidates.len() / FEW_CANDIDATES).ilog2();
    let hashes_of = |new: NewFn| {
        let [plain, strict] = scorer.prints.of_new(new).hashes;
        [Some((new.0, plain)), (strict != plain).then_some((new.0, strict))].into_iter().flatten()
    };
    let (new, hash): (Vec<_>, Vec<_>) = candidates.into_iter().flat_map(hashes_of).unzip();
    let pairs = Buckets::join(&old, &df!("new" => new, "hash" => hash)?, &["hash"])?.unique();
    Ok(Proposal::of(pairs, |old, new| {
        (scorer.prints.of_new(new).instruction_count >= fewest && scorer.are_same_sort(old, new)).then_some(1.0)
    }))
}
