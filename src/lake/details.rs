//! The large tables, which are rewritten only if some target's result differs from the one that they hold.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::changes::{Changes, is_pruned};
use super::compact::Compactor;
use super::pending::PendingTarget;
use super::rows::TargetRow;
use super::schema::Table;
use super::{Lake, table_folder};

pub(super) const ORIGINS: &str = "_work/origins";

/// The result that a target's rows were copied from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    pub key: String,
    run_id: String,
}

/// What a date's large tables hold.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Origins {
    /// `None` for a target that has no rows there.
    pub targets: BTreeMap<String, Option<Origin>>,
    /// Stands for the tables' content, so that damage is noticed.
    tags: Vec<BTreeMap<String, String>>,
}

pub(super) fn origins_key(date: Date) -> String {
    format!("{ORIGINS}/{date}.json")
}

fn tags(lake: &Lake, date: Date) -> Result<Vec<BTreeMap<String, String>>> {
    Table::DETAILS.par_iter().map(|table| lake.store.tags(&table_folder(*table, date))).collect()
}

pub(super) fn publish(compactor: &Compactor, changes: &mut Changes) -> Result<()> {
    let Compactor { lake, date, .. } = *compactor;
    let present = tags(lake, date)?;
    let recorded = lake.read_json::<Origins>(&origins_key(date))?.filter(|origins| origins.tags == present);
    let (is_known, mut origins) = (recorded.is_some(), recorded.unwrap_or_default());

    let mut new = Vec::new();
    for target in &mut changes.targets {
        match (&target.result, origins.targets.get(&target.row.target)) {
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
    if is_known && new.is_empty() && !changes.pruned_pending && published.iter().all(|row| stays(&row.target)) {
        return Ok(());
    }

    Table::DETAILS.par_iter().try_for_each(|table| compactor.merge_parts(*table, stays, &new))?;
    origins.targets.retain(|target, _| stays(target));
    for PendingTarget { row, result, .. } in new {
        let origin = result.as_ref().map(|result| Origin { key: result.key.clone(), run_id: row.run_id.clone() });
        origins.targets.insert(row.target.clone(), origin);
    }
    origins.tags = tags(lake, date)?;
    lake.write_json(&origins_key(date), &origins)
}
