//! `profmatch run`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::civil::Date;

use super::options::Matching;
use super::values::{address, date, size};
use crate::batch::{self, Budget, Manifest, RunOptions, Shard, values};
use crate::lake::{self, Lake, Location, PendingTarget, Severity};
use crate::repair::Verdict;
use crate::report;
use crate::support::{Problem, printable};

/// Repair every target of a manifest, into a Parquet lake
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch run datasets/demo/fleet.yaml --out out
  duckdb -init out/views.sql -c 'FROM reprofile_first'")]
pub struct Args {
    /// The fleet's YAML file: a path or an s3:// URL
    #[arg(value_parser = address::<Location>())]
    manifest: Location,
    /// The lake: a folder or an s3:// URL
    #[arg(long, value_name = "LAKE", value_parser = address::<Location>())]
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
    /// Hold results with this verdict or a worse one; thin and wrong_binary always are
    #[arg(long, value_name = "VERDICT")]
    fail_on: Option<Verdict>,
    /// Hold results whose expected loss, from 0 to 1, is above this
    #[arg(long, value_name = "X", value_parser = values::max_loss)]
    max_loss: Option<f64>,
    /// Fail a target that takes longer than this, such as 30s or 10m [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = values::timeout)]
    timeout: Option<Duration>,
    /// Check the manifest and every input, say what would be published, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    matching: Matching,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut manifest = Manifest::read(&args.manifest)?;
    if let Some(unknown) = args.only.iter().find(|name| manifest.targets.iter().all(|target| target.name != **name)) {
        return Err(super::bad_usage(format!("--only: {} has no target named `{unknown}`", args.manifest)));
    }
    args.override_keys(&mut manifest);
    let (lake, options) = (Lake::open(&args.out)?, args.run_options()?);
    rayon::ThreadPoolBuilder::new().num_threads(options.budget.threads).build_global()?;

    if lake::is_future(options.date) {
        let cause = format!("the date {} is in the future, so a run for any real date will outrank it", options.date);
        super::warn(&[Problem::new("future_date", cause, "if it is mistyped, delete its `dt=` folders")]);
    }
    let listed = args.prune.then(|| manifest.listed());
    if let Some(Err(problem)) = &listed {
        super::warn(std::slice::from_ref(problem));
    }

    let progress = ProgressBar::new(manifest.targets.iter().filter(|target| options.selects(target)).count() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} targets, {elapsed} {wide_msg}")?)
        .with_finish(indicatif::ProgressFinish::AndClear);
    progress.tick();
    let finished = |target: &PendingTarget| {
        progress.suspend(|| print_diagnostics(target));
        progress.set_message(target.row.printable_name());
        progress.inc(1);
    };
    let work = if args.dry_run { batch::dry_run } else { batch::run };
    let results = work(&manifest, &lake, &options, finished)?;
    let (mut lost, mut pruned) = (Vec::new(), Vec::new());
    if let (true, Some(Ok(listed))) = (args.dry_run, &listed) {
        pruned = lake.unlisted(options.date, listed)?;
    } else if !args.dry_run && args.shard.is_none() {
        progress.set_message("publishing");
        let published = lake.publish_unsharded(options.date)?;
        (lost, pruned) = (published.warnings, published.pruned);
    }
    drop(progress);

    super::warn(&lost);
    super::print(|out| write_summary(out, &results, &pruned, &args, options.date))?;
    let is_all_done = lost.is_empty() && !results.iter().any(PendingTarget::has_errors);
    Ok(if is_all_done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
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
            "prune": self.prune, "fail_on": self.fail_on, "matching": self.matching.match_options()?,
            "overrides": self.matching.overrides.as_ref().map(|path| path.to_string_lossy()),
            "bolt_version": self.matching.bolt_version, "max_loss": self.max_loss,
            "timeout_seconds": self.timeout.map(|time| time.as_secs_f64()),
        });
        Ok(RunOptions {
            date: self.date.unwrap_or_else(lake::today),
            budget,
            only: self.only.clone(),
            shard: self.shard,
            use_cache: !self.no_cache,
            prune: self.prune,
            program: std::env::current_exe()?,
            description: description.to_string(),
        })
    }

    /// The command line's lists add to the manifest's, and its single values win.
    fn override_keys(&self, manifest: &mut Manifest) {
        let given = &self.matching;
        for spec in manifest.targets.iter_mut().flat_map(|target| &mut target.spec) {
            spec.matching.skip_stages.extend(&given.skip_stage);
            spec.matching.ignore_hash |= given.ignore_hash;
            spec.matching.name_distance = given.name_distance.or(spec.matching.name_distance);
            spec.overrides = given.overrides.clone().map(Location::Local).or(spec.overrides.take());
            spec.opening.bolt_version = given.bolt_version.or(spec.opening.bolt_version);
            spec.opening.debug_dirs.extend_from_slice(&given.debug_dir);
            spec.builds.extend_from_slice(&given.builds);
            spec.gates.fail_on = self.fail_on.or(spec.gates.fail_on);
            spec.gates.max_loss = self.max_loss.or(spec.gates.max_loss);
            spec.timeout = self.timeout.unwrap_or(spec.timeout);
        }
    }
}

fn print_diagnostics(target: &PendingTarget) {
    for row in &target.diagnostics {
        let severity = if row.severity == Severity::Error { "error" } else { "warning" };
        let place = row.place().map(|place| place + ": ").unwrap_or_default();
        super::note(format_args!("{severity}: {}: {place}{}", target.row.printable_name(), row.message));
    }
}

fn write_summary(
    out: &mut dyn Write,
    results: &[PendingTarget],
    pruned: &[String],
    args: &Args,
    date: Date,
) -> io::Result<()> {
    report::write_summary(out, &results.iter().map(|target| &target.row).collect::<Vec<_>>())?;
    let cached = results.iter().flat_map(|target| &target.result).filter(|result| result.was_cached).count();
    if cached > 0 {
        writeln!(out, "{cached} unchanged, taken from the cache")?;
    }
    report::write_pruned(out, if args.dry_run { "Would prune" } else { "Pruned" }, pruned)?;
    let last = if args.dry_run {
        format!("Dry run: {} targets would run for {date}, and nothing was written", results.len() - cached)
    } else if args.shard.is_some() {
        format!("When every shard is done: profmatch publish {} --date {date}", args.out)
    } else {
        format!("Published {date}. Builds read {}", args.out.join("outputs/latest"))
    };
    writeln!(out, "{}", printable(&last))
}
