//! Counts follow code from one function into another.

use profmatch::repair::Relation;

use crate::support::edit::Edit;

const HELPER: &str = "imul shl; cmp 700; jl 90 rare; neg bswap; rare: xor; again: or shr; cmp 900; jge 75 again; dec";
const BEFORE: &str = "add; test; je 20 out; sub";

fn separate(name: &str) -> String {
    format!("main {{ {BEFORE}; call {name}; inc; out: ret }} {name} {{ {HELPER}; ret }}")
}

fn together() -> String {
    format!("main {{ {BEFORE}; {HELPER}; inc; out: ret }}")
}

#[test]
fn an_inlined_callee_brings_its_counts() {
    let edit = Edit::new(&separate("helper"), &together());
    edit.assert_repaired_exactly();
    edit.repairs().iter().for_each(|outcome| assert_eq!(outcome.row("helper").relation, Relation::Inlined));
}

#[test]
fn outlined_code_takes_its_counts_along() {
    for (name, relation) in [("helper", Relation::Outlined), ("main.part.0", Relation::Split)] {
        let edit = Edit::new(&together(), &separate(name));
        edit.assert_repaired_exactly();
        for outcome in edit.repairs() {
            assert!(
                outcome.repair.ledger.functions.iter().any(|row| row.relation == relation && row.weight.total() > 0)
            );
        }
    }
}

#[test]
fn a_callee_inlined_in_one_caller_keeps_the_other_callers_share() {
    let program = |first: &str| {
        format!(
            "main {{ call a; call b; ret }} a {{ {BEFORE}; {first}; inc; out: ret }} b {{ not; call helper; ret }} helper {{ {HELPER}; ret }}"
        )
    };
    Edit::new(&program("call helper"), &program(HELPER)).assert_repaired_exactly();
}

#[test]
fn a_clone_takes_the_calls_that_now_go_to_it() {
    let program = |second: &str, clone: &str| {
        format!("main {{ call f; {BEFORE}; call {second}; out: ret }} f {{ {HELPER}; ret }} {clone}")
    };
    let edit = Edit::new(&program("f", ""), &program("f.constprop.0", &format!("f.constprop.0 {{ {HELPER}; ret }}")));
    edit.assert_repaired_exactly();
    let [outcome, _] = edit.repairs();
    assert!(outcome.repair.ledger.functions.iter().any(|row| row.relation == Relation::Cloned));
}

#[test]
fn a_function_is_entered_as_often_as_its_repaired_callers_call_it() {
    let program = |hot: &str| {
        format!(
            "main {{ call a; test; je 99 out; call helper; out: ret }} a {{ {HELPER}; xor; {hot}; or; ret }}
            helper {{ not; test; jne 40 end; bswap; end: ret }}"
        )
    };
    for outcome in Edit::new(&program("sub"), &program("call helper")).repairs() {
        assert!(outcome.entries("helper").abs_diff(1010) <= 10, "{}", outcome.entries("helper"));
    }
}
