//! Matches functions with no profile to go by.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::binary::{Binary, FuncId};
use crate::matching::{self, MatchOptions, Scorer};
use crate::model::Model;
use crate::profile::{FunctionProfile, Hashes, Profile};
use crate::tables::{Fid, Fingerprints, NewFunctions, OldFn, OldFunctions};

/// The new function that each of these old BOLT names or symbols has become.
pub fn carry_names(
    names: &[&str],
    old: Option<&Binary>,
    new: &Binary,
    options: &MatchOptions,
) -> Result<Vec<Option<FuncId>>> {
    let (mut profile, mut rows) = (Profile::default(), FxHashMap::default());
    profile.header.hashes = if old.is_some() { Hashes::Xxh3 } else { Hashes::Absent };
    for &name in names {
        rows.entry(name).or_insert_with(|| {
            let row = profile.functions.len() as u32;
            profile.functions.push(without_counts(name, row, old));
            OldFn(row)
        });
    }
    let rulings = options.overrides.resolve(&profile, new)?;
    let (model, new) = (Model::current(), &NewFunctions::new(new)?);
    let old = &OldFunctions::new(&profile, old, options.ignore_hash, new, model)?;
    let prints = &Fingerprints::new(old, new, &model.fingerprint);
    let (matches, _) = matching::run(&Scorer { old, new, prints, options, weights: &model.matching }, &rulings)?;
    let carried = |old: OldFn| matches.new_of(old).filter(|_| rulings.dropped.binary_search(&old).is_err());
    Ok(names.iter().map(|name| carried(rows[name]).map(FuncId::from)).collect())
}

fn without_counts(name: &str, row: u32, old: Option<&Binary>) -> FunctionProfile {
    let found = old.and_then(|old| Some((old, old.find(name).or_else(|| old.find(&format!("{name}/1")))?)));
    let Some((old, id)) = found else {
        let spare = FuncId(old.map_or(0, |old| old.functions().len() as u32) + row);
        return FunctionProfile { name: name.to_owned(), id: Fid::of(spare).0, ..Default::default() };
    };
    let (hash, block_count) = old.cfg(id).map_or((0, 0), |cfg| (cfg.hash, cfg.blocks.len() as u32));
    FunctionProfile { name: old.function(id).name.clone(), id: Fid::of(id).0, hash, block_count, ..Default::default() }
}
