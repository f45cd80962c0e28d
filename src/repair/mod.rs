//! One repair from end to end: profiles and a new binary in, a profile and its ledger out.

mod carry;
mod names;
mod origin;
mod rounds;
mod solver;
mod source;

use anyhow::{Result, bail};
use carry::Carry;
#[doc(hidden)]
pub use names::carry_names;
#[doc(hidden)]
pub use origin::Origin;
pub use source::{Inputs, ProfileFiles, Source};

use crate::binary::Binary;
use crate::ledger;
pub(crate) use crate::ledger::Rows;
pub use crate::ledger::{BlockMatch, Buckets, FunctionMatch, Ledger, Relation, Verdict};
use crate::matching::MatchOptions;
use crate::model::Model;
use crate::output::Assembly;
use crate::profile::{Hashes, Header, Profile, sum};
use crate::support::Problem;
use crate::support::timing::phase;
use crate::tables::NewFunctions;

/// A repaired profile, and the account of it.
pub struct Repair {
    /// A profile of the new binary. Not to be written if [`Repair::refusal`] gives a reason.
    pub profile: Profile,
    /// Where every input count went.
    pub ledger: Ledger,
    /// Whether the profile is good to use.
    pub verdict: Verdict,
    /// The figures behind the verdict, as a phrase.
    pub verdict_reason: String,
    /// Problems that did not stop the repair.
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
pub(crate) fn repair(new: &Binary, sources: &[Source], options: &MatchOptions, rows: Rows) -> Result<Repair> {
    let Some(first) = sources.first() else { bail!("there is no profile to repair") };
    let (mut total, functions) = (Total::default(), phase("new functions", || NewFunctions::new(new))?);
    for (source, index) in sources.iter().zip(0..) {
        sum::check_kinds(first.loaded.profile.header.kind, source.loaded.profile.header.kind)
            .map_err(|problem| problem.in_file(&source.path))?;
        check_weight(source)?;
        let Carry { assembly, ledger, warning } = carry::carry(&functions, source, options, rows, Model::embedded())?;
        total.warnings.extend(source.loaded.warnings.iter().cloned());
        total.warnings.extend(warning.map(|warning| warning.in_file(&source.path)));
        total.add(new, (source, index), assembly, ledger);
    }
    total.finish(new, first)
}

/// The sum of the sources that have been carried so far.
#[derive(Default)]
struct Total<'a> {
    assembly: Assembly,
    ledger: Ledger,
    warnings: Vec<Problem>,
    origin: Option<Origin>,
    /// The first source that is of another program, with its verdict.
    foreign: Option<(&'a Source, (Verdict, String))>,
    is_rewritten: bool,
}

impl<'a> Total<'a> {
    fn add(&mut self, new: &Binary, (source, index): (&'a Source, u32), assembly: Assembly, ledger: Ledger) {
        if self.foreign.is_none() && ledger::is_foreign(&ledger) {
            self.foreign = Some((source, ledger::judge(&ledger, true)));
        }
        let (header, totals) = (&source.loaded.profile.header, ledger.totals());
        let unplaced: u64 = source.loaded.unplaced.iter().map(|(_, weight)| weight).sum();
        let is_exact = totals.exact + unplaced == totals.total();
        let is_same_build = header.build_id.is_some() && header.build_id == new.build_id();
        let old_build = source.old_binary.as_ref().and_then(Binary::build_id);
        let origin = Origin::after(header, old_build, is_same_build || is_exact && totals.exact > 0);
        self.origin = self.origin.take().into_iter().chain(origin).reduce(Origin::merge);
        self.is_rewritten |= !is_exact;
        self.assembly.add(assembly.0, source.weight);
        self.ledger.append(ledger, index, source.weight);
    }

    fn finish(self, new: &Binary, first: &Source) -> Result<Repair> {
        let Self { mut assembly, mut ledger, warnings, origin, foreign, is_rewritten } = self;
        if is_rewritten {
            assembly.name_table_neighbours(new);
        }
        let header = new_header(new, &first.loaded.profile.header, origin.as_ref());
        let profile = Profile { header, functions: assembly.finish(new), callee_names: Vec::new() };
        ledger.weight_written = sum::check_size(&profile, 0).map_err(|problem| problem.in_file(&first.path))?;
        ledger::close(&mut ledger, &profile);

        let refusal = foreign.as_ref().map(|(source, (_, reason))| {
            let cause = format!("is not a profile of {}: {reason}", new.path().display());
            let remedy = "give a profile of an earlier build of this program";
            Problem::new("wrong_binary", cause, remedy).in_file(&source.path)
        });
        let refusal = refusal.or_else(|| {
            let remedy = "record it again under a real workload";
            let empty = Problem::new("empty_profile", "has no counts to carry", remedy);
            (ledger.weight_written == 0).then(|| empty.in_file(&first.path))
        });
        let (verdict, verdict_reason) =
            foreign.map_or_else(|| ledger::judge(&ledger, origin.is_some()), |(_, judged)| judged);
        Ok(Repair { profile, ledger, verdict, verdict_reason, warnings, refusal })
    }
}

fn check_weight(source: &Source) -> Result<(), Problem> {
    let weighted = || source.loaded.profile.weight() as f64 * source.weight;
    if source.weight == 1.0 || (0.0..2f64.powi(60)).contains(&weighted()) {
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
