//! Publishing: folds a date's pending results into its tables and outputs.
//!
//! Every step can be repeated, and the pending files go last, so a publisher may be killed at any moment.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cache::result_folder;
use super::compact::Compactor;
use super::pending::{Pending, PendingTarget};
use super::rows::{Owned, RunRow, TargetRow};
use super::schema::Table;
use super::{Lake, parquet_file, table_key, views};
use crate::support::Problem;

pub(super) const ORIGINS: &str = "_work/origins";

/// The result that a target's rows in a date's detail tables were copied from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    pub key: String,
    run_id: String,
}

/// By target. `None` for one that has no rows there.
pub(super) type Origins = BTreeMap<String, Option<Origin>>;

pub(super) fn origins_key(date: Date) -> String {
    format!("{ORIGINS}/{date}.json")
}

/// A date as it stands after publishing.
pub struct Published {
    /// All of the date's rows of `targets`, by name.
    pub targets: Vec<TargetRow>,
    /// One for each result that was deleted before it could be published.
    pub warnings: Vec<Problem>,
}

/// What the pending files add up to.
#[derive(Default)]
struct Changes {
    /// The newest result of each target, by name.
    targets: Vec<PendingTarget>,
    runs: Vec<RunRow>,
    /// If a run pruned: the only targets that may stay.
    keep_only: Option<BTreeSet<String>>,
    /// Whether that dropped a pending result, which a killed publisher may have copied in part.
    pruned_pending: bool,
}

impl Changes {
    fn new(pending: impl Iterator<Item = Pending>) -> Self {
        let (mut changes, mut targets) = (Self::default(), BTreeMap::new());
        for pending in pending {
            match pending {
                Pending::Target(target) => {
                    changes.keep_only.iter_mut().for_each(|names| names.extend([target.row.target.clone()]));
                    targets.insert(target.row.target.clone(), *target);
                }
                Pending::Run(run) => {
                    changes.runs.push(run.row);
                    if let Some(names) = run.keep_only.map(BTreeSet::from_iter) {
                        changes.pruned_pending |= targets.keys().any(|name| !names.contains(name));
                        targets.retain(|name, _| names.contains(name));
                        changes.keep_only = Some(names);
                    }
                }
            }
        }
        Self { targets: targets.into_values().collect(), ..changes }
    }

    fn replaces(&self, target: &str) -> bool {
        self.targets.binary_search_by(|new| new.row.target.as_str().cmp(target)).is_ok()
    }
}

fn is_pruned(keep_only: &Option<BTreeSet<String>>, target: &str) -> bool {
    keep_only.as_ref().is_some_and(|names| !names.contains(target))
}

impl Lake {
    /// The runs of a date, published or not.
    pub(crate) fn runs(&self, date: Date) -> Result<Vec<RunRow>> {
        let pending = self.pending(date)?.into_iter().filter_map(|(_, pending)| pending);
        self.runs_with(date, Changes::new(pending).runs)
    }

    /// A run reports when it starts and again when it ends; the later row stands.
    fn runs_with(&self, date: Date, new: Vec<RunRow>) -> Result<Vec<RunRow>> {
        let earlier: Vec<RunRow> = self.rows(Table::Runs, date)?;
        let by_id: BTreeMap<_, _> = earlier.into_iter().chain(new).map(|row| (row.run_id.clone(), row)).collect();
        Ok(by_id.into_values().collect())
    }

    /// Replaces the rows and files of every target that has a pending result, and no others.
    pub fn publish(&self, date: Date) -> Result<Published> {
        let (presence, lock) = (self.attend()?, self.store.lock()?);
        let compactor = Compactor { lake: self, date, lock: &*lock };
        let (keys, pending): (Vec<_>, Vec<_>) = self.pending(date)?.into_iter().unzip();
        let mut changes = Changes::new(pending.into_iter().flatten());
        let warnings = self.fail_lost_results(&mut changes.targets)?;

        self.install_outputs(date, &mut changes.targets, |name| is_pruned(&changes.keep_only, name))?;
        publish_details(&compactor, &mut changes)?;
        publish_owned(&compactor, Table::Diagnostics, &changes, |target| &target.diagnostics)?;
        publish_owned(&compactor, Table::Evaluations, &changes, |target| &target.evaluations)?;
        let new_targets = changes.targets.iter().map(|target| target.row.clone());
        let targets = replace_rows(&compactor, Table::Targets, &changes, new_targets, |row| &row.target)?;
        compactor.write_rows(Table::Runs, &self.runs_with(date, changes.runs)?)?;
        self.store.write("views.sql", views::script(&self.location).into_bytes())?;

        // Oldest first, so that whatever a kill leaves still ends in each target's newest result.
        keys.iter().try_for_each(|key| self.store.delete(key))?;
        drop(presence);
        self.sweep(date)?;
        Ok(Published { targets, warnings })
    }

