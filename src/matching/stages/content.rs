//! A body that shares its rare blocks, callees and literals, under any name.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Proposal, same_sort, scored, strangers};
use crate::matching::frames::{self, Keyed};
use crate::matching::{Matches, Sides};

/// With fewer, a function is like too many others to be known by its body alone.
pub const FEWEST_TRAITS: usize = 8;
const SHARERS_TRIED: usize = 6;
const LEAST_LIKENESS: f32 = 0.65;

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let telling = matches.unmatched_old().filter(|&old| sides.old_traits(old).len() >= FEWEST_TRAITS);
    let old: Keyed =
        telling.flat_map(|old| sides.old_traits(old).iter().map(move |&(token, _)| (old, token.into()))).collect();
    if old.rows.is_empty() {
        return Ok(Proposal::default());
    }
    let wanted: FxHashSet<u64> = old.keys.iter().copied().collect();
    let (rows, keys) = strangers(sides, matches)
        .into_par_iter()
        .flat_map_iter(|new| sides.sketch(new).traits.iter().map(move |&token| (new.0, u64::from(token))))
        .filter(|(_, key)| wanted.contains(key))
        .unzip();
    let frames::Sharers { pairs, crowded } = frames::best_sharers(&old, &Keyed { rows, keys }, SHARERS_TRIED)?;
    Ok(scored(pairs, crowded, |old, new| {
        let is_alike = sides.likeness(old, new)? >= LEAST_LIKENESS && same_sort(sides, old, new);
        is_alike.then(|| sides.evidence(matches, old, new) + 0.1 * f32::from(same_source_file(sides, old, new)))
    }))
}

fn same_source_file(sides: &Sides, old: u32, new: crate::binary::FuncId) -> bool {
    let old_file = sides.old_code(old).and_then(|(binary, id, _)| binary.source_file(id));
    old_file.is_some() && old_file == sides.new.source_file(new)
}
