//! Sums the carried profiles, leaves alone the functions that they would harm, and has the result judged.

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::carry::{self, Carry, Settings};
use super::origin::Origin;
use super::source::Source;
use crate::binary::Binary;
use crate::ledger::{self, Judgement, Ledger, Recording, Rows, Verdict};
use crate::matching::MatchOptions;
use crate::model::Model;
use crate::output::{self, Assembly, Forecast, Outlook};
use crate::profile::{Hashes, Header, Kind, Profile, scaled, sum};
use crate::support::Problem;
use crate::support::timing::phase;
use crate::tables::{Build, NewFunctions};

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
    pub(crate) forecasts: Vec<Forecast>,
    /// With the functions that were left out so that they keep their layout, if there are any.
    whole: Option<Profile>,
    refusal: Option<Problem>,
}

impl Repair {
    /// The error to fail with, if a profile is of another program, would do harm, or leaves nothing to write.
    pub fn refusal(&self) -> Option<Problem> {
        self.refusal.clone()
    }

    /// With the doubtful counts too, for what does not lay blocks out by them.
    pub(crate) fn all_counts(&self) -> &Profile {
        self.whole.as_ref().unwrap_or(&self.profile)
    }

    /// How many functions keep the compiler's layout.
    pub(crate) fn functions_left_alone(&self) -> usize {
        self.all_counts().functions.len() - self.profile.functions.len()
    }
}

/// Carries each source onto `new` and sums them.
pub(crate) fn repair(new: &Binary, sources: &[Source], options: &MatchOptions, rows: Rows) -> Result<Repair> {
    repair_using(new, sources, Settings::new(options, rows, Model::current()))
}

pub(crate) fn repair_using(new: &Binary, sources: &[Source], settings: Settings) -> Result<Repair> {
    if sources.is_empty() {
        bail!("there is no profile to repair");
    }
    let (mut total, functions) = (Total::default(), phase("new functions", || NewFunctions::new(new))?);
    for source in sources {
        check_weight(source)?;
        total.add(source, carry::carry(&functions, source, settings)?);
    }
    phase("forecast", || total.finish(&functions, sources, settings.model))
}

#[derive(Default)]
struct Total {
    assembly: Assembly,
    ledger: Ledger,
    warnings: Vec<Problem>,
    origin: Option<Origin>,
    /// As the heaviest source sees it.
    build: Build,
    /// Whether any count is not as it was read.
    is_rewritten: bool,
}

impl Total {
    fn add(&mut self, source: &Source, Carry { assembly, ledger, build, warnings }: Carry) {
        let (header, totals) = (&source.loaded.profile.header, ledger.totals());
        let (earlier, is_clock_samples) = (Origin::of(header), header.kind == Kind::Samples);
        let recording = Recording {
            recorded: earlier.as_ref().and_then(|origin| origin.recorded).unwrap_or(totals.total()),
            weight: scaled(totals.total(), source.weight),
            is_clock_samples,
            earlier_loss: earlier.map(|origin| origin.expected_loss),
        };
        let is_kept = totals.exact == totals.total() && !is_clock_samples;
        let origin = Origin::after(header, source.old_binary.as_ref().and_then(Binary::build_id), is_kept);
        self.origin = self.origin.take().into_iter().chain(origin).reduce(Origin::merge);
        self.is_rewritten |= !is_kept;
        if self.ledger.recordings.iter().all(|earlier| earlier.weight < recording.weight) {
            self.build = build;
        }
        self.warnings.extend(source.loaded.warnings.iter().cloned());
        self.warnings.extend(warnings);
        self.assembly.add(assembly.0, source.weight);
        self.ledger.append(ledger, recording, source.weight);
    }

    fn finish(self, functions: &NewFunctions, sources: &[Source], model: &Model) -> Result<Repair> {
        let Self { mut assembly, mut ledger, warnings, origin, build, is_rewritten } = self;
        let (new, first, weights) = (functions.binary, &sources[0], &model.output);
        let mut forecasts = Vec::new();
        let mut left_alone = Vec::new();
        if is_rewritten {
            let weight: f64 = assembly.0.values().map(|it| it.counts.weight(Kind::Branches) as f64).sum();
            forecasts.par_extend(assembly.0.par_iter().filter_map(|(&function, written)| {
                let (cfg, network) = (functions.cfg(function)?, &model.networks.forecast);
                Forecast::of(function, cfg, &written.counts, written.doubt, (build, weight), network)
            }));
            assembly.name_table_neighbours(new);
            let shares = (build.aligned, ledger.totals().dropped_share());
            let outlook = Outlook::of(forecasts.iter(), shares, weights);
            left_alone.extend(forecasts.iter().filter(|it| outlook.keeps_layout(it)).map(|it| it.function));
            ledger.forecast = outlook.expected_loss(&model.calibration);
            ledger.build = build;
        }
        let recorded = Some(ledger.recordings.iter().map(|it| it.recorded).fold(0, u64::saturating_add));
        let origin = origin.map(|origin| Origin { expected_loss: ledger.expected_loss(), recorded, ..origin });
        let header = new_header(new, &first.loaded.profile.header, origin);
        let mut profile = Profile { header, functions: assembly.finish(new), callee_names: Vec::new() };
        ledger::close(&mut ledger, &profile);

        let whole =
            output::leave_out(&profile, left_alone.into_iter(), new).map(|rest| std::mem::replace(&mut profile, rest));
        ledger.weight_written = sum::check_size(&profile, 0).map_err(|problem| problem.in_file(&first.path))?;
        ledger.weight_inferred = ledger.weight_inferred.min(ledger.weight_written);

        let judgement = ledger::judge(&ledger);
        let refusal = refusal(&judgement, &ledger, whole.is_some(), new)
            .map(|it| it.in_file(&sources[judgement.foreign.unwrap_or(0)].path));
        let Judgement { verdict, reason: verdict_reason, .. } = judgement;
        Ok(Repair { profile, ledger, verdict, verdict_reason, warnings, forecasts, whole, refusal })
    }
}

fn refusal(judgement: &Judgement, ledger: &Ledger, has_left_out: bool, new: &Binary) -> Option<Problem> {
    let (binary, reason) = (new.path().display(), &judgement.reason);
    if judgement.foreign.is_some() {
        let remedy = "give a profile of an earlier build of this program";
        Some(Problem::new("wrong_binary", format!("is not a profile of {binary}: {reason}"), remedy))
    } else if ledger.weight_written == 0 && !has_left_out {
        Some(Problem::new("empty_profile", "has no counts to carry", "record it again under a real workload"))
    } else if judgement.is_harmful || ledger.weight_written == 0 {
        let cause = format!("is expected to do worse on {binary} than no profile: {reason}");
        Some(Problem::new("harmful", cause, "record a new profile, or give the old binary with its debug data"))
    } else {
        None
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

fn new_header(new: &Binary, old: &Header, origin: Option<Origin>) -> Header {
    Header {
        binary_name: new.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        build_id: new.build_id(),
        kind: Kind::Branches,
        origin: origin.map_or_else(|| old.origin.clone(), |origin| origin.to_string()),
        dfs_order: false,
        hashes: Hashes::Xxh3,
        ..old.clone()
    }
}
