//! A rerun redoes only what changed.

use std::fs;

use profmatch::lake::Table;

use super::fleet::{Fleet, files_under, target, target_with};
use crate::support::Expect;

fn cached_by(fleet: &Fleet, options: &[&str]) -> u64 {
    fleet.run(options).succeeds();
    fleet.last_run()["targets_cached"].as_u64().unwrap()
}

#[test]
fn work_is_keyed_by_content_and_options() {
    let fleet = Fleet::demo();
    assert_eq!(cached_by(&fleet, &[]), 0);
    let first = fleet.content();
    assert_eq!(cached_by(&fleet, &[]), 3);
    fleet.write("router/new/binary", fleet.read("router/new/binary"));
    assert_eq!(cached_by(&fleet, &[]), 3);
    assert_eq!(cached_by(&fleet, &["--no-cache"]), 0);
    fleet.content().assert_equals(&first);

    // The same size and time, but another count.
    let profile = fleet.path("stackvm/old/profile.yaml");
    let (text, time) = (fs::read_to_string(&profile).unwrap(), profile.metadata().unwrap().modified().unwrap());
    let before = fleet.row("stackvm")["weight_total"].as_u64().unwrap();
    fs::write(&profile, text.replacen("cnt: 1 ", "cnt: 2 ", 1)).unwrap();
    fs::File::open(&profile).unwrap().set_modified(time).unwrap();
    assert_eq!(cached_by(&fleet, &[]), 2);
    assert_eq!(fleet.row("stackvm")["weight_total"], before + 1);
    assert_eq!(cached_by(&fleet, &["--ignore-hash"]), 0);
}

#[test]
fn an_unchanged_rerun_leaves_the_large_tables_alone_but_takes_new_weights() {
    let absent = "  - { name: absent, binary: nowhere, profile: nowhere }\n".to_owned();
    let fleet = Fleet::of(&[target("a", "router"), absent.clone()]);
    fleet.run(&[]).fails();
    let written =
        || fleet.path("lake/block_matches/dt=2027-01-02/data.parquet").metadata().unwrap().modified().unwrap();
    let first = written();
    fleet.list(&[target_with("a", "router", "weight: 7"), absent]);
    fleet.run(&["--prune"]).fails();
    assert_eq!(written(), first);
    assert_eq!(fleet.row("a")["service_weight"], 7.0);
    assert_eq!(fleet.row("a")["run_id"], fleet.rows(Table::BlockMatches)[0]["run_id"]);
}

#[test]
fn a_result_serves_another_name_and_folder_and_its_messages_follow() {
    let entry = |name: &str| format!("  - {{ name: {name}, binary: {name}/binary, profile: {name}/profile.yaml }}\n");
    let fleet = Fleet::demo();
    for name in ["first", "second"] {
        fleet.write(&format!("{name}/binary"), fleet.read("router/new/binary"));
        fleet.write(&format!("{name}/profile.yaml"), fleet.read("stackvm/old/profile.yaml"));
        fleet.list(&[entry(name)]);
        fleet.run(&[]).fails();
    }
    assert_eq!(fleet.last_run()["targets_cached"], 1);
    let diagnostic = &fleet.rows_of("second", Table::Diagnostics)[0];
    assert_eq!(diagnostic["input"], "second/profile.yaml");
    assert!(diagnostic["message"].as_str().unwrap().contains("second/binary"), "{diagnostic}");
}

#[test]
fn a_rerun_restores_whatever_was_deleted_or_overwritten() {
    let fleet = Fleet::demo();
    let expected = fleet.undisturbed();
    fleet.run(&[]).succeeds();
    for folder in ["outputs", "function_matches", "targets", "_work"] {
        fs::remove_dir_all(fleet.path("lake").join(folder)).unwrap();
        fleet.run(&[]).succeeds();
        fleet.content().assert_equals(&expected);
    }
    fleet.write("lake/outputs/latest/router/profile.yaml", "overwritten in place");
    assert_eq!(cached_by(&fleet, &[]), 3);
    fleet.content().assert_equals(&expected);
}

#[test]
fn the_work_folder_does_not_grow_with_the_nights() {
    let fleet = Fleet::of(&[target("a", "stackvm")]);
    let files_after = |night: u32| {
        fleet.run_on(&format!("2027-01-0{night}"), &["--name-distance", &night.to_string()]).succeeds();
        files_under(&fleet.path("lake/_work")).len()
    };
    let counts: Vec<_> = (1..=5).map(files_after).collect();
    assert!(counts[0] < counts[1] && counts[1..].iter().all(|count| *count == counts[1]), "{counts:?}");
}
