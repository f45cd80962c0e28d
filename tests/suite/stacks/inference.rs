use profmatch::stacks::{Evidence, Gaps, Options};

use super::program::Program;

const CHAIN: &str = "main:2 leaf:2 | main:2>chain_a chain_a>chain_b chain_b>leaf";
const LEFT: &str = "main:3 leaf:2 | main:3>diamond diamond>left left>join join>leaf";
const RIGHT: &str = "main:3 leaf:2 | main:3>diamond diamond:1>right right>join join>leaf";
const LAP: &str = "main:4 leaf:2 | main:4>ping ping>pong pong>ping ping:1>leaf";

/// What becomes of the last sample, with the others for evidence.
fn last(samples: &[&str], evidence: Option<&[Evidence]>) -> String {
    let program = Program::open();
    program.names(program.text(samples), evidence).pop().unwrap()
}

#[test]
fn a_samples_own_records_settle_forks_and_laps() {
    assert_eq!(last(&[RIGHT, LEFT], None), "main diamond left join leaf");
    assert_eq!(last(&[LAP], None), "main ping pong ping leaf");
}

#[test]
fn tail_calls_in_calls_that_have_returned_are_no_frames() {
    let sample = "main:7 middle:3 | main:2>chain_a chain_a>chain_b chain_b>leaf leaf:5>main:3 \
        main:7>middle middle:2>chain_b chain_b>leaf leaf:5>middle:3";
    assert_eq!(last(&[sample], None), "main middle");
}

#[test]
fn records_that_stop_short_of_the_call_are_completed_from_the_graph() {
    assert_eq!(last(&[LEFT, RIGHT, "main:3 leaf:2 | right>join join>leaf"], None), "main diamond right join leaf");
}

#[test]
fn the_only_sampled_path_wins_over_code_that_never_ran() {
    assert_eq!(last(&[LEFT, "main:3 leaf:2"], None), "main diamond left join leaf");
}

#[test]
fn several_paths_give_the_frames_that_they_share_and_a_mark() {
    assert_eq!(last(&[LEFT, LEFT, RIGHT, "main:3 leaf:2"], None), "main diamond [ambiguous] join leaf");
    assert_eq!(last(&[LEFT, RIGHT, "main:3 leaf:2"], Some(&[Evidence::UniquePath])), "main [ambiguous] leaf");
    assert_eq!(last(&[LAP, "main:4 leaf:2"], None), "main [ambiguous] ping leaf");
}

#[test]
fn a_direct_edge_does_not_hide_a_detour() {
    let (direct, detour) = ("main:6 leaf:2 | main:6>leaf", "main:6 leaf:2 | main:6>join join>leaf");
    assert_eq!(last(&[direct, "main:6 leaf:2"], None), "main leaf");
    assert_eq!(last(&[direct, detour, "main:6 leaf:2"], None), "main [ambiguous] leaf");
}

#[test]
fn a_cycle_entered_at_either_member_has_its_path_in_any_order() {
    let (side, [from_ping, from_pong]) =
        ("main:5 leaf:2 | main:5>pong pong>ping ping:1>leaf", ["main:4 leaf:2", "main:5 leaf:2"]);
    for samples in
        [[LAP, side, from_ping, from_pong], [from_ping, side, LAP, from_pong], [side, LAP, from_pong, from_pong]]
    {
        assert_eq!(last(&samples, Some(&[Evidence::UniquePath])), "main [ambiguous] pong ping leaf");
    }
}

#[test]
fn stacks_alone_are_filled_from_the_code() {
    for (sample, expected) in [
        ("main:2 leaf:2", "main chain_a chain_b leaf"),
        ("main:3 leaf:2", "main diamond [ambiguous] join leaf"),
        ("main:7 middle:2 leaf:2", "main middle chain_b leaf"),
        ("main:8 leaf:2", "main dispatch [ambiguous] leaf"),
        ("main:9 leaf:2", "main twice [ambiguous] leaf"),
        ("main:11 leaf:2", "main split.cold join leaf"),
        ("main:6 leaf:2", "main leaf"),
        ("libc libc main:7 libc", "[external] main [external]"),
    ] {
        assert_eq!(last(&[sample], None), expected);
    }
    assert_eq!(last(&["main:2 leaf:2"], Some(&[Evidence::UniquePath])), "main [ambiguous] leaf");
    assert_eq!(last(&["main:2 middle:2"], None), "main chain_a [ambiguous] middle");
}

#[test]
fn the_caller_is_restored_while_a_function_has_no_frame() {
    for sample in ["main:7 leaf:0", "main:7 leaf:1", "main:7 leaf:5", "main:7 leaf:0 | middle:2>chain_b chain_b>leaf"] {
        assert_eq!(last(&[sample], None), "main middle chain_b leaf", "{sample}");
    }
    assert_eq!(last(&["libc leaf:0 | chain_b>leaf"], None), "[external] [ambiguous] chain_b leaf");
    assert_eq!(last(&["main:10 recur:3 recur:0 | recur:3>recur recur:3>recur"], None), "main recur recur recur");
}

#[test]
fn a_stack_from_an_unwinder_gets_no_second_caller() {
    for sample in ["main:7 middle:2 leaf:0", "main:7 middle:2 leaf:0 | middle:2>chain_b chain_b>leaf"] {
        assert_eq!(last(&[sample], None), "main middle chain_b leaf");
    }
}

#[test]
fn every_gap_is_counted_once_and_the_depth_is_limited() {
    let program = Program::open();
    let text =
        program.text(&[CHAIN, LEFT, RIGHT, "main:2 leaf:2", "main:2 leaf:3", "main:3 leaf:2", "main:2 middle:2"]);
    let gaps = |max_depth| program.recover(&text, &Options { max_depth, ..Options::default() }).unwrap().gaps;
    assert_eq!(gaps(3), Gaps { recorded: 3, unique: 2, ambiguous: 1, unreachable: 1 });
    assert_eq!(gaps(2), Gaps { recorded: 3, unique: 2, ambiguous: 0, unreachable: 2 });
}

#[test]
fn a_callback_is_the_one_whose_address_a_caller_took_and_not_the_one_that_was_sampled() {
    let other_callback = "main:6 leaf:2 | main:6>join join>leaf";
    assert_eq!(last(&[other_callback, "main:6 leaf:2"], None), "main join leaf");
    assert_eq!(last(&[other_callback, "protect:3 main:6 leaf:2"], None), "protect main chain_a chain_b leaf");
}

#[test]
fn aarch64_stacks_are_filled_alike() {
    let program = Program::at(&crate::support::repo("tests/fixtures/stacks/tails_arm64"));
    let records = program.records("middle:2>relay relay>leaf", 0);
    for (stack, records) in [("main:2 middle:2 leaf:2", ""), ("main:2 leaf:0", ""), ("main:2 leaf:4", &records)] {
        assert_eq!(program.names(&(program.frames(stack, 0) + records), None), ["main middle relay leaf"], "{stack}");
    }
}
