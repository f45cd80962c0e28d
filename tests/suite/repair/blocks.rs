//! Block alignment and inference, with each case that `llvm-bolt -infer-stale-profile` gets wrong.

use profmatch::matching::MatchOptions;
use profmatch::profile::Kind;

use crate::support::edit::Edit;

const LEAVES: &str = "hot { add; ret } cold { sub; ret } die { ud2 }";

fn edit(old: &str, new: &str) -> Edit {
    let program = |body| format!("main {{ call f; ret }} f {{ {body} }} {LEAVES}");
    Edit::new(&program(old), &program(new))
}

#[test]
fn a_changed_single_block_keeps_its_count_and_calls() {
    edit("add; call hot; ret", "add shl xor; call hot; ret").assert_repaired_exactly();
}

#[test]
fn arms_that_swapped_under_one_hash_swap_their_counts() {
    edit("test; je 99 other; mov 1; ret; other: mov 2; ret", "test; jne 1 other; mov 2; ret; other: mov 1; ret")
        .assert_repaired_exactly();
}

#[test]
fn arms_that_exchanged_their_calls_exchange_their_counts() {
    let (old, new) =
        ("je 99 other; call cold; ret; other: call hot; ret", "jne 1 other; call hot; ret; other: call cold; ret");
    edit(&format!("test; {old}"), &format!("test; {new}")).assert_repaired_exactly();
}

#[test]
fn a_moved_indirect_call_keeps_its_proportions() {
    edit("add; icall hot 99 cold; ret", "xor; cmp 3; jl 0 fail; add shl; icall hot 99 cold; ret; fail: ud2")
        .assert_repaired_exactly();
}

#[test]
fn mispredictions_are_kept() {
    let edit =
        edit("test; je 50 out; icall hot 90 cold; out: ret", "shl test; je 50 out; neg; icall hot 90 cold; out: ret");
    let fdata = std::fs::read_to_string(&edit.old.fdata).unwrap();
    std::fs::write(&edit.old.fdata, fdata.replace(" 0 500\n", " 70 500\n").replace(" 0 450\n", " 9 450\n")).unwrap();
    let outcome = edit.repair_from(&edit.old.fdata, true, &MatchOptions::default());
    let blocks = &outcome.function("f").unwrap().blocks;
    assert_eq!(blocks[0].successors[0].mispredictions, 70);
    assert_eq!(
        blocks[1].calls.iter().map(|call| (call.count, call.mispredictions)).collect::<Vec<_>>(),
        [(450, 9), (50, 0)]
    );
}

#[test]
fn a_conditional_tail_call_gets_only_its_share() {
    edit("test; je 1 cold; add; ret", "xor imul test; je 1 cold; add shl; ret").assert_repaired_exactly();
}

#[test]
fn a_new_check_sends_nothing_to_its_failure_on_either_arm() {
    let old = "add; call hot; ret";
    edit(old, "cmp 1; jl 100 fine; call die; fine: add; call hot; ret").assert_repaired_exactly();
    edit(old, "cmp 1; jl 0 fail; add; call hot; ret; fail: ud2").assert_repaired_exactly();
}

#[test]
fn a_new_branch_takes_the_odds_of_others_like_it() {
    let check = |n: usize| format!("cmp 77; jne 100 skip{n}; not bswap; skip{n}: mov {n}; ");
    let others: String = (0..30).map(check).collect();
    let program = |body: &str| format!("main {{ call f; call g; ret }} f {{ {body} }} g {{ {others} ret }}");
    Edit::new(&program("add; ret"), &program(&format!("{} add; ret", check(0)))).assert_repaired_exactly();
}

#[test]
fn a_new_loop_loops() {
    for outcome in edit("add; ret", "xor; again: imul; cmp 9; jl 90 again; add; ret").repairs() {
        assert!(outcome.arrivals("f", "again") > 1500, "{:?}", outcome.counts());
    }
}

#[test]
fn an_endless_loop_is_repaired() {
    let program = |extra| format!("main {{ xor; again: {extra} test; je 90 skip; neg; skip: inc; jmp again }}");
    for outcome in Edit::with_runs(&program("add"), &program("add shl"), 1).repairs() {
        let (all, taken) =
            (outcome.arrivals("main", "again"), outcome.block("main", "again").unwrap().successors[0].count);
        assert!(all > 150_000 && taken.abs_diff(all * 9 / 10) < 10, "{:?}", outcome.counts());
    }
}

