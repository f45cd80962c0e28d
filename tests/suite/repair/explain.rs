//! `profmatch explain`.

use std::process::Command;

use super::command::{demo, json};
use crate::support::edit::Edit;
use crate::support::{Expect, profmatch};

fn explain(edit: &Edit, name: &str) -> Command {
    let mut command = profmatch();
    command.args(["explain", name, "--binary"]).arg(&edit.new.binary).arg("--profile").arg(&edit.old.yaml);
    command
}

fn renamed(new_name: &str) -> Edit {
    let body = "cmp 1; je 30 out; add shl xor; cmp 2; jne 80 out; shl shl add xor; out: ret";
    Edit::new(
        &format!("main {{ call parse; call gone; ret }} parse {{ {body} }} gone {{ xor; ret }}"),
        &format!("main {{ call {new_name}; ret }} {new_name} {{ {body} }}"),
    )
}

#[test]
fn either_name_of_a_renamed_function_gives_its_match_and_its_counts() {
    let edit = renamed("scan");
    for name in ["parse", "scan"] {
        let said = json(explain(&edit, name).args(["--format", "json"]));
        assert_eq!((&said["new_name"], &said["entries"]), (&"scan".into(), &1000.into()));
        let (found, entry) = (&said["matches"][0], &said["blocks"][0]);
        assert_eq!((&found["old_name"], &found["method"]), (&"parse".into(), &"hash".into()));
        assert_eq!((&entry["edges"][0][1], &entry["from"][0]["edges"][0][1]), (&300.into(), &300.into()));
    }
    assert!(explain(&edit, "scan").succeeds().contains("parse -> scan\n  renamed, by hash"));
}

#[test]
fn a_new_branch_shows_what_each_source_said() {
    let edit = Edit::new(
        "main { add; cmp 1; je 30 out; xor; out: ret }",
        "main { add; cmp 1; je 30 out; xor; cmp 7; jl 0 trap; out: ret; trap: ud2 }",
    );
    let said = json(explain(&edit, "main").args(["--format", "json"]));
    assert!(said["blocks"][1]["odds"]["prior"].as_f64().unwrap() < 0.1, "{said}");
    assert_eq!(said["blocks"][1]["odds"]["combined"], 0.0);
}

#[test]
fn a_plain_name_is_found_with_its_source_lines_and_a_misspelt_one_gets_suggestions() {
    let explain = |name: &str| {
        let mut command = profmatch();
        command.args(["explain", name, "--binary"]).arg(demo("router", "new/binary"));
        command.arg("--profile").arg(demo("router", "old/profile.yaml"));
        command
    };
    assert!(explain("main").succeeds().contains("router.cpp:"));
    assert!(explain("mian").fails().contains("the nearest are `main`"));
    assert!(explain("").fails().contains("function"));

    let edit = renamed("_ZN4text6Parser4nextEi");
    for name in ["next", "text::Parser::next", "text::Parser::next(int)"] {
        assert!(self::explain(&edit, name).succeeds().starts_with("text::Parser::next(int): entered 1000 times"));
    }
    let overloads = Edit::new("main { ret }", "main { ret } _Z4nexti { ret } _Z4nextl { ret }");
    assert!(self::explain(&overloads, "next").fails().contains("`_Z4nexti`, `_Z4nextl`"));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_both_graphs_whatever_the_name() {
    let (edit, name) = (renamed("a\"]<b>"), "a\"]<b>");
    let picture = edit.folder.path().join("graphs.dot");
    std::fs::write(&picture, explain(&edit, name).args(["--format", "dot"]).succeeds()).unwrap();
    let svg = Command::new("dot").arg("-Tsvg").arg(picture).succeeds();
    assert!(svg.contains(">old parse<") && svg.contains(">new a&quot;]&lt;b&gt;<"), "{svg}");
    assert_eq!(svg.matches("stroke-dasharray").count(), 4);
}
