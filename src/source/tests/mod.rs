pub(super) mod sketch;

use sketch::{function, read};

use super::{Method, Reading, SourceCounts, SourceReader};
use crate::binary::{Binary, FuncId};
use crate::profile::{self, Builds, Profile};

/// From one function `f`, entered 1,000 times, to its new build.
fn carry(old: &str, new: &str) -> Reading {
    read(vec![function("f", 1000, old)], vec![function("f", 0, new)]).remove(0)
}

#[track_caller]
fn assert_odds(reading: &Reading, block: usize, expected: &[f32]) {
    let odds = reading.blocks[block].odds.as_ref().expect("the branch has odds");
    let is_near = odds.probabilities.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.06);
    assert!(is_near && odds.probabilities.len() == expected.len() && odds.trust.confidence > 0.5, "{odds:?}");
}

fn runs(reading: &Reading) -> Vec<Option<f64>> {
    reading.blocks.iter().map(|block| block.count.map(|count| count.runs)).collect()
}

const DIAMOND: &str = "10:3#7 11:9 -> 1x900 2x100
                       12:5@hot -> 3x900
                       14:5@rare -> 3x100
                       16:1";

#[test]
fn odds_follow_the_arms_when_a_branch_is_inverted() {
    let reading = carry(DIAMOND, "10:3#7 11:9 -> 1 2 \n 14:5@rare -> 3 \n 12:5@hot -> 3 \n 16:1");
    assert_odds(&reading, 0, &[0.1, 0.9]);
    assert_eq!(runs(&reading), [1000.0, 100.0, 900.0, 1000.0].map(Some));
    assert_eq!(reading.entries, Some(1000.0));
    let trust = reading.blocks[0].odds.as_ref().unwrap().trust;
    assert_eq!((trust.method, trust.observations, trust.shares_context), (Method::Twins, 1000.0, true));
}

#[test]
fn lines_are_followed_past_inserted_ones_and_without_their_columns() {
    let new = "110:4#7 111:7 -> 1 2 \n 112:2@hot -> 3 \n 114:2@added 115:2@too 119:2@rare -> 3 \n 121:2";
    let reading = carry(DIAMOND, new);
    assert_odds(&reading, 0, &[0.9, 0.1]);
    assert_eq!(runs(&reading)[1..3], [Some(900.0), Some(100.0)]);
}

#[test]
fn code_that_never_ran_is_cold_and_new_code_is_unknown() {
    let old = "10:3#7 11:9 -> 1x1000 2x0 \n 12:5@hot \n 14:5@fail";
    let reading = carry(old, "10:3#7 11:9 -> 1 2 \n 12:5@hot -> 3 \n 14:5@fail \n 40:8@added");
    assert_eq!(runs(&reading), [Some(1000.0), Some(1000.0), Some(0.0), None]);
}

#[test]
fn a_branch_on_line_0_goes_by_its_arms() {
    let reading = carry(DIAMOND, "10:3#7 -> 1 \n 0 -> 2 3 \n 14:5@rare -> 4 \n 12:5@hot -> 4 \n 16:1");
    assert_odds(&reading, 1, &[0.1, 0.9]);
}

#[test]
fn each_copy_of_an_unrolled_loop_gets_the_loops_odds() {
    let old = "10:3#7 -> 1x1000 \n 12:5@work 11:9 -> 1x4000 2x1000 \n 14:1@done";
    let reading = carry(old, "10:3#7 -> 1 \n 12:5@work 11:9 -> 3 2 \n 12:5@work 11:9 -> 1 3 \n 14:1@done");
    assert_odds(&reading, 1, &[0.2, 0.8]);
    assert_odds(&reading, 2, &[0.8, 0.2]);
    assert_eq!(reading.blocks.iter().filter_map(|it| Some(it.count?.copies)).collect::<Vec<_>>(), [1, 2, 2, 1]);
}

#[test]
fn copies_of_a_tail_add_up_when_it_is_merged() {
    let old = "10:3#7 11:9 -> 1x900 2x100 \n 12:5@hot 16:3@end \n 14:5@rare 16:3@end";
    let reading = carry(old, "10:3#7 11:9 -> 1 2 \n 12:5@hot -> 3 \n 14:5@rare -> 3 \n 16:3@end");
    assert_eq!(runs(&reading)[3], Some(1000.0));
}

#[test]
fn a_test_that_was_a_conditional_move_goes_by_the_counts_of_its_arms() {
    let old = "10:3#7 11:9#2 12:9#3 -> 1x1000 \n 13:9#4 -> 2x1000 3x0 \n 14:5@hot \n 16:5@fail";
    let reading = carry(old, "10:3#7 11:9#2 -> 2 1 \n 12:9#3 -> 3 \n 16:5@fail \n 14:5@hot");
    assert_odds(&reading, 0, &[0.0, 1.0]);
}

#[test]
fn a_tree_of_compares_and_a_table_give_each_other_their_odds() {
    let tree = |counts: [&str; 4]| {
        format!(
            "10:3#1 -> 2{} 1{} \n 10:3#2 -> 3{} 4{} \n 12:5@a \n 14:5@b \n 16:5@c",
            counts[0], counts[1], counts[2], counts[3]
        )
    };
    let table = "10:3 -> 1x100 2x600 3x300 \n 12:5@a \n 14:5@b \n 16:5@c";
    assert_odds(&carry(&tree(["x100", "x900", "x600", "x300"]), table), 0, &[0.1, 0.6, 0.3]);
    let reading = carry(table, &tree([""; 4]));
    assert_odds(&reading, 0, &[0.1, 0.9]);
    assert_odds(&reading, 1, &[0.67, 0.33]);
}

