//! Rows are replaced by date and target, however the runs are split or overlap.

use std::fs;
use std::process::Stdio;

use profmatch::lake::Table;

use super::fleet::{DATE, Fleet, files_under, target};
use crate::support::Expect;

#[test]
fn a_run_replaces_its_own_targets_and_only_prune_removes_others() {
    let fleet = Fleet::of(&[target("a", "router"), target("c", "stackvm")]);
    fleet.run(&[]).succeeds();
    let untouched = fleet.rows_of("c", Table::FunctionMatches);
    fleet.list(&[target("a", "wordfreq"), target("b", "router")]);
    fleet.run(&[]).succeeds();
    fleet.run(&["--only", "b", "--no-cache"]).succeeds();
    assert_eq!(fleet.rows_of("c", Table::FunctionMatches), untouched);
    assert_eq!(fleet.targets_in(Table::FunctionMatches), ["a", "b", "c"]);
    assert_eq!(fleet.row("b")["run_id"], fleet.last_run()["run_id"]);
    assert_ne!(fleet.row("a")["run_id"], fleet.last_run()["run_id"]);
    assert_eq!(fleet.rows(Table::Runs).len(), 3);

    fleet.run(&["--only", "b", "--prune"]).succeeds();
    fleet.content().assert_equals(&fleet.undisturbed());
}

#[test]
fn shards_give_the_rows_of_one_run_whatever_their_count() {
    let fleet = Fleet::of_size(5);
    let expected = fleet.undisturbed();
    fleet.run(&["--shard", "0/2"]).succeeds();
    assert!(fleet.rows(Table::Targets).is_empty());
    assert!(
        fleet.publish().arg("--all-shards").fails().contains("1 of 2 shards have not finished, the first being 1/2")
    );
    assert!(fleet.rows(Table::Targets).is_empty());
    fleet.run(&["--shard", "1/2"]).succeeds();
    fleet.publish().arg("--all-shards").succeeds();
    fleet.content().assert_equals(&expected);
    assert_eq!(super::fleet::sum(&fleet.rows(Table::Runs), "targets_ok"), 5);

    for shard in ["2/3", "0/3", "1/2", "1/3"] {
        fleet.run(&["--shard", shard, "--no-cache"]).succeeds();
    }
    for _ in 0..2 {
        fleet.publish().succeeds();
        fleet.content().assert_equals(&expected);
    }
}

#[test]
fn runs_at_the_same_time_all_keep_their_rows() {
    let fleet = Fleet::of_size(4);
    let start = |name| fleet.run(&["--only", name]).stdout(Stdio::null()).spawn().unwrap();
    for mut run in ["t0", "t1", "t2", "t3"].map(start) {
        assert!(run.wait().unwrap().success());
    }
    fleet.content().assert_equals(&fleet.undisturbed());
    assert!(fleet.rows(Table::Runs).iter().all(|run| run["targets_ok"] == 1));
}

#[test]
fn latest_survives_retention_and_an_earlier_date_does_not_replace_it() {
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.run(&[]).succeeds();
    let latest = files_under(&fleet.path("lake/outputs/latest"));
    fleet.list(&[target("a", "stackvm")]);
    fleet.run_on("2027-01-01", &[]).succeeds();
    fs::remove_dir_all(fleet.path(&format!("lake/outputs/dt={DATE}"))).unwrap();
    fs::remove_dir_all(fleet.path("lake/_work")).unwrap();
    assert!(files_under(&fleet.path("lake/outputs/latest")) == latest);
    fleet.run_on("2027-01-03", &[]).succeeds();
    assert!(
        fleet.read("lake/outputs/latest/a/profile.yaml") == fleet.read("lake/outputs/dt=2027-01-01/a/profile.yaml")
    );
}

#[test]
fn a_result_deleted_before_publishing_fails_its_target() {
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.run(&["--shard", "0/1"]).succeeds();
    fs::remove_dir_all(fleet.path("lake/_work/cache")).unwrap();
    fleet.publish().fails();
    assert_eq!(fleet.rows(Table::Diagnostics)[0]["code"], "result_lost");
}

#[test]
fn a_damaged_table_is_named_and_not_overwritten() {
    let fleet = Fleet::of(&[target("a", "router")]);
    assert!(fleet.publish().fails().contains("has no results for"));
    assert!(!fleet.path("lake").exists());
    let table = format!("lake/functions/dt={DATE}/data.parquet");
    fleet.write(&table, "PAR1");
    assert!(fleet.run(&[]).fails().contains("delete this file"));
    assert_eq!(fleet.read(&table), b"PAR1");
    fs::remove_file(fleet.path(&table)).unwrap();
    fleet.publish().succeeds();
    assert_eq!(fleet.targets_in(Table::Functions), ["a"]);
}
