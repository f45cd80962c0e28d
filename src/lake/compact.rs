//! Rewrites one table's file for a date, a batch at a time: the rows that stay, merged by target with the new ones.

use std::fs::File;
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::{ArrayRef, AsArray, RecordBatch, StringArray};
use arrow::compute::partition;
use jiff::civil::Date;
use parquet::arrow::ArrowWriter;
use serde::Serialize;

use super::cache::result_folder;
use super::pending::PendingTarget;
use super::schema::Table;
use super::{Lake, columns, parquet_file, table_folder, table_key};
use crate::store::Lock;
use crate::support::files;

/// One date of a lake, with the right to publish it.
pub(super) struct Compactor<'a> {
    pub lake: &'a Lake,
    pub date: Date,
    pub lock: &'a dyn Lock,
}

impl Compactor<'_> {
    /// `new` is sorted by target, and `stays` is false for each of its targets.
    pub fn merge_parts(&self, table: Table, stays: impl Fn(&str) -> bool, new: &[&PendingTarget]) -> Result<()> {
        self.replace(table, |writer| {
            let mut new = new.iter().peekable();
            for batch in self.lake.batches(table, self.date, &table.column_names())? {
                let batch = batch?;
                for rows in partition(&batch.columns()[..1])?.ranges() {
                    let target = batch.column(0).as_string::<i32>().value(rows.start);
                    while let Some(earlier) = new.next_if(|next| next.row.target.as_str() < target) {
                        self.copy_part(table, earlier, writer)?;
                    }
                    if stays(target) {
                        writer.write(&batch.slice(rows.start, rows.len()))?;
                    }
                }
            }
            new.try_for_each(|target| self.copy_part(table, target, writer))
        })
    }

    pub fn write_rows(&self, table: Table, rows: &[impl Serialize]) -> Result<()> {
        self.replace(table, |writer| Ok(writer.write(&columns::from_rows(table, rows)?)?))
    }

    fn copy_part(&self, table: Table, target: &PendingTarget, writer: &mut ArrowWriter<File>) -> Result<()> {
        let Some(result) = target.result.as_ref().filter(|result| result.tables.contains(&table)) else {
            return Ok(());
        };
        let key = format!("{}/{}", result_folder(&result.key), parquet_file::part_name(table));
        let file = self.lake.store.fetch(&key)?.with_context(|| format!("{key} has gone; run again"))?;
        let schema = table.schema();
        for batch in parquet_file::read_part(&file).with_context(|| format!("{key} is damaged; run again"))? {
            let batch = batch?;
            let repeated = |text: &str| Arc::new(StringArray::new_repeated(text, batch.num_rows())) as ArrayRef;
            let owner = [repeated(&target.row.target), repeated(&target.row.run_id)];
            writer.write(&RecordBatch::try_new(schema.clone(), [&owner, batch.columns()].concat())?)?;
        }
        Ok(())
    }

    fn replace(&self, table: Table, fill: impl FnOnce(&mut ArrowWriter<File>) -> Result<()>) -> Result<()> {
        let (key, scratch) = (table_key(table, self.date), self.lake.scratch()?);
        let draft = scratch.path().join("data.parquet");
        let unwritable = |error| files::unwritable(&draft, &error);
        let mut writer = parquet_file::writer(table, File::create(&draft).map_err(unwritable)?)?;
        let filled = fill(&mut writer).and_then(|()| Ok(writer.into_inner()?));
        let file = filled.with_context(|| format!("{} keeps its earlier rows", self.lake.location.join(&key)))?;
        file.sync_all().map_err(unwritable)?;
        self.lock.check()?;
        self.lake.store.put(&key, &draft)?;
        self.lake.store.sync(&table_folder(table, self.date))
    }
}
