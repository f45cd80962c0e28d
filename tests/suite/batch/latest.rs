//! `outputs/latest` has the newest good result, whatever befalls the lake.

use std::fs;
use std::os::unix::fs::symlink;

use profmatch::lake::Table;

use super::fleet::{DATE, Fleet, files_under, target};
use crate::support::Expect;

fn pending_files(fleet: &Fleet, holding: &str) -> Vec<String> {
    let files = files_under(&fleet.path("lake/_work/pending")).into_iter();
    let files = files.filter(|(_, json)| String::from_utf8_lossy(json).contains(holding));
    files.map(|(name, _)| format!("lake/_work/pending/{name}")).collect()
}

#[test]
fn a_date_in_the_future_yields_to_real_ones() {
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.run(&[]).succeeds();
    for (date, latest) in [("2972-01-02", "2972-01-02"), ("2972-01-01", "2972-01-02"), ("2026-12-01", DATE)] {
        let warnings = String::from_utf8(fleet.run_on(date, &[]).exits_with(0).stderr).unwrap();
        assert_eq!(warnings.contains("is in the future"), date > DATE);
        assert_eq!(fleet.result("latest/a")["date"], latest);
        fleet.command(&["report", "lake", "--output", "report.html"]).succeeds();
        assert!(
            String::from_utf8(fleet.read("report.html"))
                .unwrap()
                .contains(&format!("{{\"date\":\"{latest}\",\"nights"))
        );
    }
}

#[test]
fn a_back_fill_does_not_pass_a_newer_result_whose_folder_has_gone() {
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.run(&[]).succeeds();
    fs::remove_dir_all(fleet.path(&format!("lake/outputs/dt={DATE}"))).unwrap();
    fleet.run_on("2027-01-01", &[]).succeeds();
    assert_eq!(fleet.result("latest/a")["date"], DATE);
}

#[test]
fn nothing_is_pruned_while_an_entry_has_a_fault() {
    let fleet = Fleet::of(&[target("a", "router"), target("b", "router")]);
    fleet.run(&[]).succeeds();
    for slip in [target("b", "router").replace("name", "Name"), target("a", "router"), target("b/", "router")] {
        fleet.list(&[target("a", "router"), slip]);
        assert!(fleet.run(&["--prune"]).fails().contains("fleet.yaml:3: nothing is pruned"));
        assert_eq!(fleet.result("latest/b")["target"], "b");
    }
    fleet.list(&[target("a", "router")]);
    assert!(fleet.run(&["--prune"]).succeeds().contains("Pruned b, b/, targets[1]\n"));
    assert!(!fleet.path("lake/outputs/latest/b").exists());
}

#[test]
fn editing_a_published_file_changes_no_other() {
    let fleet = Fleet::of(&[target("a", "router"), target("twin", "router")]);
    for date in ["2027-01-01", DATE] {
        fleet.run_on(date, &[]).succeeds();
    }
    let mut expected = files_under(&fleet.path("lake"));
    for file in ["outputs/latest/a/profile.yaml", "outputs/dt=2027-01-01/twin/order.lld.txt"] {
        fleet.write(&format!("lake/{file}"), "edited");
        expected.insert(file.to_owned(), b"edited".to_vec());
    }
    assert!(files_under(&fleet.path("lake")) == expected);
}

#[test]
fn shards_of_one_manifest_are_one_split_wherever_it_is_mounted() {
    let fleet = Fleet::of_size(4);
    for shard in ["0/2", "1/2"] {
        fleet.publish().arg("--all-shards").fails();
        let mount = format!("node{}", &shard[..1]);
        symlink(".", fleet.path(&mount)).unwrap();
        fleet
            .command(&["run", &format!("{mount}/fleet.yaml"), "--out", "lake", "--date", DATE, "--shard", shard])
            .succeeds();
        // Retrying one target neither publishes the split nor stands in for it.
        fleet.run(&["--only", "t0"]).succeeds();
        assert_eq!(fleet.targets_in(Table::Targets), ["t0"]);
    }
    fleet.publish().arg("--all-shards").succeeds();
    assert_eq!(fleet.targets_in(Table::Targets).len(), 4);
}

#[test]
fn what_a_power_cut_takes_from_waiting_results_fails_their_targets() {
    let fleet = Fleet::of_size(4);
    fleet.run(&["--shard", "0/1"]).succeeds();
    let pending = |name: &str| pending_files(&fleet, &format!("{{\"row\":{{\"target\":\"{name}\"")).remove(0);
    let damaged: serde_json::Value = serde_json::from_slice(&fleet.read(&pending("t2"))).unwrap();
    fleet.write(&format!("lake/_work/cache/{}/profile.yaml", damaged["Target"]["result"]["key"].as_str().unwrap()), "");
    fleet.write(&pending("t0"), "");
    fs::remove_file(fleet.path(&pending("t1"))).unwrap();
    fleet.publish().fails();
    let reasons: Vec<_> = fleet.rows(Table::Targets).iter().map(|row| row["held_reason"].to_string()).collect();
    assert_eq!(reasons, ["\"result_lost\"", "\"result_lost\"", "\"result_lost\"", "null"]);

    fleet.run(&["--shard", "0/1"]).succeeds();
    fleet.write(&pending_files(&fleet, "\"receipts\":[{")[0], "");
    assert!(fleet.publish().fails().contains("is damaged"));
    fleet.content().assert_equals(&fleet.undisturbed());
}

#[test]
fn a_rerun_notices_a_table_that_was_damaged_since() {
    let fleet = Fleet::of(&[target("a", "router")]);
    fleet.run(&[]).succeeds();
    let table = format!("lake/function_matches/dt={DATE}/data.parquet");
    fleet.write(&table, &fleet.read(&table)[..100]);
    assert!(fleet.run(&[]).fails().contains("delete this file"));
}
