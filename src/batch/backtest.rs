//! Back-testing: when a profile arrives for a build that an earlier night repaired for, how right was that repair?

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Deserialize;

use super::job::{BacktestJob, InputId, Job, Score, SourceFiles, Summary};
use super::plan::Plan;
use super::problem_of;
use super::target::{Digests, Night};
use crate::lake::{DiagnosticRow, EvaluationRow, Lake, PendingTarget, Severity, Table};
use crate::repair::Verdict;
use crate::support::Problem;

/// How many earlier dates are searched.
const DATES_SEARCHED: usize = 60;

/// The columns of an earlier `targets` row that say what was repaired for which build.
#[derive(Deserialize)]
struct EarlierRow {
    target: String,
    run_id: String,
    verdict: Option<Verdict>,
    output: Option<String>,
    binary_digest: Option<String>,
    binary_build_id: Option<String>,
    profile_build_id: Option<String>,
    old_binary_digest: Option<String>,
}

impl EarlierRow {
    /// A profile that was recorded on the very build predicts nothing.
    fn is_prediction(&self) -> bool {
        let same = |one: &Option<String>, other: &Option<String>| one.is_some() && one == other;
        let same_build =
            same(&self.binary_build_id, &self.profile_build_id) || same(&self.binary_digest, &self.old_binary_digest);
        let is_profile = self.output.as_ref().is_some_and(|file| file.ends_with(".yaml") || file.ends_with(".fdata"));
        is_profile && !same_build && self.verdict != Some(Verdict::Fresh)
    }
}

/// Each target's earlier repairs, newest first, one for each build.
pub(super) struct History(BTreeMap<String, Vec<(Date, EarlierRow)>>);

impl History {
    pub fn before(date: Date, lake: &Lake) -> Result<Self> {
        let mut repairs = BTreeMap::<_, Vec<(Date, EarlierRow)>>::new();
        for earlier in lake.dates()?.into_iter().rev().filter(|earlier| *earlier < date).take(DATES_SEARCHED) {
            // One damaged date costs its own back-tests, not tonight's run.
            let rows = lake.rows::<EarlierRow>(Table::Targets, earlier).unwrap_or_default();
            for row in rows.into_iter().filter(EarlierRow::is_prediction) {
                let known = repairs.entry(row.target.clone()).or_default();
                if known.iter().all(|(_, newer)| newer.binary_digest != row.binary_digest) {
                    known.push((earlier, row));
                }
            }
        }
        Ok(Self(repairs))
    }

    fn repair_for(
        &self,
        target: &str,
        digest: Option<&String>,
        build_id: Option<&String>,
    ) -> Option<&(Date, EarlierRow)> {
        self.0.get(target)?.iter().find(|(_, row)| {
            (digest.is_some() && digest == row.binary_digest.as_ref())
                || (build_id.is_some() && build_id == row.binary_build_id.as_ref())
        })
    }
}

impl Night<'_> {
    /// Adds the target's `evaluations` rows. A back-test that fails is a warning: tonight's repair is still good.
    pub(super) fn backtest(
        &self,
        target: &mut PendingTarget,
        plan: &Plan,
        summary: &Summary,
        digests: &Digests,
        threads: usize,
    ) {
        let Some(result) = &target.result else { return };
        let sources = plan.job.sources.iter().zip(&summary.recordings).enumerate();
        for (index, (source, recording)) in sources.filter(|(_, (_, recording))| !recording.is_repair) {
            let is_of_new_binary = summary.row.verdict == Some(Verdict::Fresh)
                || (recording.build_id.is_some() && recording.build_id == summary.row.binary_build_id);
            let build = source.old_binary.or(is_of_new_binary.then_some(plan.job.binary));
            let digest = build.map(|id| &digests[id.0]);
            let found = self.history.repair_for(&target.row.target, digest, recording.build_id.as_ref());
            let Some((repair_date, earlier)) = found else { continue };
            let note = format!("backtest-{index}-{repair_date}-{}", earlier.run_id);
            match self.score(&result.key, &note, || self.measure(earlier, plan, source, build, threads)) {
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

    fn score(&self, key: &str, note: &str, measure: impl FnOnce() -> Result<Option<Score>>) -> Result<Option<Score>> {
        if let Some(score) = self.lake.cached_note(key, note)?.filter(|_| self.use_cache) {
            return Ok(Some(score));
        }
        measure()?.map(|score| self.lake.keep_note(key, note, &score).map(|()| score)).transpose()
    }

    /// `None` if retention has deleted the earlier output.
    fn measure(
        &self,
        earlier: &EarlierRow,
        plan: &Plan,
        truth: &SourceFiles,
        build: Option<InputId>,
        threads: usize,
    ) -> Result<Option<Score>> {
        let Some(repaired) = self.lake.output(earlier.output.as_deref().unwrap_or_default())? else { return Ok(None) };
        let mut files = plan.inputs.iter().map(|input| input.location.fetch()).collect::<Result<Vec<_>>>()?;
        let job = BacktestJob {
            truth: truth.clone(),
            repaired: InputId(files.len()),
            build,
            new_binary: plan.job.binary,
            bolt_version: plan.job.bolt_version,
        };
        files.push(repaired);
        let folder = self.lake.scratch()?;
        self.ask(Job::Backtest(job), plan, &files, folder.path().into(), threads).map(Some)
    }
}
