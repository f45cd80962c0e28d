//! The Parquet files themselves.

use std::fs::File;

use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use profmatch::lake::Table;

use crate::batch::fleet::{DATE, Fleet, files_under};
use crate::support::Expect;

fn open(fleet: &Fleet, table: Table) -> ParquetRecordBatchReaderBuilder<File> {
    let path = fleet.path(&format!("lake/{}/dt={DATE}/data.parquet", table.name()));
    ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap()
}

#[test]
fn each_table_is_one_sorted_file_with_its_schema_even_when_empty() {
    let fleet = Fleet::demo();
    fleet.run(&[]).succeeds();
    assert!(fleet.rows(Table::Evaluations).is_empty());
    for table in Table::all() {
        assert_eq!(files_under(&fleet.path("lake").join(table.name())).len(), 1);
        let file = open(&fleet, table);
        let names = file.schema().fields().iter().map(|field| field.name());
        assert!(names.eq(table.columns().iter().map(|column| &column.name)));
        assert!(file.schema().fields().iter().all(|field| !field.data_type().is_unsigned_integer()));
        let footer = file.metadata().file_metadata().key_value_metadata().unwrap();
        assert!(footer.contains(&KeyValue::new("profmatch.schema_version".into(), "2".to_owned())));
        let groups = file.metadata().row_groups();
        assert!(
            groups.len() <= 1 && groups.iter().all(|it| matches!(it.column(0).compression(), Compression::ZSTD(_)))
        );
        assert!(table == Table::Runs || fleet.targets_in(table).is_sorted());
    }
}

/// Rewrites `function_matches` as another release might have written it.
fn rewrite(fleet: &Fleet, version: &str, columns: usize) {
    let batch = open(fleet, Table::FunctionMatches).build().unwrap().next().unwrap().unwrap();
    let batch = batch.project(&Vec::from_iter(0..columns)).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.append_key_value_metadata(KeyValue::new("profmatch.schema_version".into(), version.to_owned()));
    fleet.write(&format!("lake/function_matches/dt={DATE}/data.parquet"), writer.into_inner().unwrap());
}

#[test]
fn a_missing_nullable_column_is_filled_and_a_newer_schema_is_refused() {
    let fleet = Fleet::demo();
    fleet.run(&[]).succeeds();
    let (rows, columns) = (fleet.rows(Table::FunctionMatches).len(), Table::FunctionMatches.columns().len());
    rewrite(&fleet, "1", columns - 1);
    fleet.run(&["--only", "router", "--no-cache"]).succeeds();
    assert_eq!(open(&fleet, Table::FunctionMatches).schema().fields().len(), columns);
    assert_eq!(fleet.rows(Table::FunctionMatches).len(), rows);
    rewrite(&fleet, "3", columns);
    assert!(fleet.run(&["--no-cache"]).fails().contains("upgrade profmatch"));
}
