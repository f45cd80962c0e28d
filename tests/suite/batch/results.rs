//! What a good run leaves.

use profmatch::binary::{Binary, OpenOptions};
use profmatch::lake::Table;
use profmatch::profile::{self, Builds};

use super::fleet::{DATE, Fleet, PROGRAMS, sum, target, target_with};
use crate::support::Expect;

const BUCKETS: [&str; 4] = ["weight_exact", "weight_matched", "weight_weak", "weight_dropped"];

fn weight_of(fleet: &Fleet, build: &str) -> u64 {
    let binary = Binary::open(&fleet.path(&format!("{build}/binary")), &OpenOptions::default()).unwrap();
    let builds = Builds { new: &binary, old: None, bolted: None };
    profile::load(&[fleet.path(&format!("{build}/profile.yaml"))], builds).unwrap().profile.weight()
}

#[test]
fn the_demo_fleet_is_repaired_and_its_ledger_adds_up() {
    let fleet = Fleet::demo();
    let summary = fleet.run(&[]).succeeds();
    assert!(summary.contains("3 ok, 0 failed"), "{summary}");
    for name in PROGRAMS {
        let (row, matches) = (fleet.row(name), fleet.rows_of(name, Table::FunctionMatches));
        assert_eq!(row["status"], "ok");
        assert_eq!(row["weight_total"], sum(&matches, "weight"));
        assert_eq!(row["weight_total"], BUCKETS.iter().map(|bucket| row[bucket].as_u64().unwrap()).sum::<u64>());
        BUCKETS.iter().for_each(|bucket| assert_eq!(row[bucket], sum(&matches, bucket)));
        assert_eq!(row["weight_written"], sum(&fleet.rows_of(name, Table::Functions), "weight"));
        assert_eq!(row["output"], format!("outputs/dt={DATE}/{name}/profile.yaml"));
        assert!(row["peak_memory_bytes"].as_u64().unwrap() > 1 << 20);
    }
    assert_eq!(fleet.row("stackvm")["weight_total"], weight_of(&fleet, "stackvm/old"));
    assert_eq!(fleet.row("router")["weight_total"], weight_of(&fleet, "router/old"));
    assert_eq!(fleet.last_run()["weight_total"], sum(&fleet.rows(Table::Targets), "weight_total"));

    let has = |table, columns: [&str; 2], values: [&str; 2]| {
        fleet.rows(table).iter().any(|row| row[columns[0]] == values[0] && row[columns[1]] == values[1])
    };
    assert!(has(Table::FunctionMatches, ["old_name", "new_name"], ["table_get", "table_lookup"]));
    assert!(has(Table::BlockMatches, ["old_name", "new_name"], ["table_get", "table_lookup"]));
    assert!(has(Table::CallArcs, ["caller", "callee"], ["native_remember/1", "table_lookup"]));
    assert!(has(Table::Functions, ["demangled_name", "namespace"], ["http::Parser::parse()", "http::Parser"]));
}

#[test]
fn outputs_are_those_of_the_single_commands() {
    let fleet = Fleet::of(&[target("a", "stackvm"), target_with("b", "stackvm", "output_format: fdata")]);
    fleet.run(&[]).succeeds();
    let inputs = ["--binary", "stackvm/new/binary", "--profile", "stackvm/old/profile.yaml"];
    for (file, command) in [
        ("a/profile.yaml", &["repair"][..]),
        ("b/profile.fdata", &["repair"]),
        ("a/order.bolt.txt", &["order", "--format", "bolt"]),
        ("a/order.lld.txt", &["order", "--format", "lld"]),
    ] {
        fleet.command(command).args(inputs).args(["--output", file]).succeeds();
        assert!(fleet.read(file) == fleet.read(&format!("lake/outputs/latest/{file}")), "{file}");
        assert!(fleet.read(file) == fleet.read(&format!("lake/outputs/dt={DATE}/{file}")), "{file}");
    }
}

#[test]
fn threads_and_memory_do_not_change_the_rows() {
    let fleet = Fleet::demo();
    let expected = fleet.undisturbed();
    for options in [&["--jobs", "1"][..], &["--jobs", "7"], &["--memory", "1M"]] {
        fleet.run(options).arg("--no-cache").succeeds();
        fleet.content().assert_equals(&expected);
    }
}

