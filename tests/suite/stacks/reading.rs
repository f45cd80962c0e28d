use profmatch::stacks::Options;

use super::program::{BASE, Program};

const STACK: &str = "libc main:3 leaf:2";
const BRANCHES: &str = "main:3>diamond diamond>left left>join join>leaf";
const WHOLE: &str = "[external] main diamond left join leaf";

#[test]
fn every_way_of_printing_a_sample_gives_its_stack() {
    let program = Program::open();
    let (mapping, frames, records) =
        (program.mapping(7, BASE), program.frames(STACK, BASE), program.records(BRANCHES, BASE));
    let as_offsets = program.frames(STACK, program.shift().wrapping_neg()).replace("7ffff7dfd24a", "2724a");
    let clean = format!("{mapping}\n{frames}{records}");
    let identity = format!("<{}>", program.binary.build_id().unwrap());
    let not_taken = program.records("leaf:3>leaf:4", BASE).replace("/P/", "/PN/");
    for text in [
        clean.replace('\n', "\r\n"),
        format!("\u{FEFF}# captured on: today\n{}", clean.trim_end()),
        clean.replace('\t', "    "),
        clean.replace("/tails", "/tails (deleted)"),
        clean.replace("/tails", "/renamed").replace("00:00 0 0", &identity),
        clean.replace("MMAP2", "MMAP").replace(" 00:00 0 0", "").replace("r-xp", "x"),
        clean.replace("/P/-/-/0", "/M/X/-/12/COND/-"),
        format!("{mapping}{}{frames}{records}", program.mapping(7, BASE).replace("r-xp /opt/app/tails", "r--p /data")),
        format!("{mapping}\n{as_offsets}{records}"),
        format!("    7 {mapping}    7 \n{frames}{records}"),
        format!("tails 7 [001] 12.5: {mapping}tails 7 [001] 12.6: 100 cycles:u: \n{frames}{records}"),
        format!("{mapping}\n{} inner (inlined)\n{frames}{records}", &frames[..17]),
        format!("{mapping}\n\tffffffff81000010\n{frames} 0x555555556000/0xffffffff81000000/P/-/-/0 {records}"),
        format!("{mapping}\n{frames}{}{records}", not_taken.trim_end()),
        format!("{}{}", program.frames(STACK, 0), program.records(BRANCHES, 0)),
    ] {
        assert_eq!(program.names(&text, None), [WHOLE], "{text}");
    }
}

#[test]
fn records_alone_and_addresses_alone_are_samples() {
    let program = Program::open();
    let (mapping, leaf) = (program.mapping(7, BASE), format!("{:16x}", BASE + program.address("leaf:2", 0)));
    for start in ["", &leaf, "    7 ", &format!("    7 {leaf}")] {
        let line = format!("{start}{}", program.records(BRANCHES, BASE));
        assert_eq!(program.names(format!("{mapping}{line}{line}"), None), ["main diamond left join leaf"; 2]);
    }
    for line in [format!("{leaf}\n"), format!("  tails 7 12.6: 100 cycles:u: {leaf} leaf+0x4 (/opt/app/tails)\n")] {
        assert_eq!(program.names(format!("{mapping}{line}{line}"), None), ["leaf"; 2]);
    }
}

#[test]
fn each_process_has_its_own_mappings() {
    let program = Program::open();
    let elsewhere = BASE + 0x100_0000;
    let other_program = program.mapping(9, BASE).replace("tails", "other");
    let mappings = [program.mapping(7, BASE), program.mapping(8, elsewhere), other_program].concat();
    let sample = |process, base| format!("{process:5} \n{}\n", program.frames("main:2 leaf:2", base));
    let text = [mappings, sample(7, BASE), sample(8, elsewhere), sample(9, BASE), sample(10, elsewhere)].concat();
    let whole = "main chain_a chain_b leaf";
    assert_eq!(program.names(&text, None), [whole, whole, "[external]", whole]);
}

#[test]
fn a_count_multiplies_its_sample() {
    let program = Program::open();
    let sample = program.frames(STACK, BASE) + &program.records(BRANCHES, BASE);
    let stacks =
        program.recover(format!("{}40\n{sample}{sample}", program.mapping(7, BASE)), &Options::default()).unwrap();
    assert_eq!((stacks.stacks.len(), stacks.sample_count()), (1, 41));
}

#[test]
fn samples_keep_their_order_across_buffers_and_threads() {
    let program = Program::open();
    let pair = program.text(&["main:2 leaf:2", "main:7 middle:2", "main:7 middle:2"]);
    let (mapping, samples) = pair.split_once('\n').unwrap();
    let padded = samples.replace("\n\t", &format!("\n#{}\n\t", "-".repeat(400)));
    let names = program.names(format!("{mapping}\n{}", padded.repeat(2000)), None);
    assert_eq!(names, ["main chain_a chain_b leaf", "main middle", "main middle"].repeat(2000));
}

#[test]
fn a_damaged_record_costs_only_the_rest_of_its_line() {
    let program = Program::open();
    let text = program.text(&[&format!("{STACK} | {BRANCHES}")]);
    let stacks = program.recover(&text[..text.len() - 30], &Options::default()).unwrap();
    assert_eq!((stacks.stacks[0].frames.len(), stacks.warnings[0].line), (6, Some(6)));
}

#[test]
fn samples_that_do_not_fit_are_errors_that_say_why() {
    let program = Program::open();
    let text = program.text(&[&format!("{STACK} | {BRANCHES}")]);
    let shifted = format!(
        "{}\n{}{}",
        program.mapping(7, BASE),
        program.frames("main:3 main:3 main:3 leaf:0", BASE + 1),
        program.records(BRANCHES, BASE + 1)
    );
    for (text, code, cause) in [
        (text.replace("/tails", "/other"), "no_mapping", "`other`"),
        (text.replace("00:00 0 0", "<0123abcd>"), "no_mapping", "another build id"),
        (text.split_once('\n').unwrap().1.into(), "no_mapping", "no mapping lines"),
        (shifted, "wrong_old_binary", "not in the code"),
        (format!("{text}what is this\n"), "malformed_samples", "what is this"),
        (text.replace("(0x1000)", ""), "malformed_samples", "PERF_RECORD"),
        (program.mapping(7, BASE), "empty_profile", "no records"),
    ] {
        let problem = program.recover(text, &Options::default()).unwrap_err();
        assert!(problem.code == code && problem.cause.contains(cause), "{problem:?}");
    }
}
