//! Record batches from columns or from structs, checked against the schema by name, and structs from batches.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use arrow::array::{
    Array, ArrayRef, AsArray, BooleanArray, Float64Array, Int64Array, ListBuilder, RecordBatch, StringArray,
    StringBuilder, TimestampMicrosecondArray,
};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type, Int64Type, SchemaRef, TimestampMicrosecondType};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::{Table, Type};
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
    let rows = rows.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;
    let mut columns = Columns::default();
    for column in table.columns() {
        let name = column.name.as_str();
        let values = rows.iter().map(|row| &row[name]);
        columns = match column.r#type {
            Type::Text => columns.optional_text(name, values.map(Value::as_str)),
            Type::TextList => columns
                .text_lists(name, values.map(|list| list.as_array().into_iter().flatten().flat_map(Value::as_str))),
            Type::Integer => columns.optional_integers(name, values.map(Value::as_u64)),
            Type::Real => columns.with(name, values.map(Value::as_f64).collect::<Float64Array>()),
            Type::Boolean => columns.with(name, values.map(Value::as_bool).collect::<BooleanArray>()),
            Type::Date => {
                columns.with(name, cast(&values.map(Value::as_str).collect::<StringArray>(), &DataType::Date32)?)
            }
            Type::Timestamp => {
                let micros = values.map(|time| Some(time.as_str()?.parse::<Timestamp>().ok()?.as_microsecond()));
                columns.with(name, micros.collect::<TimestampMicrosecondArray>().with_timezone("UTC"))
            }
        };
    }
    columns.finish(table.schema())
}

pub(crate) fn to_rows<Row: DeserializeOwned>(batch: &RecordBatch) -> Result<Vec<Row>> {
    let columns = batch.columns().iter().map(json_values).collect::<Result<Vec<_>>>()?;
    let mut columns: Vec<_> = columns.into_iter().map(Vec::into_iter).collect();
    let names = batch.schema_ref().fields().iter().map(|field| field.name().clone());
    let mut next_row = || names.clone().zip(columns.iter_mut().flat_map(Iterator::next)).collect();
    (0..batch.num_rows()).map(|_| Ok(serde_json::from_value(next_row())?)).collect()
}

fn json_values(array: &ArrayRef) -> Result<Vec<Value>> {
    Ok(match array.data_type() {
        DataType::Int64 => array.as_primitive::<Int64Type>().iter().map(Value::from).collect(),
        DataType::Float64 => array.as_primitive::<Float64Type>().iter().map(Value::from).collect(),
        DataType::Boolean => array.as_boolean().iter().map(Value::from).collect(),
        DataType::Timestamp(..) => {
            let micros = array.as_primitive::<TimestampMicrosecondType>().iter();
            micros.map(|micros| Some(Timestamp::from_microsecond(micros?).ok()?.to_string())).map(Value::from).collect()
        }
        DataType::List(_) => {
            let lists = array.as_list::<i32>().iter().map(|list| list.as_ref().map(json_values).transpose());
            lists.map(|list| Ok(list?.into())).collect::<Result<_>>()?
        }
        _ => cast(array, &DataType::Utf8)?.as_string::<i32>().iter().map(Value::from).collect(),
    })
}
