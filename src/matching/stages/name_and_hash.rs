//! The same BOLT name and the same hash.

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::{Proposal, scored};
use crate::binary::FuncId;
use crate::matching::frames::{self, Keyed};
use crate::matching::{Matches, Sides};

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let old: Keyed = matches.unmatched_old().map(|old| (old, xxh3_64(sides.old(old).name.as_bytes()))).collect();
    let keys_of = |new: FuncId| {
        let names = sides.new.aliases(new).chain([sides.new.function(new).name.as_str()]);
        names.map(move |name| (new.0, xxh3_64(name.as_bytes())))
    };
    let namesakes = frames::join(&old, &matches.unmatched_new().flat_map(keys_of).collect())?;
    // Functions that the linker has folded into one all agree with it, and the hottest takes it.
    let heat = |old: u32| (sides.weights[old as usize] as f32).ln_1p();
    Ok(scored(namesakes.pairs, 0, |old, new| sides.agree(old, new).then(|| heat(old))))
}
