//! The call graph and `profmatch order`.

mod algorithms;
mod real_tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Expect, profmatch, repo};

fn fixture(file: &str) -> PathBuf {
    repo(&format!("tests/fixtures/propeller/{file}"))
}

fn command(binary: &Path, input: &str, file: &Path) -> Command {
    let mut command = profmatch();
    command.arg("order").arg("--binary").arg(binary).arg(input).arg(file);
    command
}

/// What the command writes, and its warnings.
fn written(command: &mut Command) -> (String, String) {
    let output = tempfile::NamedTempFile::new().unwrap();
    let warnings = command.arg("--output").arg(output.path()).exits_with(0).stderr;
    (fs::read_to_string(output.path()).unwrap(), String::from_utf8(warnings).unwrap())
}

fn from_profile(profile: &str, arguments: &[&str]) -> String {
    written(command(&fixture("new"), "--profile", &fixture(profile)).args(arguments)).0
}

fn from_stale_order(text: &str, arguments: &[&str]) -> (String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    written(command(&fixture("new"), "--stale-order", file.path()).args(arguments))
}

#[test]
fn a_stale_profile_gives_the_new_names_under_every_algorithm() {
    for algorithm in ["pages", "cdsort", "hfsort"] {
        let order = from_profile("old.yaml", &["--algorithm", algorithm]);
        for name in ["scan", "settle_up", "audit", "weigh/1", "weigh/2"] {
            assert_eq!(order.lines().filter(|line| *line == name).count(), 1, "{name} in {algorithm}'s\n{order}");
        }
        assert!(!order.contains("settle\n") && !order.contains("@PLT"), "{order}");
    }
}

#[test]
fn lld_gets_plain_symbols_once() {
    let order = from_profile("new.yaml", &["--format", "lld"]);
    assert_eq!(order.lines().filter(|line| line.starts_with("weigh")).collect::<Vec<_>>(), ["weigh"]);
}

#[test]
fn the_graph_formats_have_the_call_counts() {
    let graph = from_profile("new.yaml", &["--format", "lld-graph"]);
    assert!(graph.lines().any(|line| line == "main scan 50") && graph.contains("scan audit 18550\n"), "{graph}");
    let dot = from_profile("new.yaml", &["--format", "dot", "--top", "2"]);
    assert_eq!(dot.matches(" -> ").count(), 2);
    assert_eq!(dot.matches(r#"[label="21225""#).count(), 2, "{dot}");
}

#[test]
fn a_stale_order_keeps_its_sequence_and_data_and_reports_what_is_gone() {
    let old = fixture("old");
    let (order, warnings) =
        from_stale_order("settle\nweigh\nsink\ngone\nscan\nweigh\n", &["--old-binary", old.to_str().unwrap()]);
    assert_eq!(order, "settle_up\nweigh\nsink\nscan\n");
    assert!(warnings.contains("`gone` is not in the new binary"), "{warnings}");
    assert_eq!(from_stale_order("weigh\nscan.llvm.1234\n", &["--format", "bolt"]).0, "weigh/1\nweigh/2\nscan\n");
}

#[test]
fn a_stale_order_may_be_saved_in_any_editor() {
    assert_eq!(
        from_stale_order("\u{feff}scan \r\n\r\n# hot\r\n\tmain", &[]),
        ("scan\nmain\n".to_owned(), String::new())
    );
}

#[test]
fn rust_hashes_are_carried_without_a_profile() {
    let demo = |file: &str| repo(&format!("datasets/demo/wordfreq/{file}"));
    let order_of = |build: &str| {
        let (binary, profile) = (demo(&format!("{build}/binary")), demo(&format!("{build}/profile.yaml")));
        written(command(&binary, "--profile", &profile).args(["--format", "lld"])).0
    };
    let (old, new, file) = (order_of("old"), order_of("new"), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, &old).unwrap();
    let carried = written(&mut command(&demo("new/binary"), "--stale-order", file.path())).0;
    assert!(carried.lines().filter(|line| !old.contains(line) && new.contains(line)).count() >= 2, "{old}\n{carried}");
}

#[test]
fn an_order_of_another_program_fails_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (stale, output) = (folder.path().join("stale.txt"), folder.path().join("new.txt"));
    fs::write(&stale, "parse_query\nrender_page\n").unwrap();
    let mut command = command(&fixture("new"), "--stale-order", &stale);
    assert!(command.arg("--output").arg(&output).fails().contains("names nothing"));
    assert!(!output.exists());
    command.args(["--format", "dot"]).exits_with(2);
}

#[test]
#[ignore = "needs cc"]
fn a_stale_name_that_fits_several_functions_lists_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"int a(void) asm("f.llvm.7"); int a(void) { return 1; } int b(void) asm("f.llvm.8"); int b(void) { return 2; }
        int c(void) asm("f.llvm.9"); int c(void) { return 3; } int main(void) { return 0; }"#;
    fs::write(folder.path().join("a.c"), source).unwrap();
    fs::write(folder.path().join("old"), "f.llvm.1\nmain\nf.llvm.9\n").unwrap();
    Command::new("cc").current_dir(&folder).args(["a.c", "-o", "app"]).succeeds();
    let (order, warnings) =
        written(&mut command(&folder.path().join("app"), "--stale-order", &folder.path().join("old")));
    let mut lines = Vec::from_iter(order.lines());
    lines[..2].sort_unstable();
    assert_eq!(lines, ["f.llvm.7", "f.llvm.8", "main", "f.llvm.9"]);
    assert!(warnings.contains("fit several functions"), "{warnings}");
}
