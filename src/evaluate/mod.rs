//! How near a profile is to a fresh one, and how much of a fresh layout's gain it keeps.
//!
//! ```
//! use profmatch::binary::Binary;
//! use profmatch::evaluate::evaluate;
//! use profmatch::profile::{self, Builds};
//!
//! let binary = Binary::open("datasets/demo/router/new/binary".as_ref(), &Default::default())?;
//! let builds = Builds { new: &binary, old: None, bolted: None };
//! let fresh = profile::load(&["datasets/demo/router/new/profile.yaml".into()], builds)?.profile;
//! let stale = profile::load(&["datasets/demo/router/old/profile.yaml".into()], builds)?.profile;
//! assert!(evaluate(&binary, &fresh, &stale)?.overlap() < 0.5);
//! # anyhow::Ok(())
//! ```

mod reduce;
mod sketch;

use rayon::prelude::*;
use reduce::Reduced;
use sketch::Sketch;

use crate::binary::{Binary, Cfg, FuncId};
use crate::layout::{self, Accepted, Counts};
use crate::profile::Profile;
use crate::support::Problem;

/// Sums for one function or a whole binary. An edge is a branch, or a call site with one of its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Branches taken under the true counts: as the binary is, laid out from the truth, and from the profile.
    pub taken_before: u64,
    pub taken_fresh: u64,
    pub taken: u64,
    /// The true count on the branches that a layout can change.
    pub true_branches: u64,
    /// The true count on all edges, and on those that the profile calls cold.
    pub true_weight: u64,
    pub missed_weight: u64,
    /// The number of edges that ran, and of those that did not although the profile says so.
    pub true_edges: u64,
    pub false_edges: u64,
    /// Half the sum over edges of the difference between their shares of the two profiles.
    pub edge_error: f64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            taken_before: self.taken_before.saturating_add(other.taken_before),
            taken_fresh: self.taken_fresh.saturating_add(other.taken_fresh),
            taken: self.taken.saturating_add(other.taken),
            true_branches: self.true_branches.saturating_add(other.true_branches),
            true_weight: self.true_weight.saturating_add(other.true_weight),
            missed_weight: self.missed_weight.saturating_add(other.missed_weight),
            true_edges: self.true_edges + other.true_edges,
            false_edges: self.false_edges + other.false_edges,
            edge_error: self.edge_error + other.edge_error,
        }
    }
}

/// A profile's scores against the truth.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub total: Tally,
    /// Each function that either profile has counts for, the costliest first.
    pub functions: Vec<(FuncId, Tally)>,
    /// Entries of the profile that llvm-bolt would find stale or ignore.
    pub rejected: usize,
}

impl Evaluation {
    /// The share of the true count that the profile puts in the same place, from 0 to 1.
    pub fn overlap(&self) -> f64 {
        1.0 - self.total.edge_error
    }

    /// 1 is as good as fresh, and below 0 is harm. `None` if the fresh layout saves nothing.
    pub fn gain_kept(&self) -> Option<f64> {
        Some(1.0 - self.gain_lost(&self.total)?)
    }

    /// The branches that `part` takes beyond its fresh layout, as a share of all that the fresh layout saves.
    pub fn gain_lost(&self, part: &Tally) -> Option<f64> {
        let saved = self.total.taken_before.checked_sub(self.total.taken_fresh).filter(|&saved| saved > 0)?;
        Some((part.taken as f64 - part.taken_fresh as f64) / saved as f64)
    }

    /// The true count on edges of `part` that the profile calls cold, as a share of the whole true count.
    pub fn missed_hot(&self, part: &Tally) -> f64 {
        part.missed_weight as f64 / self.total.true_weight as f64
    }

    /// Edges that the profile calls hot and that never ran, per edge that ran.
    pub fn false_hot(&self) -> f64 {
        self.total.false_edges as f64 / self.total.true_edges as f64
    }
}

/// Judges what llvm-bolt would take of `profile` as it is. Fails if `truth` was not recorded on `binary`.
pub fn evaluate(binary: &Binary, truth: &Profile, profile: &Profile) -> Result<Evaluation, Problem> {
    let (accepted_truth, profile) = rayon::join(|| layout::accept(binary, truth), || layout::accept(binary, profile));
    // A fresh profile can lose a few functions, whose hashes perf2bolt computes otherwise than llvm-bolt.
    if accepted_truth.rejected_weight > truth.weight() / 10 {
        let share = 100.0 * accepted_truth.rejected_weight as f64 / truth.weight() as f64;
        let cause = format!("{share:.0}% of the true profile does not fit {}", binary.path().display());
        return Err(Problem::new("stale_truth", cause, "give a profile that was recorded on this very binary"));
    }
    judge(accepted_truth, profile)
}

