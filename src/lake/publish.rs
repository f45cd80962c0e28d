//! Publishing: folds a date's pending results into its tables and outputs.
//!
//! Every step can be repeated, and the pending files go last, so a publisher may be killed at any moment.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::changes::{Changes, Scope, is_pruned};
use super::compact::Compactor;
use super::outputs::{Installer, LATEST};
use super::pending::{Pending, PendingTarget};
use super::rows::{Owned, RunRow, TargetRow};
use super::schema::Table;
use super::{Lake, details, views};
use crate::support::Problem;

/// A date as it stands after publishing.
pub struct Published {
    /// All of the date's rows of `targets`, by name.
    pub targets: Vec<TargetRow>,
    /// One for each result that was deleted or damaged before it could be published.
    pub warnings: Vec<Problem>,
    /// The targets that `--prune` removed.
    pub pruned: Vec<String>,
}

impl Lake {
    /// Replaces the rows and files of every target that has a pending result, and no others.
    pub fn publish(&self, date: Date) -> Result<Published> {
        self.publish_scope(date, Scope::Everything)
    }

    /// As [`Lake::publish`], but the results of shards go on waiting.
    pub fn publish_unsharded(&self, date: Date) -> Result<Published> {
        self.publish_scope(date, Scope::Unsharded)
    }

    fn publish_scope(&self, date: Date, scope: Scope) -> Result<Published> {
        let (presence, lock) = (self.attend()?, self.store.lock()?);
        let compactor = Compactor { lake: self, date, lock: &*lock };
        let mut changes = Changes::read(self, date, scope)?;
        let mut pruned = Vec::new();
        if let Some((run, names)) = &changes.keep_only {
            pruned = self.unlisted(date, names)?;
            changes.runs[*run].pruned = Some(pruned.clone());
        }

        Installer::new(self, date, &*lock)?
            .install(&mut changes.targets, |name| is_pruned(&changes.keep_only, name))?;
        details::publish(&compactor, &mut changes)?;
        publish_owned(&compactor, Table::Diagnostics, &changes, |target| &target.diagnostics)?;
        publish_owned(&compactor, Table::Evaluations, &changes, |target| &target.evaluations)?;
        let new_targets = changes.targets.iter().map(|target| target.row.clone());
        let targets = replace_rows(&compactor, Table::Targets, &changes, new_targets, |row| &row.target)?;
        compactor.write_rows(Table::Runs, &self.runs_with(date, changes.runs)?)?;
        self.store.write("views.sql", views::script(&self.location).into_bytes())?;

        // Oldest first, so that whatever a kill leaves still ends in each target's newest result.
        for key in &changes.keys {
            lock.check()?;
            self.store.delete(key)?;
        }
        drop(presence);
        self.sweep(date)?;
        Ok(Published { targets, warnings: changes.losses, pruned })
    }

    /// The lake's targets that are not among `listed`.
    pub(crate) fn unlisted(&self, date: Date, listed: &BTreeSet<String>) -> Result<Vec<String>> {
        let mut known = self.known_targets(date)?;
        known.extend(self.store.list(LATEST)?.folders);
        Ok(known.difference(listed).cloned().collect())
    }

    /// The runs of a date, published or not.
    pub(crate) fn runs(&self, date: Date) -> Result<Vec<RunRow>> {
        let pending = self.pending(date)?.into_iter().filter_map(|(_, pending)| match pending? {
            Pending::Run(run) => Some(run.row),
            Pending::Target(_) => None,
        });
        self.runs_with(date, pending.collect())
    }

    /// A run reports when it starts and again when it ends; the later row stands.
    fn runs_with(&self, date: Date, new: Vec<RunRow>) -> Result<Vec<RunRow>> {
        let mut by_id = BTreeMap::<_, RunRow>::new();
        for mut row in self.rows::<RunRow>(Table::Runs, date)?.into_iter().chain(new) {
            // A publication that is repeated after a kill finds nothing left to prune.
            if let Some(pruned) = by_id.remove(&row.run_id).and_then(|earlier| earlier.pruned) {
                row.pruned = Some(pruned);
            }
            by_id.insert(row.run_id.clone(), row);
        }
        Ok(by_id.into_values().collect())
    }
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
