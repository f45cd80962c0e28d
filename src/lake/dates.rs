//! What a lake's dates tell together: which is the newest, and which targets still belong to the fleet.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::Deserialize;

use super::Lake;
use super::rows::RunRow;
use super::schema::Table;

/// In UTC.
pub(crate) fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

/// Tomorrow has already begun in some time zones.
pub(crate) fn is_future(date: Date) -> bool {
    (date - today()).get_days() > 1
}

impl Lake {
    /// The dates that have been published, oldest first.
    pub fn dates(&self) -> Result<Vec<Date>> {
        self.dates_under(Table::Targets.name())
    }

    pub(super) fn dates_under(&self, folder: &str) -> Result<Vec<Date>> {
        let folders = self.store.list(folder)?.folders;
        let mut dates: Vec<_> = folders.iter().filter_map(|name| name.strip_prefix("dt=")?.parse().ok()).collect();
        dates.sort();
        Ok(dates)
    }

    /// As the view `newest_date`: a date in the future counts only until there is a run for one that has come.
    pub(crate) fn newest_date(&self) -> Result<Option<Date>> {
        let dates = self.dates()?;
        let (past, future) = dates.split_at(dates.partition_point(|date| !is_future(*date)));
        let last_start = |dates: &[Date]| {
            let mut last = None;
            for &date in dates {
                last = last.max(self.rows::<RunRow>(Table::Runs, date)?.iter().map(|run| run.started_at).max());
            }
            anyhow::Ok(last)
        };
        let counts = !future.is_empty() && last_start(future)? > last_start(past)?;
        Ok(if counts { future.last() } else { past.last() }.copied())
    }

    /// The targets that `--prune` removed on a date.
    pub(crate) fn pruned_on(&self, date: Date) -> Result<Vec<String>> {
        Ok(self.rows::<RunRow>(Table::Runs, date)?.into_iter().flat_map(|run| run.pruned).flatten().collect())
    }

    /// The targets that have a row on or before a date, and have not been pruned since.
    pub(super) fn known_targets(&self, until: Date) -> Result<BTreeSet<String>> {
        #[derive(Deserialize)]
        struct Name {
            target: String,
        }
        let mut known = BTreeSet::new();
        // A damaged date is for the run of that date to report.
        for date in self.dates()?.into_iter().filter(|date| *date <= until) {
            for name in self.pruned_on(date).unwrap_or_default() {
                known.remove(&name);
            }
            let rows = self.columns::<Name>(Table::Targets, date, &["target"]).unwrap_or_default();
            known.extend(rows.into_iter().map(|row| row.target));
        }
        Ok(known)
    }
}
