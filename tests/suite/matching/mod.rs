//! Function matching: each stage, the options, and the cases that llvm-bolt 22 gets wrong.

mod names;
mod offsets;

use profmatch::matching::{MatchOptions, Stage};
use profmatch::repair::Relation;

use crate::support::edit::Edit;

const LOOP: &str = "mov 1; again: add shl; cmp 5; jl 80 again; xor imul; test; je 10 out; neg; out: dec; ret";
const LOOP_EDITED: &str = "mov 1; again: add shl; cmp 5; jl 80 again; xor imul; test; je 10 out; neg or; out: dec; ret";
const LOOP_GROWN: &str =
    "mov 1; again: add shl; cmp 5; jl 80 again; xor imul; test; je 10 out; neg; cmp 2; jge 0 out; not; out: dec; ret";
const CHOICE: &str = "sub bswap; cmp 9; jne 70 other; and inc; ret; other: or shr not; ret";
const CHOICE_EDITED: &str = "sub bswap; cmp 9; jne 70 other; and inc; ret; other: or shr not add; ret";

/// A `main` that calls these through a pointer, so that call sites say nothing about who is who.
fn driver(first: &str, second: &str) -> String {
    format!("main {{ icall {first} 75 {second}; ret }}")
}

fn only(stage: Stage) -> MatchOptions {
    let others = [Stage::Hash, Stage::CallGraph, Stage::SimilarName, Stage::Content];
    MatchOptions { skip_stages: others.into_iter().filter(|&other| other != stage).collect(), ..Default::default() }
}

#[test]
fn each_stage_finds_its_own_kind_of_change() {
    let cases = [
        ("f", "f", LOOP, Stage::NameAndHash),
        ("f.llvm.123", "f.llvm.987", LOOP, Stage::StableNameAndHash),
        ("f", "f.isra.0", LOOP_EDITED, Stage::Name),
        ("parse", "quite_different", LOOP, Stage::Hash),
        ("_ZN2ns5parseEi", "_ZN2ns6parse2Ei", LOOP_EDITED, Stage::SimilarName),
        ("_ZN2ns5parseEi", "_ZN2ns5parseEl", LOOP_GROWN, Stage::SimilarName),
        ("parse", "quite_different", LOOP_EDITED, Stage::Content),
    ];
    for (old, new, body, stage) in cases {
        let program = |name, body| format!("{} {name} {{ {body} }} g {{ {CHOICE} }}", driver(name, "g"));
        let edit = Edit::new(&program(old, LOOP), &program(new, body));
        assert_eq!(edit.repair_with(&MatchOptions::default()).match_of(old), Some((new, stage.name())));
        if stage > Stage::Name {
            let skip_stages = vec![Stage::Hash, Stage::CallGraph, Stage::SimilarName, Stage::Content];
            let outcome = edit.repair_with(&MatchOptions { skip_stages, ..Default::default() });
            assert_eq!((outcome.match_of(old), outcome.row(old).relation), (None, Relation::Removed));
        }
    }
}

#[test]
fn ignoring_hashes_compares_block_counts() {
    let program = |body| format!("main {{ call f; ret }} f {{ {body} }}");
    let edit = Edit::new(&program(LOOP), &program(LOOP_EDITED));
    assert_eq!(edit.repair_with(&MatchOptions::default()).match_of("f"), Some(("f", "name")));
    let outcome = edit.repair_with(&MatchOptions { ignore_hash: true, ..Default::default() });
    assert_eq!(outcome.match_of("f"), Some(("f", "name_and_hash")));
    assert_eq!(outcome.row("f").weight.exact, 0);
}

#[test]
fn name_distance_bounds_similar_names() {
    let program = |name, body| format!("{} {name} {{ {body} }} g {{ {CHOICE} }}", driver(name, "g"));
    let edit = Edit::new(&program("parse_header", LOOP), &program("parse_header_v2", LOOP_EDITED));
    let within = |edits| MatchOptions { name_distance: Some(edits), ..only(Stage::SimilarName) };
    assert_eq!(edit.repair_with(&within(3)).new_name("parse_header"), Some("parse_header_v2"));
    assert_eq!(edit.repair_with(&within(2)).new_name("parse_header"), None);
}

