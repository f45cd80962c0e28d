//! Names, function hashes and block hashes against llvm-bolt's own.

use std::path::Path;
use std::process::Command;

use profmatch::binary::{Binary, OpenOptions};

use super::{answers, built, cfg, fixture, id, ids, open};
use crate::support::{Expect, repo};

const FIXTURES: [&str; 10] = [
    "x86-pie",
    "x86-bare",
    "x86-packed",
    "x86-fixed",
    "arm",
    "arm-bare",
    "names",
    "throws-gcc",
    "throws-clang",
    "throws-sections",
];

#[derive(Debug, Default)]
struct Comparison {
    functions: usize,
    blocks: usize,
    wrong_simplicity: Vec<String>,
    wrong_blocks: Vec<String>,
}

/// `recorded` is the output of `record.py`. Names, function hashes and block counts must all agree.
fn compare(path: &Path, release: u32, recorded: &str) -> Comparison {
    let binary = Binary::open(path, &OpenOptions { bolt_version: Some(release), ..OpenOptions::default() }).unwrap();
    let mut comparison = Comparison::default();
    for line in recorded.lines() {
        let columns: Vec<&str> = line.split('\t').collect();
        let [names, is_simple, hash, dfs_hash, strict_hash, blocks] = columns[..] else { panic!("{line}") };
        let context = format!("{names} in {} for release {release}", path.display());
        let function = binary.find(names).unwrap_or_else(|| id(&binary, names.split('|').next().unwrap()));
        let our_names = [binary.function(function).name.as_str()].into_iter().chain(binary.aliases(function));
        assert_eq!(our_names.collect::<Vec<_>>().join("|"), names, "{context}");

        let cfg = binary.cfg(function).unwrap_or_else(|| panic!("no CFG for {context}"));
        let hex = |hash: u64| format!("0x{hash:X}");
        assert_eq!(hex(cfg.hash), hash, "{context}");
        assert_eq!(hex(binary.dfs_order(cfg).1), dfs_hash, "depth first, {context}");
        assert!(strict_hash.is_empty() || hex(cfg.strict_mode_hash) == strict_hash, "strict mode, {context}");
        assert_eq!(cfg.blocks.len(), blocks.split(' ').count(), "{context}");

        let pairs = cfg.blocks.iter().zip(blocks.split(' '));
        let wrong =
            pairs.filter(|(ours, theirs)| format!("{}/{}", hex(ours.hash.0), ours.instruction_count) != *theirs);
        comparison.wrong_blocks.extend(wrong.map(|(block, _)| format!("offset {:#x} of {context}", block.offset)));
        comparison.wrong_simplicity.extend((cfg.is_simple != (is_simple == "1")).then_some(context));
        comparison.functions += 1;
        comparison.blocks += cfg.blocks.len();
    }
    comparison
}

#[test]
fn every_recorded_function_agrees() {
    for name in FIXTURES {
        let releases: &[u32] = if ["x86-pie", "arm"].contains(&name) { &[23, 22, 21, 19, 18] } else { &[22, 19] };
        for &release in releases {
            let mut comparison = compare(&built(name), release, &answers(&format!("{name}.{release}.tsv")));
            // A known difference, in the strict part of one block's hash.
            comparison.wrong_blocks.retain(|block| release != 18 || !block.contains("past_the_end"));
            assert!(comparison.functions >= 3 && comparison.wrong_blocks.is_empty(), "{comparison:#?}");
            assert!(release != 22 || comparison.wrong_simplicity.is_empty(), "{comparison:#?}");
        }
    }
}

