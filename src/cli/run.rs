//! `profmatch run`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::options::Matching;
use super::values::{date, location, size};
use crate::batch::{self, Budget, Manifest, RunOptions, Shard};
use crate::lake::{Lake, Location, PendingTarget, Severity, Status};
use crate::repair::Verdict;
use crate::report;

/// Repair every target of a manifest, into a Parquet lake
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch run datasets/demo/fleet.yaml --out out
  duckdb -init out/views.sql -c 'FROM reprofile_first'")]
pub struct Args {
    /// The fleet's YAML file: a path or an s3:// URL
    #[arg(value_parser = location())]
    manifest: Location,
    /// The lake: a folder or an s3:// URL
    #[arg(long, value_name = "LAKE", value_parser = location())]
    out: Location,
    /// The date to file the results under [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Option<Date>,
    /// Threads, over all workers [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run only this target (repeatable)
    #[arg(long, value_name = "TARGET")]
    only: Vec<String>,
    /// Run the I-th of N parts of the manifest, from 0, and leave the rest to `profmatch publish`
    #[arg(long, value_name = "I/N", requires = "date")]
    shard: Option<Shard>,
    /// The memory that workers may use together, such as 512M or 16G [default: three quarters of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// Redo even the targets whose inputs have not changed
    #[arg(long)]
    no_cache: bool,
    /// Remove the date's rows and the outputs of targets that this manifest does not list
    #[arg(long)]
    prune: bool,
    /// Exit with 1 if any target gets this verdict or a worse one
    #[arg(long, value_name = "VERDICT")]
    fail_on: Option<Verdict>,
    #[command(flatten)]
    matching: Matching,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut manifest = Manifest::read(&args.manifest)?;
    if let Some(unknown) = args.only.iter().find(|name| manifest.targets.iter().all(|target| target.name != **name)) {
        return Err(super::bad_usage(format!("--only: {} has no target named `{unknown}`", args.manifest)));
    }
    override_matching(&mut manifest, &args.matching);
    let (lake, options) = (Lake::open(&args.out)?, args.run_options()?);
    rayon::ThreadPoolBuilder::new().num_threads(options.budget.threads).build_global()?;

    let progress = ProgressBar::new(manifest.targets.iter().filter(|target| options.selects(target)).count() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} targets, {elapsed} {wide_msg}")?)
        .with_finish(indicatif::ProgressFinish::AndClear);
    progress.tick();
    let results = batch::run(&manifest, &lake, &options, |target| {
        progress.suspend(|| print_diagnostics(target));
        progress.set_message(target.row.printable_name());
        progress.inc(1);
    })?;
    progress.set_message("publishing");
    let lost = if args.shard.is_none() { lake.publish(options.date)?.warnings } else { Vec::new() };
    drop(progress);

    super::warn(&lost);
    let gated = args.fail_on.map_or(0, |gate| report_gated(&results, gate));
    let failed = gated > 0 || !lost.is_empty() || results.iter().any(|target| target.row.status == Status::Failed);
    super::print(|out| write_summary(out, &results, &args, options.date))?;
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Args {
    fn run_options(&self) -> Result<RunOptions> {
        let machine = Budget::of_this_machine();
        let budget = Budget {
            threads: self.jobs.map_or(machine.threads, usize::from),
            memory_bytes: self.memory.unwrap_or(machine.memory_bytes),
        };
        let description = serde_json::json!({
            "jobs": budget.threads, "memory": budget.memory_bytes, "only": self.only, "no_cache": self.no_cache,
            "prune": self.prune, "fail_on": self.fail_on, "matching": self.matching.match_options(),
            "bolt_version": self.matching.bolt_version,
        });
        Ok(RunOptions {
            date: self.date.unwrap_or_else(|| Offset::UTC.to_datetime(Timestamp::now()).date()),
            budget,
            only: self.only.clone(),
            shard: self.shard,
            use_cache: !self.no_cache,
            prune: self.prune,
            program: std::env::current_exe()?,
            description: description.to_string(),
        })
    }
}

/// The command line's lists add to the manifest's, and its single values win.
fn override_matching(manifest: &mut Manifest, given: &Matching) {
    for spec in manifest.targets.iter_mut().flat_map(|target| &mut target.spec) {
        spec.matching.skip_stages.extend(&given.skip_stage);
        spec.matching.ignore_hash |= given.ignore_hash;
        spec.matching.name_distance = given.name_distance.or(spec.matching.name_distance);
        spec.opening.bolt_version = given.bolt_version.or(spec.opening.bolt_version);
        spec.opening.debug_dirs.extend_from_slice(&given.debug_dir);
    }
}

fn print_diagnostics(target: &PendingTarget) {
    for row in &target.diagnostics {
        let severity = if row.severity == Severity::Error { "error" } else { "warning" };
        let place = row.place().map(|place| place + ": ").unwrap_or_default();
        super::note(format_args!("{severity}: {}: {place}{}", target.row.printable_name(), row.message));
    }
}

/// Returns how many otherwise good targets the gate stops.
fn report_gated(results: &[PendingTarget], gate: Verdict) -> usize {
    let good = results.iter().map(|target| &target.row).filter(|row| row.status == Status::Ok);
    let gated = good.filter_map(|row| Some((row, row.verdict.filter(|verdict| verdict.fails(gate))?)));
    let printed = gated.inspect(|(row, verdict)| {
        let reason = row.verdict_reason.as_deref().unwrap_or_default();
        super::note(format_args!(
            "error: {}: `{}` fails --fail-on {}: {reason}",
            row.target,
            verdict.name(),
            gate.name()
        ));
    });
    printed.count()
}

fn write_summary(out: &mut dyn Write, results: &[PendingTarget], args: &Args, date: Date) -> io::Result<()> {
    report::write_summary(out, &results.iter().map(|target| &target.row).collect::<Vec<_>>())?;
    let cached = results.iter().flat_map(|target| &target.result).filter(|result| result.was_cached).count();
    if cached > 0 {
        writeln!(out, "{cached} unchanged, taken from the cache")?;
    }
    match args.shard {
        Some(_) => writeln!(out, "When every shard is done: profmatch publish {} --date {date}", args.out),
        None => writeln!(out, "Published {date}. Builds read {}", args.out.join("outputs/latest")),
    }
}
