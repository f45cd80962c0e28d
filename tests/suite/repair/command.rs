//! `profmatch repair` on the demo fleet's programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Expect, profmatch, repo};

pub const TARGETS: [&str; 3] = ["stackvm", "router", "wordfreq"];

pub fn demo(target: &str, file: &str) -> PathBuf {
    repo("datasets/demo").join(target).join(file)
}

pub fn repair(binary: &Path, profile: &Path, output: &Path) -> Command {
    let mut command = profmatch();
    command.args(["repair", "--summary", "json", "--binary"]).arg(binary);
    command.arg("--profile").arg(profile).arg("--output").arg(output);
    command
}

fn stale(target: &str, output: &Path) -> Command {
    repair(&demo(target, "new/binary"), &demo(target, "old/profile.yaml"), output)
}

pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&command.succeeds()).unwrap()
}

pub fn evaluate(target: &str, build: &str, profile: &Path) -> Value {
    let mut command = profmatch();
    command.args(["evaluate", "--format", "json", "--binary"]).arg(demo(target, &format!("{build}/binary")));
    json(command.arg("--truth").arg(demo(target, &format!("{build}/profile.yaml"))).arg("--profile").arg(profile))
}

fn functions(profile: &Path) -> serde_yaml::Value {
    serde_yaml::from_slice::<serde_yaml::Value>(&std::fs::read(profile).unwrap()).unwrap()["functions"].clone()
}

#[test]
fn every_form_of_input_comes_close_to_a_fresh_profile() {
    let folder = TempDir::new().unwrap();
    for target in TARGETS {
        for (input, with_old_binary, output) in
            [("yaml", false, "yaml"), ("yaml", true, "fdata"), ("fdata", true, "yaml")]
        {
            let output = folder.path().join("out").with_extension(output);
            let mut command =
                repair(&demo(target, "new/binary"), &demo(target, &format!("old/profile.{input}")), &output);
            if with_old_binary {
                command.arg("--old-binary").arg(demo(target, "old/binary"));
            }
            let summary = json(&mut command);
            let buckets = ["exact", "matched", "weak", "dropped"]
                .map(|bucket| summary[format!("weight_{bucket}")].as_u64().unwrap());
            assert_eq!(summary["weight_total"], buckets.iter().sum::<u64>());
            let (ours, unrepaired) =
                (evaluate(target, "new", &output), evaluate(target, "new", &demo(target, "old/profile.yaml")));
            let error = |score: &Value| score["edge_error"].as_f64().unwrap();
            assert!(error(&ours) < 0.4 * error(&unrepaired), "{target} {input}: {ours} against {unrepaired}");
        }
    }
}

#[test]
fn a_fresh_profile_keeps_every_count() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.yaml");
    let counts = |profile: &Path| {
        let text = serde_yaml::to_string(&functions(profile)).unwrap();
        text.lines().filter(|line| !line.contains("fid:")).map(str::to_owned).collect::<Vec<_>>()
    };
    for target in TARGETS {
        let profile = demo(target, "new/profile.yaml");
        let summary = json(&mut repair(&demo(target, "new/binary"), &profile, &output));
        assert_eq!((&summary["verdict"], &summary["weight_exact"]), (&"fresh".into(), &summary["weight_total"]));
        assert_eq!(counts(&output), counts(&profile));
    }
}

#[test]
fn a_repair_says_so_and_is_never_called_fresh() {
    let folder = TempDir::new().unwrap();
    let [once, again, back] = ["once.yaml", "again.yaml", "back.yaml"].map(|name| folder.path().join(name));
    stale("stackvm", &once).succeeds();
    assert_eq!(json(&mut repair(&demo("stackvm", "new/binary"), &once, &again))["verdict"], "repaired");
    assert_eq!(std::fs::read(&once).unwrap(), std::fs::read(&again).unwrap());
    repair(&demo("stackvm", "old/binary"), &once, &back).succeeds();
    let origin =
        |path| std::fs::read_to_string(path).unwrap().lines().find(|line| line.contains("origin")).unwrap().to_owned();
    assert!(origin(&once).contains("repaired by profmatch from build") && origin(&once).contains("repairs 1"));
    assert!(origin(&back).ends_with("repairs 2"));
    assert_eq!(origin(&back).split(',').next(), origin(&once).split(',').next());
}

