//! What runs have finished and nobody has published yet: one small file for each target and run.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Lake;
use super::rows::{DiagnosticRow, EvaluationRow, RunRow, Severity, Status, TargetRow};
use super::schema::Table;
use crate::support::Problem;

pub(super) const PENDING: &str = "_work/pending";

/// A result in the cache.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredResult {
    pub key: String,
    /// Every file in it that is not a table's part.
    pub outputs: Vec<String>,
    /// The tables that it has a part of.
    pub tables: Vec<Table>,
    /// This run found it there.
    pub was_cached: bool,
}

/// A finished target that waits to be published.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PendingTarget {
    /// Its row of `targets`.
    pub row: TargetRow,
    /// Its errors and warnings.
    pub diagnostics: Vec<DiagnosticRow>,
    pub(crate) evaluations: Vec<EvaluationRow>,
    pub(crate) result: Option<StoredResult>,
}

impl PendingTarget {
    /// A target with nothing to show but this problem.
    pub(crate) fn failed(row: &TargetRow, problem: Problem) -> Self {
        let TargetRow { target, run_id, service_weight, profile_date, seconds, .. } = row.clone();
        Self {
            row: TargetRow { target, run_id, service_weight, profile_date, seconds, ..TargetRow::default() },
            diagnostics: vec![DiagnosticRow::new(Severity::Error, problem)],
            ..Self::default()
        }
    }

    pub(super) fn good_result(&self) -> Option<&StoredResult> {
        self.result.as_ref().filter(|_| self.row.status == Status::Ok)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingRun {
    pub row: RunRow,
    /// With `--prune`: every target of the manifest.
    pub keep_only: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Pending {
    Target(Box<PendingTarget>),
    Run(Box<PendingRun>),
}

impl Lake {
    pub(crate) fn submit_target(&self, date: Date, target: &PendingTarget) -> Result<()> {
        self.submit(date, &Pending::Target(Box::new(target.clone())))
    }

    pub(crate) fn submit_run(&self, date: Date, run: &PendingRun) -> Result<()> {
        self.submit(date, &Pending::Run(Box::new(run.clone())))
    }

    /// Names sort by time and are never used twice, so a publisher deletes only what it has read.
    fn submit(&self, date: Date, pending: &Pending) -> Result<()> {
        let json = serde_json::to_vec(pending)?;
        let name = format!("{:020}-{:016x}.json", Timestamp::now().as_nanosecond(), xxh3_64(&json));
        self.store.write(&format!("{PENDING}/dt={date}/{name}"), json)
    }

    /// With their keys, oldest first. An unreadable one is `None`.
    pub(super) fn pending(&self, date: Date) -> Result<Vec<(String, Option<Pending>)>> {
        let folder = format!("{PENDING}/dt={date}");
        let keys: Vec<_> = self.store.list(&folder)?.files.keys().map(|name| format!("{folder}/{name}")).collect();
        keys.into_par_iter().map(|key| self.read_json(&key).map(|pending| (key, pending))).collect()
    }
}
