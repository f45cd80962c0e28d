//! The same stable name on a changed body, the very same symbol first.

use anyhow::Result;

use super::{Proposal, scored, stable_namesakes};
use crate::binary::FuncId;
use crate::matching::{Matches, Sides};
use crate::names;

// Below these, the bodies say that it is another function.
const LEAST_LIKENESS: f32 = 0.3;
const LEAST_LIKENESS_OF_SYMBOL: f32 = 0.1;

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let (pairs, crowded) = stable_namesakes(sides, matches)?;
    let is_plausible = |old: u32, new: FuncId| {
        // A stable name also covers other instances of a generic and other clones; a symbol is one function.
        let same_symbol = names::symbol(&sides.old(old).name) == names::symbol(&sides.new.function(new).name);
        let is_telling = sides.old_traits(old).len() >= super::content::FEWEST_TRAITS;
        let least = if same_symbol { LEAST_LIKENESS_OF_SYMBOL * f32::from(is_telling) } else { LEAST_LIKENESS };
        let calls_own_part =
            || sides.sketch(new).callees.iter().any(|&callee| callee != new && sides.share_stable_name(old, callee));
        sides.likeness(old, new).is_none_or(|likeness| likeness >= least) || (same_symbol && calls_own_part())
    };
    // A clone that has taken most of a function's body is still reached through the function.
    let is_offshoot = |old: u32, new: FuncId| {
        names::is_clone(&sides.new.function(new).name) && !names::is_clone(&sides.old(old).name)
    };
    let score = |old, new| sides.evidence(matches, old, new) - 0.5 * f32::from(is_offshoot(old, new));
    Ok(scored(pairs, crowded, |old, new| is_plausible(old, new).then(|| score(old, new))))
}

/// Once every other stage has had its turn, a namesake is better than nothing.
pub fn propose_leftovers(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let (pairs, crowded) = stable_namesakes(sides, matches)?;
    Ok(scored(pairs, crowded, |old, new| Some(sides.evidence(matches, old, new))))
}
