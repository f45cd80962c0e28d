//! Record batches from columns or from structs, checked against the schema by name, and structs from batches.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use arrow::array::{
    Array, ArrayRef, AsArray, BooleanArray, Float64Array, Int64Array, ListBuilder, RecordBatch, StringArray,
    StringBuilder,
};
use arrow::compute::cast;
use arrow::datatypes::{DataType, SchemaRef, TimestampMicrosecondType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::schema::Table;
use crate::support::Problem;

/// A batch in the making, one named column at a time.
#[derive(Default)]
pub(crate) struct Columns {
    arrays: Vec<(&'static str, ArrayRef)>,
    overflowed: Option<&'static str>,
}

impl Columns {
    pub fn text<S: AsRef<str>>(self, name: &'static str, values: impl Iterator<Item = S>) -> Self {
        self.optional_text(name, values.map(Some))
    }

    pub fn optional_text<S: AsRef<str>>(self, name: &'static str, values: impl Iterator<Item = Option<S>>) -> Self {
        self.with(name, values.collect::<StringArray>())
    }

    pub fn text_lists<L: IntoIterator<Item: AsRef<str>>>(
        self,
        name: &'static str,
        lists: impl Iterator<Item = L>,
    ) -> Self {
        let mut builder = ListBuilder::new(StringBuilder::new());
        lists.for_each(|list| builder.append_value(list.into_iter().map(Some)));
        self.with(name, builder.finish())
    }

    pub fn integers<N: TryInto<i64>>(self, name: &'static str, values: impl Iterator<Item = N>) -> Self {
        self.optional_integers(name, values.map(Some))
    }

    pub fn optional_integers<N: TryInto<i64>>(
        mut self,
        name: &'static str,
        values: impl Iterator<Item = Option<N>>,
    ) -> Self {
        let checked = values.map(|value| value?.try_into().inspect_err(|_| self.overflowed = Some(name)).ok());
        let array = checked.collect::<Int64Array>();
        self.with(name, array)
    }

    pub fn reals(self, name: &'static str, values: impl Iterator<Item = f64>) -> Self {
        self.with(name, values.collect::<Float64Array>())
    }

    pub fn booleans(self, name: &'static str, values: impl Iterator<Item = bool>) -> Self {
        self.with(name, values.map(Some).collect::<BooleanArray>())
    }

    fn with(mut self, name: &'static str, array: impl Array + 'static) -> Self {
        self.arrays.push((name, Arc::new(array)));
        self
    }

    pub(super) fn finish(self, schema: SchemaRef) -> Result<RecordBatch> {
        if let Some(name) = self.overflowed {
            bail!(count_overflow(name));
        }
        let arrays = schema.fields().iter().map(|field| {
            let found = self.arrays.iter().find(|(name, _)| name == field.name());
            Ok(found.with_context(|| format!("no values for the column `{}`", field.name()))?.1.clone())
        });
        Ok(RecordBatch::try_new(schema.clone(), arrays.collect::<Result<_>>()?)?)
    }
}

pub(super) fn count_overflow(column: &str) -> Problem {
    let cause = format!("`{column}` does not fit a signed 64-bit column");
    Problem::new("count_overflow", cause, "scale the profile down with a smaller `weight`")
}

/// For the tables with a few rows per target. Each row must have a field for every column.
pub(super) fn from_rows(table: Table, rows: &[impl Serialize]) -> Result<RecordBatch> {
    Ok(serde_arrow::to_record_batch(table.schema().fields(), &rows)?)
}

pub(crate) fn to_rows<Row: DeserializeOwned>(batch: &RecordBatch) -> Result<Vec<Row>> {
    let mut columns = Vec::new();
    for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        // A row of no fixed type would get dates and times as bare numbers.
        let column = match column.data_type() {
            DataType::Date32 => cast(column, &DataType::Utf8)?,
            DataType::Timestamp(..) => {
                cast(&column.as_primitive::<TimestampMicrosecondType>().clone().with_timezone_utc(), &DataType::Utf8)?
            }
            _ => column.clone(),
        };
        columns.push((field.name(), column));
    }
    Ok(serde_arrow::from_record_batch(&RecordBatch::try_from_iter(columns)?)?)
}
