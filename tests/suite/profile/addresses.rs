//! Profiles from pre-aggregated text and from `perf script`.

use profmatch::profile::Kind;

use super::{function, load, recorded_on};
use crate::stacks::program::{BASE, Program};

#[test]
fn branch_records_give_edges_fall_throughs_and_calls() {
    let program = Program::open();
    let sample = "| middle:2>chain_b chain_b>leaf leaf:3>leaf:2 leaf:3>leaf:2 leaf:5>middle:3";
    let text = program.text(&[sample, sample]).replacen("/P/", "/M/", 2);
    let profile = load(&[text], recorded_on(&program.binary)).unwrap().profile;
    let leaf = function(&profile, "leaf/1");
    let edges = leaf.blocks.iter().flat_map(|block| {
        block.successors.iter().map(|edge| (block.index, edge.target, edge.count, edge.mispredictions))
    });
    assert_eq!(Vec::from_iter(edges), [(0, 1, 2, 0), (1, 1, 4, 1), (1, 2, 2, 0)]);
    let call = function(&profile, "chain_b/1").blocks[0].calls[0];
    assert_eq!((leaf.entries, call.callee, call.count), (2, leaf.id, 2));
}

#[test]
fn every_kind_of_pre_aggregated_record_agrees_with_the_branch_records() {
    let program = Program::open();
    let [tail, entry, top, back, exit] =
        ["chain_b", "leaf", "leaf:2", "leaf:3", "leaf:5"].map(|place| program.address(place, 0));
    let id = program.binary.build_id().unwrap();
    let records = program.text(&["| chain_b>leaf leaf:3>leaf:2 leaf:5>libc"]);
    let expected = load(&[records], recorded_on(&program.binary)).unwrap().profile;
    for text in [
        format!("T {tail:x} {entry:x} {back:x} 1\nT {back:x} {top:x} {exit:x} 1\nR {exit:x} X:7f00 X:7f10 1\n"),
        format!(
            "B {id}:{tail:x} {entry:x} 1 0\r\nf {entry:x} {back:x} 1\r\n\r\nB {back:x} {top:x} 1 0\r\nF {top:x} {exit:x} 1"
        ),
        // As perf2bolt 23 writes it, and with another file's records.
        format!(
            "T {tail:x} {entry:x} ffffffffffffffff 1 0\nT -2 {entry:x} {back:x} 1 0\nT {back:x} {top:x} -1 1\n\
             T ffffffffffffffff {top:x} {exit:x} 1\nB abc:{back:x} abc:{top:x} 9 0\n"
        ),
    ] {
        assert_eq!(load(&[text], recorded_on(&program.binary)).unwrap().profile, expected);
    }
}

#[test]
fn addresses_without_branches_are_a_profile_of_samples() {
    let program = Program::open();
    let address = program.address("leaf:3", 0);
    let from_perf = program.mapping(7, BASE) + &format!("{:16x}\n", BASE + address).repeat(3);
    for text in [from_perf, program.text(&["main:2 leaf:3"; 3]), format!("E cycles\nS {address:x} 3\nS X:10 1\n")] {
        let profile = load(&[text], recorded_on(&program.binary)).unwrap().profile;
        let block = &function(&profile, "leaf/1").blocks[0];
        assert_eq!((profile.header.kind, profile.weight(), block.index, block.samples), (Kind::Samples, 3, 1, 3));
    }
}

#[test]
fn addresses_of_other_code_are_refused() {
    let program = Program::open();
    let inside = program.address("main:2", 0) + 1;
    for (text, code) in [
        ("B 400ad1 400e00 2 0\n".into(), "wrong_old_binary"),
        (format!("B {inside:x} {inside:x} 2 0\n"), "wrong_old_binary"),
        ("B 400ad1 400e00 2 0\nS 400ad1 1\n".into(), "mixed_profile_kinds"),
        ("B 400ad1 400e00 2 0\nT 400ad1 1\n".into(), "malformed_profile"),
    ] {
        assert_eq!(load(&[text], recorded_on(&program.binary)).unwrap_err().code, code);
    }
}

#[test]
fn a_record_met_again_with_other_flags_is_read_anew() {
    let program = Program::open();
    let record = program.records("leaf:3>leaf:2", BASE).replace("/P/-/-/0 \n", "");
    let line: String = ["/P/-/-/0", "/P/-/-/0", "/M/-/-/7", "/PN/-/-/0", "/M", "", "/P/X/A/12"]
        .map(|flags| format!("{record}{flags} "))
        .concat();
    let profile = load(&[format!("{}{}\n", program.mapping(7, BASE), line.repeat(5))], recorded_on(&program.binary))
        .unwrap()
        .profile;
    let lap = function(&profile, "leaf/1").blocks[1].successors[0];
    assert_eq!((lap.count, lap.mispredictions), (30, 10));
}

#[test]
fn a_sampled_branch_that_was_not_taken_counts_for_its_fall_through() {
    let program = Program::open();
    let not_taken = program.records("leaf:3>leaf:4", BASE).replace("/P/", "/PN/");
    let text = program.mapping(7, BASE) + &program.records("leaf:3>leaf:2", BASE) + &not_taken.repeat(9);
    let profile = load(&[text], recorded_on(&program.binary)).unwrap().profile;
    let edges = &function(&profile, "leaf/1").blocks[1].successors;
    assert_eq!(Vec::from_iter(edges.iter().map(|edge| edge.count)), [1, 9]);
}