/// Like [`evaluate`], for two YAML profiles of a build that is no longer at hand. It knows only the blocks that they
/// list, so the layout gain is an estimate, and it lists no functions.
pub fn evaluate_without_binary(truth: &Profile, profile: &Profile) -> Result<Evaluation, Problem> {
    let sketch = Sketch::new([truth, profile]);
    Ok(Evaluation { functions: Vec::new(), ..judge(sketch.accept(truth), sketch.accept(profile))? })
}

fn judge(truth: Accepted, mut profile: Accepted) -> Result<Evaluation, Problem> {
    let true_total = total_weight(&truth);
    if true_total == 0.0 {
        let remedy = "record it again under a real workload";
        return Err(Problem::new("empty_truth", "the true profile has no branch or call counts", remedy));
    }

    // Instrumentation skips functions that are not simple, so one without true counts is unknown, not cold.
    let ran = |id: FuncId| counts_of(&truth, id).is_some_and(|counts| counts.weight() > 0.0);
    profile.functions.retain(|function| function.cfg.is_simple || ran(function.id));
    let totals = (true_total, total_weight(&profile));
    let mut functions: Vec<_> =
        truth.functions.iter().chain(&profile.functions).map(|function| (function.id, function.cfg)).collect();
    functions.sort_unstable_by_key(|&(id, _)| id);
    functions.dedup_by_key(|&mut (id, _)| id);
    let tally = |(id, cfg): (FuncId, &Cfg)| {
        let (truth, profile) = (counts_of(&truth, id), counts_of(&profile, id));
        (id, compare_edges(cfg, truth, profile, totals).plus(compare_layouts(cfg, truth, profile)))
    };
    let mut functions: Vec<_> = functions.into_par_iter().with_max_len(1).map(tally).collect();
    functions.retain(|(_, tally)| tally.true_edges + tally.false_edges > 0);

    let mut total = functions.iter().fold(Tally::default(), |total, (_, tally)| total.plus(*tally));
    if totals.1 == 0.0 {
        total.edge_error = 1.0;
    }
    let mut evaluation = Evaluation { total, functions: Vec::new(), rejected: profile.rejected };
    let cost = |tally: &Tally| evaluation.gain_lost(tally).unwrap_or(0.0) + tally.edge_error;
    functions.sort_by(|(_, a), (_, b)| cost(b).total_cmp(&cost(a)).then(b.false_edges.cmp(&a.false_edges)));
    evaluation.functions = functions;
    Ok(evaluation)
}

fn counts_of<'a>(accepted: &'a Accepted, id: FuncId) -> Option<&'a Counts> {
    accepted.function(id)?.counts.as_ref()
}

fn total_weight(accepted: &Accepted) -> f64 {
    accepted.functions.iter().filter_map(|function| function.counts.as_ref()).map(Counts::weight).sum()
}

fn compare_edges(cfg: &Cfg, truth: Option<&Counts>, profile: Option<&Counts>, totals: (f64, f64)) -> Tally {
    let mut tally = Tally::default();
    let mut add = |real: u64, claimed: u64| {
        tally = tally.plus(Tally {
            true_weight: real,
            missed_weight: if claimed == 0 { real } else { 0 },
            true_edges: (real > 0).into(),
            false_edges: (real == 0 && claimed > 0).into(),
            edge_error: (real as f64 / totals.0 - claimed as f64 / totals.1.max(1.0)).abs() / 2.0,
            ..Tally::default()
        });
    };
    for row in 0..cfg.edges.len() {
        let [real, claimed] = [truth, profile].map(|counts| counts.map_or(0, |counts| counts.edges[row]));
        add(real, claimed);
    }
    let [real, claimed] = [truth, profile].map(|counts| counts.map_or(&[][..], |counts| &counts.calls));
    let mut claimed = claimed.iter().peekable();
    for call in real {
        while let Some(extra) = claimed.next_if(|other| other.key() < call.key()) {
            add(0, extra.count);
        }
        add(call.count, claimed.next_if(|other| other.key() == call.key()).map_or(0, |other| other.count));
    }
    claimed.for_each(|extra| add(0, extra.count));
    tally
}

fn compare_layouts(cfg: &Cfg, truth: Option<&Counts>, profile: Option<&Counts>) -> Tally {
    let Some(truth) = truth.filter(|truth| cfg.is_simple && truth.edges.iter().any(|&count| count > 0)) else {
        return Tally::default();
    };
    let reduced = Reduced::new(cfg);
    let branches = reduced.branches(truth);
    let taken_before = branches.taken_branches(&(0..branches.blocks.len() as u32).collect::<Vec<_>>());
    let taken_fresh = branches.taken_branches(&reduced.best_order(truth));
    let taken = match profile {
        None => taken_before,
        Some(profile) if profile == truth => taken_fresh,
        Some(profile) => branches.taken_branches(&reduced.best_order(profile)),
    };
    let true_branches = truth.edges.iter().copied().fold(0, u64::saturating_add);
    Tally { taken_before, taken_fresh, taken, true_branches, ..Tally::default() }
}
