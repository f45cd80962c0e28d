//! One repair from end to end: profiles and a new binary in, a profile and its ledger out.

mod account;
mod ledger;
mod origin;
mod source;
mod verdict;

use account::Accountant;
use anyhow::{Result, bail};
pub use ledger::*;
pub use origin::Origin;
pub use source::{Inputs, ProfileFiles, Source};
pub use verdict::Verdict;

use crate::binary::{Binary, FuncId};
use crate::matching::{self, MatchOptions, Sides};
use crate::problem::Problem;
use crate::profile::{FunctionProfile, Hashes, Header, Profile, sum};
use crate::transfer::{self, Assembly};

pub struct Repair {
    /// A profile of the new binary. Not to be written if [`Repair::refusal`] gives a reason.
    pub profile: Profile,
    pub ledger: Ledger,
    pub verdict: Verdict,
    pub verdict_reason: String,
    pub warnings: Vec<Problem>,
    refusal: Option<Problem>,
}

impl Repair {
    /// The error to fail with, if a profile is of another program or there is nothing to write.
    pub fn refusal(&self) -> Option<Problem> {
        self.refusal.clone()
    }
}

/// Carries each source onto `new` and sums them.
pub(crate) fn repair(new: &Binary, sources: &[Source], options: &MatchOptions) -> Result<Repair> {
    let Some(first) = sources.first() else { bail!("there is no profile to repair") };
    let (mut assembly, mut ledger, mut warnings) = (Assembly::default(), Ledger::default(), Vec::new());
    let (mut origin, mut foreign, mut is_rewritten) = (None::<Origin>, None, false);
    for (source, index) in sources.iter().zip(0..) {
        let header = &source.loaded.profile.header;
        sum::check_kinds(first.loaded.profile.header.kind, header.kind)
            .map_err(|problem| problem.in_file(&source.path))?;
        check_weight(source)?;
        let (carried, own) = carry(new, source, index, options, &mut warnings)?;
        if foreign.is_none() && verdict::is_foreign(&own) {
            foreign = Some((source, verdict::judge(&own, true)));
        }
        let is_same_build = header.build_id.is_some() && header.build_id == new.build_id();
        let fitted = is_same_build || own.totals().exact == source.loaded.profile.weight() && own.totals().exact > 0;
        let after = Origin::after(header, source.old_binary.as_ref().and_then(Binary::build_id), fitted);
        origin = origin.into_iter().chain(after).reduce(Origin::merge);
        is_rewritten |= own.totals().exact < source.loaded.profile.weight();
        assembly.add_scaled(carried.into_profiles(), source.weight);
        ledger.append(own, source.weight);
    }
    if is_rewritten {
        assembly.name_table_neighbours(new);
    }
    let header = new_header(new, &first.loaded.profile.header, origin.as_ref());
    let profile = Profile { header, functions: assembly.finish(new), callee_names: Vec::new() };
    sum::check_size(&profile, 0).map_err(|problem| problem.in_file(&first.path))?;
    account::close(&mut ledger, &profile);

    let refusal = foreign.as_ref().map(|(source, (_, reason))| {
        let cause = format!("is not a profile of {}: {reason}", new.path().display());
        Problem::new("wrong_binary", cause, "give a profile of an earlier build of this program").in_file(&source.path)
    });
    let refusal = refusal.or_else(|| {
        let empty = Problem::new("empty_profile", "has no counts to carry", "record it again under a real workload");
        (ledger.weight_written == 0).then(|| empty.in_file(&first.path))
    });
    let (verdict, verdict_reason) =
        foreign.map_or_else(|| verdict::judge(&ledger, origin.is_some()), |(_, judged)| judged);
    Ok(Repair { profile, ledger, verdict, verdict_reason, warnings, refusal })
}

fn carry(
    new: &Binary,
    source: &Source,
    index: u32,
    options: &MatchOptions,
    warnings: &mut Vec<Problem>,
) -> Result<(Assembly, Ledger)> {
    let sides = Sides::new(&source.loaded.profile, source.old_binary.as_ref(), new, options);
    let mut matches = matching::match_functions(&sides)?;
    // Symbols, relocations and most of the code are done with, and debug data is next.
    source.old_binary.iter().flat_map(|old| [old, new]).for_each(Binary::release_pages);
    let transferred = transfer::transfer(&sides, &mut matches);
    let accountant = Accountant { sides: &sides, matches: &matches, source: index };
    let mut ledger = accountant.account(transferred.landings, &source.loaded.unplaced);
    ledger.weight_inferred = transferred.inferred as u64;
    warnings.extend(source.loaded.warnings.iter().cloned());
    warnings.extend(matches.warning().map(|warning| warning.in_file(&source.path)));
    Ok((transferred.assembly, ledger))
}

fn check_weight(source: &Source) -> Result<(), Problem> {
    let weighted = source.loaded.profile.weight() as f64 * source.weight;
    if source.weight == 1.0 || (0.0..2f64.powi(60)).contains(&weighted) {
        return Ok(());
    }
    let cause = format!("its counts do not fit 64 bits when multiplied by the weight {}", source.weight);
    Err(Problem::new("counts_too_large", cause, "give smaller weights").in_file(&source.path))
}

fn new_header(new: &Binary, old: &Header, origin: Option<&Origin>) -> Header {
    Header {
        binary_name: new.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        build_id: new.build_id(),
        origin: origin.map_or_else(|| old.origin.clone(), Origin::to_string),
        dfs_order: false,
        hashes: Hashes::Xxh3,
        ..old.clone()
    }
}

/// The new function that each of these old BOLT names or symbols has become, with no profile to go by.
pub fn carry_names(
    names: &[&str],
    old: Option<&Binary>,
    new: &Binary,
    options: &MatchOptions,
) -> Result<Vec<Option<FuncId>>> {
    let mut rows: rustc_hash::FxHashMap<&str, u32> = Default::default();
    let mut profile = Profile::default();
    profile.header.hashes = if old.is_some() { Hashes::Xxh3 } else { Hashes::Absent };
    let spare_ids = old.map_or(0, |old| old.functions().len() as u32) + 1;
    let mut row_of = |name| {
        *rows.entry(name).or_insert_with(|| {
            let row = profile.functions.len() as u32;
            let id = old.and_then(|old| old.find(name).or_else(|| old.find(&format!("{name}/1"))));
            let cfg = old.zip(id).and_then(|(old, id)| old.cfg(id));
            let (hash, block_count) = cfg.map_or((0, 0), |cfg| (cfg.hash, cfg.blocks.len() as u32));
            let id = id.map_or(spare_ids + row, |id| id.0 + 1);
            let name = old.and_then(|old| old.functions().get(id as usize - 1)).map_or(name, |function| &function.name);
            profile.functions.push(FunctionProfile {
                name: name.to_owned(),
                id,
                hash,
                block_count,
                ..Default::default()
            });
            row
        })
    };
    let rows: Vec<u32> = names.iter().map(|&name| row_of(name)).collect();
    let matches = matching::match_functions(&Sides::new(&profile, old, new, options))?;
    Ok(rows.into_iter().map(|row| matches.new_of(row)).collect())
}
