//! The fleet from date to date, as the views `fleet_trend`, `needs_attention` and `regressions` have it.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use crate::lake::{Lake, Status, Table, TargetRow};

const TREND_DATES: usize = 30;

#[derive(Serialize)]
pub(super) struct Night {
    date: Date,
    targets: usize,
    failed: usize,
    held: usize,
    missing: usize,
    /// The mean of [`lost_to_builds`] by service weight. A missing target counts as it last did.
    loss: Option<f64>,
}

/// A target that has had a row, and has not been pruned since.
pub(super) struct Track {
    pub row: TargetRow,
    pub previous: Option<TargetRow>,
    pub missing_since: Option<Date>,
    /// The first date of its present run of held results.
    pub held_since: Option<Date>,
    /// The last date whose result was not held.
    pub last_good: Option<Date>,
    /// [`lost_to_builds`] on each night of the trend, in hundredths of a percent.
    pub trend: Vec<Option<u16>>,
    is_pruned: bool,
}

/// Builds gain nothing from a result that is held.
fn lost_to_builds(row: &TargetRow) -> Option<f64> {
    if row.is_held() { Some(1.0) } else { row.loss() }
}

/// Goes through `dates`, and returns the last few nights and the targets as they stand at the end.
pub(super) fn read(lake: &Lake, dates: &[Date]) -> Result<(Vec<Night>, Vec<Track>)> {
    let (mut nights, mut tracks) = (Vec::new(), BTreeMap::<String, Track>::new());
    let first_shown = dates.len().saturating_sub(TREND_DATES);
    for (index, &date) in dates.iter().enumerate() {
        for name in lake.pruned_on(date)? {
            tracks.entry(name).and_modify(|track| track.is_pruned = true);
        }
        for track in tracks.values_mut() {
            track.missing_since.get_or_insert(date);
        }
        let rows = lake.rows::<TargetRow>(Table::Targets, date)?;
        for row in rows {
            let mut track = Track::after(tracks.remove(&row.target), row, date);
            if let Some(night) = index.checked_sub(first_shown) {
                track.trend.resize(dates.len() - first_shown, None);
                track.trend[night] = lost_to_builds(&track.row).map(|loss| (loss * 1e4).round() as u16);
            }
            tracks.insert(track.row.target.clone(), track);
        }
        if index >= first_shown {
            nights.push(Night::new(date, tracks.values().filter(|track| !track.is_pruned)));
        }
    }
    Ok((nights, tracks.into_values().filter(|track| !track.is_pruned).collect()))
}

impl Night {
    fn new<'a>(date: Date, tracks: impl Iterator<Item = &'a Track>) -> Self {
        let mut night = Self { date, targets: 0, failed: 0, held: 0, missing: 0, loss: None };
        let (mut weight, mut lost) = (0.0, 0.0);
        for Track { row, missing_since, .. } in tracks {
            if missing_since.is_some() {
                night.missing += 1;
            } else {
                night.targets += 1;
                night.failed += usize::from(row.status == Status::Failed);
                night.held += usize::from(row.is_held());
            }
            if let Some(loss) = lost_to_builds(row) {
                weight += row.service_weight;
                lost += row.service_weight * loss;
            }
        }
        Self { loss: (weight > 0.0).then(|| lost / weight), ..night }
    }
}

impl Track {
    fn after(earlier: Option<Self>, row: TargetRow, date: Date) -> Self {
        let (previous, held_since, last_good, trend) =
            earlier.map(|it| (Some(it.row), it.held_since, it.last_good, it.trend)).unwrap_or_default();
        let (held_since, last_good) =
            if row.is_held() { (held_since.or(Some(date)), last_good) } else { (None, Some(date)) };
        Self { row, previous, missing_since: None, held_since, last_good, trend, is_pruned: false }
    }

    pub fn loss_change(&self) -> Option<f64> {
        Some(self.row.loss()? - self.previous.as_ref()?.loss()?)
    }

    pub fn got_worse(&self) -> bool {
        let (row, Some(before), None) = (&self.row, &self.previous, self.missing_since) else { return false };
        (row.is_held() && !before.is_held())
            || (row.status == Status::Failed && before.status == Status::Ok)
            || (row.needs_profile() == Some(true) && before.needs_profile() == Some(false))
            || self.loss_change().is_some_and(|change| change > 0.0)
            || share_lost(row).zip(share_lost(before)).is_some_and(|(now, before)| now > before)
    }
}

fn share_lost(row: &TargetRow) -> Option<f64> {
    (row.weight_total > 0).then(|| (row.weight_weak + row.weight_dropped) as f64 / row.weight_total as f64)
}
