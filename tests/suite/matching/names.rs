//! Names that mislead: each kind, with the right counts from the profile alone and with the old binary.

use profmatch::binary::{Binary, OpenOptions};
use profmatch::matching::MatchOptions;
use profmatch::repair::{Relation, carry_names};

use super::{CHOICE, LOOP, LOOP_EDITED, driver};
use crate::support::edit::Edit;

/// Twins with one function hash, which differ in a constant and in how their branch goes.
fn twin(constant: u32) -> String {
    format!("mov {constant}; add shl; cmp 5; jl {} out; xor imul; neg; out: dec; ret", constant % 100)
}

/// Two twins that are called through a pointer, behind one that never runs if it has a name.
fn twins([first, second]: [&str; 2], idle: Option<&str>) -> String {
    let idle = idle.map_or(String::new(), |name| format!("{name} {{ {} }}", twin(1050)));
    format!("{} {idle} {first} {{ {} }} {second} {{ {} }}", driver(first, second), twin(1010), twin(1090))
}

#[test]
fn bodies_outrank_the_numbers_in_names() {
    for [a, b, c] in [
        ["_ZZ4mainENK3$_0clEv", "_ZZ4mainENK3$_1clEv", "_ZZ4mainENK3$_2clEv"],
        ["_ZZ4mainENKUlvE_clEv", "_ZZ4mainENKUlvE0_clEv", "_ZZ4mainENKUlvE1_clEv"],
        ["_RNCNvCs1_1a4main0B3_", "_RNCNvCs1_1a4mains_0B3_", "_RNCNvCs1_1a4mains0_0B3_"],
        ["f.lto_priv.0", "f.lto_priv.1", "f.lto_priv.2"],
        ["f.constprop.0", "f.constprop.1", "f.constprop.2"],
        ["OUTLINED_FUNCTION_0", "OUTLINED_FUNCTION_1", "OUTLINED_FUNCTION_2"],
        ["main._omp_fn.0", "main._omp_fn.1", "main._omp_fn.2"],
        ["main.omp_outlined", "main.omp_outlined.1", "main.omp_outlined.2"],
    ] {
        let edit = Edit::new(&twins([a, b], None), &twins([b, c], Some(a)));
        for outcome in edit.repairs() {
            assert_eq!([outcome.new_name(a), outcome.new_name(b)], [Some(b), Some(c)]);
        }
        let [old, new] = [&edit.old, &edit.new].map(|it| Binary::open(&it.binary, &OpenOptions::default()).unwrap());
        let in_an_order = carry_names(&[a, b], Some(&old), &new, &MatchOptions::default()).unwrap();
        assert_eq!(in_an_order, [new.find(b), new.find(c)], "{a}");
    }
}

#[test]
fn instances_of_a_generic_go_by_their_constants() {
    let name = |hash: u64| format!("_ZN1a3hop17h{hash:016x}E");
    Edit::new(&twins([&name(1), &name(2)], None), &twins([&name(9), &name(8)], Some(&name(7))))
        .assert_repaired_exactly();
}

#[test]
fn a_new_version_of_a_namespace_or_of_the_mangling_changes_nothing() {
    for (old, new) in [
        (
            ["_ZN3lib2v13BoxILi3EE3putEl", "_ZN3lib2v13BoxILi7EE3putEl"],
            ["_ZN3lib2v23BoxILi3EE3putEl", "_ZN3lib2v23BoxILi7EE3putEl"],
        ),
        (
            ["_ZNSt3__13putB8ne180100Ev", "_ZNSt3__13getB8ne180100Ev"],
            ["_ZNSt3__13putB8ne190107Ev", "_ZNSt3__13getB8ne190107Ev"],
        ),
        (["_ZN1a3put17h0123456789abcdefE", "_ZN1a3get17h0123456789abcdefE"], ["_RNvCs1_1a3put", "_RNvCs1_1a3get"]),
        (["put", "get"], ["_Z3putl", "_Z3getl"]),
        (["_Z5grade6Metres", "_Z5grade4Feet"], ["_Z5grade6Metresi", "_Z5grade4Feeti"]),
    ] {
        // The bodies are the same and have changed places, so only the names can tell.
        let program =
            |[a, b]: [&str; 2], [c, d]: [&str; 2], body| format!("{} {c} {{ {body} }} {d} {{ {body} }}", driver(a, b));
        for outcome in Edit::new(&program(old, old, LOOP), &program(new, [new[1], new[0]], LOOP_EDITED)).repairs() {
            assert_eq!(old.map(|name| outcome.new_name(name)), new.map(Some));
        }
    }
}

