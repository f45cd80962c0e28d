//! The repaired files: `outputs/dt=.../<target>/` for each date, and `outputs/latest/<target>/` for builds.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Lake;
use super::cache::result_folder;
use super::dates::is_future;
use super::pending::PendingTarget;
use crate::repair::Verdict;
use crate::store::{Lock, Seal};

pub(super) const LATEST: &str = "outputs/latest";
const RESULT: &str = "result.json";

/// Where a target's files for a date lie, relative to the lake.
pub(crate) fn output_folder(date: Date, target: &str) -> String {
    format!("outputs/dt={date}/{target}")
}

/// `result.json`: what a build must know before it uses the files beside it.
#[derive(Serialize, Deserialize)]
struct ResultFile {
    target: String,
    date: Date,
    build_id: Option<String>,
    binary_digest: Option<String>,
    verdict: Option<Verdict>,
    expected_loss: Option<f64>,
    held_reason: Option<String>,
    files: Vec<String>,
}

/// Puts one date's files in place.
pub(super) struct Installer<'a> {
    lake: &'a Lake,
    lock: &'a dyn Lock,
    date: Date,
    /// The later dates that have a folder for each target, newest first.
    later_outputs: BTreeMap<String, Vec<Date>>,
    pruned_later: BTreeSet<String>,
}

/// A good result that outranks the date being published.
enum Newer {
    NeedsNothing,
    NotInLatest(ResultFile),
}

/// A date in the future may be mistyped, so it never outranks one that has come.
fn outranks(other: Date, date: Date) -> bool {
    other > date && (is_future(date) || !is_future(other))
}

impl<'a> Installer<'a> {
    pub fn new(lake: &'a Lake, date: Date, lock: &'a dyn Lock) -> Result<Self> {
        let (mut later_outputs, mut pruned_later) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for later in lake.dates_under("outputs")?.into_iter().rev().filter(|other| outranks(*other, date)) {
            for target in lake.store.list(&format!("outputs/dt={later}"))?.folders {
                later_outputs.entry(target).or_default().push(later);
            }
        }
        for later in lake.dates()?.into_iter().filter(|other| outranks(*other, date)) {
            pruned_later.extend(lake.pruned_on(later)?);
        }
        Ok(Self { lake, lock, date, later_outputs, pruned_later })
    }

    /// Only a result that is not held reaches `latest`. Failed and pruned targets lose the date's files.
    pub fn install(&self, targets: &mut [PendingTarget], is_pruned: impl Fn(&str) -> bool) -> Result<()> {
        let store = &self.lake.store;
        // A failed target's name may be unsafe, so it is made into a path only if a listing gave it.
        let latest = BTreeSet::from_iter(store.list(LATEST)?.folders);
        targets.par_iter_mut().try_for_each(|target| {
            self.lock.check()?;
            if target.row.is_held() && latest.contains(&target.row.target) {
                target.row.kept_last_good = !store.list(&format!("{LATEST}/{}", target.row.target))?.files.is_empty();
            }
            self.install_one(target)
        })?;

        let failed: BTreeSet<_> = targets.iter().filter(|it| it.files().is_none()).map(|it| &it.row.target).collect();
        for name in store.list(&format!("outputs/dt={}", self.date))?.folders {
            if failed.contains(&name) || is_pruned(&name) {
                store.delete_folder(&output_folder(self.date, &name))?;
            }
        }
        for name in latest.iter().filter(|name| is_pruned(name)) {
            if self.newer(name)?.is_none() {
                store.delete_folder(&format!("{LATEST}/{name}"))?;
            }
        }
        Ok(())
    }

    fn install_one(&self, target: &PendingTarget) -> Result<()> {
        let (row, Some(stored)) = (&target.row, target.files()) else { return Ok(()) };
        let result = ResultFile {
            target: row.target.clone(),
            date: self.date,
            build_id: row.binary_build_id.clone(),
            binary_digest: row.binary_digest.clone(),
            verdict: row.verdict,
            expected_loss: row.expected_loss,
            held_reason: row.held_reason.clone(),
            files: stored.outputs.clone(),
        };
        let (cached, latest) = (result_folder(&stored.key), format!("{LATEST}/{}", row.target));
        self.copy(&cached, &result, &output_folder(self.date, &row.target))?;
        if row.is_held() || self.pruned_later.contains(&row.target) {
            return Ok(());
        }
        match self.newer(&row.target)? {
            None => self.copy(&cached, &result, &latest),
            Some(Newer::NotInLatest(newer)) => self.copy(&output_folder(newer.date, &row.target), &newer, &latest),
            Some(Newer::NeedsNothing) => Ok(()),
        }
    }

    fn newer(&self, target: &str) -> Result<Option<Newer>> {
        let result_in = |folder: &str| self.lake.read_json::<ResultFile>(&format!("{folder}/{RESULT}"));
        match result_in(&format!("{LATEST}/{target}"))? {
            Some(held) if outranks(held.date, self.date) => return Ok(Some(Newer::NeedsNothing)),
            Some(held) if held.date <= self.date => return Ok(None),
            // It is absent, damaged, mistyped, or from before there was a `result.json`.
            _ => {}
        }
        for &later in self.later_outputs.get(target).into_iter().flatten() {
            let folder = output_folder(later, target);
            let present = self.lake.store.list(&folder)?.files;
            match result_in(&folder)? {
                None if !present.is_empty() => return Ok(Some(Newer::NeedsNothing)),
                Some(result)
                    if result.date == later
                        && result.held_reason.is_none()
                        && result.files.iter().all(|name| present.contains_key(name)) =>
                {
                    return Ok(Some(Newer::NotInLatest(result)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn copy(&self, from: &str, result: &ResultFile, to: &str) -> Result<()> {
        let seal = Seal { name: RESULT, bytes: (serde_json::to_string_pretty(result)? + "\n").into_bytes() };
        self.lake.store.mirror(from, &result.files, &seal, to)
    }
}