#[test]
fn look_alike_blocks_keep_their_own_counts_when_code_is_inserted() {
    let twins = "test; je 90 a; neg; a: test; je 20 b; neg; b: test; je 55 c; neg; c: ret";
    edit(&format!("add; cmp 1; jl 0 c; {twins}"), &format!("add imul imul imul shl xor or; cmp 1; jl 0 c; {twins}"))
        .assert_repaired_exactly();
}

#[test]
fn a_cold_arm_stays_cold_when_it_changes() {
    edit("test; je 100 out; neg; out: add; ret", "test; je 100 out; not; cmp 4; jl 50 out; or; out: add; ret")
        .assert_repaired_exactly();
}

#[test]
fn a_new_function_gets_its_count_from_its_caller() {
    let edit = Edit::new(
        "main { test; je 25 out; add; call f; out: ret } f { add; ret }",
        "main { test; je 25 out; add; call f; call fresh; out: ret } f { add; ret } fresh { xor; call deeper; ret } deeper { or; ret }",
    );
    edit.assert_repaired_exactly();
    let [outcome, _] = edit.repairs();
    assert_eq!(outcome.repair.ledger.functions.iter().filter(|row| row.old_name.is_none()).count(), 2);
}

#[test]
fn a_function_of_24000_blocks_is_repaired() {
    let program = |extra: &str| {
        let steps: String = (0..12_000).map(|n| format!("cmp {n}; je {} s{n}; neg; s{n}: ", n % 4 * 25)).collect();
        format!("main {{ add; {extra} {steps} ret }}")
    };
    let edit = Edit::with_runs(&program(""), &program("test; je 0 s0;"), 4);
    let outcome = edit.repair_with(&MatchOptions::default());
    let taken = |n: u64| outcome.block("main", &format!("s{}", n - 1)).unwrap().successors[0].count;
    (1..12_000).step_by(97).for_each(|n| assert_eq!(taken(n), n % 4));
}

#[test]
fn clock_samples_become_branches() {
    let edit = edit(
        "add; again: imul; cmp 9; jl 90 again; ret",
        "add; test; je 0 out; again: imul; cmp 9; jl 90 again; out: ret",
    );
    std::fs::write(&edit.old.fdata, "no_lbr cycles\n1 f 0 10\n1 f 2 900\n1 main 0 5\n").unwrap();
    let outcome = edit.repair_from(&edit.old.fdata, true, &MatchOptions::default());
    assert_eq!(outcome.repair.profile.header.kind, Kind::Branches);
    assert!(outcome.arrivals("f", "again") > 2 * outcome.entries("f"), "{:?}", outcome.counts());
}

#[test]
fn gaps_in_sampled_branches_are_filled() {
    let steps = "test; je 50 a; neg; a: cmp 1; je 50 b; not; b: cmp 2; je 50 c; or; c: ret";
    let edit = edit(&format!("add; {steps}"), &format!("add shl; {steps}"));
    // The sampler missed every edge out of the one-sided blocks, which ran all the same.
    let fdata = std::fs::read_to_string(&edit.old.fdata).unwrap();
    let seen = fdata.lines().filter(|line| !["1 f a ", "1 f 17 ", "1 f 24 "].iter().any(|from| line.starts_with(from)));
    let seen: Vec<_> = seen.collect();
    assert_eq!(seen.len() + 3, fdata.lines().count());
    std::fs::write(&edit.old.fdata, seen.join("\n") + "\n").unwrap();
    let outcome = edit.repair_from(&edit.old.fdata, true, &MatchOptions::default());
    assert!((900..1100).contains(&outcome.arrivals("f", "c")), "{:?}", outcome.counts());
}

#[test]
fn a_function_with_only_an_entry_count_is_unknown_not_cold() {
    let body = "cmp 1; jl 100 far; call cold; ret; far: call hot; ret";
    let edit = edit(body, &format!("add; {body}"));
    std::fs::write(
        &edit.old.fdata,
        "0 [unknown] 0 1 main 0 0 1000\n1 main 0 1 f 0 0 1000\n0 [unknown] 0 1 hot 0 0 1000\n",
    )
    .unwrap();
    let outcome = edit.repair_from(&edit.old.fdata, true, &MatchOptions::default());
    assert!(outcome.arrivals("f", "far") > 500, "{:?}", outcome.counts());
}

#[test]
fn fdata_without_its_binary_keeps_what_shape_and_calls_prove() {
    let body = "test; je 80 other; call cold; jmp out; other: call hot; out: ret";
    let edit = edit(body, &format!("imul shl; {body}"));
    let outcome = edit.repair_from(&edit.old.fdata, false, &MatchOptions::default());
    assert_eq!(outcome.arrivals("f", "other"), 800);
}
