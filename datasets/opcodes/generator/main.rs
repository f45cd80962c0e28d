//! Writes the opcode tables by watching what LLVM's disassembler makes of many encodings. `generate.sh` runs it.

mod aarch64;
mod llvm;
mod x86_64;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use llvm::Disassembler;

const RELEASES: [u32; 2] = [22, 19];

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
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [helpers, output] = &arguments[..] else { panic!("usage: opcodes HELPER_FOLDER OUTPUT_FOLDER") };
    let start =
        |release, triple, features| Disassembler::start(&helpers.join(format!("describe-{release}")), triple, features);

    let samples = x86_64::samples();
    let findings = RELEASES.map(|release| x86_64::learn(&samples, &mut start(release, "x86_64-linux", "")));
    write(&output.join("x86_64"), &findings);

    let mut list_names = aarch64::ListNames::default();
    let findings =
        RELEASES.map(|release| aarch64::learn(&mut start(release, "aarch64-linux", "+all"), &mut list_names));
    write(&output.join("aarch64"), &findings);
}

fn write(folder: &Path, findings: &[Findings; 2]) {
    let mnemonics: BTreeSet<&str> = findings.iter().flat_map(|f| &f.rows).map(|row| row.mnemonic.as_str()).collect();
    let ranks: BTreeMap<&str, usize> = mnemonics.into_iter().zip(0..).collect();
    assert_eq!(ranks.get(""), Some(&0), "rank 0 is for what the loose hash leaves out");

    let mut opcodes = String::from("key\tonly\trank\tname\tmnemonic\toperands\n");
    for (Row { key, name, mnemonic, operands }, only) in merge(findings.each_ref().map(|f| f.rows.iter())) {
        opcodes += &format!("{key}\t{only}\t{}\t{name}\t{mnemonic}\t{operands}\n", ranks[mnemonic.as_str()]);
    }
    let mut lists = String::from("name\tonly\tnumbers\n");
    for ((name, numbers), only) in merge(findings.each_ref().map(|f| f.lists.iter())) {
        let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
        lists += &format!("{name}\t{only}\t{}\n", numbers.join(" "));
    }
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("opcodes.tsv"), opcodes).unwrap();
    fs::write(folder.join("lists.tsv"), lists).unwrap();
}

/// Each item once, with the release that it is limited to, if any.
fn merge<T: Ord>(by_release: [impl Iterator<Item = T>; 2]) -> BTreeMap<T, String> {
    let mut merged = BTreeMap::new();
    for (release, items) in RELEASES.iter().zip(by_release) {
        for item in items {
            merged.entry(item).and_modify(String::clear).or_insert_with(|| release.to_string());
        }
    }
    merged
}
