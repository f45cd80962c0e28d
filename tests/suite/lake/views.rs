//! Every view, in DuckDB, on a lake of three dates.

use std::process::Command;

use profmatch::lake::Table;
use serde_json::{Value, json};

use super::reference;
use crate::batch::fleet::{DATE, Fleet, entry, sum};
use crate::batch::other_inputs;
use crate::support::Expect;

/// `steady` loses the same each night, `worse` is fresh until the last, `broken` then fails, `retired` has gone,
/// `thin` is so from the second, and `checked` gets a profile of the build that it was repaired for.
pub fn three_nights() -> Fleet {
    let fleet = Fleet::demo();
    let entry = |name: &str, weight: u32, binary: &str, profile: &str| {
        let lossy = "skip_stage: [hash, call_graph, similar_name, content]";
        let keys = if name == "steady" { lossy } else { "" };
        let team = if ["steady", "broken"].contains(&name) { "search" } else { "ads" };
        format!(
            "  - {{ name: {name}, weight: {weight}, binary: {binary}/binary, profile: {profile}/profile.yaml, profile_date: 2026-12-23, labels: {{ team: {team} }}, {keys} }}\n"
        )
    };
    let steady = entry("steady", 100, "stackvm/new", "stackvm/old");
    let early = [
        steady.clone(),
        entry("worse", 1, "stackvm/new", "stackvm/new"),
        entry("broken", 5, "router/new", "router/old"),
        entry("retired", 5, "wordfreq/new", "wordfreq/old"),
        entry("checked", 5, "router/new", "router/old"),
    ];
    let thin = entry("thin", 500, "router/new", "thin");
    fleet.list(&[&early[..], &[entry("thin", 500, "router/old", "router/old")]].concat());
    fleet.run_on("2026-12-28", &[]).succeeds();
    fleet.list(&[&early[..], std::slice::from_ref(&thin)].concat());
    fleet.run_on("2027-01-01", &[]).fails();
    fleet.list(&[
        thin,
        steady,
        entry("worse", 1, "stackvm/new", "stackvm/old"),
        entry("broken", 5, "nowhere", "router/old"),
        entry("checked", 5, "router/new", "router/new"),
    ]);
    fleet.run(&[]).fails();
    fleet
}

pub fn query(fleet: &Fleet, lake: &str, sql: &str) -> Vec<Value> {
    let mut duckdb = Command::new("duckdb");
    duckdb.current_dir("/").args(["-bail", "-json", "-init"]).arg(fleet.path(lake).join("views.sql"));
    serde_json::from_str(&duckdb.args(["-c", sql]).succeeds()).unwrap()
}

