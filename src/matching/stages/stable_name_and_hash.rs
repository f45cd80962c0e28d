//! The same name but for the parts that change with every build, and the same hash.

use anyhow::Result;

use super::{Proposal, scored, stable_namesakes};
use crate::binary::FuncId;
use crate::matching::{Matches, Sides};

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let (pairs, crowded) = stable_namesakes(sides, matches)?;
    // Twins are many, and most can be told by their size without being decoded.
    let may_agree = |old: u32, new: FuncId| {
        let is_near =
            |size: u32| (size / 2..=size.saturating_mul(4).saturating_add(64)).contains(&sides.new.function(new).size);
        sides.old_size(old).filter(|size| size.is_known).is_none_or(|size| is_near(size.bytes))
    };
    Ok(scored(pairs, crowded, |old, new| {
        (may_agree(old, new) && sides.agree(old, new)).then(|| sides.evidence(matches, old, new))
    }))
}
