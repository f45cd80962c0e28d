use profmatch::callgraph::{Arc, Call, CallGraph, Node, cdsort, hfsort};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn graph(nodes: &[(u32, u64)], calls: &[(u32, u32, u64, u32)]) -> CallGraph {
    let nodes = nodes.iter().map(|&(size, samples)| Node { size, samples }).collect();
    let calls = calls.iter().map(|&(caller, callee, weight, offset)| Call { caller, callee, weight, offset }).collect();
    CallGraph::new(nodes, calls).unwrap()
}

#[test]
fn calls_are_summed_and_normalised_without_dividing_by_zero() {
    let graph = graph(&[(100, 1), (10, 80), (10, 0)], &[(0, 2, 5, 4), (0, 1, 30, 10), (2, 1, 0, 6), (0, 1, 10, 50)]);
    let arc = |caller, callee, weight, normalized_weight, avg_call_offset| Arc {
        caller,
        callee,
        weight,
        normalized_weight,
        avg_call_offset,
    };
    assert_eq!(graph.arcs(), [arc(0, 1, 40, 0.5, 20.0), arc(0, 2, 5, 0.0, 4.0), arc(2, 1, 0, 0.0, 0.0)]);
    assert_eq!(graph.callers(1).map(|arc| arc.caller).collect::<Vec<_>>(), [0, 2]);
    assert_eq!(graph.callees(2).map(|arc| arc.callee).collect::<Vec<_>>(), [1]);
    assert_eq!([0, 1, 2].map(|node| graph.adjusted_samples(node)), [1, 80, 5]);
}

#[test]
fn huge_weights_do_not_wrap() {
    let graph = graph(&[(1, 1), (1, 1)], &[(0, 1, u64::MAX, 0), (0, 1, u64::MAX, 0), (0, 1, 3, 0)]);
    assert!(graph.arcs()[0].weight > u64::MAX / 2);
}

#[test]
fn hfsort_follows_the_likeliest_caller_unless_that_thins_it_out() {
    // Node 2 is called mostly by node 1. Node 3 is too large and cold to join node 0.
    let nodes = [(10, 1000), (100, 100), (10, 500), (10_000, 10), (10, 0)];
    assert_eq!(hfsort(&graph(&nodes, &[(0, 2, 100, 0), (1, 2, 400, 0), (0, 3, 10, 0)])), [0, 1, 2, 3, 4]);
}

#[test]
fn cdsort_puts_a_callee_on_the_side_of_its_call_site() {
    let nodes = [(4000, 10), (20, 1000), (20, 1000), (1_000_000, 1)];
    assert_eq!(cdsort(&graph(&nodes, &[(0, 1, 1000, 3990), (0, 2, 1000, 10)])), [2, 0, 1, 3]);
}

proptest! {
    #![proptest_config(Config { cases: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_node_is_ordered_once(
        nodes in prop::collection::vec((0..3000u32, prop_oneof![Just(0), any::<u64>(), 0..100u64]), 40),
        calls in prop::collection::vec((0..40u32, 0..40u32, prop_oneof![any::<u64>(), 0..100u64], 0..3000u32), 0..150),
    ) {
        let graph = graph(&nodes, &calls);
        for mut order in [cdsort(&graph), hfsort(&graph)] {
            order.sort_unstable();
            prop_assert!(order.into_iter().eq(0..40));
        }
    }
}
