//! A lake of schema version 1, which `tests/fixtures/lake/build.sh` wrote, opens whole and takes new dates.

use std::fs;

use profmatch::lake::Table;
use serde_json::json;

use super::views::query;
use crate::batch::fleet::{DATE, Fleet, entry, files_under, sum};
use crate::support::{Expect, repo};

const LAST: &str = "2026-12-30";

fn old_lake() -> Fleet {
    let fleet = Fleet::of(&[entry("steady", "stackvm/new", "stackvm/old"), entry("breaks", "absent", "stackvm/old")]);
    for (name, bytes) in files_under(&repo("tests/fixtures/lake/version-1")) {
        fleet.write(&format!("lake/{name}"), bytes);
    }
    // That release made equal files hard links, which git does not keep.
    let [dated, latest] =
        [&format!("dt={LAST}"), "latest"].map(|it| fleet.path(&format!("lake/outputs/{it}/steady/order.lld.txt")));
    fs::remove_file(&latest).and_then(|()| fs::hard_link(dated, latest)).unwrap();
    fleet
}

#[test]
fn it_opens_whole_and_takes_new_dates() {
    let fleet = old_lake();
    let tables =
        || ["2026-12-29", LAST].map(|date| Table::all().map(|table| fleet.rows_on(date, table)).collect::<Vec<_>>());
    let (before, outputs) = (tables(), files_under(&fleet.path("lake/outputs/latest")));
    let targets = fleet.rows_on(LAST, Table::Targets);
    assert_eq!((&targets[0]["kept_last_good"], &targets[1]["verdict"]), (&json!(true), &json!("repaired")));
    assert_eq!(targets[1]["weight_total"], sum(&fleet.rows_on(LAST, Table::FunctionMatches), "weight"));
    fleet.command(&["report", "lake", "--output", "report.html"]).succeeds();

    fleet.run_on("2026-12-01", &[]).fails();
    assert!(files_under(&fleet.path("lake/outputs/latest")) == outputs);
    fleet.command(&["publish", "lake", "--date", "2026-12-31", "--all-shards"]).succeeds();
    assert_eq!(fleet.result("latest/waits")["date"], "2026-12-31");
    fleet.run(&[]).fails();
    assert_eq!(fleet.result("latest/steady")["date"], DATE);
    assert_eq!(fleet.row("breaks")["kept_last_good"], true);
    fleet.write("lake/outputs/latest/steady/order.lld.txt", "edited");
    assert!(fleet.read(&format!("lake/outputs/dt={LAST}/steady/order.lld.txt")) == outputs["steady/order.lld.txt"]);
    assert!(tables() == before);

    // One of its own dates takes a new row beside the old ones.
    fleet.run_on(LAST, &["--only", "breaks"]).fails();
    assert_eq!(fleet.rows_on(LAST, Table::Targets)[1], targets[1]);
    assert_eq!(fleet.rows_on(LAST, Table::FunctionMatches), before[1][Table::FunctionMatches as usize]);
}

#[test]
#[ignore = "needs duckdb"]
fn the_views_span_both_versions() {
    let fleet = old_lake();
    fleet.run(&[]).fails();
    let rows = query(&fleet, "lake", "SELECT target, since, last_good FROM needs_attention");
    assert_eq!(rows, [json!({ "target": "breaks", "since": LAST, "last_good": "2026-12-29" })]);
    assert_eq!(query(&fleet, "lake", "SELECT count(*) AS n FROM fleet_trend"), [json!({ "n": 3 })]);
}
