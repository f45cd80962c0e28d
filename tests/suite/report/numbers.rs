//! The page's numbers are those of the SQL views.

use serde_json::{Value, json};

use super::{data, write_page};
use crate::batch::fleet::{Fleet, entry};
use crate::lake::views::{query, three_nights};
use crate::support::Expect;

/// Sums of fractions depend on their order in the last digits.
fn rounded(value: Value) -> Value {
    match value {
        Value::Array(values) => values.into_iter().map(rounded).collect(),
        Value::Number(number) => format!("{:.7}", number.as_f64().unwrap()).into(),
        other => other,
    }
}

fn assert_agrees(fleet: &Fleet) -> Value {
    let data = data(&write_page(fleet));
    let text = |place: &Value| place.as_u64().map_or(Value::Null, |place| data["texts"][place as usize].clone());
    let compare = |rows: Vec<Value>, columns: &str, source: &str| {
        let answer = query(fleet, "lake", &format!("SELECT json_array({columns}) AS cells FROM {source}"));
        assert!(!rows.is_empty() && rows.len() == answer.len(), "{} and {} rows in {source}", rows.len(), answer.len());
        for (row, answer) in rows.into_iter().zip(answer) {
            assert_eq!(rounded(row), rounded(answer["cells"].clone()), "{source}");
        }
    };
    let ranked = data["targets"].as_array().unwrap();
    let mut by_name: Vec<_> = ranked.iter().collect();
    by_name.sort_by_cached_key(|target| text(&target["name"]).as_str().unwrap().to_owned());
    let rows = |row: &dyn Fn(&Value) -> Option<Value>| by_name.iter().filter_map(|target| row(target)).collect();

    let priorities =
        ranked.iter().filter_map(|it| Some(json!([text(&it["name"]), it["loss"].as_f64()? * it["weight"].as_f64()?])));
    compare(priorities.collect(), "target, priority", "reprofile_first");
    let troubled = |it: &Value| Some(json!([text(&it["name"]), it["state"], it["since"].as_str()?, it["last_good"]]));
    compare(rows(&troubled), "target, state, since, last_good", "needs_attention ORDER BY target");
    let worse = |it: &Value| (it["worse"] == true).then(|| json!([text(&it["name"]), it["change"]]));
    compare(rows(&worse), "target, loss_change", "regressions ORDER BY target");
    let hottest = |it: &Value| {
        let (shown, others) = (it["lost"]["shown"].as_array()?, it["lost"]["others"].as_u64()?);
        let first = shown.first().filter(|_| it["state"] != "failed")?;
        Some(json!([text(&it["name"]), text(&first[0]), text(&first[2]), first[3], shown.len() as u64 + others]))
    };
    let first = "lost_functions QUALIFY row_number() OVER (PARTITION BY target ORDER BY weight_dropped DESC, demangled_name) = 1";
    let columns = "target, demangled_name, reason, weight_dropped, count(*) OVER (PARTITION BY target)";
    compare(rows(&hottest), columns, &format!("{first} ORDER BY target"));
    let nights = data["nights"].as_array().unwrap().iter();
    let nights =
        nights.map(|it| json!([it["date"], it["targets"], it["failed"], it["held"], it["missing"], it["loss"]]));
    compare(
        nights.collect(),
        "dt, targets, failed, held, missing, loss",
        "(FROM fleet_trend ORDER BY dt DESC LIMIT 30) ORDER BY dt",
    );
    data
}

#[test]
#[ignore = "needs duckdb"]
fn over_more_dates_than_the_trend_shows() {
    let fleet = Fleet::demo();
    for (night, date) in jiff::civil::date(2026, 11, 20).series(jiff::Span::new().days(1)).take(34).enumerate() {
        let mut entries = vec![
            entry("always_thin", "router/new", "thin"),
            entry("flaky", if night % 3 == 0 { "nowhere" } else { "stackvm/new" }, "stackvm/old"),
            entry("steady", "stackvm/new", "stackvm/old"),
        ];
        let lives = [
            ("pruned", 0..9),
            ("back", 0..9),
            ("back", 20..34),
            ("stopped", 0..15),
            ("paused", 0..4),
            ("paused", 7..34),
        ];
        let alive = lives.into_iter().filter(|(_, nights)| nights.contains(&night));
        entries.extend(alive.map(|(name, _)| entry(name, "router/old", "router/old")));
        fleet.list(&entries);
        fleet.run_on(&date.to_string(), if night == 12 { &["--prune"] } else { &[] }).fails();
        if night == 30 {
            fleet.run_on("2972-01-01", &[]).fails();
        }
    }
    let data = assert_agrees(&fleet);
    let since: Vec<_> = data["targets"].as_array().unwrap().iter().filter_map(|it| it["since"].as_str()).collect();
    assert_eq!(since, ["2026-11-20", "2026-12-23", "2026-12-05"]);
}

#[test]
#[ignore = "needs duckdb"]
fn for_twenty_thousand_targets() {
    let fleet = three_nights();
    assert_agrees(&fleet);
    for (table, rows) in [("targets", "true"), ("diagnostics", "true"), ("function_matches", "weight_dropped > 0")] {
        let weight = if table == "targets" { ", service_weight + copy % 97 AS service_weight" } else { "" };
        for date in ["2026-12-28", "2027-01-01", "2027-01-02"] {
            let file = fleet.path(&format!("lake/{table}/dt={date}/data.parquet")).display().to_string();
            let rows = format!("read_parquet('{file}', hive_partitioning = false), range(3334) t(copy) WHERE {rows}");
            let copies =
                format!("SELECT * EXCLUDE (copy) REPLACE (target || copy AS target{weight}) FROM {rows} ORDER BY 1");
            std::process::Command::new("duckdb")
                .args(["-c", &format!("COPY ({copies}) TO '{file}' (COMPRESSION zstd)")])
                .succeeds();
        }
    }
    assert_eq!(assert_agrees(&fleet)["targets"].as_array().unwrap().len(), 20_004);
}
