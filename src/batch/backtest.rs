//! Back-testing: when a profile arrives for a build that an earlier night repaired for, how right was that repair?

use anyhow::Result;

use super::history::EarlierRow;
use super::job::{BacktestJob, Digests, InputId, Job, Score, SourceFiles, Summary};
use super::night::{Night, Turn};
use super::problem_of;
use crate::lake::{DiagnosticRow, EvaluationRow, PendingTarget, Severity};
use crate::repair::Verdict;
use crate::support::Problem;

/// A back-test that fails is a warning: tonight's repair is still good.
pub(super) fn add_evaluations(turn: &Turn, target: &mut PendingTarget, summary: &Summary, digests: &Digests) {
    let (job, Some(result)) = (&turn.plan.job, &target.result) else { return };
    let sources = job.sources.iter().zip(&summary.recordings).enumerate();
    for (index, (source, recording)) in sources.filter(|(_, (_, recording))| !recording.is_repair) {
        let is_of_new_binary = summary.row.verdict == Some(Verdict::Fresh)
            || (recording.build_id.is_some() && recording.build_id == summary.row.binary_build_id);
        let build = source.old_binary.or(is_of_new_binary.then_some(job.binary));
        let digest = build.map(|id| &digests[id.0]);
        let found = turn.night.history.repair_for(&target.row.target, digest, recording.build_id.as_ref());
        let Some((repair_date, earlier)) = found else { continue };
        let note = format!("backtest-{index}-{repair_date}-{}", earlier.run_id);
        match score(turn.night, &result.key, &note, || measure(turn, earlier, source, build)) {
            Ok(score) => target.evaluations.extend(score.map(|Score { overlap, gain_kept }| EvaluationRow {
                profile: index as u32,
                repair_date: *repair_date,
                binary_digest: earlier.binary_digest.clone().unwrap_or_default(),
                overlap,
                gain_kept,
            })),
            Err(error) => {
                let problem = problem_of(&error);
                let cause = format!("the repair of {repair_date} could not be back-tested: {}", problem.cause);
                let problem = Problem { code: "backtest_failed".to_owned(), cause, ..problem };
                target.diagnostics.push(DiagnosticRow::new(Severity::Warning, problem));
            }
        }
    }
}

fn score(
    night: &Night,
    key: &str,
    note: &str,
    measure: impl FnOnce() -> Result<Option<Score>>,
) -> Result<Option<Score>> {
    if night.use_cache
        && let Some(score) = night.lake.cached_note(key, note)?
    {
        return Ok(Some(score));
    }
    let Some(score) = measure()? else { return Ok(None) };
    night.lake.keep_note(key, note, &score)?;
    Ok(Some(score))
}

/// `None` if retention has deleted the earlier output.
fn measure(turn: &Turn, earlier: &EarlierRow, truth: &SourceFiles, build: Option<InputId>) -> Result<Option<Score>> {
    let Some(repaired) = turn.night.lake.output(earlier.output.as_deref().unwrap_or_default())? else {
        return Ok(None);
    };
    let mut files = turn.fetch_inputs()?;
    let job = BacktestJob {
        truth: truth.clone(),
        repaired: InputId(files.len()),
        build,
        new_binary: turn.plan.job.binary,
        bolt_version: turn.plan.job.bolt_version,
    };
    files.push(repaired);
    turn.ask(Job::Backtest(job), &files, turn.scratch()?.path()).map(Some)
}
