use std::path::Path;

use profmatch::binary::{Binary, OpenOptions};

use super::program::{self, Program};
use crate::support::{Expect, profmatch, repo};

/// The standard output and error of `profmatch stacks`.
fn stacks(binary: &Path, text: &str, arguments: &[&str]) -> [String; 2] {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut command = profmatch();
    let output = command
        .arg("stacks")
        .arg("--binary")
        .arg(binary)
        .arg("--samples")
        .arg(file.path())
        .args(arguments)
        .exits_with(0);
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn three_samples() -> String {
    Program::open().text(&["libc main:2 leaf:2", "main:3 leaf:2", "libc main:2 leaf:3"])
}

#[test]
fn folded_stacks_are_summed_and_the_gaps_are_counted() {
    let [folded, summary] = stacks(&program::path(), &three_samples(), &[]);
    assert_eq!(folded, "[external];main;chain_a;chain_b;leaf 2\nmain;diamond;[ambiguous];join;leaf 1\n");
    assert_eq!(summary, "3 samples; gaps: 0 recorded, 2 unique, 1 ambiguous, 0 unreachable\n");
}

#[test]
fn samples_come_one_to_a_line_with_only_what_is_certain() {
    let [lines, _] = stacks(&program::path(), &three_samples(), &["--format", "samples"]);
    let chain = "[external];main+0x4;chain_a+0x0[tail];chain_b+0x0[tail]";
    assert_eq!(lines, format!("{chain};leaf+0x4\nmain+0x9;join+0x0[tail];leaf+0x4\n{chain};leaf+0x6\n"));
}

#[test]
fn names_are_demangled_and_inlined_calls_are_shown_on_request() {
    let path = repo("datasets/demo/router/new/binary");
    let binary = Binary::open(&path, &OpenOptions::default()).unwrap();
    let inlined_at = binary.functions().iter().find_map(|function| {
        let lines = binary.lines(binary.find(&function.name)?)?;
        let row = lines.rows.iter().find(|row| lines.frames[row.frame as usize].name.contains("read_number"))?;
        Some(function.address + u64::from(row.offset))
    });
    let text = format!("\t{:x}\n", inlined_at.unwrap());
    let ([plain, _], [inlined, _]) = (stacks(&path, &text, &[]), stacks(&path, &text, &["--inlines"]));
    assert!(!plain.contains("_Z") && !plain.contains("read_number"), "{plain}");
    assert!(inlined.starts_with(&plain.replace(" 1\n", ";")) && inlined.contains("read_number"), "{inlined}");
}

#[test]
fn a_sample_line_puts_no_tail_call_below_a_call_that_is_not_its_own() {
    let text = Program::open().text(&["libc leaf:0 | chain_b>leaf"]);
    assert_eq!(stacks(&program::path(), &text, &["--format", "samples"])[0], "[external];leaf+0x0\n");
}
