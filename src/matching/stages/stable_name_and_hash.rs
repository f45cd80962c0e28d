//! The same name but for the parts that change with every build, and the same hash.

use anyhow::Result;

use super::{Proposal, scored, stable_namesakes};
use crate::binary::FuncId;
use crate::matching::{Matches, Sides};

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let (pairs, crowded) = stable_namesakes(sides, matches)?;
    // Twins are many, and most can be told by their size without being decoded.
    let may_agree = |old: u32, new: FuncId| {
        sides.old_size(old).is_none_or(|size| size.if_unchanged.contains(&sides.new.function(new).size))
    };
    Ok(scored(pairs, crowded, |old, new| {
        (may_agree(old, new) && sides.agree(old, new)).then(|| sides.evidence(matches, old, new))
    }))
}
