//! The nightly run: a manifest's targets, each in a worker process, into a lake.
//!
//! ```
//! use profmatch::batch::Manifest;
//!
//! let manifest = Manifest::read(&"datasets/demo/fleet.yaml".parse().unwrap())?;
//! let names: Vec<_> = manifest.targets.iter().map(|target| &target.name).collect();
//! assert_eq!(names, ["router", "stackvm", "wordfreq"]);
//! # anyhow::Ok(())
//! ```

mod backtest;
mod content;
mod history;
mod hold;
mod job;
mod manifest;
mod night;
mod plan;
mod process;
mod schedule;
mod shard;
mod target;
mod worker;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
pub(crate) use manifest::values;
pub use manifest::{Manifest, Target};
#[doc(hidden)]
pub use manifest::{ProfileSpec, TargetSpec};
use rayon::prelude::*;
pub use schedule::Budget;
#[doc(hidden)]
pub use schedule::schedule;
pub use shard::Shard;
pub(crate) use shard::missing_shards;
pub(crate) use worker::serve;
use xxhash_rust::xxh3::xxh3_128;

use self::history::History;
use self::night::{Night, Turn};
use self::plan::Plan;
use self::process::Program;
use crate::builds::Builds;
use crate::lake::{Lake, PendingRun, PendingTarget, RunRow, Status, TargetRow};
use crate::store::{self, Globs};
use crate::support::{Deadline, Problem, lock, printable};

/// Which targets [`run`] takes, and what it may use.
pub struct RunOptions {
    /// The date to file the results under.
    pub date: Date,
    /// The threads and memory of all workers together.
    pub budget: Budget,
    /// If not empty, the only targets to run.
    pub only: Vec<String>,
    /// The part of the manifest to run, if not all.
    pub shard: Option<Shard>,
    /// Whether a target with unchanged inputs keeps its earlier result.
    pub use_cache: bool,
    /// Have publishing remove the targets that the manifest does not list, unless one of its entries has a fault.
    pub prune: bool,
    /// The `profmatch` program, which workers are started from.
    pub program: PathBuf,
    /// For the `runs` table, as JSON.
    pub description: String,
}

impl RunOptions {
    pub(crate) fn selects(&self, target: &Target) -> bool {
        (self.only.is_empty() || self.only.contains(&target.name)) && self.shard.is_none_or(|it| it.holds(&target.name))
    }
}

/// Works through the selected targets, calling `finished` after each, and returns them by name.
///
/// The results wait in the lake until [`Lake::publish`].
pub fn run(
    manifest: &Manifest,
    lake: &Lake,
    options: &RunOptions,
    finished: impl Fn(&PendingTarget) + Sync,
) -> Result<Vec<PendingTarget>> {
    let _presence = lake.attend()?;
    let mut run = PendingRun { row: starting_row(manifest, options)?, keep_only: None, receipts: Vec::new() };
    lake.submit_run(options.date, &run)?;
    let receipts = Mutex::new(Vec::new());
    let night = night(lake, options, false)?;
    let results = work(manifest, &night, options, &Builds::new(None), &run.row.run_id, |result| {
        let receipt = lake.submit_target(options.date, result)?;
        lock(&receipts).push(receipt);
        finished(result);
        Ok(())
    })?;
    add_totals(&mut run.row, &results);
    run.receipts = receipts.into_inner()?;
    if options.prune {
        run.keep_only = manifest.listed().ok().map(Vec::from_iter);
    }
    lake.submit_run(options.date, &run)?;
    Ok(results)
}

/// Tells what [`run`] would give, by doing its work in a temporary folder. The lake is only read.
pub fn dry_run(
    manifest: &Manifest,
    lake: &Lake,
    options: &RunOptions,
    finished: impl Fn(&PendingTarget) + Sync,
) -> Result<Vec<PendingTarget>> {
    let cache = store::temporary_folder()?;
    work(manifest, &night(lake, options, true)?, options, &Builds::new(Some(cache.path())), "", |result| {
        finished(result);
        Ok(())
    })
}

fn night<'a>(lake: &'a Lake, options: &RunOptions, is_dry: bool) -> Result<Night<'a>> {
    let RunOptions { date, use_cache, .. } = *options;
    let (program, history) = (Program::at(&options.program)?, History::until(date, lake)?);
    Ok(Night { lake, date, use_cache, is_dry, program, history })
}

