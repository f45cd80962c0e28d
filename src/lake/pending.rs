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
    #[serde(default)]
    pub(crate) is_sharded: bool,
}

impl PendingTarget {
    /// A target with nothing to show but this problem.
    pub(crate) fn failed(row: &TargetRow, problem: Problem) -> Self {
        let TargetRow { target, run_id, service_weight, labels, profile_date, seconds, .. } = row.clone();
        let row = TargetRow { target, run_id, service_weight, labels, profile_date, seconds, ..TargetRow::default() };
        let mut target = Self { row, ..Self::default() };
        target.hold(problem);
        target
    }

    /// Keeps the result from `outputs/latest`, and records why.
    pub(crate) fn hold(&mut self, problem: Problem) {
        (self.row.held, self.row.held_reason) = (Some(true), Some(problem.code.clone()));
        self.diagnostics.push(DiagnosticRow::new(Severity::Error, problem));
    }

    /// Whether it was held, or an input of it was left out.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|row| row.severity == Severity::Error)
    }

    /// The result, if it has files for its date.
    pub(super) fn files(&self) -> Option<&StoredResult> {
        self.result.as_ref().filter(|_| self.row.status == Status::Ok)
    }
}

/// Proof that a target was submitted, with enough for a row if its file should be lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub key: String,
    pub target: String,
    pub weight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingRun {
    pub row: RunRow,
    /// With `--prune`: every target of the manifest.
    pub keep_only: Option<Vec<String>>,
    /// Empty until the run has finished.
    #[serde(default)]
    pub receipts: Vec<Receipt>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Pending {
    Target(Box<PendingTarget>),
    Run(Box<PendingRun>),
}

impl Lake {
    pub(crate) fn submit_target(&self, date: Date, target: &PendingTarget) -> Result<Receipt> {
        let key = self.submit(date, &Pending::Target(Box::new(target.clone())))?;
        Ok(Receipt { key, target: target.row.target.clone(), weight: target.row.service_weight })
    }

    pub(crate) fn submit_run(&self, date: Date, run: &PendingRun) -> Result<()> {
        self.submit(date, &Pending::Run(Box::new(run.clone()))).map(drop)
    }

    /// Names sort by time and are never used twice, so a publisher deletes only what it has read.
    fn submit(&self, date: Date, pending: &Pending) -> Result<String> {
        let json = serde_json::to_vec(pending)?;
        let name = format!("{:020}-{:016x}.json", Timestamp::now().as_nanosecond(), xxh3_64(&json));
        let key = format!("{PENDING}/dt={date}/{name}");
        self.store.write(&key, json)?;
        Ok(key)
    }

    /// With their keys, oldest first. An unreadable one is `None`.
    pub(super) fn pending(&self, date: Date) -> Result<Vec<(String, Option<Pending>)>> {
        let folder = format!("{PENDING}/dt={date}");
        let keys: Vec<_> = self.store.list(&folder)?.files.keys().map(|name| format!("{folder}/{name}")).collect();
        keys.into_par_iter().map(|key| self.read_json(&key).map(|pending| (key, pending))).collect()
    }
}
