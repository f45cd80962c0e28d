//! `profmatch evaluate`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use crate::binary::{Binary, OpenOptions};
use crate::evaluate::{Evaluation, evaluate};
use crate::profile::{self, Builds, Profile};

/// Score a profile against a fresh one: overlap, and the share of the layout gain that it keeps
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch evaluate --binary app --truth fresh.yaml --profile repaired.yaml")]
pub struct Args {
    /// The binary that the profiles are for
    #[arg(long)]
    binary: PathBuf,
    /// A profile recorded on that binary
    #[arg(long, value_name = "FRESH")]
    truth: PathBuf,
    /// The profile to score. It is taken as llvm-bolt would take it, without repair
    #[arg(long)]
    profile: PathBuf,
    /// How to print the scores
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// Also list this many of the functions that cost most
    #[arg(long, value_name = "N", default_value_t = 0)]
    top: usize,
    /// The llvm-bolt release that wrote the profiles, 18 to 23 [default: 22]
    #[arg(long, value_name = "N", value_parser = super::options::bolt_version)]
    bolt_version: Option<u32>,
    /// Where to look for the debug file of a stripped binary (repeatable)
    #[arg(long, value_name = "DIR")]
    debug_dir: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(Serialize)]
struct Scores<'a> {
    overlap: f64,
    gain_kept: Option<f64>,
    edge_error: f64,
    missed_hot: f64,
    false_hot: f64,
    rejected: usize,
    taken_before: u64,
    taken_fresh: u64,
    taken: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<FunctionScores<'a>>,
}

#[derive(Serialize)]
struct FunctionScores<'a> {
    name: &'a str,
    gain_lost: Option<f64>,
    edge_error: f64,
    missed_hot: f64,
    false_hot_edges: u64,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = OpenOptions { debug_dirs: args.debug_dir, bolt_version: args.bolt_version };
    let binary = Binary::open(&args.binary, &options)?;
    let (truth, profile) = (load(&args.truth, &binary)?, load(&args.profile, &binary)?);
    let evaluation = evaluate(&binary, &truth, &profile).map_err(|problem| problem.in_file(&args.truth))?;
    let scores = scores(&evaluation, &binary, args.top);
    let mut out = io::stdout().lock();
    match args.format {
        Format::Table => print_table(&scores, &mut out)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string(&scores)?)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn load(path: &Path, binary: &Binary) -> anyhow::Result<Profile> {
    let loaded = profile::load(&[path.to_owned()], Builds { new: binary, old: None, bolted: None })?;
    super::warn(&loaded.warnings);
    Ok(loaded.profile)
}

fn scores<'a>(evaluation: &Evaluation, binary: &'a Binary, top: usize) -> Scores<'a> {
    // Adding zero turns a rounded -0 into 0.
    let round = |share: f64| (share * 1e6).round() / 1e6 + 0.0;
    let total = &evaluation.total;
    let functions = evaluation.functions.iter().take(top).map(|(id, tally)| FunctionScores {
        name: &binary.function(*id).name,
        gain_lost: evaluation.gain_lost(tally).map(round),
        edge_error: round(tally.edge_error),
        missed_hot: round(evaluation.missed_hot(tally)),
        false_hot_edges: tally.false_edges,
    });
    Scores {
        overlap: round(evaluation.overlap()),
        gain_kept: evaluation.gain_kept().map(round),
        edge_error: round(total.edge_error),
        missed_hot: round(evaluation.missed_hot(total)),
        false_hot: round(evaluation.false_hot()),
        rejected: evaluation.rejected,
        taken_before: total.taken_before,
        taken_fresh: total.taken_fresh,
        taken: total.taken,
        functions: functions.collect(),
    }
}

fn print_table(scores: &Scores, out: &mut impl Write) -> io::Result<()> {
    let share = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{share:.4}"));
    let rows = [
        ("overlap", share(Some(scores.overlap)), "of the true branch and call counts is in the same place"),
        ("gain_kept", share(scores.gain_kept), "of the taken branches that a fresh layout saves"),
        ("edge_error", share(Some(scores.edge_error)), "of the counts is elsewhere"),
        ("missed_hot", share(Some(scores.missed_hot)), "of the true count is on edges called cold"),
        ("false_hot", share(Some(scores.false_hot)), "edges called hot never ran, per edge that ran"),
        ("rejected", scores.rejected.to_string(), "functions are stale or unknown to llvm-bolt"),
    ];
    for (name, value, meaning) in rows {
        writeln!(out, "{name:<10} {value:>8}  {meaning}")?;
    }
    if !scores.functions.is_empty() {
        writeln!(out, "\ngain_lost  edge_error  missed_hot  false_hot_edges  function")?;
    }
    for FunctionScores { name, gain_lost, edge_error, missed_hot, false_hot_edges } in &scores.functions {
        let (gain_lost, name) = (share(*gain_lost), name.escape_debug());
        writeln!(out, "{gain_lost:>9}  {edge_error:>10.4}  {missed_hot:>10.4}  {false_hot_edges:>15}  {name}")?;
    }
    Ok(())
}
