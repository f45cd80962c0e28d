//! The fields that `perf script` can print, spaced as releases 6.1 and 7.2 space them.

use profmatch::profile::Kind;
use profmatch::stacks::Options;

use crate::profile::{function, load, recorded_on};
use crate::stacks::program::{BASE, Program};

/// Puts `fields` behind each frame.
fn with_fields(frames: &str, fields: &str) -> String {
    frames.replace('\n', &format!("{fields}\n"))
}

#[test]
fn fields_around_a_stack_and_its_records_change_nothing() {
    let program = Program::open();
    let (mapping, frames) = (program.mapping(7, BASE), program.frames("main:3 leaf:2", BASE));
    let records = program.records("main:3>diamond diamond>left left>join join>leaf", BASE);
    let speculated = program.records("main:7>middle", BASE).replace("/0 \n", "/0/CALL/SPEC_WRONG_PATH ");
    let with_files = |space| {
        records
            .replace("/0x", &format!("{space}(/opt/app/tails)/0x"))
            .replace("/P/", &format!("{space}(/opt/app/tails)/P/"))
    };
    let heading = "my app: 1     7 [001]  5.000001:     250000 cycles:u: \n";
    for (frames, records) in [
        (with_fields(&frames, " f+0x4 (/opt/app/tails+0x1230)"), with_files(" ")),
        (with_fields(&frames, " f (/opt/app/tails (deleted))\n  tails.s:61"), with_files("")),
        (with_fields(&frames, " f+0x4 (inlined)"), records.replace(" \n", "  ilen: 2 insn: 75 fc\n")),
        (frames.clone(), format!("{speculated}{records}|15       dec %edi\n")),
    ] {
        let text = format!("{mapping}{}", format!("{heading}{frames}{records}").repeat(2));
        assert_eq!(program.names(&text, None), ["main diamond left join leaf"; 2], "{text}");
        let loaded = load(&[&text], recorded_on(&program.binary)).unwrap();
        assert_eq!((function(&loaded.profile, "leaf/1").entries, loaded.warnings), (2, vec![]), "{text}");
        assert_eq!(loaded.profile.functions.len(), 5, "{text}");
    }
}

#[test]
fn a_lone_address_is_found_among_any_fields() {
    let program = Program::open();
    let (mapping, address) = (program.mapping(3, BASE), format!("{:16x}", BASE + program.address("leaf:3", 0)));
    for (start, rest) in [
        ("    3 ", ""),
        ("               R     3 ", " add"),
        ("   header reader     3 [002] ", " face (/opt/app/tails)"),
        ("    3/9         250000 ", " leaf+0x6 (/opt/app/tails+0x506) ilen: 2 insn: 75 fc"),
        ("  kworker/u16:10     3  1.5: cpu-clock: ", " leaf\n  tails.s:8 ilen: 2 insn: 75 fc\n|8   jnz 1b"),
    ] {
        let text = format!("{start}{mapping}{}", format!("{start} {address}{rest}\n").repeat(3));
        let profile =
            load(&[&text], recorded_on(&program.binary)).unwrap_or_else(|error| panic!("{text}{error}")).profile;
        assert_eq!((profile.header.kind, function(&profile, "leaf/1").blocks[0].samples), (Kind::Samples, 3), "{text}");
    }
}

#[test]
fn callers_may_be_given_by_the_start_or_the_last_byte_of_their_calls() {
    let program = Program::open();
    let frames =
        |addresses: [u64; 3]| String::from_iter(addresses.map(|address| format!("\t{:16x}\n", BASE + address)));
    let leaf = program.address("leaf:0", 0);
    let unwound = frames([leaf, program.address("middle:2", 1) - 1, program.address("main:7", 1) - 1]);
    let open_calls = frames([leaf, program.address("middle:2", 0), program.address("main:7", 0)]);
    let with_records = open_calls.clone() + &program.records("main:7>middle middle:2>chain_b", BASE);
    for sample in [&unwound, &open_calls, &with_records] {
        let text = format!("{}\n{sample}\n", program.mapping(7, BASE));
        assert_eq!(program.names(&text, None), ["main middle chain_b leaf"], "{text}");
        assert_eq!(load(&[text], recorded_on(&program.binary)).unwrap().profile.header.kind, Kind::Samples);
    }
}

#[test]
fn an_offset_that_is_only_called_inlined_is_told_by_its_name() {
    let program = Program::open();
    let offset = program.address("leaf:3", 0) - program.shift();
    let sample = |name| format!("\n\t{offset:16x} mix+0x2 (inlined)\n\t{offset:16x} {name}+0x2 (inlined)\n");
    let text = program.mapping(7, BASE) + &sample("leaf") + &sample("qsort") + "\n";
    assert_eq!(program.names(&text, None), ["leaf", "[external]"]);
    assert_eq!(load(&[text], recorded_on(&program.binary)).unwrap().profile.weight(), 1);
}

#[test]
fn offsets_of_other_files_that_land_in_our_code_are_refused() {
    let program = Program::open();
    let start = program.address("main", 0) - program.shift();
    let samples = (start..start + 40).map(|offset| format!("\n\t{offset:16x}\n"));
    let problem =
        program.recover(program.mapping(7, BASE) + &String::from_iter(samples), &Options::default()).unwrap_err();
    assert!(problem.remedy.contains("sym,dso"), "{problem}");
}

#[test]
fn two_events_are_never_summed() {
    let program = Program::open();
    let line = |event| format!("tails 7 1.5: 1 {event}: {:16x} leaf\n", BASE + program.address("leaf:3", 0));
    let text = program.mapping(7, BASE) + &line("task-clock").repeat(3) + &line(" cpu-clock:u").repeat(2);
    let loaded = load(&[text], recorded_on(&program.binary)).unwrap();
    assert_eq!((loaded.profile.weight(), &*loaded.warnings[0].code), (2, "several_events"));
}

#[test]
fn fields_that_cannot_be_read_are_refused_by_name() {
    let program = Program::open();
    let address = BASE + program.address("leaf:3", 0);
    for (sample, field) in [
        (format!(" {address:16x} leaf+0x6/leaf+0x4/P/-/-/5 join+0x0/leaf+0x0/P/-/-/5 \n"), "brstacksym"),
        (format!(" {address:16x}\n\t{address:016x}\tinsn: 75 fc \t# PRED\n"), "brstackinsn"),
    ] {
        let problem = load(&[program.mapping(7, BASE) + &sample], recorded_on(&program.binary)).unwrap_err();
        assert!(problem.cause.contains(field), "{problem}");
    }
}
