use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::binary::{Binary, OpenOptions};
use profmatch::callgraph::{Call, CallGraph, Node, ProfiledCalls, cdsort, hfsort};
use profmatch::profile::{self, Builds};

use super::{fixture, from_profile};
use crate::support::{Expect, repo};

/// llvm-bolt's call graph and the order that it makes of it.
struct Dump {
    names: Vec<String>,
    graph: CallGraph,
    order: Vec<String>,
}

fn dump(binary: &Path, profile: &Path, algorithm: &str) -> Dump {
    let folder = tempfile::tempdir().unwrap();
    let mut bolt = Command::new("llvm-bolt-22");
    bolt.current_dir(&folder).arg(binary).arg("-data").arg(profile).arg(format!("-reorder-functions={algorithm}"));
    bolt.args(["-o", "/dev/null", "-dump-cg=graph", "-generate-function-order=order"]).succeeds();
    let read = |file| fs::read_to_string(folder.path().join(file)).unwrap();
    let (mut nodes, mut calls) = (BTreeMap::new(), Vec::new());
    for line in read("graph").lines().filter_map(|line| line.strip_prefix('f')) {
        let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse::<u64>().unwrap();
        let after = |key: &str| line.split_once(key).unwrap().1;
        if line.contains(" -> ") {
            let weight = number(after(",weight="));
            let offset = number(after("callOffset=")).checked_div(weight).unwrap_or(0) as u32;
            calls.push((number(line), number(after("-> f")), weight, offset));
        } else {
            let name = after("label=\"").split(['\\', '(']).next().unwrap().to_owned();
            nodes.insert(
                number(line),
                (name, Node { size: number(after("size=")) as u32, samples: number(after("samples=")) }),
            );
        }
    }
    let ids: Vec<_> = nodes.keys().copied().collect();
    let row = |id| ids.binary_search(&id).ok().map(|row| row as u32);
    let call =
        |(caller, callee, weight, offset)| Some(Call { caller: row(caller)?, callee: row(callee)?, weight, offset });
    let (names, nodes) = nodes.into_values().unzip();
    let graph = CallGraph::new(nodes, calls.into_iter().filter_map(call).collect()).unwrap();
    Dump { names, graph, order: read("order").lines().map(str::to_owned).collect() }
}

/// The demo programs, and the builds in any folders that `$PROFMATCH_BUILDS` lists.
fn builds() -> Vec<PathBuf> {
    let demo = ["stackvm", "router", "wordfreq"].map(|target| repo(&format!("datasets/demo/{target}/new")));
    demo.into_iter().chain(std::env::var_os("PROFMATCH_BUILDS").iter().flat_map(std::env::split_paths)).collect()
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn arc_weights_are_llvm_bolts() {
    for build in builds() {
        let (path, profile) = (build.join("binary"), build.join("profile.yaml"));
        let Dump { names, graph, .. } = dump(&path, &profile, "hfsort");
        let binary = Binary::open(&path, &OpenOptions::default()).unwrap();
        let loaded = profile::load(&[profile], Builds { new: &binary, old: None, bolted: None }).unwrap();
        let calls = ProfiledCalls::new(&binary, &loaded.profile).unwrap();
        let ours: BTreeMap<_, _> =
            calls.arcs().map(|(caller, callee, arc)| ((Some(caller), Some(callee)), arc.weight)).collect();
        let function = |node: u32| binary.find(&names[node as usize]);
        let equal = graph
            .arcs()
            .iter()
            .filter(|arc| ours.get(&(function(arc.caller), function(arc.callee))) == Some(&arc.weight));
        let total = graph.arcs().iter().map(|arc| arc.weight).sum::<u64>();
        let share = equal.map(|arc| arc.weight).sum::<u64>() as f64 / total as f64;
        eprintln!("{}: {share:.5} of the weight is on equal arcs", build.display());
        assert!(share >= 0.99);
    }
}

/// A program of functions with distinct densities, since llvm-bolt breaks hfsort's ties with an unstable sort.
fn random_program(folder: &Path, mut seed: u64) -> (PathBuf, PathBuf) {
    const FUNCTIONS: u64 = 400;
    let mut below = |limit: u64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) % limit
    };
    let (mut source, mut profile) = (String::new(), String::new());
    for caller in 0..FUNCTIONS {
        writeln!(source, ".globl f{caller}\n.type f{caller},@function\nf{caller}:").unwrap();
        writeln!(profile, "0 [unknown] 0 1 f{caller} 0 0 {}", 100_000 + below(1_000_000)).unwrap();
        for site in 0..below(5) {
            let (callee, scale) = (below(FUNCTIONS), 10u64.pow(4 + below(4) as u32));
            writeln!(source, "call *%rax").unwrap();
            writeln!(profile, "1 f{caller} {:x} 1 f{callee} 0 0 {}", 2 * site, 1 + below(scale)).unwrap();
        }
        writeln!(source, ".rept {}\ninc %eax\n.endr\nret\n.size f{caller},.-f{caller}", below(300)).unwrap();
    }
    // llvm-bolt orders functions only in a program that has relocations.
    source += ".globl _start\n.type _start,@function\n_start: call f0\nud2\n.size _start,.-_start\n";
    fs::write(folder.join("program.s"), source).unwrap();
    fs::write(folder.join("profile.fdata"), profile).unwrap();
    Command::new("clang-22").current_dir(folder).args(["-nostdlib", "-fuse-ld=lld", "-Wl,-q", "program.s"]).succeeds();
    (folder.join("a.out"), folder.join("profile.fdata"))
}

