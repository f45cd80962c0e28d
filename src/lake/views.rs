//! `LAKE/views.sql`, which gives DuckDB the tables and the morning's questions.

use super::schema::Table;
use crate::store::Location;

const QUESTIONS: &str = include_str!("../../schemas/views.sql");

/// `root` is absolute, so that the script works from any directory.
pub(super) fn script(root: &Location) -> String {
    // The path must stay text both in SQL and in DuckDB's globs.
    let root = glob::Pattern::escape(&root.to_string()).replace('\'', "''");
    let mut script = "-- Written by profmatch at each publication. Use: duckdb -init views.sql\n\n".to_owned();
    // DuckDB takes every `key=value` folder of a path for a column, those above the lake too, and prefers it to ours.
    let (date, partitioning) = if root.contains('=') {
        ("split_part(split_part(filename, '/', -2), '=', 2)::DATE AS dt", "hive_partitioning = false, filename = true")
    } else {
        ("dt", "hive_partitioning = true, hive_types = {'dt': 'DATE'}")
    };
    for table in Table::all() {
        let (name, columns) = (table.name(), table.column_names().join("\", \""));
        script += &format!(
            "CREATE OR REPLACE VIEW {name} AS\nSELECT {date}, \"{columns}\"\n\
             FROM read_parquet('{root}/{name}/dt=*/data.parquet', {partitioning}, union_by_name = true);\n\n"
        );
    }
    script + QUESTIONS
}
