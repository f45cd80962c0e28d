//! What earlier dates know of each target.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Deserialize;

use crate::lake::{Labels, Lake, Table};
use crate::repair::Verdict;

/// How many earlier dates are searched.
const DATES_SEARCHED: usize = 60;

/// The columns of an earlier `targets` row that say what was repaired for which build.
#[derive(Deserialize)]
pub(super) struct EarlierRow {
    target: String,
    pub run_id: String,
    service_weight: f64,
    labels: Option<Labels>,
    verdict: Option<Verdict>,
    pub output: Option<String>,
    pub binary_digest: Option<String>,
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

#[derive(Default)]
pub(super) struct History {
    /// Each target's earlier repairs, newest first, one for each build.
    repairs: BTreeMap<String, Vec<(Date, EarlierRow)>>,
    /// Each target's weight and labels, as they last were.
    pub services: BTreeMap<String, (f64, Option<Labels>)>,
}

impl History {
    pub fn until(date: Date, lake: &Lake) -> Result<Self> {
        let mut history = Self::default();
        for earlier in lake.dates()?.into_iter().rev().filter(|earlier| *earlier <= date).take(1 + DATES_SEARCHED) {
            // One damaged date costs its own back-tests, not tonight's run.
            for row in lake.rows::<EarlierRow>(Table::Targets, earlier).unwrap_or_default() {
                history.services.entry(row.target.clone()).or_insert_with(|| (row.service_weight, row.labels.clone()));
                if earlier < date && row.is_prediction() {
                    let known = history.repairs.entry(row.target.clone()).or_default();
                    if known.iter().all(|(_, newer)| newer.binary_digest != row.binary_digest) {
                        known.push((earlier, row));
                    }
                }
            }
        }
        Ok(history)
    }

    pub fn repair_for(
        &self,
        target: &str,
        digest: Option<&String>,
        id: Option<&String>,
    ) -> Option<&(Date, EarlierRow)> {
        self.repairs.get(target)?.iter().find(|(_, row)| {
            (digest.is_some() && digest == row.binary_digest.as_ref())
                || (id.is_some() && id == row.binary_build_id.as_ref())
        })
    }
}
