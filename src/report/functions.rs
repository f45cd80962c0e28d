//! Each target's hottest lost and weakly matched functions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arrow::array::{Int64Array, RecordBatch};
use arrow::compute::kernels::cmp::gt;
use arrow::compute::{filter_record_batch, or};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::texts::Texts;
use crate::lake::{self, Lake, Table};

/// Template instances have names of many kilobytes, which would make a fleet's page too large to open.
const LONGEST_NAME: usize = 300;

const COLUMNS: [&str; 7] =
    ["target", "demangled_name", "source_file", "method", "reason", "weight_weak", "weight_dropped"];

#[derive(Deserialize)]
pub(super) struct MatchRow {
    pub target: String,
    demangled_name: String,
    source_file: Option<String>,
    method: String,
    reason: Option<String>,
    weight_weak: u64,
    weight_dropped: u64,
}

#[derive(Default, Serialize)]
pub(super) struct Hottest {
    /// A name, a file and a note, as places in [`Texts`], and a weight.
    shown: Vec<(usize, Option<usize>, usize, u64)>,
    /// How many more there are.
    others: usize,
}

/// Calls `visit` once for each target, with its rows that have weak or dropped weight.
pub(super) fn read(lake: &Lake, date: Date, mut visit: impl FnMut(&[MatchRow])) -> Result<()> {
    let mut rows = Vec::<MatchRow>::new();
    for batch in lake.batches(Table::FunctionMatches, date, &COLUMNS)? {
        for row in lake::to_rows::<MatchRow>(&with_loss(&batch?)?)? {
            if rows.last().is_some_and(|last| last.target != row.target) {
                visit(&std::mem::take(&mut rows));
            }
            rows.push(row);
        }
    }
    if !rows.is_empty() {
        visit(&rows);
    }
    Ok(())
}

/// Most functions lose nothing, and need not be turned into rows.
fn with_loss(batch: &RecordBatch) -> Result<RecordBatch> {
    let positive = |name| anyhow::Ok(gt(batch.column_by_name(name).context(name)?, &Int64Array::new_scalar(0))?);
    Ok(filter_record_batch(batch, &or(&positive("weight_weak")?, &positive("weight_dropped")?)?)?)
}

impl Hottest {
    /// With why they were dropped, as in the view `lost_functions`.
    pub fn lost(rows: &[MatchRow], most: usize, texts: &mut Texts) -> Self {
        Self::of(
            rows.iter().map(|row| (row, row.weight_dropped, row.reason.as_deref().unwrap_or_default())),
            most,
            texts,
        )
    }

    /// With how they were matched.
    pub fn weak(rows: &[MatchRow], most: usize, texts: &mut Texts) -> Self {
        Self::of(rows.iter().map(|row| (row, row.weight_weak, row.method.as_str())), most, texts)
    }

    /// A function's rows are summed, under the note of its heaviest. A row with no file joins its namesake that has one.
    fn of<'a>(rows: impl Iterator<Item = (&'a MatchRow, u64, &'a str)>, most: usize, texts: &mut Texts) -> Self {
        let mut rows: Vec<_> = rows.filter(|(_, weight, _)| *weight > 0).collect();
        rows.sort_by_key(|(row, ..)| (&row.demangled_name, row.source_file.is_none(), &row.source_file));
        let mut sums = BTreeMap::<_, (u64, (u64, &str))>::new();
        for namesakes in rows.chunk_by(|one, other| one.0.demangled_name == other.0.demangled_name) {
            for &(row, weight, note) in namesakes {
                let file = row.source_file.as_deref().or(namesakes[0].0.source_file.as_deref());
                let (sum, heaviest) = sums.entry((row.demangled_name.as_str(), file)).or_default();
                (*sum, *heaviest) = (*sum + weight, (*heaviest).max((weight, note)));
            }
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, (sum, _))| Reverse(*sum));
        let shown = sums.iter().take(most).map(|&((name, file), (sum, (_, note)))| {
            let name = match name.char_indices().nth(LONGEST_NAME) {
                Some((end, _)) => texts.add(&format!("{}…", &name[..end])),
                None => texts.add(name),
            };
            (name, file.map(|file| texts.add(file)), texts.add(note), sum)
        });
        Self { shown: shown.collect(), others: sums.len().saturating_sub(most) }
    }
}
