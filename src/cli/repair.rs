//! `profmatch repair`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::options::Matching;

use crate::profile;
use crate::repair::{Inputs, ProfileFiles, Repair, Rows, Verdict};
use crate::support::timing::{self, phase};

/// Carry a stale profile onto a new binary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch repair --binary app --profile last-week.yaml --output app.yaml")]
pub struct Args {
    /// The profile: BOLT YAML, fdata, pre-aggregated text, perf.data or its text, or an LLVM sample profile. Several files of one build are summed
    #[arg(long, value_name = "P", required = true, num_args = 1..)]
    profile: Vec<PathBuf>,
    /// The build that was profiled, before BOLT
    #[arg(long, value_name = "OLD")]
    old_binary: Option<PathBuf>,
    /// BOLT's output, if raw samples were taken on that
    #[arg(long, value_name = "BOLTED")]
    bolted_binary: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

/// What `repair` and `merge` have in common.
#[derive(clap::Args)]
pub struct Target {
    /// The build to make a profile for
    #[arg(long, value_name = "NEW", display_order = 0)]
    binary: PathBuf,
    /// Where to write it: fdata if the name ends in .fdata, else YAML
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// Print the verdict and the ledger's totals to standard output
    #[arg(long, value_name = "FORMAT")]
    summary: Option<Summary>,
    /// Exit with 1 on this verdict or a worse one; the output is still written
    #[arg(long, value_name = "VERDICT")]
    fail_on: Option<Verdict>,
    /// Print how long each phase takes, and the peak memory so far
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    matching: Matching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Summary {
    Json,
}

/// Writes a repaired profile in some format.
type Save = fn(&Repair, &Inputs, &Path) -> Result<()>;

pub fn run(args: Args) -> Result<ExitCode> {
    args.run_with(save_for_bolt)
}

pub fn save_for_bolt(repair: &Repair, inputs: &Inputs, path: &Path) -> Result<()> {
    if !profile::is_fdata(path) {
        super::warn(inputs.assumed_release.as_slice());
    }
    profile::save(&repair.profile, &inputs.binary, path, inputs.bolt_version)
}

impl Args {
    pub fn run_with(self, save: Save) -> Result<ExitCode> {
        let Self { profile: profiles, old_binary, bolted_binary, target } = self;
        target.repair(&[ProfileFiles { profiles, old_binary, bolted_binary, weight: None }], save)
    }
}

impl Target {
    pub fn repair(&self, recordings: &[ProfileFiles], save: Save) -> Result<ExitCode> {
        if self.summary.is_some() && self.output == Path::new("-") {
            return Err(super::bad_usage("--summary and --output - would both write to standard output"));
        }
        if self.timings {
            timing::enable();
        }
        // From inside the pool, each of the many short parallel steps starts without waking a thread.
        rayon::scope(|_| self.repair_and_save(recordings, save))
    }

    fn repair_and_save(&self, recordings: &[ProfileFiles], save: Save) -> Result<ExitCode> {
        let inputs = phase("read inputs", || self.matching.inputs(&self.binary, recordings))?;
        let repair = inputs.repair_with(&self.matching.match_options()?, Rows::Functions)?;
        super::warn(&repair.warnings);
        if repair.refusal().is_none() {
            phase("write", || save(&repair, &inputs, &self.output))?;
        }
        if let Some(Summary::Json) = self.summary {
            super::print(|out| writeln!(out, "{}", summary(&repair)))?;
        }
        if let Some(refusal) = repair.refusal() {
            return Err(refusal.into());
        }
        super::note(format_args!("{}: {}: {}", self.output.display(), repair.verdict.name(), repair.verdict_reason));
        let fails = self.fail_on.is_some_and(|gate| repair.verdict.fails(gate));
        // The process is about to end, which frees these much sooner.
        std::mem::forget((repair, inputs));
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn summary(repair: &Repair) -> serde_json::Value {
    let (ledger, totals) = (&repair.ledger, repair.ledger.totals());
    serde_json::json!({
        "verdict": repair.verdict,
        "reason": repair.verdict_reason,
        "expected_loss": ledger.expected_loss(),
        "weight_total": totals.total(),
        "weight_exact": totals.exact,
        "weight_matched": totals.matched,
        "weight_weak": totals.weak,
        "weight_dropped": totals.dropped,
        "weight_written": ledger.weight_written,
        "functions_left_alone": repair.functions_left_alone(),
        "weight_inferred": ledger.weight_inferred,
    })
}
