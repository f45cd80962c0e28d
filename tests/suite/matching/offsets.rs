//! fdata, which with no old binary gives offsets and names and nothing else.

use std::collections::BTreeSet;

use profmatch::matching::MatchOptions;

use super::driver;
use crate::support::edit::Edit;
use crate::support::program::Program;

const BODY: &str = "add; cmp 1; je 0 rare; sub shl; cmp 2; jl 100 far; never: neg; ret; far: xor imul or; cmp 3; \
    jne 30 out; and; again: shr inc not bswap; cmp 4; jge 80 again; out: dec; ret; rare: not; ud2";

#[track_caller]
fn assert_fdata_is_enough(old: &str, new: &str) {
    let (edit, options) = (Edit::new(old, new), MatchOptions::default());
    let counts = |profile| edit.repair_from(profile, false, &options).counts().into_iter().collect::<BTreeSet<_>>();
    assert_eq!(counts(&edit.old.fdata), counts(&edit.new.yaml));
}

#[test]
fn branches_that_went_one_way_keep_their_way_when_every_offset_shifts() {
    assert_fdata_is_enough(&format!("main {{ {BODY} }}"), &format!("main {{ mov 1; {BODY} }}"));
}

#[test]
fn cold_code_that_grows_between_hot_blocks_draws_no_counts() {
    let grown = BODY.replace("never: neg;", "never: neg; cmp 8; je 50 rare; add add; cmp 9; jl 50 rare; sub;");
    assert_fdata_is_enough(&format!("main {{ {BODY} }}"), &format!("main {{ {grown} }}"));
}

#[test]
fn instances_of_a_generic_are_told_apart_by_their_offsets() {
    let name = |hash: u64| format!("_ZN1a3hop17h{hash:016x}E");
    let short = "imul; cmp 1; je 20 out; neg; out: ret";
    let old = format!("{} {} {{ {BODY} }} {} {{ {short} }}", driver(&name(1), &name(2)), name(1), name(2));
    let new = format!("{} {} {{ {short} }} {} {{ {BODY} }}", driver(&name(4), &name(3)), name(3), name(4));
    assert_fdata_is_enough(&old, &new);
}

#[test]
fn a_renamed_function_is_found_by_its_offsets() {
    let program = |name| format!("{} {name} {{ {BODY} }} g {{ add; ret }}", driver(name, "g"));
    assert_fdata_is_enough(&program("parse"), &program("quite_different"));
}

#[test]
fn a_split_function_that_llvm_bolt_skips_keeps_its_counts() {
    let hot = "add; cmp 1; je 30 out; sub shl; out: ret";
    let program = |part| format!("main {{ call f; ret }} f {{ {hot} }} {part} {{ ud2 }}");
    let mut edit = Edit::new(&program("g"), &program("g"));
    // Without relocations, llvm-bolt builds no CFG for a function that has a fragment.
    edit.old.binary = edit.folder.path().join("split");
    std::fs::write(&edit.old.binary, Program::parse(&program("f.cold").replace("ud2", "neg; ud2")).elf(false)).unwrap();
    let outcome = edit.repair_from(&edit.old.fdata, true, &MatchOptions::default());
    assert_eq!((outcome.repair.ledger.totals().dropped, outcome.arrivals("f", "out")), (0, 1000));
}
