//! What may reach a build, and what the rest leaves behind.

use profmatch::lake::Table;
use serde_json::{Value, json};

use super::fleet::{DATE, Fleet, entry, files_under, target, target_with};
use super::other_inputs;
use crate::support::Expect;

const EARLIER: &str = "2027-01-01";

#[test]
fn result_json_tells_a_build_what_the_files_are_for() {
    let fleet = Fleet::of(&[target("a", "stackvm")]);
    fleet.run(&[]).succeeds();
    let row = fleet.row("a");
    let expected = json!({
        "target": "a", "date": DATE, "build_id": row["binary_build_id"], "binary_digest": row["binary_digest"],
        "verdict": row["verdict"], "expected_loss": row["expected_loss"], "held_reason": null,
        "files": ["profile.yaml", "order.bolt.txt", "order.lld.txt"],
    });
    assert!(row["binary_build_id"].is_string() && row["held"] == false);
    assert_eq!((fleet.result("latest/a"), fleet.result(&format!("dt={DATE}/a"))), (expected.clone(), expected));
}

#[test]
fn a_held_result_leaves_the_last_good_files_and_says_why() {
    let cases = [
        ("thin", "ok", entry("a", "router/new", "thin"), &[][..]),
        ("wrong_binary", "failed", entry("a", "router/new", "stackvm/old"), &[]),
        ("unreadable_input", "failed", entry("a", "nowhere", "router/old"), &[]),
        ("truncated_profile", "ok", "  - { name: a, binary: router/new/binary, profile: cut.fdata }\n".into(), &[]),
        ("fail_on", "ok", target("a", "stackvm"), &["--fail-on", "repaired"]),
        ("fail_on", "ok", target_with("a", "stackvm", "fail_on: repaired"), &[]),
        ("max_loss", "ok", target_with("a", "stackvm", "max_loss: 1"), &["--max-loss", "0.00001"]),
        ("max_loss", "ok", target_with("a", "stackvm", "max_loss: 0"), &[]),
    ];
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.write("cut.fdata", fleet.read("router/old/profile.fdata").trim_ascii_end());
    fleet.run_on(EARLIER, &[]).succeeds();
    let good = files_under(&fleet.path("lake/outputs/latest"));
    for (reason, status, entry, options) in cases {
        fleet.list(&[entry.clone(), entry.replace("name: a", "name: first_night")]);
        assert!(fleet.run(options).fails().contains("error: a: "));
        assert!(files_under(&fleet.path("lake/outputs/latest")) == good, "{reason}");
        let cells = ["status", "held", "held_reason", "kept_last_good"].map(|column| fleet.row("a")[column].clone());
        assert_eq!(Value::from_iter(cells), json!([status, true, reason, true]));
        assert_eq!(fleet.row("first_night")["kept_last_good"], false);
        assert_eq!(fleet.rows_of("a", Table::Diagnostics)[0]["code"], reason);
        assert_eq!(fleet.last_run()["targets_held"], 2);
        if status == "ok" {
            assert_eq!(fleet.result(&format!("dt={DATE}/a"))["held_reason"], reason);
        }
    }
    // Loosening a gate needs no new repair.
    assert!(fleet.run(&["--max-loss", "1"]).succeeds().contains("2 unchanged"));
    assert_eq!(fleet.result("latest/a")["date"], DATE);
}

#[test]
fn a_fault_in_a_later_input_costs_only_its_own_files() {
    let fleet = other_inputs::fleet();
    fleet.write("junk", "neither samples nor clusters\n");
    let keys = "binary: new, old_binary: old, profile: old.yaml";
    fleet.list(&[
        format!("  - {{ name: a, {keys}, clusters: old.clusters, samples: junk }}\n"),
        format!("  - {{ name: b, {keys}, clusters: old.clusters, samples: nowhere }}\n"),
        format!("  - {{ name: c, {keys}, clusters: junk }}\n"),
        format!("  - {{ name: d, {keys}, clusters: old.clusters, symbol_order: nowhere }}\n"),
        "  - { name: only_input, binary: new, samples: junk }\n".into(),
    ]);
    fleet.run(&[]).fails();
    for (name, input, files) in [("a", "junk", 5), ("b", "nowhere", 5), ("c", "junk", 3), ("d", "nowhere", 3)] {
        assert_eq!((&fleet.row(name)["status"], &fleet.row(name)["held"]), (&json!("ok"), &json!(false)));
        let errors: Vec<_> =
            fleet.rows_of(name, Table::Diagnostics).into_iter().filter(|row| row["severity"] == "error").collect();
        assert_eq!((errors.len(), &errors[0]["input"]), (1, &json!(input)));
        assert_eq!(fleet.result(&format!("latest/{name}"))["files"].as_array().unwrap().len(), files);
        assert_eq!(files_under(&fleet.path("lake/outputs/latest").join(name)).len(), files + 1);
    }
    assert_eq!(fleet.row("only_input")["status"], "failed");
}

#[test]
fn a_later_input_that_kills_the_worker_costs_only_its_own_files() {
    let fleet = Fleet::of(&[
        target_with("a", "stackvm", "samples: huge.data"),
        target_with("b", "router", "samples: huge.data"),
    ]);
    fleet.write("huge.data", "");
    fleet.run_with_workers_that("*huge.data* | *router*) kill -KILL $$;;");
    assert_eq!(fleet.result("latest/a")["files"][0], "profile.yaml");
    assert_eq!(fleet.rows_of("a", Table::Diagnostics)[0]["code"], "worker_killed");
    assert_eq!(fleet.row("b")["held_reason"], "worker_killed");
}

#[test]
fn a_stuck_worker_costs_its_own_target() {
    let fleet = Fleet::of(&[target("good", "router"), target_with("stuck", "stackvm", "timeout: 500ms")]);
    fleet.run_with_workers_that("*stackvm*) kill -STOP $$;;");
    assert_eq!((&fleet.row("stuck")["held_reason"], &fleet.row("good")["held"]), (&json!("timeout"), &json!(false)));

    assert!(fleet.run(&["--no-cache", "--timeout", "1us"]).fails().contains("within the timeout of 1µs"));
    fleet.run(&["--timeout", "1h30m"]).succeeds();
}

#[test]
fn a_dry_run_finds_what_a_run_would_and_writes_nothing() {
    let fleet = Fleet::of(&[target("same", "router"), target("retired", "router")]);
    assert!(fleet.run(&["--dry-run"]).succeeds().contains("2 targets would run"));
    assert!(!fleet.path("lake").exists());
    fleet.run(&[]).succeeds();
    fleet.write("cut/binary", &fleet.read("router/new/binary")[..3000]);
    fleet.list(&[
        target("same", "router"),
        target_with("new", "stackvm", "builds: stackvm"),
        entry("cut", "cut", "router/old"),
        entry("thin", "router/new", "thin"),
    ]);
    let before = files_under(&fleet.path(""));
    let output = fleet.run(&["--dry-run", "--prune"]).exits_with(1);
    assert!(files_under(&fleet.path("")) == before);
    let summary = String::from_utf8(output.stdout).unwrap();
    for words in ["1 unchanged", "Would prune retired\n", "3 ok, 1 failed; 2 held", "3 targets would run"] {
        assert!(summary.contains(words), "{summary}");
    }
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(lines(&String::from_utf8_lossy(&output.stderr)), lines(&fleet.run(&[]).fails()));
}
