//! `profmatch functions`

use super::{answers, built};
use crate::support::{Expect, profmatch};

fn csv(name: &str, options: &[&str]) -> Vec<csv::ByteRecord> {
    let output = profmatch().arg("functions").arg(built(name)).args(["--format", "csv"]).args(options).exits_with(0);
    csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(&output.stdout[..])
        .byte_records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn csv_has_the_hashes_of_the_release_asked_for() {
    for release in ["19", "22"] {
        let rows = csv("x86-pie", &["--bolt-version", release]);
        assert_eq!([&rows[0][0], &rows[0][3], &rows[0][4]], [&b"name"[..], b"hash", b"block_count"]);
        let row = rows.iter().find(|row| &row[0] == b"vectors").unwrap();
        let recorded = answers(&format!("x86-pie.{release}.tsv"));
        let hash = recorded.lines().find(|line| line.starts_with("vectors\t")).unwrap().split('\t').nth(2).unwrap();
        assert_eq!((&row[3], &row[4]), (format!("0x{:0>16}", &hash[2..]).as_bytes(), &b"1"[..]));
    }
}

#[test]
fn odd_names_survive_csv_and_stay_text() {
    let rows = csv("names", &[]);
    for name in [&b"name with \"quotes\", a comma"[..], b"caf\xe9", b"'=cmd|calc"] {
        assert!(rows.iter().any(|row| &row[0] == name), "{}", name.escape_ascii());
    }
}

#[test]
fn blocks_are_listed_with_their_successors() {
    let rows = csv("x86-pie", &["--blocks"]);
    let successors: Vec<&[u8]> = rows.iter().filter(|row| &row[0] == b"relative_table").map(|row| &row[5]).collect();
    assert_eq!(successors, [&b"4 1"[..], b"2 3 4", b"3", b"4", b""]);
}

#[test]
fn the_table_shows_a_function_without_a_cfg_and_escapes_raw_bytes() {
    let table = profmatch().arg("functions").arg(built("x86-pie")).succeeds();
    let row = table.lines().find(|line| line.ends_with("counted_loop")).unwrap();
    assert_eq!(row.split_whitespace().skip(1).collect::<Vec<_>>(), ["3", "-", "-", "counted_loop"]);
    assert!(profmatch().arg("functions").arg(built("names")).succeeds().contains(r"caf\xe9"));
}

#[test]
fn a_stripped_binary_gets_a_warning_and_a_bolted_one_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let alone = folder.path().join("service");
    std::fs::copy(built("stripped"), &alone).unwrap();
    let output = profmatch().arg("functions").arg(&alone).exits_with(0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("--debug-dir"));
    let helped = profmatch().arg("functions").arg(&alone).arg("--debug-dir").arg(built("")).succeeds();
    assert_eq!(helped, profmatch().arg("functions").arg(built("throws-gcc")).succeeds());
    assert!(profmatch().arg("functions").arg(built("names.bolted")).fails().contains("already been optimised by BOLT"));
}