#[test]
fn a_profile_of_another_program_is_refused_and_leaves_the_output_alone() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.yaml");
    std::fs::write(&output, "last night's").unwrap();
    for (binary, profile) in TARGETS.iter().flat_map(|a| TARGETS.iter().map(move |b| (a, b))).filter(|(a, b)| a != b) {
        let result = repair(&demo(binary, "new/binary"), &demo(profile, "old/profile.yaml"), &output).exits_with(1);
        assert!(String::from_utf8_lossy(&result.stdout).contains("\"wrong_binary\""));
        assert!(String::from_utf8_lossy(&result.stderr).contains("is not a profile of"));
    }
    assert_eq!(std::fs::read_to_string(&output).unwrap(), "last night's");
}

#[test]
fn an_old_binary_that_was_not_profiled_is_an_error() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.yaml");
    let message = stale("router", &output).arg("--old-binary").arg(demo("router", "new/binary")).fails();
    assert!(message.contains("recorded on") && !output.exists(), "{message}");
}

#[test]
fn fail_on_gates_the_exit_status_and_still_writes() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.yaml");
    stale("stackvm", &output).args(["--fail-on", "repaired"]).exits_with(1);
    assert!(output.exists());
    stale("stackvm", &output).args(["--fail-on", "thin"]).exits_with(0);
    stale("stackvm", &output).args(["--fail-on", "stale"]).exits_with(2);
}

#[test]
fn hashes_of_an_unknown_release_are_refused_until_a_release_is_named() {
    let folder = TempDir::new().unwrap();
    let [profile, output] = ["in.yaml", "out.yaml"].map(|name| folder.path().join(name));
    let text = std::fs::read_to_string(demo("router", "old/profile.yaml")).unwrap();
    let rehash =
        |line: &str| if line.starts_with("    hash:") { "    hash: 0x1234\n".to_owned() } else { format!("{line}\n") };
    std::fs::write(&profile, text.lines().map(rehash).collect::<String>()).unwrap();
    let mut command = repair(&demo("router", "new/binary"), &profile, &output);
    assert!(command.fails().contains("unknown release") && !output.exists());
    command.args(["--bolt-version", "22"]).succeeds();
}

#[test]
fn a_few_counts_are_thin() {
    let edit = crate::support::edit::Edit::with_runs("main { add; ret }", "main { add; ret }", 5);
    let output = edit.folder.path().join("out.yaml");
    assert_eq!(json(&mut repair(&edit.new.binary, &edit.old.yaml, &output))["verdict"], "thin");
}

#[test]
fn a_profile_without_counts_writes_nothing() {
    let folder = TempDir::new().unwrap();
    let [profile, output] = ["in.yaml", "out.yaml"].map(|name| folder.path().join(name));
    let text = std::fs::read_to_string(demo("router", "old/profile.yaml")).unwrap();
    std::fs::write(&profile, format!("{}functions: []\n...\n", text.split_once("functions:").unwrap().0)).unwrap();
    assert!(repair(&demo("router", "new/binary"), &profile, &output).fails().contains("no counts") && !output.exists());
}

#[test]
fn the_thread_count_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.yaml");
    for target in TARGETS {
        let with = |threads: &str| {
            stale(target, &output).env("RAYON_NUM_THREADS", threads).env("POLARS_MAX_THREADS", threads).succeeds();
            std::fs::read(&output).unwrap()
        };
        assert!(with("1") == with("7"));
    }
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn stock_llvm_bolt_takes_a_repair_as_fresh() {
    let folder = TempDir::new().unwrap();
    for (target, name) in TARGETS.iter().flat_map(|target| ["out.yaml", "out.fdata"].map(|name| (target, name))) {
        let output = folder.path().join(name);
        stale(target, &output).succeeds();
        let mut bolt = Command::new("llvm-bolt-22");
        let result =
            bolt.arg(demo(target, "new/binary")).arg("-data").arg(&output).args(["-o", "/dev/null"]).exits_with(0);
        let log = String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned();
        // llvm-bolt takes fdata's `[unknown]` caller for a function that it cannot find, in its own profiles too.
        let log = if name == "out.fdata" { log.replace("profile for 1 objects was ignored", "") } else { log };
        assert!(log.contains("non-empty execution profile"), "{log}");
        assert!(!log.contains("invalid (possibly stale)") && !log.contains("was ignored"), "{log}");
    }
}
