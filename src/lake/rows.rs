//! The rows of the small tables. `schemas/` says what each field means.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::repair::Verdict;
use crate::support::{Problem, printable};

/// What a manifest says of a target for people to select it by, such as its team.
pub type Labels = BTreeMap<String, String>;

/// Whether a target got its outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It has outputs for the date, though they may be held.
    Ok,
    /// It has an error in `diagnostics` instead.
    #[default]
    Failed,
}

/// A row of `targets`. `schemas/targets.yaml` says what each field means.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct TargetRow {
    pub target: String,
    pub run_id: String,
    pub status: Status,
    pub verdict: Option<Verdict>,
    pub verdict_reason: Option<String>,
    pub expected_loss: Option<f64>,
    pub service_weight: f64,
    pub weight_total: u64,
    pub weight_exact: u64,
    pub weight_matched: u64,
    pub weight_weak: u64,
    pub weight_dropped: u64,
    pub weight_written: u64,
    pub weight_inferred: u64,
    pub output: Option<String>,
    pub kept_last_good: bool,
    pub profile_date: Option<Date>,
    pub binary_digest: Option<String>,
    pub binary_build_id: Option<String>,
    pub profile_digest: Option<String>,
    pub profile_build_id: Option<String>,
    pub old_binary_digest: Option<String>,
    pub compiler: Option<String>,
    pub seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    pub held: Option<bool>,
    pub held_reason: Option<String>,
    pub labels: Option<Labels>,
}

impl TargetRow {
    /// For a terminal. The name of a failed target may hold anything, and be of any length.
    pub(crate) fn printable_name(&self) -> String {
        const MOST_SHOWN: usize = 200;
        let (shown, rest) = self.target.split_at(self.target.floor_char_boundary(MOST_SHOWN));
        printable(shown).into_owned() + if rest.is_empty() { "" } else { "..." }
    }

    /// Whether the result was kept from `outputs/latest`.
    pub fn is_held(&self) -> bool {
        self.held.unwrap_or(self.status == Status::Failed)
    }

    /// As in the view `target_history`: the expected loss, or 1 for a profile that is of no use.
    pub(crate) fn loss(&self) -> Option<f64> {
        let is_useless = self.verdict? == Verdict::Thin || self.status == Status::Failed;
        if is_useless { Some(1.0) } else { self.expected_loss }
    }

    /// Whether the verdict, or a refusal, calls for a new profile. `None` without a verdict.
    pub(crate) fn needs_profile(&self) -> Option<bool> {
        Some(self.verdict? >= Verdict::Reprofile || self.status == Status::Failed)
    }

    /// The order of the view `reprofile_first`: those that need a profile, then by service weight times loss.
    pub(crate) fn by_urgency(&self, other: &Self) -> Ordering {
        let priority = |row: &Self| row.loss().map_or(-1.0, |loss| row.service_weight * loss);
        other.needs_profile().cmp(&self.needs_profile()).then(priority(other).total_cmp(&priority(self)))
    }

    /// Refuses totals that the table could not hold, while that still fails only this target.
    pub(crate) fn check_range(&self) -> Result<(), Problem> {
        let fits = i64::try_from(self.weight_total.max(self.weight_written)).is_ok();
        if fits { Ok(()) } else { Err(super::columns::count_overflow("weight_total")) }
    }
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It holds the target, or costs it the files of one input.
    Error,
    /// It costs no file.
    Warning,
}

/// A row of `diagnostics`. `schemas/diagnostics.yaml` says what each field means.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct DiagnosticRow {
    pub severity: Severity,
    pub code: String,
    pub input: Option<String>,
    pub line: Option<u64>,
    pub message: String,
    pub remedy: String,
}

impl DiagnosticRow {
    pub(crate) fn new(severity: Severity, problem: Problem) -> Self {
        let Problem { code, input, line, cause, remedy } = problem;
        let (input, remedy) = (input.map(|input| printable(&input).into_owned()), printable(&remedy).into_owned());
        let cause = printable(&cause);
        Self { severity, code, input, line, message: format!("{cause}; {remedy}"), remedy }
    }

    /// `file:line`, or as much of that as is known.
    pub(crate) fn place(&self) -> Option<String> {
        let input = self.input.as_ref()?;
        Some(self.line.map_or_else(|| input.clone(), |line| format!("{input}:{line}")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EvaluationRow {
    pub profile: u32,
    pub repair_date: Date,
    pub binary_digest: String,
    pub overlap: f64,
    pub gain_kept: Option<f64>,
}

/// A row with the two columns that say whose it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Owned<Row> {
    pub target: String,
    pub run_id: String,
    #[serde(flatten)]
    pub row: Row,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunRow {
    pub run_id: String,
    pub version: String,
    pub manifest: String,
    pub options: String,
    pub shard: Option<u32>,
    pub shard_count: Option<u32>,
    pub started_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub targets_ok: u64,
    pub targets_failed: u64,
    pub targets_cached: u64,
    pub weight_total: u64,
    pub weight_dropped: u64,
    pub targets_held: Option<u64>,
    pub manifest_targets: Option<u64>,
    pub manifest_digest: Option<String>,
    pub pruned: Option<Vec<String>>,
}