#[test]
#[ignore = "needs llvm-bolt-22, clang-22 and lld-22"]
fn on_llvm_bolts_own_graph_both_algorithms_give_its_order() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..3 {
        let (binary, profile) = random_program(folder.path(), seed);
        for (name, algorithm) in [("cdsort", cdsort as fn(&CallGraph) -> Vec<u32>), ("hfsort", hfsort)] {
            let Dump { names, graph, order } = dump(&binary, &profile, name);
            assert_eq!(order.len(), 400);
            assert_eq!(
                algorithm(&graph).iter().map(|&node| names[node as usize].clone()).collect::<Vec<_>>(),
                order,
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn on_the_graphs_of_real_programs_cdsort_gives_llvm_bolts_order() {
    for build in builds() {
        let Dump { names, graph, mut order } = dump(&build.join("binary"), &build.join("profile.yaml"), "cdsort");
        order.retain(|name| names.contains(name));
        let same =
            cdsort(&graph).into_iter().zip(&order).filter(|&(node, theirs)| names[node as usize] == *theirs).count();
        eprintln!("{}: {same} of {} functions are in the same place", build.display(), order.len());
        assert_eq!(same, names.len());
    }
}

/// Those of `names` that are in the binary, by address, once each.
fn sequence_in(binary: &Path, names: &[&str]) -> Vec<String> {
    let table = Command::new("llvm-nm-22").args(["-n", "-j"]).arg(binary).succeeds();
    let mut found: Vec<_> = table.lines().filter(|name| names.contains(name)).map(str::to_owned).collect();
    found.dedup();
    found
}

#[test]
#[ignore = "needs llvm-bolt-22 and llvm-22"]
fn llvm_bolt_knows_every_name_and_keeps_the_order() {
    let (folder, order) = (tempfile::tempdir().unwrap(), from_profile("old.yaml", &[]));
    fs::write(folder.path().join("order"), &order).unwrap();
    let mut bolt = Command::new("llvm-bolt-22");
    bolt.current_dir(&folder).arg(fixture("new")).args([
        "-o",
        "out",
        "-lite=0",
        "-reorder-functions=user",
        "-function-order=order",
        "-v=1",
    ]);
    let messages = String::from_utf8(bolt.exits_with(0).stderr).unwrap();
    assert!(!messages.to_lowercase().contains("reorder"), "{messages}");
    let mut symbols: Vec<_> = order.lines().map(|name| name.split('/').next().unwrap()).collect();
    symbols.dedup();
    assert_eq!(sequence_in(&folder.path().join("out"), &symbols), symbols);
}

#[test]
#[ignore = "needs clang-22, lld-22 and llvm-22"]
fn lld_knows_every_name_and_keeps_the_order() {
    let folder = tempfile::tempdir().unwrap();
    let link = |option: &str, text: &str| {
        fs::write(folder.path().join("order"), text).unwrap();
        let mut clang = Command::new("clang-22");
        clang.current_dir(&folder).args([
            "-O2",
            "-DNEW",
            "-ffunction-sections",
            "-fuse-ld=lld",
            "-Wl,--fatal-warnings",
        ]);
        clang.arg(format!("-Wl,{option}=order")).args([fixture("scan.c"), fixture("tally.c")]).succeeds();
        folder.path().join("a.out")
    };
    let order = from_profile("old.yaml", &["--format", "lld"]);
    let binary = Binary::open(&fixture("new"), &OpenOptions::default()).unwrap();
    // The C runtime's functions share sections, so they cannot move one by one.
    let is_ours = |name: &&str| *name == "weigh" || binary.find(name).is_some_and(|id| binary.unit_name(id).is_some());
    let ours: Vec<_> = order.lines().filter(is_ours).collect();
    assert!(ours.len() >= 8, "{order}");
    assert_eq!(sequence_in(&link("--symbol-ordering-file", &order), &ours), ours);

    let graph = from_profile("old.yaml", &["--format", "lld-graph"]);
    assert_eq!(
        sequence_in(&link("--call-graph-ordering-file", &graph), &["on_overflow", "main"]),
        ["main", "on_overflow"]
    );
}