/// `g` is inlined at lines 10 and 20 of `f`, and goes another way in each.
const TWO_CONTEXTS: &str = "g.5<10:9 -> 1x1000 2x0
                            g.6<10:5@yes -> 3x1000
                            g.8<10:5@no -> 3x0
                            g.5<20:9 -> 4x0 5x1000
                            g.6<20:5@yes -> 6x0
                            g.8<20:5@no -> 6x1000
                            30:1@end";

#[test]
fn each_inline_context_keeps_its_own_odds() {
    let reading = carry(TWO_CONTEXTS, TWO_CONTEXTS);
    assert_odds(&reading, 0, &[1.0, 0.0]);
    assert_odds(&reading, 3, &[0.0, 1.0]);
    let trust = reading.blocks[3].odds.as_ref().unwrap().trust;
    assert_eq!((trust.depth, trust.shared_depth), (1, 1));
}

#[test]
fn a_function_that_was_only_inlined_gets_the_calls_that_no_longer_are() {
    let f = "g.5<10:9 -> 1 2 \n g.6<10:5@yes -> 3 \n g.8<10:5@no -> 3 \n 20:0@g 30:1@end";
    let new = vec![function("f", 0, f), function("g", 0, "5:9 -> 1 2 \n 6:5@yes \n 8:5@no")];
    let g = read(vec![function("f", 1000, TWO_CONTEXTS)], new).remove(1);
    assert_eq!((g.entries, runs(&g)), (Some(1000.0), vec![Some(1000.0), Some(0.0), Some(1000.0)]));
    assert_odds(&g, 0, &[0.0, 1.0]);
}

#[test]
fn a_newly_inlined_call_gets_its_share_of_the_callee() {
    let g = "5:9 -> 1x3000 2x1000 \n 6:5@yes \n 8:5@no";
    let old = vec![function("f", 1000, "9:3#7 10:0@g 30:1@end"), function("g", 4000, g)];
    let f = "9:3#7 g.5<10:9 -> 1 2 \n g.6<10:5@yes -> 3 \n g.8<10:5@no -> 3 \n 30:1@end";
    let readings = read(old, vec![function("f", 0, f), function("g", 0, g)]);
    assert_odds(&readings[0], 0, &[0.75, 0.25]);
    assert_eq!(runs(&readings[0])[1..3], [Some(750.0), Some(250.0)]);
    assert_eq!(readings[1].entries, Some(3000.0));
}

#[test]
fn a_new_context_falls_back_to_the_others_and_says_so() {
    let h = function("h", 0, "g.5<77:9 -> 1 2 \n g.6<77:5@yes \n g.8<77:5@no");
    let reading = read(vec![function("f", 1000, TWO_CONTEXTS)], vec![h]).remove(0);
    let odds = reading.blocks[0].odds.as_ref().unwrap();
    assert!(
        !odds.trust.shares_context && odds.trust.spread > 0.3 && (odds.probabilities[0] - 0.5).abs() < 0.2,
        "{odds:?}"
    );
    assert_eq!(reading.entries, None);
}

#[test]
fn code_is_followed_into_another_function() {
    let body = |first: u32| {
        let [a, b, c] = [first, first + 1, first + 3];
        format!("{a}:3#7 {a}:19#9 {a}:9@test -> 1x900 2x100 \n {b}:5#3 {b}:22@hot \n {c}:5#4 {c}:31@rare")
    };
    let reading = read(vec![function("f", 1000, &body(10))], vec![function("renamed", 0, &body(500))]).remove(0);
    assert_odds(&reading, 0, &[0.9, 0.1]);
}

fn demo(build: &str) -> (Binary, Profile) {
    let binary = Binary::open(format!("datasets/demo/{build}/binary").as_ref(), &Default::default()).unwrap();
    let builds = Builds { new: &binary, old: Some(&binary), bolted: None };
    let profile = profile::load(&[format!("datasets/demo/{build}/profile.yaml").into()], builds).unwrap().profile;
    (binary, profile)
}

#[test]
fn most_real_branches_get_their_true_odds() {
    for (from, to, least) in [("old", "old", 0.98), ("old", "new", 0.85)] {
        let ((old, stale), (new, truth)) = (demo(&format!("router/{from}")), demo(&format!("router/{to}")));
        let counts = SourceCounts::new(&old, &stale);
        let ids: Vec<FuncId> = truth.functions.iter().map(|function| FuncId(function.id - 1)).collect();
        let reader = SourceReader::new(&counts, &new, &ids);
        let (mut placed, mut total) = (0.0, 0.0);
        for (function, &id) in truth.functions.iter().zip(&ids) {
            let Some(reading) = reader.read(id) else { continue };
            for block in function.blocks.iter().filter(|block| block.successors.len() == 2) {
                let (count, odds) = (
                    (block.successors[0].count + block.successors[1].count) as f32,
                    &reading.blocks[block.index as usize].odds,
                );
                let first = odds.as_ref().map_or(0.5, |odds| odds.probabilities[0]);
                placed += count - (first * count - block.successors[0].count as f32).abs();
                total += count;
            }
        }
        assert!(placed / total > least, "{from} to {to}: {}", placed / total);
    }
}
