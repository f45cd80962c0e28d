//! A new name on an unchanged body, where no other unmatched function on either side has that hash.

use anyhow::Result;

use super::{Proposal, same_sort, scored, strangers};
use crate::binary::FuncId;
use crate::matching::frames::{self, Keyed};
use crate::matching::{Matches, Sides};

/// Shorter functions, such as getters and wrappers, have equal opcodes by chance.
const FEWEST_INSTRUCTIONS: u32 = 8;
/// Beyond this many functions to choose from, longer ones do too.
const FEW_STRANGERS: usize = 20_000;

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let hashed = matches.unmatched_old().filter(|&old| sides.has_function_hash(old));
    let old: Keyed = hashed.map(|old| (old, sides.old(old).hash)).collect();
    if old.rows.is_empty() {
        return Ok(Proposal::default());
    }
    let keys_of = |new: FuncId| {
        let [plain, strict] = sides.sketch(new).hashes;
        [Some((new.0, plain)), (strict != plain).then_some((new.0, strict))].into_iter().flatten()
    };
    let strangers = strangers(sides, matches);
    let fewest = FEWEST_INSTRUCTIONS + 3 * (1 + strangers.len() / FEW_STRANGERS).ilog2();
    let pairs = frames::join_unique(&old, &strangers.into_iter().flat_map(keys_of).collect())?;
    let is_telling = |new| sides.sketch(new).instruction_count >= fewest;
    Ok(scored(pairs, 0, |old, new| (is_telling(new) && same_sort(sides, old, new)).then_some(1.0)))
}