#[test]
fn a_renamed_function_beats_a_stranger_with_its_hash() {
    for second in ["g", "other"] {
        let program = |hot| format!("{} {hot} {{ {LOOP} }} other {{ {LOOP} }} g {{ {CHOICE} }}", driver(hot, second));
        for outcome in Edit::new(&program("hot"), &program("hot2")).repairs() {
            assert_eq!(outcome.new_name("hot"), Some("hot2"));
            assert_eq!(outcome.entries("other"), if second == "other" { 250 } else { 0 });
        }
    }
}

#[test]
fn an_edited_namesake_beats_a_cold_function_with_the_old_hash() {
    let program = |body| format!("{} f {{ {body} }} cold {{ {LOOP} }} g {{ {CHOICE} }}", driver("f", "g"));
    for outcome in Edit::new(&program(LOOP), &program(LOOP_GROWN)).repairs() {
        assert_eq!((outcome.new_name("f"), outcome.entries("cold")), (Some("f"), 0));
    }
}

#[test]
fn renumbered_lto_names_all_match() {
    let program = |a, b| format!("{} {a} {{ {LOOP} }} {b} {{ {CHOICE} }}", driver(a, b));
    for outcome in Edit::new(&program("f.llvm.1", "f.llvm.2"), &program("f.llvm.8", "f.llvm.7")).repairs() {
        assert_eq!([outcome.new_name("f.llvm.1"), outcome.new_name("f.llvm.2")], [Some("f.llvm.8"), Some("f.llvm.7")]);
    }
}

#[test]
fn a_fragment_is_kept_apart_from_its_function() {
    use profmatch::binary::{Binary, OpenOptions};
    let program = |n| format!("main {{ ret }} f.llvm.{n}.cold {{ {LOOP} }} f.llvm.{n} {{ {LOOP} }}");
    let edit = Edit::new(&program(1), &program(2));
    let new = Binary::open(&edit.new.binary, &OpenOptions::default()).unwrap();
    let found = profmatch::repair::carry_names(&["f.llvm.1", "f.llvm.1.cold"], None, &new, &MatchOptions::default());
    assert_eq!(found.unwrap(), [new.find("f.llvm.2"), new.find("f.llvm.2.cold")]);
}

#[test]
fn one_of_six_equal_candidates_wins_every_time() {
    let old = format!("{} f.llvm.1 {{ {LOOP} }} g {{ {CHOICE} }}", driver("f.llvm.1", "g"));
    let twins: String = (2..8).map(|n| format!("f.llvm.{n} {{ {LOOP} }} ")).collect();
    let edit = Edit::new(&old, &format!("{} {twins} g {{ {CHOICE} }}", driver("f.llvm.2", "g")));
    let options = MatchOptions { ignore_hash: true, ..Default::default() };
    let winner = || edit.repair_with(&options).new_name("f.llvm.1").map(str::to_owned);
    let first = winner().expect("a winner");
    (0..10).for_each(|_| assert_eq!(winner().as_ref(), Some(&first)));
    assert!(!edit.repair_with(&options).row("f.llvm.1").rivals.is_empty());
}

#[test]
fn call_sites_tell_twins_apart() {
    let program = |calls: [u32; 2], order: [u32; 2]| {
        let twins: String = order.iter().map(|n| format!("f.llvm.{n} {{ {LOOP} }} ")).collect();
        format!("main {{ call f.llvm.{}; test; je 90 out; neg; call f.llvm.{}; out: ret }} {twins}", calls[0], calls[1])
    };
    for outcome in Edit::new(&program([1, 2], [1, 2]), &program([3, 4], [4, 3])).repairs() {
        assert_eq!([outcome.entries("f.llvm.3"), outcome.entries("f.llvm.4")], [1000, 100]);
    }
}

#[test]
fn the_call_graph_survives_unrun_callees_and_moved_neighbours() {
    let leaves = ["a { add; ret }", "b { sub; ret }", "never { or; ret }"];
    let body = |extra| format!("call a; test; je 100 out; call never; out: {extra}; call b; ret");
    let old = format!("{} alpha {{ {} }} {} g {{ {CHOICE} }}", driver("alpha", "g"), body("neg"), leaves.concat());
    let leaves = [leaves[2], leaves[1], leaves[0]].concat();
    let new = format!("{} g {{ {CHOICE} }} {leaves} zzz {{ {} }}", driver("zzz", "g"), body("neg shl"));
    assert_eq!(
        Edit::new(&old, &new).repair_with(&only(Stage::CallGraph)).match_of("alpha"),
        Some(("zzz", "call_graph"))
    );
}

