//! One target's night: find its result in the cache or have a worker make it, then turn that into rows.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use super::backtest::History;
use super::job::{InputId, Job, Request, Summary};
use super::manifest::TargetSpec;
use super::plan::{self, Plan};
use super::problem_of;
use super::process::Program;
use crate::lake::{
    self, DiagnosticRow, Lake, LocalFile, Location, PendingTarget, Severity, Status, StoredResult, TargetRow,
};
use crate::support::Problem;

/// What all targets of a run share.
pub(super) struct Night<'a> {
    pub lake: &'a Lake,
    pub date: Date,
    pub program: Program,
    pub use_cache: bool,
    pub history: History,
}

/// The digests that identify a target's builds, by [`InputId`].
pub(super) type Digests = Vec<String>;

impl Night<'_> {
    /// `row` has the columns that come from the manifest and the run.
    pub fn process(&self, row: &TargetRow, plan: &Plan, threads: usize) -> PendingTarget {
        let started = Instant::now();
        self.try_process(row, plan, threads).unwrap_or_else(|error| {
            let row = TargetRow { seconds: started.elapsed().as_secs_f64(), ..row.clone() };
            PendingTarget::failed(&row, problem_of(&error))
        })
    }

    fn try_process(&self, row: &TargetRow, plan: &Plan, threads: usize) -> Result<PendingTarget> {
        let tags = plan.content_tags()?;
        let key = plan.cache_key(&self.program.version, &tags)?;
        let cached = if self.use_cache { self.lake.cached(&key)? } else { None };
        let was_cached = cached.is_some();
        let (summary, digests) = cached.map_or_else(|| self.compute(plan, &key, tags, threads), Ok)?;
        let result = StoredResult { key, outputs: summary.outputs.clone(), tables: summary.tables.clone(), was_cached };
        let mut target = self.rows(row, plan, &summary, &digests, result);
        if target.row.status == Status::Ok {
            self.backtest(&mut target, plan, &summary, &digests, threads);
        }
        Ok(target)
    }

    fn compute(&self, plan: &Plan, key: &str, tags: Vec<String>, threads: usize) -> Result<(Summary, Digests)> {
        let files = plan.inputs.iter().map(|input| input.location.fetch()).collect::<Result<Vec<_>>>()?;
        let digests = plan.inputs.iter().zip(&files).zip(tags).map(|((input, file), tag)| match input.location {
            Location::Local(_) => Ok(tag),
            Location::S3 { .. } => plan::digest(file.path()),
        });
        let digests = digests.collect::<Result<Digests>>()?;
        let (folder, started) = (self.lake.scratch()?, Instant::now());
        let answer = self.ask(Job::Repair(plan.job.clone()), plan, &files, folder.path().into(), threads);
        let seconds = started.elapsed().as_secs_f64();
        // First, as it would explain a worker's failure too.
        plan.check_unchanged()?;
        let mut summary: Summary = answer?;
        (summary.row.seconds, summary.input_names) = (seconds, names_of(&files));
        let result = (summary, digests);
        self.lake.keep(key, folder.path(), &result)?;
        Ok(result)
    }

    /// `files` begins with the plan's inputs.
    pub fn ask<Answer: DeserializeOwned>(
        &self,
        job: Job,
        plan: &Plan,
        files: &[LocalFile],
        folder: PathBuf,
        threads: usize,
    ) -> Result<Answer> {
        let inputs = files.iter().map(|file| file.path().to_owned()).collect();
        let request = Request { job, inputs, debug_dirs: plan.debug_dirs.clone(), folder };
        Ok(self.program.ask(&request, threads)?.map_err(|problem| relabel(problem, &names_of(files), plan))?)
    }

    fn rows(
        &self,
        own: &TargetRow,
        plan: &Plan,
        summary: &Summary,
        digests: &Digests,
        result: StoredResult,
    ) -> PendingTarget {
        let job = &plan.job;
        let digest = |id: InputId| digests[id.0].clone();
        let profile_digests: Vec<_> = job.profiles().map(digest).collect();
        let row = TargetRow {
            target: own.target.clone(),
            run_id: own.run_id.clone(),
            service_weight: own.service_weight,
            profile_date: own.profile_date,
            status: if summary.refusal.is_some() { Status::Failed } else { Status::Ok },
            output: summary
                .outputs
                .first()
                .map(|name| format!("{}/{name}", lake::output_folder(self.date, &own.target))),
            binary_digest: Some(digest(job.binary)),
            profile_digest: Some(match &profile_digests[..] {
                [only] => only.clone(),
                several => format!("{:032x}", xxh3_128(several.concat().as_bytes())),
            }),
            old_binary_digest: job.old_binaries().next().map(digest),
            ..summary.row.clone()
        };
        let errors = summary.refusal.iter().map(|problem| (Severity::Error, problem));
        let problems = errors.chain(summary.warnings.iter().map(|problem| (Severity::Warning, problem)));
        let diagnostics = problems.map(|(severity, problem)| {
            DiagnosticRow::new(severity, relabel(problem.clone(), &summary.input_names, plan))
        });
        PendingTarget { row, diagnostics: diagnostics.collect(), evaluations: Vec::new(), result: Some(result) }
    }
}

/// The columns of a target's row that are known before any file is read.
pub(super) fn blank_row(name: &str, run_id: &str, spec: Option<&TargetSpec>) -> TargetRow {
    TargetRow {
        target: name.to_owned(),
        run_id: run_id.to_owned(),
        service_weight: spec.map_or(1.0, |spec| spec.service_weight),
        profile_date: spec.and_then(|spec| spec.profile_date),
        ..TargetRow::default()
    }
}

fn names_of(files: &[LocalFile]) -> Vec<String> {
    files.iter().map(|file| file.path().display().to_string()).collect()
}

/// Names the inputs as this manifest does. The worker may have read downloads, or another target's equal files.
fn relabel(mut problem: Problem, worker_names: &[String], plan: &Plan) -> Problem {
    let pairs = worker_names.iter().zip(&plan.inputs).map(|(from, input)| (from.as_str(), input.location.to_string()));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
    if let Some((_, to)) = pairs.iter().find(|(from, _)| problem.input.as_deref() == Some(from)) {
        problem.input = Some(to.clone());
    }
    // A bare file name could be an ordinary word of the message, and is right as it stands.
    pairs.retain(|(from, _)| from.contains('/'));
    problem.cause = replace_all(&problem.cause, &pairs);
    problem.remedy = replace_all(&problem.remedy, &pairs);
    problem
}

/// Never replaces inside a replacement.
fn replace_all(text: &str, pairs: &[(&str, String)]) -> String {
    let Some(found) = pairs.iter().position(|(from, _)| text.contains(from)) else { return text.to_owned() };
    let (from, to) = &pairs[found];
    text.split(from).map(|piece| replace_all(piece, &pairs[found + 1..])).collect::<Vec<_>>().join(to)
}
