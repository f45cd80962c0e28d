//! The ledger in the cluster file's own units, in place of the counts that were made up for the matcher.

use super::as_profile::has_counts;
use crate::propeller::model::Entry;
use crate::repair::{Buckets, FunctionMatch, Relation};

/// An entry's entry and branch counts, or without counts, its listed blocks.
pub fn weight(entry: &Entry) -> u64 {
    if !has_counts(entry) {
        return entry.listed_blocks().count() as u64;
    }
    let entries = entry.counts.iter().filter(|value| value.block == 0.into()).map(|value| value.count);
    let branches = entry.counts.iter().flat_map(|value| &value.successors).map(|&(_, count)| count);
    entries.chain(branches).fold(0, u64::saturating_add)
}

/// Scales the buckets of one old function's rows so that they sum to `weight`.
pub fn share_out(weight: u64, rows: &mut [&mut FunctionMatch]) {
    let total: u128 = rows.iter().map(|row| u128::from(row.weight.total())).sum();
    let (mut seen, mut given) = (0, 0);
    for row in rows {
        let Buckets { exact, matched, weak, dropped } = &mut row.weight;
        for bucket in [exact, matched, weak, dropped] {
            seen += u128::from(*bucket);
            let due = seen.saturating_mul(weight.into()).checked_div(total).map_or(weight, |due| due as u64);
            *bucket = due - given;
            given = due;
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