#[test]
fn sixty_renamed_callers_all_match_by_their_callees() {
    let program = |prefix: &str| {
        let calls = |n: usize| (0..6).map(|k| format!("call leaf{};", (n * 7 + k * 11) % 97)).collect::<String>();
        let callers: String =
            (0..60).rev().map(|n| format!("{prefix}{} {{ {} ret }} ", n * 37 % 61, calls(n))).collect();
        let leaves: String = (0..97).map(|n| format!("leaf{n} {{ add; ret }} ")).collect();
        let main: String = (0..60).map(|n| format!("icall {prefix}{} 100 main;", n * 37 % 61)).collect();
        format!("main {{ {main} ret }} {callers} {leaves}")
    };
    let edit = Edit::with_runs(&program("old"), &program("brand_new_"), 10);
    let outcome = edit.repair_with(&only(Stage::CallGraph));
    for n in (0..60).map(|n| n * 37 % 61) {
        assert_eq!(outcome.new_name(&format!("old{n}")), Some(format!("brand_new_{n}").as_str()));
    }
}

#[test]
fn edited_functions_with_one_caller_keep_their_names() {
    let program = |f, g| format!("main {{ call f; call g; call g; ret }} f {{ {f} }} g {{ {g} }}");
    for outcome in Edit::new(&program(LOOP, CHOICE), &program(LOOP_EDITED, CHOICE_EDITED)).repairs() {
        assert_eq!([outcome.entries("f"), outcome.entries("g")], [1000, 2000]);
    }
}

#[test]
fn a_grown_namesake_beats_a_similar_name_with_the_old_block_count() {
    let program = |body| format!("{} foo1 {{ {body} }} foo2 {{ {LOOP_EDITED} }} g {{ {CHOICE} }}", driver("foo1", "g"));
    for outcome in Edit::new(&program(LOOP), &program(LOOP_GROWN)).repairs() {
        assert_eq!(outcome.new_name("foo1"), Some("foo1"));
    }
}

#[test]
fn the_closest_names_are_settled_first() {
    let program = |a, b, body| format!("{} {a} {{ {body} }} {b} {{ {body} }}", driver(a, b));
    let edit = Edit::new(&program("get_a", "get_bb", LOOP), &program("get_bx", "get_yyy", LOOP_EDITED));
    let outcome = edit.repair_with(&only(Stage::SimilarName));
    assert_eq!([outcome.new_name("get_bb"), outcome.new_name("get_a")], [Some("get_bx"), Some("get_yyy")]);
}

#[test]
fn similar_names_stay_in_their_namespace() {
    let old = format!("{} _ZN2aa3fooEv {{ {LOOP} }} f {{ {CHOICE} }}", driver("_ZN2aa3fooEv", "f"));
    let twins = format!("_ZN2ab3fooEv {{ {LOOP_EDITED} }} _ZN2aa5fooxxEv {{ {LOOP_EDITED} }}");
    let new = format!("{} {twins} f {{ {CHOICE} }}", driver("_ZN2aa5fooxxEv", "f"));
    for outcome in Edit::new(&old, &new).repairs() {
        assert_eq!(outcome.new_name("_ZN2aa3fooEv"), Some("_ZN2aa5fooxxEv"));
    }
}

#[test]
fn a_name_that_has_passed_to_other_code_gives_way_to_the_body() {
    let old = format!("{} f {{ {LOOP} }} g {{ add; ret }}", driver("f", "g"));
    let new = format!("{} f {{ {CHOICE} }} moved {{ {LOOP} }} g {{ add; ret }}", driver("moved", "g"));
    for outcome in Edit::new(&old, &new).repairs() {
        assert_eq!((outcome.new_name("f"), outcome.entries("f")), (Some("moved"), 0));
    }
}

#[test]
fn a_crowd_of_twins_is_matched_in_order_and_reported() {
    let program = |first: usize| {
        let calls: String =
            (0..200).map(|n| format!("icall f.llvm.{} {} main_leaf;", first + n, 1 + n % 100)).collect();
        let twins: String = (0..200).map(|n| format!("f.llvm.{} {{ add shl; ret }} ", first + n)).collect();
        format!("main {{ {calls} ret }} {twins} main_leaf {{ ret }}")
    };
    let edit = Edit::with_runs(&program(1000), &program(5000), 100);
    edit.assert_repaired_exactly();
    assert_eq!(edit.repair_with(&MatchOptions::default()).repair.warnings[0].code, "candidates_capped");
}
