//! Which release of llvm-bolt wrote a YAML profile. Its header does not say.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::{FunctionProfile, Hashes, Profile};
use crate::binary::{Binary, OpenOptions};

/// A key that release 19 lacks settles it. Otherwise the release wins whose hashes for `binary` agree more often.
pub fn of(profile: &Profile, binary: &Path, options: &OpenOptions) -> Result<Option<u32>> {
    if profile.functions.iter().any(|function| function.external_entries > 0) {
        return Ok(Some(22));
    }
    if profile.header.hashes != Hashes::Xxh3 {
        return Ok(None);
    }
    let agreeing = |release| -> Result<usize> {
        let binary = Binary::open(binary, &OpenOptions { bolt_version: Some(release), ..options.clone() })?;
        Ok(profile.functions.par_iter().filter_map(|function| agreeing_hashes(function, &binary)).sum())
    };
    // Release 22 finds an entry from outside in nearly every program, so a tie goes to 19.
    Ok(Some(if agreeing(22)? > agreeing(19)? { 22 } else { 19 }))
}

fn agreeing_hashes(function: &FunctionProfile, binary: &Binary) -> Option<usize> {
    let cfg = binary.peek_cfg(binary.find(&function.name)?)?;
    let blocks = function
        .blocks
        .iter()
        .filter(|block| cfg.blocks.get(block.index as usize).is_some_and(|ours| ours.hash == block.hash));
    Some(blocks.count() + usize::from([cfg.hash, cfg.strict_mode_hash].contains(&function.hash)))
}
