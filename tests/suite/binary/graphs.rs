//! Edges, exits, entries and calls.

use profmatch::binary::{Binary, Callee, Exit, OpenOptions};
use profmatch::profile::{self, Builds};

use super::{cfg, id, open};
use crate::support::repo;

fn exits(binary: &Binary, name: &str) -> Vec<(Exit, Vec<u32>)> {
    let cfg = cfg(binary, name);
    cfg.blocks.iter().map(|block| (block.exit, cfg.successors(block).to_vec())).collect()
}

fn callees(binary: &Binary, name: &str) -> Vec<Callee> {
    cfg(binary, name).calls.iter().map(|call| call.callee).collect()
}

#[test]
fn edges_and_calls_are_those_of_real_profiles() {
    let mut direct_calls = 0;
    for build in ["stackvm/new", "router/old", "router/new", "wordfreq/new"] {
        let folder = repo("datasets/demo").join(build);
        let binary = Binary::open(&folder.join("binary"), &OpenOptions::default()).unwrap();
        let builds = Builds { new: &binary, old: None, bolted: None };
        let profile = profile::load(&[folder.join("profile.yaml")], builds).unwrap().profile;
        for function in &profile.functions {
            let cfg = cfg(&binary, &function.name);
            for listed in &function.blocks {
                let block = &cfg.blocks[listed.index as usize];
                let targets: Vec<u32> = listed.successors.iter().map(|edge| edge.target).collect();
                assert_eq!(targets, cfg.successors(block), "{}", function.name);
                for call in &listed.calls {
                    let site = cfg.calls_in(block).iter().find(|site| site.offset == call.offset).unwrap();
                    let callee = profile.functions.iter().find(|callee| callee.id == call.callee);
                    if let (
                        Callee::Direct { function, .. } | Callee::Slot { function: Some(function), .. },
                        Some(callee),
                    ) = (site.callee, callee)
                    {
                        assert_eq!(binary.function(function).name, callee.name);
                        direct_calls += 1;
                    }
                }
            }
        }
    }
    assert!(direct_calls > 30, "{direct_calls}");
}

#[test]
fn a_table_leads_to_its_distinct_targets_in_address_order() {
    assert_eq!(exits(&open("x86-pie"), "relative_table")[1], (Exit::Table, vec![2, 3, 4]));
    assert_eq!(exits(&open("x86-fixed"), "absolute_table")[2], (Exit::Table, vec![3, 4]));
}

#[test]
fn a_table_names_the_neighbour_that_ends_it() {
    let binary = open("x86-pie");
    assert_eq!(cfg(&binary, "first_of_two_tables").table_neighbours, [id(&binary, "second_of_two_tables")]);
    assert_eq!(cfg(&binary, "hoisted_table").table_neighbours, []);
}

#[test]
fn jumps_after_the_first_unexplained_one_stay_as_they_are() {
    let kinds: Vec<Exit> = exits(&open("x86-pie"), "indirect_tail_calls").into_iter().map(|exit| exit.0).collect();
    assert!(matches!(kinds[..], [Exit::Branch(_), Exit::TailCall, Exit::Branch(_), Exit::Unknown, Exit::TailCall]));
}

#[test]
fn a_conditional_tail_call_has_only_its_fall_through() {
    let binary = open("x86-pie");
    let cfg = cfg(&binary, "conditional_tail_call");
    assert!(matches!(&exits(&binary, "conditional_tail_call")[0], (Exit::Branch(_), targets) if targets == &[1]));
    assert!(cfg.calls[0].is_tail && !cfg.calls[1].is_tail);
    assert_eq!(cfg.calls[0].callee, Callee::Direct { function: id(&binary, "leaf"), entry: 0 });
}

#[test]
fn secondary_entries_are_numbered_by_address() {
    let binary = open("x86-pie");
    let entries: Vec<_> = cfg(&binary, "entered_inside").blocks.iter().map(|block| block.entry).collect();
    assert_eq!(entries, [Some(0), Some(1), Some(2), Some(3)]);
    let function = id(&binary, "entered_inside");
    assert_eq!(callees(&binary, "enters_inside"), [3, 2].map(|entry| Callee::Direct { function, entry }));

    // The parent's table leads into the fragment, and the fragment jumps back.
    assert_eq!(cfg(&binary, "split.cold/1").blocks[1].entry, Some(1));
    assert_eq!(callees(&binary, "split.cold/1"), [Callee::Direct { function: id(&binary, "split"), entry: 1 }]);
}

