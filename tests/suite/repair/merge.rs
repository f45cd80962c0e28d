//! `profmatch merge`

use std::process::Command;

use tempfile::TempDir;

use super::command::{demo, json};
use crate::support::program::{Build, Program};
use crate::support::{Expect, profmatch};

/// Two old builds that each ran one half of the workload, and the new one that runs both.
fn builds(folder: &TempDir) -> [Build; 3] {
    [("a", 100, "add"), ("b", 0, "add shl"), ("new", 50, "add shl xor")].map(|(name, percent, work)| {
        let text = format!("main {{ {work} test; je {percent} second; call f; ret; second: call g; ret }} f {{ neg {work}; ret }} g {{ not; ret }}");
        Program::parse(&text).build(&folder.path().join(name), 1000)
    })
}

fn merge(new: &Build) -> Command {
    let mut command = profmatch();
    command
        .args(["merge", "--summary", "json", "--binary"])
        .arg(&new.binary)
        .arg("--output")
        .arg(new.binary.with_extension("fdata"));
    command
}

fn calls_to(new: &Build, callee: &str) -> u64 {
    let text = std::fs::read_to_string(new.binary.with_extension("fdata")).unwrap();
    let records = text.lines().filter(|line| line.contains(&format!(" 1 {callee} 0 ")));
    records.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn each_profile_has_its_own_old_binary_and_weight() {
    let folder = TempDir::new().unwrap();
    let [a, b, new] = builds(&folder);
    let mut command = merge(&new);
    command.arg("--profile").arg(&a.yaml).args(["--weight", "0.5"]);
    let summary = json(command.arg("--profile").arg(&b.fdata).args(["--weight", "3", "--old-binary"]).arg(&b.binary));
    assert_eq!([calls_to(&new, "g"), calls_to(&new, "f")], [500, 3000]);
    // Each run enters two functions, takes one branch and makes one call.
    assert_eq!(summary["weight_total"], 4 * 3500);
}

#[test]
fn many_files_of_one_build_are_summed() {
    let folder = TempDir::new().unwrap();
    let [a, _, new] = builds(&folder);
    let mut command = merge(&new);
    for number in 0..50 {
        let copies = ["a", "b"].map(|name| folder.path().join(format!("{name}{number}.fdata")));
        copies.iter().for_each(|copy| std::fs::hard_link(&a.fdata, copy).unwrap());
        command.arg("--profile").args(copies).arg("--old-binary").arg(&a.binary);
    }
    command.succeeds();
    assert_eq!(calls_to(&new, "g"), 100_000);
}

#[test]
fn clock_samples_add_to_branches() {
    let folder = TempDir::new().unwrap();
    let [a, b, new] = builds(&folder);
    std::fs::write(&b.fdata, "no_lbr cycles\n1 f 0 20000\n").unwrap();
    let alone = json(merge(&new).arg("--profile").arg(&a.yaml));
    let mixed = json(merge(&new).arg("--profile").arg(&a.yaml).arg("--profile").arg(&b.fdata));
    assert_eq!(mixed["weight_total"], alone["weight_total"].as_u64().unwrap() + 20_000);
    assert!(mixed["weight_written"].as_u64() > alone["weight_written"].as_u64());
    assert!(!std::fs::read_to_string(new.binary.with_extension("fdata")).unwrap().contains("no_lbr"));
}

#[test]
fn clock_samples_and_branches_of_one_build_merge_in_either_order() {
    let folder = TempDir::new().unwrap();
    let [a, _, new] = builds(&folder);
    let clock = folder.path().join("clock.fdata");
    std::fs::write(&clock, "no_lbr cycles\n1 f 0 20000\n").unwrap();
    let merged = |profiles: [&std::path::Path; 2]| {
        let mut command = merge(&new);
        for profile in profiles {
            command.arg("--profile").arg(profile).arg("--old-binary").arg(&a.binary);
        }
        json(&mut command)
    };
    assert_eq!(merged([&a.fdata, &clock]), merged([&clock, &a.fdata]));
}

#[test]
fn one_foreign_profile_fails_the_merge() {
    let folder = TempDir::new().unwrap();
    let [a, _, new] = builds(&folder);
    let foreign = demo("router", "old/profile.yaml");
    let message =
        merge(&new).arg("--profile").arg(&a.yaml).arg("--profile").arg(&foreign).args(["--weight", "1e-9"]).fails();
    assert!(message.contains("router/old/profile.yaml: is not a profile of"), "{message}");
}

#[test]
fn an_option_needs_a_profile_of_its_own() {
    let folder = TempDir::new().unwrap();
    let [a, _, new] = builds(&folder);
    merge(&new).args(["--weight", "2", "--profile"]).arg(&a.yaml).exits_with(2);
    merge(&new).arg("--profile").arg(&a.yaml).args(["--weight", "2", "--weight", "3"]).exits_with(2);
    merge(&new).arg("--profile").arg(&a.yaml).args(["--weight", "0"]).exits_with(2);
}
