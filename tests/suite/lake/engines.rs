//! Three independent readers agree on every column of every table.

use std::process::Command;

use profmatch::lake::Table;
use serde_json::Value;

use super::views::three_nights;
use crate::batch::fleet::{DATE, sum};
use crate::batch::other_inputs;
use crate::batch::spark::spark_submit;
use crate::support::{Expect, repo};

#[test]
#[ignore = "needs duckdb, pyarrow and pyspark"]
fn duckdb_spark_and_pyarrow_read_the_same_totals() {
    let fleet = three_nights();
    // A fourth date, with rows in the tables that profiles do not fill.
    let others = other_inputs::fleet();
    others.command(&["run", "fleet.yaml", "--date", "2027-01-03", "--out"]).arg(fleet.path("lake")).succeeds();
    let totals = |mut python: Command, engine: &str| -> Value {
        python.arg(repo("tests/suite/lake/totals.py")).arg(engine).arg(fleet.path("lake"));
        let output = python.args(Table::all().map(Table::name)).succeeds();
        serde_json::from_str(output.lines().find(|line| line.starts_with('{')).unwrap()).unwrap()
    };
    let duckdb = totals(Command::new("python3"), "duckdb");
    for (python, engine) in [(Command::new("python3"), "pyarrow"), (spark_submit(&fleet, "local[2]"), "spark")] {
        let other = totals(python, engine);
        Table::all().for_each(|table| assert_eq!(other[table.name()], duckdb[table.name()], "{engine}, {table:?}"));
    }

    let written =
        |table| ["2026-12-28", "2027-01-01", DATE, "2027-01-03"].map(|date| fleet.rows_on(date, table)).concat();
    Table::all().for_each(|table| assert_eq!(duckdb[table.name()]["rows"], written(table).len()));
    Table::all().for_each(|table| assert_ne!(duckdb[table.name()]["rows"], 0));
    assert_eq!(duckdb["function_matches"]["columns"]["weight"][1], sum(&written(Table::Targets), "weight_total"));
}