#[test]
fn a_slot_names_its_function_only_if_nothing_can_change_it() {
    for name in ["x86-pie", "x86-packed", "x86-fixed"] {
        let binary = open(name);
        let slot = |function| Callee::Slot { function, import: 0 };
        assert_eq!(
            callees(&binary, "data_references"),
            [Callee::Indirect, slot(Some(id(&binary, "leaf"))), slot(None)]
        );
    }
}

#[test]
fn a_call_through_the_got_names_its_import() {
    let (x86, arm) = (open("names"), open("arm"));
    let Callee::Slot { function: None, import } = callees(&x86, "helper/2")[0] else { panic!() };
    assert_ne!(import, 0);
    assert_eq!(callees(&arm, "data_references"), [Callee::Slot { function: None, import }]);
    assert!(matches!(callees(&x86, "second")[1], Callee::Slot { function, .. } if function == x86.find("first")));
}

#[test]
fn stubs_and_veneers_lead_to_their_functions() {
    let arm = open("arm");
    assert_eq!(arm.stub_target(id(&arm, "leaf_veneer/1")), arm.find("leaf"));
    assert_eq!(arm.stub_target(id(&arm, "imported@PLT")), None);
    assert_eq!(arm.stub_target(id(&arm, "gcc_switch")), None);
    assert_eq!(callees(&arm, "_start")[1], Callee::Direct { function: id(&arm, "imported@PLT"), entry: 0 });
    let names = open("names");
    assert_eq!(names.stub_target(id(&names, "twin_a@PLT")), names.find("twin_a"));
}

#[test]
fn calls_lead_to_their_landing_pads_without_edges() {
    let binary = open("throws-gcc");
    let cfg = cfg(&binary, "_Z5totali");
    assert!(!cfg.throws.is_empty());
    for &(thrower, pad) in &cfg.throws {
        assert!(!cfg.blocks[thrower as usize].calls.is_empty() && cfg.blocks[pad as usize].is_landing_pad);
        assert!(binary.dfs_order(cfg).0.contains(&pad));
    }
    assert!(cfg.throws.iter().any(|(_, pad)| !cfg.edges.contains(pad)));
}

#[test]
fn data_in_code_is_no_instruction() {
    let arm = open("arm");
    let offsets: Vec<u32> = cfg(&arm, "data_in_code").instructions.iter().map(|row| row.offset).collect();
    assert_eq!(offsets, [0, 4, 8, 12, 24, 28]);
}

#[test]
fn the_unwind_data_tells_where_a_frame_is_linked() {
    let states = |binary: &Binary, name, offsets: [u64; 3]| {
        offsets.map(|offset| binary.has_frame_at(binary.function(id(binary, name)).address + offset))
    };
    assert_eq!(states(&open("arm"), "frame", [4, 12, 32]), [false, true, false].map(Some));
    assert_eq!(states(&open("throws-gcc"), "_Z5totali", [0, 1, 40]), [false, false, true].map(Some));
    assert_eq!(states(&open("arm"), "branches", [0, 4, 8]), [None; 3]);
}

#[test]
fn the_survey_and_the_graph_agree_on_which_functions_never_return() {
    let mut seen = [0; 2];
    for binary in std::fs::read_dir(super::fixture("built")).unwrap() {
        let Ok(binary) = Binary::open(&binary.unwrap().path(), &OpenOptions::default()) else {
            continue;
        };
        for (id, cfg) in super::ids(&binary).filter_map(|id| Some((id, binary.cfg(id)?))) {
            let exits = || cfg.blocks.iter().map(|block| block.exit);
            let returns = exits().any(|exit| matches!(exit, Exit::Return | Exit::TailCall | Exit::Unknown));
            // The survey does not follow tables, nor read a jump to the function's end as padding.
            let is_plain = !exits().any(|exit| exit == Exit::Table) && binary.function(id).name != "past_the_end";
            assert!(!is_plain || binary.never_returns(id) != returns, "{}", binary.function(id).name);
            seen[usize::from(returns)] += 1;
        }
    }
    assert!(seen[0] > 10 && seen[1] > 100, "{seen:?}");
}
