//! `--overrides`, and the manifest key.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::command::json;
use crate::support::edit::Edit;
use crate::support::{Expect, profmatch};

/// `a` and `b` keep their names and their bodies, so only an owner can know that they traded roles.
fn twins() -> Edit {
    let program =
        "main { call a; call _Z1bi; ret } a { cmp 1; je 10 x; add; x: ret } _Z1bi { cmp 1; je 90 x; add; x: ret }
        _Z1ci { ret } _Z1cl { ret }";
    Edit::new(program, program)
}

fn with(edit: &Edit, overrides: impl AsRef<[u8]>, arguments: &[&str]) -> Command {
    fs::write(edit.folder.path().join("overrides.yaml"), overrides).unwrap();
    let mut command = profmatch();
    command.current_dir(&edit.folder).args(arguments).args(["--overrides", "overrides.yaml", "--binary"]);
    command.arg(&edit.new.binary).arg("--profile").arg(&edit.old.yaml);
    command
}

fn explained(edit: &Edit, overrides: &str, name: &str) -> Value {
    json(&mut with(edit, overrides, &["explain", name, "--format", "json"]))
}

#[test]
fn an_override_outranks_an_equal_name_and_body_however_it_is_typed() {
    let edit = twins();
    for overrides in [
        "- {old: a, new: _Z1bi}\n- {old: _Z1bi, new: a}",
        "\u{feff}# traded\r\n---\r\n- new: 'b(int)'\r\n  old: \" a \"\r\n\r\n- {old: b, new: a}\r\n- {old: b, new: a}\r\n",
        r#"[{"old": "a", "new": "b"}, {"old": "b", "new": "a"}]"#,
    ] {
        let said = explained(&edit, overrides, "a");
        assert_eq!(
            (&said["matches"][0]["old_name"], &said["matches"][0]["method"]),
            (&"_Z1bi".into(), &"override".into())
        );
        assert_eq!(said["blocks"][0]["edges"][0][1], 900);
    }
}

#[test]
fn a_dropped_function_gets_no_counts_and_its_weight_stays_in_the_ledger() {
    let (edit, repair) = (twins(), ["repair", "--output", "out.yaml", "--summary", "json"]);
    let whole = json(&mut with(&edit, "# nothing yet\n", &repair));
    let summary = json(&mut with(&edit, "- {old: a, new: null}", &repair));
    assert_eq!(summary["weight_total"], whole["weight_total"]);
    assert_eq!((&whole["weight_dropped"], &summary["weight_dropped"]), (&0.into(), &2900.into()));
    let written = fs::read_to_string(edit.folder.path().join("out.yaml")).unwrap();
    assert!(written.contains(" _Z1bi\n") && !written.contains(" a\n"), "{written}");
    assert_eq!(explained(&edit, "- {old: a, new: null}", "_Z1bi")["blocks"][0]["edges"][0][1], 900);
}

#[test]
fn dropping_a_function_keeps_the_counts_that_another_brings_to_its_heir() {
    let edit = twins();
    let said = explained(&edit, "- {old: a, new: null}\n- {old: b, new: a}", "a");
    assert_eq!(said["blocks"][0]["edges"][0][1], 900);
}

#[test]
fn an_entry_that_matches_nothing_is_reported_and_a_doubtful_file_refused() {
    let (edit, repair) = (twins(), ["repair", "--output", "out.yaml"]);
    let warnings = with(&edit, "- {old: gone, new: a}\n- {old: a, new: none}", &repair).exits_with(0).stderr;
    let warnings = String::from_utf8_lossy(&warnings);
    assert!(
        warnings.contains("overrides.yaml:1: ") && warnings.contains("new binary has no function `none`"),
        "{warnings}"
    );
    for (overrides, cause) in [
        (&b"- old: a"[..], "missing field `new`"),
        (b"- {old: a, new: b}\n- {old: a, nwe: b}", "overrides.yaml:2: "),
        (b"a: b", "is not a list"),
        (b"- old: a\n  new:\n", "a name is empty"),
        (b"- {old: a, new: c}", "`_Z1ci`, `_Z1cl`"),
        (b"- {old: a, new: b}\n- {old: a, new: null}", "says otherwise"),
        (b"\xff\xfe-\0", "UTF-8"),
        (&[b'#'; 2 << 20], "larger than 1 MiB"),
    ] {
        let message = with(&edit, overrides, &repair).fails();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_nightly_run_follows_each_edit_of_the_file() {
    let edit = twins();
    let manifest = serde_json::json!({
        "targets": [{ "name": "app", "binary": edit.new.binary, "profile": edit.old.yaml, "overrides": "overrides.yaml" }]
    });
    fs::write(edit.folder.path().join("fleet.yaml"), manifest.to_string()).unwrap();
    let lists_a = |overrides: &str| {
        fs::write(edit.folder.path().join("overrides.yaml"), overrides).unwrap();
        profmatch().current_dir(&edit.folder).args(["run", "fleet.yaml", "--out", "lake"]).succeeds();
        fs::read_to_string(edit.folder.path().join("lake/outputs/latest/app/profile.yaml")).unwrap().contains(" a\n")
    };
    assert!(lists_a("[]") && !lists_a("- {old: a, new: ~}"));
}
