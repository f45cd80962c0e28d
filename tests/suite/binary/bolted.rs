//! BOLT's address translation table, against what perf2bolt makes of it.

use std::path::Path;
use std::process::Command;

use profmatch::binary::{Binary, OpenOptions, Translation};

use super::{answers, built, fixture, id, open, refusal};
use crate::support::{Expect, repo};

/// `recorded` is the output of `translate.py`. Returns how many of its lines were of each kind.
fn compare(bolted: &Path, input: &Binary, recorded: &str, is_release_19: bool) -> [usize; 3] {
    let translation = Translation::open(bolted, Some(input), &OpenOptions::default()).unwrap();
    let hex = |text: &str| u64::from_str_radix(text, 16).unwrap();
    for line in recorded.lines() {
        let columns: Vec<&str> = line.split('\t').collect();
        let [kind, address, last, name, ref offsets @ ..] = columns[..] else { panic!("{line}") };
        let offsets: Vec<u32> = offsets.iter().map(|offset| hex(offset) as u32).collect();
        let origin = translation.locate(hex(address), kind == "from").unwrap();
        assert_eq!(id(input, origin.name), id(input, name), "{line}");
        if kind != "run" {
            assert_eq!([origin.offset], *offsets, "{line}");
        } else if origin.is_rewritten {
            let blocks = translation.blocks_between(hex(address), hex(last)).unwrap();
            // perf2bolt 19 passes over a block that BOLT emptied.
            let passes_one = |run: &[u32]| is_release_19 && [run[0], run[2]] == *offsets;
            assert!(
                blocks.windows(2).any(|edge| edge == offsets)
                    || blocks.windows(3).any(passes_one)
                    || is_release_19 && offsets[0] == offsets[1],
                "{line}: {blocks:x?}"
            );
        }
    }
    ["from", "to", "run"].map(|kind| recorded.lines().filter(|line| line.starts_with(kind)).count())
}

#[test]
fn addresses_translate_as_recorded() {
    let [from, to, runs] = compare(&built("names.bolted"), &open("names"), &answers("names.bolted.tsv"), false);
    assert!(from > 100 && to > 100 && runs > 0);
}

#[test]
fn reordered_namesakes_get_their_numbers_back() {
    let input = open("names");
    let recorded = answers("names.bolted.tsv");
    let line = recorded.lines().find(|line| line.contains("helper/second.c/1")).unwrap();
    let address = u64::from_str_radix(line.split('\t').nth(1).unwrap(), 16).unwrap();
    let name = |input| {
        let translation = Translation::open(&built("names.bolted"), input, &OpenOptions::default()).unwrap();
        translation.locate(address, false).unwrap().name.to_owned()
    };
    assert_eq!([name(Some(&input)), name(None)], ["helper/2", "helper/1"]);
}

#[test]
fn each_kind_of_binary_is_refused_in_the_place_of_the_other() {
    let options = OpenOptions::default();
    assert_eq!(refusal(Binary::open(&built("names.bolted"), &options)).code, "bolted_binary");
    assert_eq!(refusal(Translation::open(&built("names"), None, &options)).code, "no_translation_table");
    let other = open("throws-gcc");
    assert_eq!(refusal(Translation::open(&built("names.bolted"), Some(&other), &options)).code, "wrong_bolted_binary");
}

#[test]
#[ignore = "needs llvm-bolt 22 and 19"]
fn an_optimised_program_translates_as_perf2bolt_does() {
    let (folder, demo) = (tempfile::tempdir().unwrap(), repo("datasets/demo/router/new"));
    let (input, bolted) = (demo.join("binary"), folder.path().join("bolted"));
    for release in ["22", "19"] {
        let mut bolt = Command::new(format!("llvm-bolt-{release}"));
        bolt.arg(&input).arg("-data").arg(demo.join("profile.fdata")).arg("-o").arg(&bolted).arg("-enable-bat");
        bolt.args(["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions", "-split-all-cold"]);
        bolt.succeeds();
        let recorded = Command::new(fixture("translate.py")).arg(release).arg(&bolted).arg("7").succeeds();
        let counts =
            compare(&bolted, &Binary::open(&input, &OpenOptions::default()).unwrap(), &recorded, release == "19");
        assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
    }
}
