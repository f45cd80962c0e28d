//! The tables, as `schemas/` defines them.

use std::sync::{Arc, LazyLock};

use arrow::datatypes::{DataType, Field, Schema, SchemaRef, TimeUnit};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// Goes into each file's footer. A later version only adds nullable columns.
pub(super) const VERSION: u32 = 2;

/// The lake's tables, each defined by its file in `schemas/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs)]
pub enum Table {
    Targets,
    FunctionMatches,
    Functions,
    BlockMatches,
    CallArcs,
    Clusters,
    Frames,
    Evaluations,
    Diagnostics,
    Runs,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    row: String,
    columns: Vec<Column>,
}

/// A column as `schemas/` defines it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct Column {
    pub name: String,
    pub r#type: Type,
    #[serde(default)]
    pub nullable: bool,
    pub about: String,
}

/// Only types that DuckDB, Spark, Iceberg and pyarrow all read alike, so none is unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Type {
    Text,
    TextList,
    TextMap,
    Integer,
    Real,
    Boolean,
    Date,
    Timestamp,
}

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    Table::all().map(|table| serde_yaml::from_str(table.source()).expect("the schemas are tested")).collect()
});

impl Table {
    /// The tables whose rows a worker writes and the cache keeps. The others' few rows are made by each run.
    pub(super) const DETAILS: &[Table] =
        &[Self::BlockMatches, Self::FunctionMatches, Self::CallArcs, Self::Functions, Self::Clusters, Self::Frames];

    /// Every table.
    pub fn all() -> impl Iterator<Item = Table> {
        Self::VARIANTS.iter().copied()
    }

    /// As its folder and its SQL view are named.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn source(self) -> &'static str {
        match self {
            Self::Targets => include_str!("../../schemas/targets.yaml"),
            Self::FunctionMatches => include_str!("../../schemas/function_matches.yaml"),
            Self::Functions => include_str!("../../schemas/functions.yaml"),
            Self::BlockMatches => include_str!("../../schemas/block_matches.yaml"),
            Self::CallArcs => include_str!("../../schemas/call_arcs.yaml"),
            Self::Clusters => include_str!("../../schemas/clusters.yaml"),
            Self::Frames => include_str!("../../schemas/frames.yaml"),
            Self::Evaluations => include_str!("../../schemas/evaluations.yaml"),
            Self::Diagnostics => include_str!("../../schemas/diagnostics.yaml"),
            Self::Runs => include_str!("../../schemas/runs.yaml"),
        }
    }

    /// What the table has one row for.
    #[doc(hidden)]
    pub fn row(self) -> &'static str {
        &DEFINITIONS[self as usize].row
    }

    /// In the order of the Parquet file.
    #[doc(hidden)]
    pub fn columns(self) -> &'static [Column] {
        &DEFINITIONS[self as usize].columns
    }

    pub(super) fn column_names(self) -> Vec<&'static str> {
        self.columns().iter().map(|column| column.name.as_str()).collect()
    }

    pub(super) fn schema(self) -> SchemaRef {
        self.schema_of(&self.column_names())
    }

    /// Without `target` and `run_id`, so that one result can serve any name and any run.
    pub(super) fn part_schema(self) -> SchemaRef {
        self.schema_of(&self.column_names()[2..])
    }

    pub(super) fn schema_of(self, names: &[&str]) -> SchemaRef {
        let columns = self.columns().iter().filter(|column| names.contains(&column.name.as_str()));
        let fields = columns.map(|column| Field::new(&column.name, column.r#type.arrow(), column.nullable));
        Arc::new(Schema::new(fields.collect::<Vec<_>>()))
    }
}

impl Type {
    fn arrow(self) -> DataType {
        match self {
            Self::Text => DataType::Utf8,
            Self::TextList => DataType::new_list(DataType::Utf8, true),
            Self::TextMap => {
                let pair = vec![Field::new("key", DataType::Utf8, false), Field::new("value", DataType::Utf8, true)];
                DataType::Map(Arc::new(Field::new_struct("key_value", pair, false)), false)
            }
            Self::Integer => DataType::Int64,
            Self::Real => DataType::Float64,
            Self::Boolean => DataType::Boolean,
            Self::Date => DataType::Date32,
            Self::Timestamp => DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        }
    }
}
