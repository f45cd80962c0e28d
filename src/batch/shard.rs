//! Splitting a manifest among machines.

use std::collections::BTreeSet;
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

/// Machines may mount one manifest at different paths, and a manifest may be edited between two shards.
fn share_a_manifest(one: &RunRow, other: &RunRow) -> bool {
    one.manifest == other.manifest || (one.manifest_digest.is_some() && one.manifest_digest == other.manifest_digest)
}

/// A warning for each manifest whose newest split still lacks some shard.
pub(crate) fn missing_shards(runs: &[RunRow]) -> Vec<Problem> {
    // A run of a few chosen targets does not stand in for a split.
    let is_whole = |run: &RunRow| run.manifest_targets.is_none_or(|all| run.targets_ok + run.targets_failed == all);
    let mut runs: Vec<_> = runs.iter().filter(|run| run.shard.is_some() || is_whole(run)).collect();
    runs.sort_by_key(|run| run.started_at);
    let mut warnings = Vec::new();
    while let Some(&newest) = runs.last() {
        let mut related = vec![newest];
        let mut next = 0;
        while let Some(&known) = related.get(next) {
            related.extend(runs.extract_if(.., |run| share_a_manifest(run, known)));
            next += 1;
        }
        let Some(count) = newest.shard_count else { continue };
        let finished = related.iter().filter(|run| run.shard_count == Some(count) && run.finished_at.is_some());
        let finished: BTreeSet<_> = finished.filter_map(|run| run.shard).collect();
        let Some(first) = (0..count).find(|shard| !finished.contains(shard)) else { continue };
        let absent = count as usize - finished.len();
        let cause = format!("{absent} of {count} shards have not finished, the first being {first}/{count}");
        let problem = Problem::new("missing_shards", cause, "publish again when they have");
        warnings.push(Problem { input: Some(newest.manifest.clone()), ..problem });
    }
    warnings
}
