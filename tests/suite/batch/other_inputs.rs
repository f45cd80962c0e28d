//! Propeller clusters and sampled stacks in a manifest.

use std::fs;

use profmatch::lake::Table;

use super::fleet::{Fleet, sum};
use crate::stacks::program::{self, Program};
use crate::support::{Expect, repo};

/// The target `clusters` has only those, and `both` a profile too. In the new build of `sampled`, `chain_a` is renamed.
pub fn fleet() -> Fleet {
    let fleet = Fleet::demo();
    for file in ["old", "new", "old.clusters", "old.yaml"] {
        fleet.write(file, fs::read(repo("tests/fixtures/propeller").join(file)).unwrap());
    }
    let mut tails = fs::read(program::path()).unwrap();
    fleet.write("tails", &tails);
    let name = memchr::memmem::find(&tails, b"chain_a\0").unwrap();
    tails[name + 6] = b'z';
    fleet.write("renamed", tails);
    fleet.write("perf.txt", Program::open().text(&["libc main:2 leaf:2", "main:3 leaf:2", "libc main:2 leaf:3"]));
    fleet.list(&[
        "  - { name: clusters, binary: new, old_binary: old, clusters: old.clusters }\n".into(),
        "  - { name: both, binary: new, old_binary: old, clusters: old.clusters, profile: old.yaml }\n".into(),
        "  - { name: sampled, binary: renamed, old_binary: tails, samples: perf.txt }\n".into(),
    ]);
    fleet.run(&[]).succeeds();
    fleet
}

#[test]
fn clusters_are_repaired_as_by_their_own_command_and_listed() {
    let fleet = fleet();
    let repair = ["clusters", "repair", "--binary", "new", "--old-binary", "old", "--clusters", "old.clusters"];
    fleet.command(&repair).args(["--output", "clusters.txt", "--output-order", "symbol_order.txt"]).succeeds();
    let text = String::from_utf8(fleet.read("clusters.txt")).unwrap();
    let listed = text.lines().filter_map(|line| line.strip_prefix("c ")).flat_map(str::split_whitespace).count();
    for (name, output) in [("clusters", "clusters.txt"), ("both", "profile.yaml")] {
        for file in ["clusters.txt", "symbol_order.txt"] {
            assert!(fleet.read(file) == fleet.read(&format!("lake/outputs/latest/{name}/{file}")));
        }
        assert_eq!(fleet.rows_of(name, Table::Clusters).len(), listed);
        assert!(fleet.row(name)["output"].as_str().unwrap().ends_with(output));
        let weight = sum(&fleet.rows_of(name, Table::FunctionMatches), "weight");
        assert!(weight > 0 && fleet.row(name)["weight_total"] == weight);
    }
}

#[test]
fn frames_have_their_origin_and_their_new_name() {
    let fleet = fleet();
    let frames = fleet.rows(Table::Frames);
    let renamed = frames.iter().find(|frame| frame["name"] == "chain_a/1").unwrap();
    let cells = ["new_name", "origin", "depth", "count", "is_leaf"].map(|column| renamed[column].to_string());
    assert_eq!(cells, ["\"chain_z/1\"", "\"inferred\"", "2", "2", "false"]);
    let leaves: Vec<_> = frames.into_iter().filter(|frame| frame["is_leaf"] == true).collect();
    assert_eq!(sum(&leaves, "count"), 3);
    assert!(fleet.read("lake/outputs/latest/sampled/stacks.folded").starts_with(b"[external];main;chain_a;"));
}

#[test]
fn samples_are_read_through_the_bolted_binary() {
    let fleet = fleet();
    fleet.list(&["  - { name: a, binary: tails, samples: perf.txt, bolted_binary: renamed }\n".into()]);
    fleet.run(&[]).fails();
    // It is not BOLT's output, so it has no table to translate addresses with.
    assert_eq!(fleet.rows_of("a", Table::Diagnostics)[0]["input"], "renamed");
}
