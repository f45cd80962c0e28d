//! The tables, as `schemas/` defines them.

use std::sync::{Arc, LazyLock};

use arrow::datatypes::{DataType, Field, Schema, SchemaRef, TimeUnit};
use serde::{Deserialize, Serialize};

/// Goes into each file's footer. A later version only adds nullable columns.
pub(super) const VERSION: u32 = 1;

/// The lake's tables, each defined by its file in `schemas/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

macro_rules! sources {
    ($($table:ident $name:literal),* $(,)?) => {
        &[$((Table::$table, $name, include_str!(concat!("../../schemas/", $name, ".yaml")))),*]
    };
}

/// In the order of [`Table`]'s variants.
const SOURCES: &[(Table, &str, &str)] = sources![
    Targets "targets",
    FunctionMatches "function_matches",
    Functions "functions",
    BlockMatches "block_matches",
    CallArcs "call_arcs",
    Clusters "clusters",
    Frames "frames",
    Evaluations "evaluations",
    Diagnostics "diagnostics",
    Runs "runs",
];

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
    Integer,
    Real,
    Boolean,
    Date,
    Timestamp,
}

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    SOURCES.iter().map(|(_, _, yaml)| serde_yaml::from_str(yaml).expect("the schemas are tested")).collect()
});

impl Table {
    /// The tables whose rows a worker writes and the cache keeps. The others' few rows are made by each run.
    pub(super) const DETAILS: &[Table] =
        &[Self::BlockMatches, Self::FunctionMatches, Self::CallArcs, Self::Functions, Self::Clusters, Self::Frames];

    /// Every table.
    pub fn all() -> impl Iterator<Item = Table> {
        SOURCES.iter().map(|source| source.0)
    }

    /// As its folder and its SQL view are named.
    pub fn name(self) -> &'static str {
        SOURCES[self as usize].1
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

    pub(super) fn schema(self) -> SchemaRef {
        schema_of(self.columns())
    }

    /// Without `target` and `run_id`, so that one result can serve any name and any run.
    pub(super) fn part_schema(self) -> SchemaRef {
        schema_of(&self.columns()[2..])
    }
}

fn schema_of(columns: &[Column]) -> SchemaRef {
    let fields = columns.iter().map(|column| Field::new(&column.name, column.r#type.arrow(), column.nullable));
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
}

impl Type {
    fn arrow(self) -> DataType {
        match self {
            Self::Text => DataType::Utf8,
            Self::TextList => DataType::new_list(DataType::Utf8, true),
            Self::Integer => DataType::Int64,
            Self::Real => DataType::Float64,
            Self::Boolean => DataType::Boolean,
            Self::Date => DataType::Date32,
            Self::Timestamp => DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        }
    }
}
