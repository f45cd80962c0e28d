//! Splitting a manifest among machines.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::lake::RunRow;
use crate::support::Problem;

/// One of `count` parts of a manifest, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shard {
    /// Less than `count`.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

impl Shard {
    /// By the name alone, so that editing the manifest moves no other target.
    pub(crate) fn holds(self, target: &str) -> bool {
        xxh3_64(target.as_bytes()) % u64::from(self.count) == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard.filter(|shard| shard.index < shard.count).ok_or("expected I/N, with I from 0 to N - 1, such as 0/4")
    }
}

/// A warning for each manifest whose newest split still lacks some shard.
pub(crate) fn missing_shards(runs: &[RunRow]) -> Vec<Problem> {
    let mut oldest_first: Vec<_> = runs.iter().collect();
    oldest_first.sort_by_key(|run| run.started_at);
    let newest_splits: BTreeMap<_, _> = oldest_first.iter().map(|run| (&run.manifest, run.shard_count)).collect();
    let warnings = newest_splits.into_iter().filter_map(|(manifest, count)| {
        let of_split = runs.iter().filter(|run| run.manifest == *manifest && run.shard_count == count);
        let finished: BTreeSet<_> =
            of_split.filter(|run| run.finished_at.is_some()).filter_map(|run| run.shard).collect();
        let (count, absent) = (count?, count? as usize - finished.len());
        let first = (0..count).find(|shard| !finished.contains(shard))?;
        let cause = format!("{absent} of {count} shards have not finished, the first being {first}/{count}");
        let problem = Problem::new("missing_shards", cause, "publish again when they have");
        Some(Problem { input: Some(manifest.clone()), ..problem })
    });
    warnings.collect()
}
