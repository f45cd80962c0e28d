//! Labels for function matches. Names that both builds share are hidden, and then tell which matches are right.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::binary::Binary;
use crate::names;
use crate::profile::{FunctionProfile, Profile};
use crate::tables::{NewFn, OldFn};

/// One function in so many is disguised.
const ONE_IN: u64 = 6;

/// Returns the true match of each function that was renamed.
pub fn disguise(profile: &mut Profile, new: &Binary) -> FxHashMap<OldFn, NewFn> {
    let (mut truth, mut decoys) = (FxHashMap::default(), Vec::new());
    let spare_id = profile.functions.iter().map(|function| function.id).max().unwrap_or(0) + (1 << 24);
    for (function, row) in profile.functions.iter_mut().zip(0..) {
        let (name, draw) = (function.name.clone(), xxh3_64(function.name.as_bytes()));
        let is_plain = names::family(&name) == names::stable(&name) && !names::is_fragment(&name);
        let Some(namesake) = new.find(&name).filter(|&id| is_plain && !new.function(id).is_plt_stub) else { continue };
        let mut edited = name.clone();
        function.name = match (name.find("17h"), draw / ONE_IN % 4) {
            // As when a crate's version changes: one of several instances of a generic.
            (Some(at), _) if name.len() > at + 19 && name.is_ascii() => {
                edited.replace_range(at + 3..at + 19, &format!("{draw:016x}"));
                edited
            }
            _ if draw % ONE_IN != 0 => continue,
            (_, 0) if !name.starts_with('_') => format!("old_{name}"),
            // Real functions also vanish. A decoy takes this one's namesake, so that it may find none.
            (_, 1 | 2) => {
                let (id, hash, block_count) = (spare_id + row, function.hash, function.block_count);
                decoys.push(FunctionProfile { name, id, hash, block_count, ..Default::default() });
                format!("{draw:x}")
            }
            _ => format!("{draw:x}"),
        };
        truth.insert(OldFn(row), namesake.into());
    }
    profile.functions.extend(decoys);
    truth
}
