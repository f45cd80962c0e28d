//! Writes the opcode tables by watching what LLVM's disassembler makes of many encodings. `generate.sh` runs it.

mod aarch64;
mod llvm;
mod x86_64;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use llvm::Disassembler;

/// Their mnemonics are numbered first, so that no other release renumbers what the fitted model knows.
const FIRST_RELEASES: [&str; 2] = ["22", "19"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    key: String,
    name: String,
    mnemonic: String,
    operands: String,
}

/// What one LLVM release says of one architecture.
#[derive(Default)]
struct Findings {
    rows: Vec<Row>,
    /// Numbers that operands look up, mostly those of registers.
    lists: BTreeMap<String, Vec<i64>>,
}

/// SplitMix64, so that every run asks the same questions.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [helpers, output, releases @ ..] = &arguments[..] else {
        panic!("usage: opcodes HELPER_FOLDER OUTPUT_FOLDER RELEASE...")
    };
    let start = |release, triple, features| {
        Disassembler::start(&Path::new(helpers).join(format!("describe-{release}")), triple, features)
    };

    let samples = x86_64::samples();
    let findings = releases.iter().map(|release| x86_64::learn(&samples, &mut start(release, "x86_64-linux", "")));
    write(&Path::new(output).join("x86_64"), releases, &Vec::from_iter(findings));

    let mut list_names = aarch64::ListNames::default();
    let findings =
        releases.iter().map(|release| aarch64::learn(&mut start(release, "aarch64-linux", "+all"), &mut list_names));
    write(&Path::new(output).join("aarch64"), releases, &Vec::from_iter(findings));
}

fn write(folder: &Path, releases: &[String], findings: &[Findings]) {
    let mut ids = BTreeMap::new();
    for is_first in [true, false] {
        let group =
            releases.iter().zip(findings).filter(|(release, _)| FIRST_RELEASES.contains(&&***release) == is_first);
        let mnemonics: BTreeSet<&str> = group.flat_map(|(_, found)| &found.rows).map(|row| &*row.mnemonic).collect();
        for mnemonic in mnemonics {
            let next = ids.len();
            ids.entry(mnemonic).or_insert(next);
        }
    }
    assert_eq!(ids.get(""), Some(&0), "id 0 is for what the loose hash leaves out");

    let mut opcodes = String::from("key\tonly\tmnemonic_id\tname\tmnemonic\toperands\n");
    for (Row { key, name, mnemonic, operands }, only) in merge(releases, findings.iter().map(|f| &f.rows)) {
        opcodes += &format!("{key}\t{only}\t{}\t{name}\t{mnemonic}\t{operands}\n", ids[mnemonic.as_str()]);
    }
    let mut lists = String::from("name\tonly\tnumbers\n");
    for ((name, numbers), only) in merge(releases, findings.iter().map(|f| &f.lists)) {
        let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
        lists += &format!("{name}\t{only}\t{}\n", numbers.join(" "));
    }
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("opcodes.tsv"), opcodes).unwrap();
    fs::write(folder.join("lists.tsv"), lists).unwrap();
}

/// Each item once, with the releases that have it, unless all do.
fn merge<T: Ord>(
    releases: &[String],
    by_release: impl Iterator<Item = impl IntoIterator<Item = T>>,
) -> impl Iterator<Item = (T, String)> {
    let mut merged: BTreeMap<T, BTreeSet<&str>> = BTreeMap::new();
    for (release, items) in releases.iter().zip(by_release) {
        for item in items {
            merged.entry(item).or_default().insert(release);
        }
    }
    merged.into_iter().map(|(item, holders)| {
        (item, if holders.len() == releases.len() { String::new() } else { Vec::from_iter(holders).join(" ") })
    })
}
