//! What the page shows, read from the lake.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arrow::array::{Int64Array, RecordBatch};
use arrow::compute::kernels::cmp::gt;
use arrow::compute::{filter_record_batch, or};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::lake::{self, DiagnosticRow, EvaluationRow, Lake, Owned, Status, Table, TargetRow};
use crate::support::Problem;

const TREND_DATES: usize = 30;
const HOTTEST_FUNCTIONS: usize = 10;
const MOST_DIAGNOSTICS: usize = 10;
/// Template instances have names of many kilobytes, which 2,000 targets would turn into a page too large to open.
const LONGEST_NAME: usize = 300;

#[derive(Serialize)]
pub(super) struct Fleet {
    date: Date,
    /// Oldest first, ending with `date`.
    nights: Vec<Night>,
    targets: Vec<Target>,
    /// Targets of the date before that have no row on this one.
    missing: Vec<String>,
}

#[derive(Serialize)]
struct Night {
    date: Date,
    targets: usize,
    failed: usize,
    /// The mean over the good targets, by service weight.
    share_lost: Option<f64>,
}

#[derive(Default, Serialize)]
struct Target {
    #[serde(flatten)]
    row: TargetRow,
    share_lost: Option<f64>,
    priority: f64,
    /// The share lost on each of the fleet's nights.
    trend: Vec<Option<f32>>,
    diagnostics: Vec<DiagnosticRow>,
    evaluations: Vec<EvaluationRow>,
    lost: Vec<Function>,
    weak: Vec<Function>,
}

#[derive(Deserialize)]
struct MatchRow {
    target: String,
    demangled_name: String,
    source_file: Option<String>,
    method: String,
    reason: Option<String>,
    weight_weak: u64,
    weight_dropped: u64,
}

#[derive(Serialize)]
struct Function {
    name: String,
    file: Option<String>,
    /// Why it was dropped, or how it was matched.
    note: String,
    weight: u64,
}

impl Fleet {
    pub fn read(lake: &Lake, date: Option<Date>) -> Result<Self> {
        let mut dates = lake.dates()?;
        dates.retain(|known| date.is_none_or(|date| *known <= date));
        let date = *dates.last().filter(|last| date.is_none_or(|date| **last == date)).ok_or_else(|| {
            let cause = date.map_or("has no published date".to_owned(), |date| format!("has no rows for {date}"));
            lake.location().blame(Problem::new("unknown_date", cause, "check the lake, or run `profmatch run` first"))
        })?;
        let dates = &dates[dates.len().saturating_sub(TREND_DATES)..];

        let rows = lake.rows::<TargetRow>(Table::Targets, date)?.into_iter();
        let mut targets: BTreeMap<_, _> = rows.map(|row| (row.target.clone(), Target::new(row, dates.len()))).collect();
        let (mut nights, mut missing) = (Vec::new(), Vec::new());
        for (index, &night) in dates.iter().enumerate() {
            let rows = lake.rows::<TargetRow>(Table::Targets, night)?;
            nights.push(Night::new(night, &rows));
            for row in rows {
                match targets.get_mut(&row.target) {
                    Some(target) => target.trend[index] = row.share_lost().map(|share| share as f32),
                    None if index + 2 == dates.len() => missing.push(row.target),
                    None => {}
                }
            }
        }
        for Owned { target, row, .. } in lake.rows(Table::Diagnostics, date)? {
            if let Some(target) = targets.get_mut(&target).filter(|it| it.diagnostics.len() < MOST_DIAGNOSTICS) {
                target.diagnostics.push(row);
            }
        }
        for Owned { target, row, .. } in lake.rows(Table::Evaluations, date)? {
            if let Some(target) = targets.get_mut(&target) {
                target.evaluations.push(row);
            }
        }
        for batch in lake.batches(Table::FunctionMatches, date)? {
            for row in lake::to_rows::<MatchRow>(&with_loss(&batch?)?)? {
                targets.get_mut(&row.target).into_iter().for_each(|target| target.consider(&row));
            }
        }
        Ok(Self { date, nights, targets: targets.into_values().collect(), missing })
    }
}

/// Most functions lose nothing, and need not be turned into rows.
fn with_loss(batch: &RecordBatch) -> Result<RecordBatch> {
    let positive =
        |name| Ok::<_, anyhow::Error>(gt(batch.column_by_name(name).context(name)?, &Int64Array::new_scalar(0))?);
    Ok(filter_record_batch(batch, &or(&positive("weight_weak")?, &positive("weight_dropped")?)?)?)
}

impl Night {
    fn new(date: Date, rows: &[TargetRow]) -> Self {
        let good = || rows.iter().filter(|row| row.status == Status::Ok);
        let measured = || good().filter(|row| row.weight_total > 0);
        let weight: f64 = measured().map(|row| row.service_weight).sum();
        let share_lost = (weight > 0.0).then(|| measured().map(TargetRow::priority).sum::<f64>() / weight);
        Self { date, targets: rows.len(), failed: rows.len() - good().count(), share_lost }
    }
}

impl Target {
    fn new(row: TargetRow, nights: usize) -> Self {
        Self {
            share_lost: row.share_lost(),
            priority: row.priority(),
            trend: vec![None; nights],
            row,
            ..Self::default()
        }
    }

    fn consider(&mut self, row: &MatchRow) {
        let reason = row.reason.as_deref().unwrap_or_default();
        keep_hottest(&mut self.lost, row, row.weight_dropped, reason);
        keep_hottest(&mut self.weak, row, row.weight_weak, &row.method);
    }
}

fn keep_hottest(hottest: &mut Vec<Function>, row: &MatchRow, weight: u64, note: &str) {
    let rank = hottest.partition_point(|function| function.weight >= weight);
    if weight > 0 && rank < HOTTEST_FUNCTIONS {
        let name = match row.demangled_name.char_indices().nth(LONGEST_NAME) {
            Some((end, _)) => format!("{}…", &row.demangled_name[..end]),
            None => row.demangled_name.clone(),
        };
        hottest.insert(rank, Function { name, file: row.source_file.clone(), note: note.to_owned(), weight });
        hottest.truncate(HOTTEST_FUNCTIONS);
    }
}