#[test]
fn functions_that_are_no_longer_folded_each_get_their_own_calls() {
    let main = |second| format!("main {{ call keys; test; je 90 out; neg; call {second}; out: ret }}");
    let old = format!("{} keys {{ {} }}", main("keys"), twin(1010));
    let new = format!("{} keys {{ {} }} rows {{ {} }}", main("rows"), twin(1010), twin(2010));
    for outcome in Edit::new(&old, &new).repairs() {
        assert_eq!([outcome.entries("keys"), outcome.entries("rows")], [1000, 100]);
    }
}

#[test]
fn functions_that_are_now_folded_add_up() {
    let old = format!("{} keys {{ {LOOP} }} rows {{ {LOOP} }}", driver("keys", "rows"));
    for outcome in Edit::new(&old, &format!("{} keys=rows {{ {LOOP} }}", driver("keys", "keys"))).repairs() {
        assert_eq!(outcome.repair.profile.functions.iter().map(|it| it.entries).collect::<Vec<_>>(), [1000, 1000]);
        assert_eq!(outcome.repair.ledger.totals().dropped, 0);
    }
}

const WHOLE: &str =
    "add shl; cmp 7; je 10 rare; back: xor imul; cmp 3; jl 70 out; neg; out: ret; rare: not bswap; jmp back";
const SPLIT: &str =
    "f { add shl; cmp 7; je 10 f.cold; back: xor imul; cmp 3; jl 70 out; neg; out: ret } f.cold { not bswap; ret }";

#[test]
fn a_cold_part_that_merges_becomes_an_arm() {
    let old = format!("main {{ call f; ret }} {SPLIT}");
    let new = format!("main {{ call f; ret }} f {{ {} }}", WHOLE.replace("jmp back", "ret"));
    for outcome in Edit::new(&old, &new).repairs() {
        assert_eq!(["back", "rare"].map(|label| outcome.arrivals("f", label)), [900, 100]);
    }
}

#[test]
fn an_arm_that_is_split_off_takes_its_counts_along() {
    let old = format!("main {{ call f; ret }} f {{ {} }}", WHOLE.replace("jmp back", "ret"));
    for outcome in Edit::new(&old, &format!("main {{ call f; ret }} {SPLIT}")).repairs() {
        assert_eq!([outcome.arrivals("f", "back"), outcome.entries("f.cold")], [900, 100]);
    }
}

#[test]
fn callers_find_a_function_that_was_renamed_moved_and_half_rewritten() {
    let rewritten = "sub or; again: add shl; cmp 5; jl 80 again; bswap and; cmp 1; jge 50 out; inc shr; out: not; ret";
    let old = format!("main {{ call parse; call g; ret }} parse {{ {LOOP} }} g {{ {CHOICE} }}");
    let idle: String = (0..40).map(|n| format!("idle{n} {{ ret }} ")).collect();
    let new = format!("main {{ call digest; call g; ret }} g {{ {CHOICE} }} {idle} digest {{ {rewritten} }}");
    for outcome in Edit::new(&old, &new).repairs() {
        assert_eq!((outcome.new_name("parse"), outcome.row("parse").relation), (Some("digest"), Relation::Renamed));
    }
}

#[test]
fn an_inverted_condition_keeps_its_arms() {
    let old = "main { sub; cmp 9; jl 70 small; big: and inc; ret; small: or shr not; ret }";
    Edit::new(old, "main { sub; cmp 9; jge 30 big; small: or shr not; ret; big: and inc; ret }")
        .assert_repaired_exactly();
}
