//! The same name but for the parts that change with every build, and the same hash.

use anyhow::Result;

use super::{Proposal, scored, stable_namesakes};
use crate::matching::{Matches, Sides};

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let (pairs, crowded) = stable_namesakes(sides, matches)?;
    Ok(scored(pairs, crowded, |old, new| sides.agree(old, new).then(|| sides.evidence(matches, old, new))))
}