#[test]
fn globs_weights_and_half_lives_scale_the_input() {
    let fleet = Fleet::demo();
    for host in ["a", "b", "c"] {
        fleet.write(&format!("hosts/{host}/today.yaml"), fleet.read("stackvm/old/profile.yaml"));
    }
    std::os::unix::fs::symlink("hosts/b", fleet.path("link")).unwrap();
    std::os::unix::fs::symlink("..", fleet.path("hosts/a/loop")).unwrap();
    fleet.write(
        "fleet.yaml",
        "defaults: { binary: stackvm/new/binary }
targets:
  - { name: glob, profile: hosts/*/to?ay.yaml }
  - { name: overlapping, profile: ['hosts/[ab]/today.yaml', hosts/a/today.yaml] }
  - { name: by_other_paths, profile: ['hosts/**/*.yaml', 'hosts/a/../*/today.yaml', ./link/today.yaml, 'l*/*.yaml'] }
  - { name: across_entries, profiles: [{ profile: 'hosts/*/*' }, { profile: 'link/*' }, { profile: hosts/c/today.yaml, weight: 5 }] }
  - name: decayed
    weight: 1000
    half_life_days: 7
    profiles:
      - { profile: stackvm/old/profile.yaml, profile_date: 2026-12-06, weight: 8 }
      - { profile: stackvm/new/profile.yaml, profile_date: 2026-12-20 }
",
    );
    fleet.run(&[]).succeeds();
    let (old, new) = (weight_of(&fleet, "stackvm/old"), weight_of(&fleet, "stackvm/new"));
    assert_eq!(fleet.row("glob")["weight_total"], 3 * old);
    assert_eq!(fleet.row("overlapping")["weight_total"], 2 * old);
    assert_eq!(fleet.row("by_other_paths")["weight_total"], 3 * old);
    assert_eq!(fleet.row("across_entries")["weight_total"], 7 * old);
    let decayed = fleet.row("decayed");
    assert_eq!(decayed["weight_total"], 2 * old + new);
    assert_eq!((&decayed["service_weight"], &decayed["profile_date"]), (&1000.0.into(), &"2026-12-20".into()));
    let mut second = fleet.rows_of("decayed", Table::FunctionMatches);
    second.retain(|row| row["profile"] == 1);
    assert_eq!(sum(&second, "weight"), new);
}

#[test]
fn matching_options_come_from_the_manifest_and_the_command_line() {
    let fleet = Fleet::of(&[
        target("plain", "stackvm"),
        target_with("all", "stackvm", "all_functions: true, skip_stage: name_and_hash"),
    ]);
    let uses =
        |name, method: &str| fleet.rows_of(name, Table::FunctionMatches).iter().any(|row| row["method"] == method);
    fleet.run(&[]).succeeds();
    assert!(uses("plain", "name_and_hash") && !uses("all", "name_and_hash"));
    assert!(fleet.rows_of("plain", Table::Functions).iter().all(|row| row["weight"] != 0));
    assert!(fleet.rows_of("all", Table::Functions).iter().any(|row| row["weight"] == 0));
    fleet.run(&["--skip-stage", "name_and_hash"]).succeeds();
    assert!(!uses("plain", "name_and_hash"));
}

#[test]
fn bad_usage_exits_with_2_and_writes_nothing() {
    let fleet = Fleet::demo();
    for options in [
        ["--only", "nobody"],
        ["--shard", "2/2"],
        ["--jobs", "0"],
        ["--memory", "lots"],
        ["--fail-on", "x"],
        ["--timeout", "10"],
        ["--timeout", "0s"],
        ["--max-loss", "10"],
        ["--max-loss", "NaN"],
    ] {
        fleet.run(&options).exits_with(2);
    }
    fleet.run_on("02/01/2027", &[]).exits_with(2);
    fleet.command(&["run", "fleet.yaml", "--out", "lake", "--shard", "0/2"]).exits_with(2);
    assert!(!fleet.path("lake").exists());
}