fn work(
    manifest: &Manifest,
    night: &Night,
    options: &RunOptions,
    builds: &Builds,
    run_id: &str,
    finished: impl Fn(&PendingTarget) -> Result<()> + Sync,
) -> Result<Vec<PendingTarget>> {
    let globs = Globs::default();
    let tasks = manifest.targets.par_iter().filter(|target| options.selects(target)).map(|target| {
        let plan = target.spec.clone().and_then(|spec| Plan::new(&spec, &globs, builds).map_err(|it| problem_of(&it)));
        (plan.as_ref().map_or(0, Plan::memory_estimate), (blank_row(target, run_id, &night.history), plan))
    });
    let results = Mutex::new(Vec::new());
    schedule(tasks.collect(), options.budget, |(row, plan), threads| {
        let mut result = match plan {
            Ok(ref plan) => {
                target::process(&Turn { night, plan, threads, deadline: Deadline::after(plan.timeout) }, &row)
            }
            Err(problem) => PendingTarget::failed(&row, problem),
        };
        result.is_sharded = options.shard.is_some();
        finished(&result)?;
        lock(&results).push(result);
        anyhow::Ok(())
    })?;
    let mut results = results.into_inner()?;
    results.sort_by(|one, other| one.row.target.cmp(&other.row.target));
    Ok(results)
}

/// The columns of a target's row that are known before any file is read.
fn blank_row(target: &Target, run_id: &str, history: &History) -> TargetRow {
    let (name, service) = (printable(&target.name).into_owned(), &target.service);
    let (mut weight, mut labels) = (service.weight.unwrap_or(1.0), service.labels.clone());
    // The fault may be in the very spelling of these keys.
    if let (Err(_), Some((last_weight, last_labels))) = (&target.spec, history.services.get(&name)) {
        if !service.has_own_weight {
            weight = *last_weight;
        }
        if !service.has_own_labels {
            labels.clone_from(last_labels);
        }
    }
    TargetRow {
        target: name,
        run_id: run_id.to_owned(),
        service_weight: weight,
        labels,
        profile_date: target.spec.as_ref().ok().and_then(|spec| spec.profile_date),
        ..TargetRow::default()
    }
}

fn starting_row(manifest: &Manifest, options: &RunOptions) -> Result<RunRow> {
    let now = Timestamp::now();
    let names: Vec<_> = manifest.targets.iter().map(|target| target.name.as_str()).collect();
    Ok(RunRow {
        run_id: format!("{}-{:08x}", now.strftime("%Y%m%dT%H%M%SZ"), RandomState::new().hash_one(now) as u32),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        manifest: manifest.location.absolute()?.to_string(),
        manifest_targets: Some(names.len() as u64),
        manifest_digest: Some(format!("{:032x}", xxh3_128(names.join("\n").as_bytes()))),
        options: options.description.clone(),
        shard: options.shard.map(|shard| shard.index),
        shard_count: options.shard.map(|shard| shard.count),
        started_at: now,
        ..RunRow::default()
    })
}

fn add_totals(run: &mut RunRow, results: &[PendingTarget]) {
    let sum = |of: fn(&PendingTarget) -> u64| results.iter().map(of).fold(0, u64::saturating_add).min(i64::MAX as u64);
    run.finished_at = Some(Timestamp::now());
    run.targets_ok = sum(|target| (target.row.status == Status::Ok).into());
    run.targets_failed = sum(|target| (target.row.status == Status::Failed).into());
    run.targets_held = Some(sum(|target| target.row.is_held().into()));
    run.targets_cached = sum(|target| target.result.as_ref().is_some_and(|result| result.was_cached).into());
    run.weight_total = sum(|target| target.row.weight_total);
    run.weight_dropped = sum(|target| target.row.weight_dropped);
}

const UNEXPECTED: &str = "unexpected_error";

fn problem_of(error: &anyhow::Error) -> Problem {
    let unexpected = || Problem::new(UNEXPECTED, format!("{error:#}"), "check free space, and run the target again");
    error.downcast_ref::<Problem>().cloned().unwrap_or_else(unexpected)
}
