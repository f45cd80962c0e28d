//! One target's night: find its result in the cache or have a worker make it, then turn that into rows.

use std::time::Instant;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use super::job::{CLUSTER_FILES, Digests, InputId, Job, Summary};
use super::night::{Turn, names_of, relabel};
use super::{backtest, content, problem_of};
use crate::lake::{self, DiagnosticRow, PendingTarget, Severity, Status, StoredResult, TargetRow};
use crate::store::Location;
use crate::support::Problem;

/// `row` has the columns that come from the manifest and the run.
pub(super) fn process(turn: &Turn, row: &TargetRow) -> PendingTarget {
    let started = Instant::now();
    let attempt = try_process(turn, row).or_else(|error| without_later_inputs(turn, row, problem_of(&error)));
    let mut target = attempt.unwrap_or_else(|error| {
        let row = TargetRow { seconds: started.elapsed().as_secs_f64(), ..row.clone() };
        PendingTarget::failed(&row, problem_of(&error))
    });
    target.diagnostics.extend_from_slice(&turn.plan.diagnostics);
    target
}

/// A later input may have crashed the worker, or gone since it was planned for. Then the first still gets its files.
fn without_later_inputs(turn: &Turn, row: &TargetRow, problem: Problem) -> Result<PendingTarget> {
    let Some(plan) = turn.plan.first_input_only() else { return Err(problem.into()) };
    let is_needed = plan.inputs.iter().any(|input| problem.input == Some(input.location.to_string()));
    if is_needed || turn.deadline.left().is_zero() {
        return Err(problem.into());
    }
    let mut target = try_process(&Turn { plan: &plan, ..*turn }, row)?;
    let cause = format!("only the first input was used, since with the others: {}", problem.cause);
    target.diagnostics.push(DiagnosticRow::new(Severity::Error, Problem { cause, ..problem }));
    Ok(target)
}

fn try_process(turn: &Turn, row: &TargetRow) -> Result<PendingTarget> {
    let tags = content::tags(turn.plan)?;
    let key = content::cache_key(turn.plan, &turn.night.program.version, &tags)?;
    let cached = if turn.night.use_cache { turn.night.lake.cached(&key)? } else { None };
    let was_cached = cached.is_some();
    let (summary, digests) = cached.map_or_else(|| compute(turn, &key, tags), Ok)?;
    let result = StoredResult { key, outputs: summary.outputs.clone(), tables: summary.tables.clone(), was_cached };
    let mut target = rows(turn, row, &summary, &digests, result);
    if target.row.status == Status::Ok && !turn.night.is_dry {
        backtest::add_evaluations(turn, &mut target, &summary, &digests);
    }
    Ok(target)
}

fn compute(turn: &Turn, key: &str, tags: Vec<String>) -> Result<(Summary, Digests)> {
    let (plan, files) = (turn.plan, turn.fetch_inputs()?);
    let digests = plan.inputs.iter().zip(&files).zip(tags).map(|((input, file), tag)| match input.location {
        Location::Local(_) => Ok(tag),
        Location::S3 { .. } => content::digest(file.path()),
    });
    let digests = digests.collect::<Result<Digests>>()?;
    let (folder, started) = (turn.scratch()?, Instant::now());
    let answer = turn.ask(Job::Repair(plan.job.clone()), &files, folder.path());
    let seconds = started.elapsed().as_secs_f64();
    // First, as it would explain a worker's failure too.
    content::check_unchanged(plan)?;
    let mut summary: Summary = answer?;
    (summary.row.seconds, summary.input_names) = (seconds, names_of(&files));
    let result = (summary, digests);
    if !turn.night.is_dry {
        turn.night.lake.keep(key, folder.path(), &result)?;
    }
    Ok(result)
}

fn rows(turn: &Turn, own: &TargetRow, summary: &Summary, digests: &Digests, mut result: StoredResult) -> PendingTarget {
    let (plan, job) = (turn.plan, &turn.plan.job);
    let digest = |id: InputId| digests[id.0].clone();
    let profile_digests: Vec<_> = job.profiles().map(digest).collect();
    let row = TargetRow {
        target: own.target.clone(),
        run_id: own.run_id.clone(),
        service_weight: own.service_weight,
        labels: own.labels.clone(),
        profile_date: own.profile_date,
        held: Some(false),
        status: if result.outputs.is_empty() { Status::Failed } else { Status::Ok },
        output: result.outputs.first().map(|it| format!("{}/{it}", lake::output_folder(turn.night.date, &own.target))),
        binary_digest: Some(digest(job.binary)),
        profile_digest: Some(match &profile_digests[..] {
            [only] => only.clone(),
            several => format!("{:032x}", xxh3_128(several.concat().as_bytes())),
        }),
        old_binary_digest: job.old_binaries().next().map(digest),
        ..summary.row.clone()
    };
    let mut target = PendingTarget { row, ..PendingTarget::default() };
    let named = |problem: Problem| relabel(problem, &summary.input_names, plan);
    // The verdict is on the first input, unless the problem names another.
    let about = |id: Option<InputId>, problem: Problem| match (id, &problem.input) {
        (Some(id), None) => plan.inputs[id.0].location.blame(problem),
        _ => named(problem),
    };
    if let Some(problem) = summary.judgement.as_ref().and_then(|judged| plan.gates.stop(judged)) {
        target.hold(about(job.profiles().next(), problem));
    }
    if let Some(problem) = summary.clusters_judgement.as_ref().and_then(|judged| plan.gates.stop(judged)) {
        result.outputs.retain(|name| !CLUSTER_FILES.contains(&name.as_str()));
        let problem = about(job.clusters.as_ref().map(|files| files.clusters), problem);
        target.diagnostics.push(DiagnosticRow::new(Severity::Error, problem));
    }
    for (severity, problems) in [(Severity::Error, &summary.errors), (Severity::Warning, &summary.warnings)] {
        target.diagnostics.extend(problems.iter().map(|it| DiagnosticRow::new(severity, named(it.clone()))));
    }
    target.result = Some(result);
    target
}
