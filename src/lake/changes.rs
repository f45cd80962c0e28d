//! What a date's pending files add up to, and which of them one publication takes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;

use super::Lake;
use super::pending::{Pending, PendingTarget};
use super::rows::{RunRow, TargetRow};
use super::schema::Table;
use crate::support::Problem;

/// Whose results to publish.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Everything,
    /// Shards wait for `profmatch publish`, whatever else runs on their date.
    Unsharded,
}

#[derive(Default)]
pub(super) struct Changes {
    /// The newest result of each target, by name.
    pub targets: Vec<PendingTarget>,
    /// A run's start comes before its end.
    pub runs: Vec<RunRow>,
    /// If a run pruned: its place in `runs`, and the only targets that may stay.
    pub keep_only: Option<(usize, BTreeSet<String>)>,
    /// Whether that dropped a pending result, which a killed publisher may have copied in part.
    pub pruned_pending: bool,
    /// The pending files that all this stands for, oldest first.
    pub keys: Vec<String>,
    /// One for each result that did not last until now.
    pub losses: Vec<Problem>,
}

impl Changes {
    pub fn read(lake: &Lake, date: Date, scope: Scope) -> Result<Self> {
        let mut files: BTreeMap<_, _> = lake.pending(date)?.into_iter().collect();
        let lost = fail_lost_files(lake, date, &mut files)?;
        let (mut changes, mut targets) = (Self::default(), BTreeMap::new());
        let (mut waiting, mut shards) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (key, pending) in files {
            let waits = |is_sharded: bool| is_sharded && scope == Scope::Unsharded;
            match pending {
                Some(Pending::Run(run)) if waits(run.row.shard.is_some()) => {
                    shards.push((key, run));
                    continue;
                }
                Some(Pending::Target(target)) if waits(target.is_sharded) => {
                    waiting.entry(target.row.target).or_default().push((key, target.row.run_id));
                    continue;
                }
                Some(Pending::Target(target)) => {
                    let name = target.row.target.clone();
                    // A shard's older result must not come back later.
                    changes.keys.extend(waiting.remove(&name).into_iter().flatten().map(|(key, _)| key));
                    if let Some((_, names)) = &mut changes.keep_only {
                        names.insert(name.clone());
                    }
                    targets.insert(name, (lost.contains(&key), *target));
                }
                Some(Pending::Run(run)) => {
                    if let Some(names) = run.keep_only.map(BTreeSet::from_iter) {
                        changes.pruned_pending |= targets.keys().any(|name| !names.contains(name));
                        targets.retain(|name, _| names.contains(name));
                        changes.keep_only = Some((changes.runs.len(), names));
                    }
                    changes.runs.push(run.row);
                }
                // It may be a shard's.
                None if scope == Scope::Unsharded => continue,
                None => {
                    let remedy = "run again whatever was under way when the machine went down";
                    let problem = Problem::new("result_lost", "is damaged, and was passed over", remedy);
                    changes.losses.push(lake.location.join(&key).blame(problem));
                }
            }
            changes.keys.push(key);
        }
        let awaited: BTreeSet<_> = waiting.into_values().flatten().map(|(_, run_id)| run_id).collect();
        for (key, run) in shards {
            if run.keep_only.is_none() && !awaited.contains(&run.row.run_id) {
                changes.runs.push(run.row);
                changes.keys.push(key);
            }
        }
        changes.keys.sort();
        let checked = targets.into_par_iter().map(|(name, (is_lost, target))| {
            let is_intact = target.result.as_ref().map_or(Ok(true), |result| lake.is_intact(&result.key))?;
            let loss = (is_lost || !is_intact).then(|| loss_of(&name));
            Ok((loss.clone().map_or_else(|| target.clone(), |loss| PendingTarget::failed(&target.row, loss)), loss))
        });
        for (target, loss) in checked.collect::<Result<Vec<_>>>()? {
            changes.targets.push(target);
            changes.losses.extend(loss);
        }
        Ok(changes)
    }

    pub fn replaces(&self, target: &str) -> bool {
        self.targets.binary_search_by(|new| new.row.target.as_str().cmp(target)).is_ok()
    }
}

pub(super) fn is_pruned(keep_only: &Option<(usize, BTreeSet<String>)>, target: &str) -> bool {
    keep_only.as_ref().is_some_and(|(_, names)| !names.contains(target))
}

fn loss_of(target: &str) -> Problem {
    let cause = format!("the result of `{target}` was deleted or damaged before it was published");
    Problem::new("result_lost", cause, "run this target again")
}

/// A finished run lists what it submitted. Puts a failure in the place of each such file that is unreadable, or gone
/// without having been published, and returns their keys.
fn fail_lost_files(lake: &Lake, date: Date, files: &mut BTreeMap<String, Option<Pending>>) -> Result<BTreeSet<String>> {
    let mut suspects = Vec::new();
    for pending in files.values() {
        if let Some(Pending::Run(run)) = pending {
            let unread = run.receipts.iter().filter(|receipt| !matches!(files.get(&receipt.key), Some(Some(_))));
            suspects.extend(unread.map(|receipt| (receipt.clone(), run.row.run_id.clone(), run.row.shard.is_some())));
        }
    }
    if suspects.is_empty() {
        return Ok(BTreeSet::new());
    }
    let published = lake.rows::<TargetRow>(Table::Targets, date)?.into_iter().map(|row| row.target);
    let settled: BTreeSet<_> = published.chain(lake.pruned_on(date)?).collect();
    let mut lost = BTreeSet::new();
    for (receipt, run_id, is_sharded) in suspects {
        if files.contains_key(&receipt.key) || !settled.contains(&receipt.target) {
            let row =
                TargetRow { target: receipt.target, run_id, service_weight: receipt.weight, ..TargetRow::default() };
            let target = PendingTarget { row, is_sharded, ..PendingTarget::default() };
            files.insert(receipt.key.clone(), Some(Pending::Target(Box::new(target))));
            lost.insert(receipt.key);
        }
    }
    Ok(lost)
}
