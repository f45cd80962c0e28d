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
mod job;
mod manifest;
mod plan;
mod process;
mod schedule;
mod shard;
mod target;
mod worker;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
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

use self::backtest::History;
use self::plan::Plan;
use self::process::Program;
use self::target::Night;
use crate::lake::{Lake, PendingRun, PendingTarget, RunRow, Status};
use crate::support::Problem;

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
    /// Have publishing remove the targets that the manifest does not list.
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
    let RunOptions { date, use_cache, .. } = *options;
    let mut run = PendingRun { row: starting_row(manifest, options)?, keep_only: None };
    lake.submit_run(date, &run)?;
    let night =
        Night { lake, date, use_cache, program: Program::at(&options.program)?, history: History::before(date, lake)? };

    let tasks = manifest.targets.par_iter().filter(|target| options.selects(target)).map(|target| {
        let plan = target.spec.clone().and_then(|spec| Plan::new(&spec).map_err(|error| problem_of(&error)));
        let row = target::blank_row(&target.name, &run.row.run_id, target.spec.as_ref().ok());
        (plan.as_ref().map_or(0, Plan::memory_estimate), (row, plan))
    });
    let results = Mutex::new(Vec::new());
    schedule(tasks.collect(), options.budget, |(row, plan), threads| {
        let result = plan
            .map_or_else(|problem| PendingTarget::failed(&row, problem), |plan| night.process(&row, &plan, threads));
        lake.submit_target(date, &result)?;
        finished(&result);
        results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
        anyhow::Ok(())
    })?;

    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by(|one, other| one.row.target.cmp(&other.row.target));
    add_totals(&mut run.row, &results);
    run.keep_only = options.prune.then(|| manifest.targets.iter().map(|target| target.name.clone()).collect());
    lake.submit_run(date, &run)?;
    Ok(results)
}

fn starting_row(manifest: &Manifest, options: &RunOptions) -> Result<RunRow> {
    let now = Timestamp::now();
    Ok(RunRow {
        run_id: format!("{}-{:08x}", now.strftime("%Y%m%dT%H%M%SZ"), RandomState::new().hash_one(now) as u32),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        manifest: manifest.location.absolute()?.to_string(),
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
    run.targets_cached = sum(|target| target.result.as_ref().is_some_and(|result| result.was_cached).into());
    run.weight_total = sum(|target| target.row.weight_total);
    run.weight_dropped = sum(|target| target.row.weight_dropped);
}

fn problem_of(error: &anyhow::Error) -> Problem {
    let unexpected =
        || Problem::new("unexpected_error", format!("{error:#}"), "check free space, and run the target again");
    error.downcast_ref::<Problem>().cloned().unwrap_or_else(unexpected)
}
