//! Seeded damage to a file of each format: every parser must answer, and never panic. `MUTATIONS=N` runs more.

use profmatch::profile::yaml;
use profmatch::stacks::Options;

use super::*;
use crate::stacks::program::Program;

const TOKENS: [&str; 16] = [
    "0",
    "9",
    "ffffffff",
    "4294967295",
    "18446744073709551615",
    "\n",
    "\r",
    " ",
    "\t",
    "\\",
    "#",
    ": ",
    "'",
    "[",
    "}",
    "/0x",
];

/// Damaged copies of `clean`, each with one to three edits.
fn mutants(clean: impl Into<Vec<u8>>) -> impl Iterator<Item = Vec<u8>> {
    let clean = clean.into();
    let count = std::env::var("MUTATIONS").map_or(400, |count| count.parse().unwrap());
    (0..count).map(move |seed| {
        let mut draws = 0u64..;
        let mut below = |limit: usize| {
            xxhash_rust::xxh3::xxh3_64_with_seed(&draws.next().unwrap().to_le_bytes(), seed) as usize % limit
        };
        let mut text = clean.clone();
        for _ in 0..=below(3) {
            let start = below(text.len() + 1);
            let end = text.len().min(start + [0, 1, 1, 4, 40][below(5)]);
            let replacement = match below(6) {
                0 => Vec::new(),
                1 => vec![below(256) as u8],
                2 => vec![b"0123456789abcdef"[below(16)]],
                3 => clean[below(clean.len())..].iter().copied().take(below(60)).collect(),
                _ => TOKENS[below(TOKENS.len())].into(),
            };
            text.splice(start..end, replacement);
        }
        text
    })
}

/// Loads each mutant with and without the old binary, and writes what was placed.
fn survives(clean: impl Into<Vec<u8>>, binary: &Binary) {
    let mut outcomes = [0, 0];
    for text in mutants(clean) {
        for builds in [recorded_on(binary), only_new(binary)] {
            let loaded = load(&[&text], builds);
            outcomes[usize::from(loaded.is_ok())] += 1;
            for function in loaded.iter().flat_map(|loaded| &loaded.profile.functions) {
                let targets = function.blocks.iter().flat_map(|block| &block.successors).map(|edge| edge.target);
                let limit = function.block_count.max(function.blocks.len() as u32);
                assert!(function.id > 0 && function.blocks.is_sorted_by(|a, b| a.index < b.index));
                assert!(function.blocks.iter().map(|block| block.index).chain(targets).all(|index| index < limit));
            }
        }
    }
    assert!(!outcomes.contains(&0), "{outcomes:?}");
}

#[test]
fn the_quick_yaml_reader_agrees_with_serde_yaml_on_damaged_files() {
    for text in mutants(super::yaml::SMALL) {
        let (quick, general) = (yaml::read(&text), yaml::read_generally(&text));
        if !quick.as_ref().is_err_and(|problem| problem.code == "truncated_profile") {
            let counts = |Loaded { profile, .. }| {
                let mut text = Vec::new();
                yaml::write(&profile, Some(19), &mut text).unwrap();
                String::from_utf8_lossy(&text).into_owned()
            };
            assert_eq!(quick.ok().map(counts), general.ok().map(counts), "{:?}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn damaged_yaml() {
    survives(std::fs::read(repo("tests/fixtures/profile/stackvm-dfs.yaml")).unwrap(), &demo_binary("stackvm/old"));
}

#[test]
fn damaged_fdata() {
    survives(demo_text("stackvm/old", "profile.fdata"), &demo_binary("stackvm/old"));
}

#[test]
fn damaged_pre_aggregated_text() {
    let program = Program::open();
    let [a, b, c, d] = ["chain_b", "leaf", "leaf:2", "leaf:3"].map(|place| program.address(place, 0));
    survives(
        format!("T {a:x} {b:x} {d:x} 1\nB {d:x} {c:x} 9 1\nr {c:x} {d:x} 4\nF {b:x} X:{d:x} 2\n"),
        &program.binary,
    );
}

#[test]
fn damaged_perf_script() {
    let program = Program::open();
    let text = program
        .text(&["libc main:7 leaf:0 | middle:2>chain_b chain_b>leaf", "main:4 leaf:2 | pong>ping ping:1>leaf"])
        + "3\n\t1234 f (/a)\n";
    survives(text.clone(), &program.binary);
    for stacks in mutants(text).filter_map(|text| program.recover(text, &Options::default()).ok()) {
        assert!(stacks.stacks.iter().all(|stack| !stack.frames.is_empty()));
    }
}
