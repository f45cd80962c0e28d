//! Parquet files of a table: published ones, and the parts that workers write.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use arrow::array::{RecordBatch, new_null_array};
use arrow::compute::cast;
use arrow::datatypes::SchemaRef;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};

use super::columns::Columns;
use super::schema::{self, Table};
use crate::store::{LocalFile, Location};
use crate::support::Problem;
use crate::support::files;

const VERSION_KEY: &str = "profmatch.schema_version";
/// A row group is built in memory, so this bounds what publishing needs whatever the fleet's size.
const ROW_GROUP_BYTES: usize = 32 << 20;
const BATCH_ROWS: usize = 8192;

fn properties() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::None)
        .set_key_value_metadata(Some(vec![KeyValue::new(VERSION_KEY.to_owned(), schema::VERSION.to_string())]))
}

pub(super) fn writer(table: Table, file: File) -> Result<ArrowWriter<File>> {
    // Rows are sorted by target alone, so no other column's range lets a reader skip anything.
    let properties = properties()
        .set_column_statistics_enabled("target".into(), EnabledStatistics::Page)
        .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
    Ok(ArrowWriter::try_new(file, table.schema(), Some(properties.build()))?)
}

pub(super) fn part_name(table: Table) -> String {
    format!("{}.parquet", table.name())
}

/// Leaves one target's rows of a table in a worker's folder.
pub(crate) fn write_part(folder: &Path, table: Table, columns: Columns) -> Result<()> {
    let batch = columns.finish(table.part_schema())?;
    let mut bytes = Vec::new();
    let mut writer = ArrowWriter::try_new(&mut bytes, batch.schema(), Some(properties().build()))?;
    writer.write(&batch)?;
    writer.close()?;
    Ok(files::write_whole(&folder.join(part_name(table)), |file| file.write_all(&bytes))?)
}

pub(super) fn read_part(file: &LocalFile) -> Result<ParquetRecordBatchReader> {
    Ok(ParquetRecordBatchReaderBuilder::try_new(File::open(file.path())?)?.with_batch_size(BATCH_ROWS).build()?)
}

/// Reads the columns of `schema` from a published file. Those that are newer than the file come out as nulls.
pub(super) fn read(
    schema: SchemaRef,
    file: LocalFile,
    name: Location,
) -> Result<impl Iterator<Item = Result<RecordBatch>>> {
    let opened = File::open(file.path()).map_err(|error| files::unreadable(file.path(), &error))?;
    let builder = ParquetRecordBatchReaderBuilder::try_new(opened).map_err(|error| damaged(&name, &error))?;
    let footer = builder.metadata().file_metadata().key_value_metadata();
    let version = footer.into_iter().flatten().find(|entry| entry.key == VERSION_KEY);
    if let Some(version) = version.and_then(|entry| entry.value.as_ref()?.parse::<u32>().ok())
        && version > schema::VERSION
    {
        let cause = format!("has schema version {version}, and this profmatch knows {}", schema::VERSION);
        bail!(name.blame(Problem::new("newer_lake", cause, "upgrade profmatch")));
    }
    let stored = builder.schema().clone();
    let wanted = schema.fields().iter().filter_map(|field| stored.index_of(field.name()).ok());
    let wanted = ProjectionMask::roots(builder.parquet_schema(), wanted);
    let reader = builder.with_projection(wanted).with_batch_size(BATCH_ROWS).build();
    let reader = reader.map_err(|error| damaged(&name, &error))?;
    Ok(reader
        .map(move |batch| batch.and_then(|batch| conform(&batch, &schema)).map_err(|error| damaged(&name, &error))))
}

fn conform(batch: &RecordBatch, schema: &SchemaRef) -> arrow::error::Result<RecordBatch> {
    let columns = schema.fields().iter().map(|field| match batch.column_by_name(field.name()) {
        // Each writer has its own name for the items of a list or a map.
        Some(column) if column.data_type().is_nested() => cast(column, field.data_type()),
        Some(column) => Ok(column.clone()),
        None => Ok(new_null_array(field.data_type(), batch.num_rows())),
    });
    RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)
}

fn damaged(name: &Location, error: &dyn std::error::Error) -> anyhow::Error {
    let remedy = "delete this file and run all of the date's manifests again";
    anyhow!(name.blame(Problem::new("damaged_table", format!("is not a table of ours: {error}"), remedy)))
}
