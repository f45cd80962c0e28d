//! What the verdict follows from.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use super::command::{demo, json, repair};
use crate::support::edit::Edit;
use crate::support::{Expect, profmatch, repo};

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn onto_router(text: &str) -> (std::process::Command, TempDir) {
    onto(&demo("router", "new/binary"), text)
}

fn onto(binary: &Path, text: &str) -> (std::process::Command, TempDir) {
    let folder = TempDir::new().unwrap();
    let [profile, output] = ["in.yaml", "out.yaml"].map(|name| folder.path().join(name));
    std::fs::write(&profile, text).unwrap();
    (repair(binary, &profile, &output), folder)
}

fn with_line(text: &str, key: &str, value: &str) -> String {
    text.lines()
        .map(|line| if line.trim_start().starts_with(key) { format!("  {key} {value}\n") } else { format!("{line}\n") })
        .collect()
}

fn loss(summary: &Value) -> f64 {
    summary["expected_loss"].as_f64().unwrap()
}

#[test]
fn a_build_id_alone_makes_nothing_fresh() {
    let new = read(&demo("router", "new/profile.yaml"));
    let id = new.lines().find_map(|line| line.trim().strip_prefix("binary-build-id:")).unwrap();
    let (mut command, _folder) =
        onto_router(&with_line(&read(&demo("router", "old/profile.yaml")), "binary-build-id:", id));
    assert_ne!(json(&mut command)["verdict"], "fresh");
}

#[test]
fn a_stub_with_an_entry_count_leaves_a_sampled_fresh_profile_as_it_is() {
    let (binary, stub) = (repo("tests/fixtures/propeller/new"), "printf@PLT");
    // Counts that no longer balance, as sampling leaves them.
    let text = read(&binary.with_extension("yaml"));
    let mut parts = text.split("cnt: ");
    let first = parts.next().unwrap().to_owned();
    let noisy = parts.zip((1..10).cycle()).fold(first, |text, (rest, digit)| match rest.starts_with('0') {
        true => format!("{text}cnt: {rest}"),
        false => format!("{text}cnt: {digit}{rest}"),
    });
    let entry = format!("  - name: '{stub}'\n    fid: 9999\n    hash: 0x0\n    exec: 5000\n    nblocks: 0\n...\n");
    let (mut command, folder) = onto(&binary, &noisy.replace("...\n", &entry));
    let summary = json(&mut command);
    assert_eq!((&summary["verdict"], &summary["weight_exact"]), (&"fresh".into(), &summary["weight_total"]));
    let edges = |text: &str| text.lines().filter(|line| line.contains("succ:")).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(edges(&read(&folder.path().join("out.yaml"))), edges(&noisy));
}

#[test]
fn weight_that_finds_no_function_counts_as_loss() {
    let kept = "main { call f; call g; ret } g { cmp 1; je 30 out; add; out: ret }";
    let edit = Edit::new(&format!("{kept} f {{ again: imul; cmp 9; jl 90 again; ret }}"), &kept.replace("call f;", ""));
    let summary = json(&mut repair(&edit.new.binary, &edit.old.yaml, &edit.folder.path().join("out.yaml")));
    assert!(loss(&summary) > 0.3 && summary["verdict"] == "reprofile", "{summary}");
}

#[test]
fn thinness_is_judged_before_any_weight_and_outlasts_a_repair() {
    let merged = |edit: &Edit, weight: &str| {
        let mut command = profmatch();
        command
            .args(["merge", "--summary", "json", "--binary"])
            .arg(&edit.new.binary)
            .arg("--profile")
            .arg(&edit.old.yaml);
        json(command.args(["--weight", weight, "--output"]).arg(edit.folder.path().join("merged.yaml")))["verdict"]
            .clone()
    };
    let (old, new) = ("main { cmp 1; je 40 out; add; out: ret }", "main { cmp 1; je 40 out; add shl; out: ret }");
    let (few, many) = (Edit::with_runs(old, new, 5), Edit::with_runs(old, new, 5000));
    assert_eq!([merged(&few, "1000000"), merged(&many, "0.001")], ["thin", "repaired"]);
    let [inflated, output] = ["merged.yaml", "out.yaml"].map(|name| few.folder.path().join(name));
    assert_eq!(json(&mut repair(&few.new.binary, &inflated, &output))["verdict"], "thin");
}

#[test]
fn a_chain_of_repairs_carries_its_loss_forward_until_it_would_do_harm() {
    let old = read(&demo("router", "old/profile.yaml"));
    let after = |loss: f64| {
        with_line(
            &old,
            "profile-origin:",
            &format!("'repaired by profmatch from build 12ab, expected loss {loss}, repairs 3'"),
        )
    };
    let (mut command, _folder) = onto_router(&old);
    let own = loss(&json(&mut command));
    let (mut command, folder) = onto_router(&after(0.25));
    let chained = json(&mut command);
    assert!(own > 0.0 && (loss(&chained) - own - 0.25).abs() < 1e-9 && chained["verdict"] == "reprofile", "{chained}");
    assert!(
        read(&folder.path().join("out.yaml")).contains(&format!("build 12ab, expected loss {:.4},", loss(&chained)))
    );

    let (mut command, folder) = onto_router(&after(1.0));
    assert!(command.fails().contains("worse on") && !folder.path().join("out.yaml").exists());
}

#[test]
fn a_few_clock_samples_are_refused_only_where_the_code_that_ran_shows_pgo() {
    // A compiler with a profile moves rare code to the end, from where it jumps back.
    let function = |name: &str, has_profile: bool| {
        let rare = |at| format!("rare{at}: neg imul; jmp on{at};");
        let inline = |at| if has_profile { String::new() } else { format!("jmp on{at}; rare{at}: neg imul;") };
        let tests = (0..30).map(|at| format!("add xor; cmp {at}; je 1 rare{at}; {} on{at}: shl;", inline(at)));
        let end: String = (0..30).filter(|_| has_profile).map(rare).collect();
        format!("{name} {{ {} ret; {end} ret }}", tests.collect::<String>())
    };
    for has_profile in [false, true] {
        let library: String = (0..20).map(|at| function(&format!("unused{at}"), !has_profile)).collect();
        let program = format!("{} {} {library}", function("main", has_profile), function("other", has_profile));
        let edit = crate::support::edit::Edit::with_runs(&program, &program, 1);
        let samples = edit.folder.path().join("clock.fdata");
        std::fs::write(&samples, "no_lbr cpu-clock:\n1 main 0 300\n1 other 0 200\n").unwrap();
        let refusal = edit.repair_from(&samples, true, &Default::default()).repair.refusal();
        assert_eq!(refusal.map(|it| it.code).as_deref(), has_profile.then_some("harmful"));
    }
}
