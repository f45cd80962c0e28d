//! `LAKE/views.sql`, which gives DuckDB the tables and the morning's questions.

use super::schema::Table;
use super::store::Location;

const QUESTIONS: &str = include_str!("../../schemas/views.sql");

/// `root` is absolute, so that the script works from any directory.
pub(super) fn script(root: &Location) -> String {
    // The path must stay text both in SQL and in DuckDB's globs.
    let root = glob::Pattern::escape(&root.to_string()).replace('\'', "''");
    let mut script = "-- Written by profmatch at each publication. Use: duckdb -init views.sql\n\n".to_owned();
    for table in Table::all() {
        let columns: Vec<_> = table.columns().iter().map(|column| format!("\"{}\"", column.name)).collect();
        script += &format!(
            "CREATE OR REPLACE VIEW {name} AS\nSELECT dt, {columns}\nFROM read_parquet('{root}/{name}/dt=*/data.parquet', \
             hive_partitioning = true, hive_types = {{'dt': 'DATE'}}, union_by_name = true);\n\n",
            name = table.name(),
            columns = columns.join(", "),
        );
    }
    script + QUESTIONS
}
