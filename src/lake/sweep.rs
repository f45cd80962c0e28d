//! Keeps `_work/` bounded: deletes what no recent date and no unpublished run refers to.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::Lake;
use super::cache::{CACHE, result_folder};
use super::details::{ORIGINS, Origins, origins_key};
use super::pending::{PENDING, Pending};
use crate::store::SCRATCH;

/// The cache holds the results of this many of the newest dates, and of the date just published.
const CACHED_DATES: usize = 2;
/// While another run may be under way, files younger than this may be its unfinished work.
const LONGEST_TARGET: SignedDuration = SignedDuration::from_hours(6);
/// How long results wait for somebody to publish their date.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Lake {
    pub(super) fn sweep(&self, published: Date) -> Result<()> {
        let alone = self.store.exclude_runs()?;
        let mut wanted = self.sweep_pending(alone.is_some())?;
        wanted.extend(self.sweep_origins(published)?);
        for key in self.store.list(CACHE)?.folders.iter().filter(|key| !wanted.contains(*key)) {
            let folder = result_folder(key);
            if alone.is_some() || self.untouched_for(&folder, LONGEST_TARGET)? {
                self.store.delete_folder(&folder)?;
            }
        }
        Ok(())
    }

    /// Frees what killed runs left, before it can fill the disk. Only with no run under way is it surely theirs.
    pub(super) fn sweep_scratch(&self) -> Result<()> {
        self.store.exclude_runs()?.map_or(Ok(()), |_alone| self.store.delete_folder(SCRATCH))
    }

    /// Returns the keys of the results that still wait to be published.
    fn sweep_pending(&self, alone: bool) -> Result<BTreeSet<String>> {
        let mut waiting = BTreeSet::new();
        for date in self.dates_under(PENDING)? {
            let (folder, pending) = (format!("{PENDING}/dt={date}"), self.pending(date)?);
            if (alone && pending.is_empty()) || self.untouched_for(&folder, LONGEST_WAIT)? {
                self.store.delete_folder(&folder)?;
                continue;
            }
            waiting.extend(pending.into_iter().filter_map(|(_, pending)| match pending? {
                Pending::Target(target) => Some(target.result?.key),
                Pending::Run(_) => None,
            }));
        }
        Ok(waiting)
    }

    /// Returns the keys of the results behind the dates that stay cached.
    fn sweep_origins(&self, published: Date) -> Result<Vec<String>> {
        let mut keys = Vec::new();
        for (rank, name) in self.store.list(ORIGINS)?.files.keys().rev().enumerate() {
            let file = format!("{ORIGINS}/{name}");
            if rank < CACHED_DATES || file == origins_key(published) {
                let origins = self.read_json::<Origins>(&file)?.unwrap_or_default();
                keys.extend(origins.targets.into_values().flatten().map(|origin| origin.key));
            } else {
                self.store.delete(&file)?;
            }
        }
        Ok(keys)
    }

    fn untouched_for(&self, folder: &str, time: SignedDuration) -> Result<bool> {
        let newest = self.store.list(folder)?.files.into_values().max();
        Ok(newest.is_some_and(|newest| Timestamp::now().duration_since(newest) > time))
    }
}
