//! The Parquet lake: its tables, where its files lie, and how a date is published.
//!
//! ```
//! use profmatch::lake::{Lake, Location, Table, TargetRow};
//!
//! # let folder = tempfile::tempdir()?;
//! let lake = Lake::open(&Location::Local(folder.path().into()))?;
//! lake.publish("2027-01-02".parse()?)?;
//! for date in lake.dates()? {
//!     for row in lake.rows::<TargetRow>(Table::Targets, date)? {
//!         println!("{date} {}: {:?}", row.target, row.verdict);
//!     }
//! }
//! # assert_eq!(lake.dates()?.len(), 1);
//! # anyhow::Ok(())
//! ```

mod cache;
mod changes;
mod columns;
mod compact;
mod dates;
mod details;
mod outputs;
mod parquet_file;
mod pending;
mod publish;
mod rows;
mod schema;
mod sweep;
mod views;

use anyhow::Result;
use arrow::array::RecordBatch;
pub(crate) use columns::{Columns, to_rows};
pub(crate) use dates::{is_future, today};
use jiff::civil::Date;
pub(crate) use outputs::output_folder;
pub(crate) use parquet_file::write_part;
pub use pending::PendingTarget;
pub(crate) use pending::{PendingRun, StoredResult};
pub use publish::Published;
pub use rows::*;
pub use schema::{Column, Table, Type};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use crate::store::Location;
use crate::store::{LocalFile, Presence, Store};
use crate::support::Deadline;

/// A lake in a folder or under an `s3://` prefix.
pub struct Lake {
    location: Location,
    store: Box<dyn Store>,
}

impl Lake {
    /// The lake need not exist yet.
    pub fn open(location: &Location) -> Result<Self> {
        Ok(Self { location: location.absolute()?, store: location.open_store(Deadline::never())? })
    }

    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    /// Tells other processes, until the result is dropped, that this one has unfinished work in the lake.
    pub(crate) fn attend(&self) -> Result<Presence> {
        self.sweep_scratch()?;
        self.store.attend()
    }

    /// A private folder on this machine, from which files move cheaply into the lake.
    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir> {
        self.store.scratch()
    }

    /// A table's rows for one date. `Row` may leave columns out.
    pub fn rows<Row: DeserializeOwned>(&self, table: Table, date: Date) -> Result<Vec<Row>> {
        self.columns(table, date, &table.column_names())
    }

    /// The same, reading only the named columns.
    pub(crate) fn columns<Row: DeserializeOwned>(&self, table: Table, date: Date, names: &[&str]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for batch in self.batches(table, date, names)? {
            rows.extend(columns::to_rows(&batch?)?);
        }
        Ok(rows)
    }

    /// Some columns of a table for one date, sorted by target. A date that was never published has no rows.
    pub(crate) fn batches(
        &self,
        table: Table,
        date: Date,
        names: &[&str],
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + use<>> {
        let (key, schema) = (table_key(table, date), table.schema_of(names));
        let file = self.store.fetch(&key)?;
        let reader = file.map(|file| parquet_file::read(schema, file, self.location.join(&key))).transpose()?;
        Ok(reader.into_iter().flatten())
    }

    /// The file that a `targets` row names as its `output`, unless it has been deleted since.
    pub(crate) fn output(&self, key: &str) -> Result<Option<LocalFile>> {
        self.store.fetch(key)
    }

    /// `None` also for a file that a power cut left unreadable: all that we keep as JSON can be made again.
    fn read_json<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.store.read(key)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    fn write_json(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.store.write(key, serde_json::to_vec(value)?)
    }
}

fn table_folder(table: Table, date: Date) -> String {
    format!("{}/dt={date}", table.name())
}

fn table_key(table: Table, date: Date) -> String {
    format!("{}/data.parquet", table_folder(table, date))
}