    fn fail_lost_results(&self, targets: &mut [PendingTarget]) -> Result<Vec<Problem>> {
        let problems = targets.par_iter_mut().map(|target| {
            let Some(result) = &target.result else { return Ok(None) };
            let present = self.store.list(&result_folder(&result.key))?.files;
            let parts = result.tables.iter().copied();
            if parts.map(parquet_file::part_name).chain(result.outputs.clone()).all(|name| present.contains_key(&name))
            {
                return Ok(None);
            }
            let cause = format!("the result of `{}` was deleted before it was published", target.row.target);
            let problem = Problem::new("result_lost", cause, "run this target again");
            *target = PendingTarget::failed(&target.row, problem.clone());
            Ok(Some(problem))
        });
        problems.filter_map(Result::transpose).collect()
    }
}

/// The large tables are rewritten only if some target's result differs from the one that they hold.
fn publish_details(compactor: &Compactor, changes: &mut Changes) -> Result<()> {
    let Compactor { lake, date, .. } = *compactor;
    let present = Table::DETAILS.iter().map(|table| lake.store.exists(&table_key(*table, date)));
    let all_present = present.collect::<Result<Vec<_>>>()?.into_iter().all(|exists| exists);
    let origins = if all_present { lake.read_json::<Origins>(&origins_key(date))? } else { None };
    let mut origins = origins.unwrap_or_default();

    let mut new = Vec::new();
    for target in &mut changes.targets {
        match (&target.result, origins.get(&target.row.target)) {
            (Some(result), Some(Some(origin))) if result.was_cached && result.key == origin.key => {
                target.row.run_id.clone_from(&origin.run_id);
            }
            (None, Some(None)) => {}
            _ => new.push(&*target),
        }
    }
    let replaced: BTreeSet<_> = new.iter().map(|target| target.row.target.as_str()).collect();
    let stays = |target: &str| !replaced.contains(target) && !is_pruned(&changes.keep_only, target);
    let published: Vec<TargetRow> = lake.rows(Table::Targets, date)?;
    if all_present && new.is_empty() && !changes.pruned_pending && published.iter().all(|row| stays(&row.target)) {
        return Ok(());
    }

    // Until every table is rewritten, nothing is known about these targets' rows.
    origins.retain(|target, _| stays(target));
    lake.write_json(&origins_key(date), &origins)?;
    Table::DETAILS.par_iter().try_for_each(|table| compactor.merge_parts(*table, stays, &new))?;
    for PendingTarget { row, result, .. } in new {
        let origin = result.as_ref().map(|result| Origin { key: result.key.clone(), run_id: row.run_id.clone() });
        origins.insert(row.target.clone(), origin);
    }
    lake.write_json(&origins_key(date), &origins)
}

fn publish_owned<Row: Clone + Serialize + DeserializeOwned>(
    compactor: &Compactor,
    table: Table,
    changes: &Changes,
    rows_of: impl Fn(&PendingTarget) -> &Vec<Row>,
) -> Result<()> {
    let new = changes.targets.iter().flat_map(|target| {
        let TargetRow { target: name, run_id, .. } = &target.row;
        rows_of(target).iter().map(|row| Owned { target: name.clone(), run_id: run_id.clone(), row: row.clone() })
    });
    replace_rows(compactor, table, changes, new, |row| &row.target).map(drop)
}

fn replace_rows<Row: Serialize + DeserializeOwned>(
    compactor: &Compactor,
    table: Table,
    changes: &Changes,
    new: impl Iterator<Item = Row>,
    target_of: impl Fn(&Row) -> &String,
) -> Result<Vec<Row>> {
    let mut rows: Vec<Row> = compactor.lake.rows(table, compactor.date)?;
    rows.retain(|row| !changes.replaces(target_of(row)) && !is_pruned(&changes.keep_only, target_of(row)));
    rows.extend(new);
    rows.sort_by(|one, other| target_of(one).cmp(target_of(other)));
    compactor.write_rows(table, &rows)?;
    Ok(rows)
}