#[test]
fn only_functions_that_llvm_bolt_reads_have_a_cfg() {
    for name in ["x86-pie", "x86-fixed", "arm", "throws-gcc", "throws-sections"] {
        let binary = open(name);
        let with_cfg = ids(&binary).filter(|&id| binary.cfg(id).is_some()).count();
        assert_eq!(with_cfg, answers(&format!("{name}.22.tsv")).lines().count(), "{name}");
    }
    let bare = open("x86-bare");
    for name in ["counted_loop", "split", "split.cold/1"] {
        assert!(bare.any_cfg(id(&bare, name)).unwrap().is_skipped);
        assert!(bare.cfg(id(&bare, name)).is_none() && bare.peek_cfg(id(&bare, name)).is_none());
    }
}

#[test]
fn the_fixtures_tell_the_modes_and_releases_apart() {
    let binary = open("x86-pie");
    let jumps = cfg(&binary, "indirect_tail_calls");
    assert_ne!(jumps.hash, jumps.strict_mode_hash);
    let joined = cfg(&binary, "joined_jumps");
    assert_ne!(joined.hash, binary.dfs_order(joined).1);
    assert_ne!(answers("x86-pie.19.tsv"), answers("x86-pie.22.tsv"));
}

#[test]
fn addresses_above_two_to_the_63_change_no_hash() {
    let (low, high) = (open("x86-pie"), open("x86-kernel"));
    assert_eq!(low.functions().len(), high.functions().len());
    for id in ids(&low) {
        let shape = |binary: &Binary| binary.cfg(id).map(|cfg| (cfg.hash, cfg.edges.clone()));
        assert_eq!(shape(&low), shape(&high), "{}", low.function(id).name);
        assert!(high.function(id).address > 1 << 63);
        assert_eq!(high.containing(high.function(id).address), Some(id));
    }
}

#[test]
#[ignore = "needs llvm-bolt 22 and 19, g++, clang-22, lld-22 and the AArch64 C and C++ libraries"]
fn static_c_and_cpp_libraries_agree_with_llvm_bolt() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("main.cpp");
    std::fs::write(&source, "#include <string>\nint main(int, char **v) { return std::stoi(v[0]); }\n").unwrap();
    let cross = ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-Wl,-q"];
    for (compiler, flags) in [("g++", &["-Wl,-q"][..]), ("g++", &[]), ("clang++-22", &cross)] {
        let program = folder.path().join("program");
        Command::new(compiler).args(["-O2", "-static"]).args(flags).arg(&source).arg("-o").arg(&program).succeeds();
        for release in [22, 19] {
            let recorded = Command::new(fixture("record.py")).arg(release.to_string()).arg(&program).succeeds();
            let comparison = compare(&program, release, &recorded);
            assert!(comparison.functions > 1000, "{comparison:#?}");
            assert!(comparison.wrong_blocks.len() * 1000 <= comparison.blocks, "{comparison:#?}");
            assert!(
                release == 19 || comparison.wrong_simplicity.len() * 500 <= comparison.functions,
                "{comparison:#?}"
            );
        }
    }
}

#[test]
#[ignore = "needs llvm-22-dev and llvm-19-dev, and takes two minutes"]
fn the_opcode_tables_are_what_their_generator_writes() {
    let folder = tempfile::tempdir().unwrap();
    Command::new(repo("datasets/opcodes/generate.sh")).arg(folder.path()).args(["22", "19"]).succeeds();
    let rows_of = |release: &str, table: &Path| -> Vec<String> {
        let text = std::fs::read_to_string(table).unwrap();
        let rows = text.lines().map(|line| Vec::from_iter(line.splitn(3, '\t')));
        rows.filter(|row| row[1].is_empty() || row[1].contains(release)).map(|row| [row[0], row[2]].join(" ")).collect()
    };
    for table in ["x86_64/opcodes.tsv", "x86_64/lists.tsv", "aarch64/opcodes.tsv", "aarch64/lists.tsv"] {
        for release in ["22", "19"] {
            let [kept, written] =
                [&repo("datasets/opcodes"), folder.path()].map(|at| rows_of(release, &at.join(table)));
            assert!(kept == written, "{table} differs for {release}");
        }
    }
}