#[test]
#[ignore = "needs duckdb"]
fn every_view_answers_its_question() {
    let fleet = three_nights();
    let mut asked = Vec::new();
    let mut ask = |columns: &str, view: &'static str, rest: &str| {
        asked.push(view);
        let rows = query(&fleet, "lake", &format!("SELECT json_array({columns}) AS cells FROM {view} {rest}"));
        Value::from_iter(rows.into_iter().map(|row| row["cells"].clone()))
    };
    let steady = fleet.row("steady");
    let weight = |column: &str| steady[column].as_f64().unwrap();
    let lost = (weight("weight_weak") + weight("weight_dropped")) / weight("weight_total");
    assert!(lost > 0.0);

    assert_eq!(ask("count(*), max(profile_age_days)", "target_history", ""), json!([[17, 10]]));
    assert_eq!(ask("count(*), min(dt)", "latest_targets", ""), json!([[5, DATE]]));
    assert_eq!(ask("target, last_seen", "missing_targets", ""), json!([["retired", "2027-01-01"]]));
    assert_eq!(
        ask("target, code, input, kept_last_good", "failures", ""),
        json!([["thin", "thin", "thin/profile.yaml", true], ["broken", "unreadable_input", "nowhere/binary", true]])
    );
    assert_eq!(ask("target", "reprofile_first", ""), json!([["thin"], ["steady"], ["worse"], ["checked"]]));
    let priority = format!("abs(priority - 100 * {}::DOUBLE) < 1e-9", weight("expected_loss"));
    assert_eq!(ask(&priority, "reprofile_first", "WHERE target = 'steady'"), json!([[true]]));
    assert_eq!(ask("dt", "newest_date", ""), json!([[DATE]]));
    assert_eq!(ask("count(*)", "target_spans", "WHERE replaced_on IS NULL"), json!([[6]]));
    assert_eq!(
        ask("target, state, since, labels['team']", "needs_attention", ""),
        json!([
            ["thin", "held", "2027-01-01", "ads"],
            ["broken", "failed", DATE, "search"],
            ["retired", "missing", DATE, "ads"]
        ])
    );
    assert_eq!(
        ask("targets, failed, held, missing", "fleet_trend", ""),
        json!([[6, 0, 0, 0], [6, 0, 1, 0], [5, 1, 2, 1]])
    );
    assert_eq!(ask("target, previous_status", "regressions", ""), json!([["broken", "ok"], ["worse", "ok"]]));
    assert_eq!(
        ask("sum(weight_dropped)", "lost_functions", "WHERE target = 'steady'"),
        json!([[steady["weight_dropped"]]])
    );
    assert_eq!(
        ask("relation", "lost_functions", "WHERE target = 'steady' AND old_name = 'table_get'"),
        json!([["removed"]])
    );
    assert_eq!(ask("sum(weight_weak)", "weak_matches", ""), json!([[sum(&fleet.rows(Table::Targets), "weight_weak")]]));
    let slope = lost * (5.0 + 9.0 + 10.0) / (25.0 + 81.0 + 100.0);
    let decay = format!("nights, abs(share_lost_per_day - {slope}) < 1e-9");
    assert_eq!(ask(&decay, "profile_decay", "WHERE target = 'steady'"), json!([[3, true]]));
    assert_eq!(
        ask("hottest_caller", "new_hot_code", "WHERE target = 'steady' AND name = 'table_lookup'"),
        json!([["native_remember/1"]])
    );
    assert_eq!(ask("count(*)", "new_hot_code", "WHERE target = 'checked'"), json!([[0]]));
    assert_eq!(ask("stable_name, targets", "fleet_hot_functions", "WHERE stable_name = 'main'"), json!([["main", 4]]));
    assert_eq!(ask("round(sum(fleet_weight), 6)", "fleet_hot_functions", ""), json!([[606.0]]));
    assert_eq!(
        ask("caller, rank", "hottest_callers", "WHERE target = 'worse' AND callee = 'find/1' LIMIT 2"),
        json!([["table_lookup", 1], ["table_put", 2]])
    );
    assert_eq!(
        ask("callee, share", "hottest_callees", "WHERE target = 'worse' AND caller = 'find/1'"),
        json!([["mix/1", 1.0]])
    );
    assert_eq!(
        ask("target, repair_date, overlap > 0.5", "repair_accuracy", ""),
        json!([["checked", "2027-01-01", true]])
    );
    assert_eq!(ask("count(*)", "sampled_functions", ""), json!([[0]]));
    reference::views().iter().for_each(|(view, _)| assert!(asked.contains(&view.as_str()), "{view} is not tested"));
}

#[test]
#[ignore = "needs duckdb"]
fn sampled_time_is_summed_by_function() {
    let sql = "SELECT json_array(demangled_name, total_samples, self_samples, inferred_samples) AS cells
        FROM sampled_functions WHERE demangled_name IN ('leaf', 'chain_a')";
    let rows = query(&other_inputs::fleet(), "lake", sql);
    assert_eq!(rows, [json!({ "cells": ["leaf", 3, 3, 0] }), json!({ "cells": ["chain_a", 2, 0, 2] })]);
}

#[test]
#[ignore = "needs duckdb"]
fn the_lakes_path_stays_text() {
    let (fleet, lake) = (Fleet::demo(), "it's [a] l*ke?; --");
    for lake in [lake, "it's a lakes; --"] {
        fleet.command(&["run", "fleet.yaml", "--out", lake]).succeeds();
    }
    assert_eq!(query(&fleet, lake, "SELECT count(*) AS n FROM targets"), [json!({ "n": 3 })]);
}

#[test]
#[ignore = "needs duckdb"]
fn folders_above_the_lake_give_no_values() {
    let (fleet, lake) = (Fleet::demo(), "target=prod/dt=2020-01-01/status=live/lake");
    fleet.command(&["run", "fleet.yaml", "--out", lake, "--date", DATE, "--only", "router"]).succeeds();
    let rows = query(&fleet, lake, "SELECT dt, target, status FROM latest_targets");
    assert_eq!(rows, [json!({ "dt": DATE, "target": "router", "status": "ok" })]);
}

#[test]
#[ignore = "needs duckdb"]
fn a_target_that_needs_a_profile_ranks_above_a_larger_one_that_does_not() {
    let weighed = |entry: String, weight: &str| entry.replace(" }", &format!(", weight: {weight} }}"));
    let fleet = Fleet::of(&[
        weighed(entry("large", "stackvm/new", "stackvm/old"), "1000000"),
        weighed(entry("small", "router/new", "thin"), "1"),
        weighed(entry("wrong", "router/new", "stackvm/old"), "2"),
    ]);
    fleet.run(&[]).fails();
    let ranked = query(&fleet, "lake", "SELECT target FROM reprofile_first");
    assert_eq!(ranked, ["wrong", "small", "large"].map(|name| json!({ "target": name })));
}
