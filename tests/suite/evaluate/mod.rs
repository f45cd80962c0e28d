//! `profmatch evaluate` and the block orders behind it.

mod block_order;

use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::binary::{Binary, OpenOptions};
use profmatch::evaluate::{evaluate, evaluate_without_binary};
use profmatch::profile::{self, Builds, Profile};
use serde_json::Value;

use crate::support::{Expect, profmatch, repo};

const TARGETS: [&str; 3] = ["stackvm", "router", "wordfreq"];

fn demo(target: &str, file: &str) -> PathBuf {
    repo(&format!("datasets/demo/{target}/{file}"))
}

fn command(target: &str, truth: &str, profile: &Path) -> Command {
    let mut command = profmatch();
    command.arg("evaluate").arg("--binary").arg(demo(target, "new/binary"));
    command.arg("--truth").arg(demo(target, truth)).arg("--profile").arg(profile);
    command
}

fn scores(target: &str, profile: &str) -> Value {
    let mut command = command(target, "new/profile.yaml", &demo(target, profile));
    serde_json::from_str(&command.args(["--format", "json", "--top", "1000"]).succeeds()).unwrap()
}

fn fresh(target: &str) -> (Binary, Profile) {
    let binary = Binary::open(&demo(target, "new/binary"), &OpenOptions::default()).unwrap();
    let loaded = profile::load(&[demo(target, "new/profile.yaml")], Builds { new: &binary, old: None, bolted: None });
    (binary, loaded.unwrap().profile)
}

/// Exchanges the counts of the two arms of every branch in one function.
fn with_swapped_arms(profile: &Profile, name: &str) -> Profile {
    let mut profile = profile.clone();
    for block in &mut profile.functions.iter_mut().find(|function| function.name == name).unwrap().blocks {
        if let [taken, not_taken] = &mut block.successors[..] {
            std::mem::swap(&mut taken.count, &mut not_taken.count);
        }
    }
    profile
}

#[test]
fn a_fresh_profile_scores_full_marks_in_either_format() {
    for (target, file) in
        TARGETS.iter().flat_map(|target| [(target, "new/profile.yaml"), (target, "new/profile.fdata")])
    {
        let scores = scores(target, file);
        for (key, value) in
            [("overlap", 1.0), ("gain_kept", 1.0), ("missed_hot", 0.0), ("false_hot", 0.0), ("rejected", 0.0)]
        {
            assert_eq!(scores[key].as_f64(), Some(value), "{key} of {target}/{file}");
        }
    }
}

#[test]
fn the_functions_costs_add_up_to_the_loss() {
    let scores = scores("stackvm", "old/profile.yaml");
    let sum =
        |key: &str| scores["functions"].as_array().unwrap().iter().map(|row| row[key].as_f64().unwrap()).sum::<f64>();
    assert!(scores["rejected"].as_u64() > Some(0) && scores["overlap"].as_f64() < Some(0.9), "{scores}");
    assert!((sum("gain_lost") + scores["gain_kept"].as_f64().unwrap() - 1.0).abs() < 1e-4);
    assert!((sum("edge_error") + scores["overlap"].as_f64().unwrap() - 1.0).abs() < 1e-4);
}

#[test]
fn the_function_with_wrong_counts_is_listed_first_and_alone_loses_gain() {
    let (binary, truth) = fresh("stackvm");
    let culprit = truth.functions.iter().max_by_key(|function| function.weight(truth.header.kind)).unwrap();
    let evaluation = evaluate(&binary, &truth, &with_swapped_arms(&truth, &culprit.name)).unwrap();
    let ((first, worst), rest) = evaluation.functions.split_first().unwrap();
    assert_eq!(binary.function(*first).name, culprit.name);
    assert!(worst.taken > worst.taken_fresh);
    assert!(rest.iter().all(|(_, tally)| tally.taken == tally.taken_fresh));
}

#[test]
fn scaling_every_count_changes_nothing_and_no_counts_keep_nothing() {
    let (binary, truth) = fresh("router");
    let mut scaled = truth.clone();
    for block in scaled.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.count *= 1024;
        block.successors.iter_mut().for_each(|edge| edge.count *= 1024);
        block.calls.iter_mut().for_each(|call| call.count *= 1024);
    }
    let evaluation = evaluate(&binary, &truth, &scaled).unwrap();
    assert_eq!((evaluation.overlap(), evaluation.gain_kept()), (1.0, Some(1.0)));
    let evaluation = evaluate(&binary, &truth, &Profile::default()).unwrap();
    assert_eq!((evaluation.overlap(), evaluation.gain_kept()), (0.0, Some(0.0)));
}

#[test]
fn two_profiles_alone_give_nearly_the_scores_that_the_binary_does() {
    for target in TARGETS {
        let (binary, truth) = fresh(target);
        let culprit = truth.functions.iter().max_by_key(|function| function.weight(truth.header.kind)).unwrap();
        let profile = with_swapped_arms(&truth, &culprit.name);
        let (exact, estimate) =
            (evaluate(&binary, &truth, &profile).unwrap(), evaluate_without_binary(&truth, &profile).unwrap());
        assert!((exact.overlap() - estimate.overlap()).abs() < 1e-9, "{target}");
        let (exact, estimate) = (exact.gain_kept().unwrap(), estimate.gain_kept().unwrap());
        assert!((exact - estimate).abs() < 0.25 * (1.0 - exact), "{target}: {exact} and {estimate}");
    }
}

#[test]
fn a_truth_of_another_build_is_refused() {
    let error = command("wordfreq", "old/profile.yaml", &demo("wordfreq", "new/profile.yaml")).fails();
    assert!(error.contains("old/profile.yaml: ") && error.contains("of the true profile does not fit"), "{error}");
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn scores_agree_with_what_llvm_bolt_makes_of_the_profile() {
    for target in TARGETS {
        let mut judge = Command::new(repo("benches/score.py"));
        judge.args(["new/binary", "new/profile.yaml", "old/profile.yaml"].map(|file| demo(target, file)));
        let theirs: Value = serde_json::from_str(&judge.succeeds()).unwrap();
        let ours = scores(target, "old/profile.yaml");
        for key in ["gain_kept", "edge_error", "missed_hot", "false_hot", "rejected"] {
            let difference = ours[key].as_f64().unwrap() - theirs[key].as_f64().unwrap();
            assert!(difference.abs() < 0.005, "{key} of {target}: {} and {}", ours[key], theirs[key]);
        }
    }
}
