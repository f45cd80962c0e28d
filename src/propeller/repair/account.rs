//! The ledger in the cluster file's own units, in place of the counts that were made up for the matcher.

use crate::propeller::model::Entry;
use crate::repair::{Buckets, FunctionMatch, Relation};
use crate::support::Apportion;

/// An entry's entry and branch counts, or without counts, its listed blocks.
pub fn weight(entry: &Entry) -> u64 {
    if !entry.has_counts() {
        return entry.listed_blocks().count() as u64;
    }
    let entries = entry.counts.iter().filter(|value| value.block == 0.into()).map(|value| value.count);
    let branches = entry.counts.iter().flat_map(|value| &value.successors).map(|&(_, count)| count);
    entries.chain(branches).fold(0, u64::saturating_add)
}

/// Scales the buckets of one old function's rows so that they sum to `weight`.
pub fn share_out(weight: u64, rows: &mut [&mut FunctionMatch]) {
    let total: f64 = rows.iter().map(|row| row.weight.total() as f64).sum();
    let mut parts = Apportion::new(weight);
    for row in rows {
        let Buckets { exact, matched, weak, dropped } = &mut row.weight;
        for bucket in [exact, matched, weak, dropped] {
            *bucket = parts.take(if total > 0.0 { *bucket as f64 / total } else { 1.0 });
        }
    }
}

/// The row of an entry that could not be given to the matcher.
pub fn unplaced(entry: &Entry, reason: &'static str) -> FunctionMatch {
    FunctionMatch {
        source: 0,
        old_name: Some(entry.names[0].clone()),
        new: None,
        method: "none",
        relation: Relation::Removed,
        confidence: 0.0,
        rivals: Vec::new(),
        weight: Buckets { dropped: weight(entry), ..Buckets::default() },
        reason: Some(reason),
    }
}
