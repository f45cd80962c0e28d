//! The repaired files: `outputs/dt=.../<target>/` for each date, and `outputs/latest/<target>/` for builds.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;

use super::cache::result_folder;
use super::pending::PendingTarget;
use super::{Lake, output_folder};

const LATEST: &str = "outputs/latest";

impl Lake {
    /// Puts the good targets' files in place, and removes the date's files of failed and pruned ones.
    pub(super) fn install_outputs(
        &self,
        date: Date,
        targets: &mut [PendingTarget],
        is_pruned: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let newer = self.targets_with_outputs_after(date)?;
        targets.par_iter().try_for_each(|target| {
            let (name, Some(result)) = (&target.row.target, target.good_result()) else { return Ok(()) };
            let mirror = |to: &str| self.store.mirror(&result_folder(&result.key), &result.outputs, to);
            mirror(&output_folder(date, name))?;
            // Filling in an earlier date must not hand builds an older profile.
            if newer.contains(name) { Ok(()) } else { mirror(&format!("{LATEST}/{name}")) }
        })?;

        // A failed target's name may be unsafe, so paths are made only from names that a listing gave.
        let latest = self.folders(LATEST)?;
        let mut failed = BTreeSet::new();
        for target in targets.iter_mut().filter(|target| target.good_result().is_none()) {
            target.row.kept_last_good = latest.contains(&target.row.target);
            failed.insert(&target.row.target);
        }
        for name in self.folders(&format!("outputs/dt={date}"))? {
            if failed.contains(&name) || is_pruned(&name) {
                self.store.delete_folder(&output_folder(date, &name))?;
            }
        }
        let mut pruned = latest.iter().filter(|name| is_pruned(name) && !newer.contains(*name));
        pruned.try_for_each(|name| self.store.delete_folder(&format!("{LATEST}/{name}")))
    }

    fn targets_with_outputs_after(&self, date: Date) -> Result<BTreeSet<String>> {
        let mut targets = BTreeSet::new();
        for later in self.dates_under("outputs")?.into_iter().filter(|other| *other > date) {
            targets.extend(self.folders(&format!("outputs/dt={later}"))?);
        }
        Ok(targets)
    }

    fn folders(&self, parent: &str) -> Result<BTreeSet<String>> {
        Ok(self.store.list(parent)?.folders.into_iter().collect())
    }
}
