use profmatch::layout::{Flow, FlowBlock, FlowEdge};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn flow(block_count: u32, edges: impl IntoIterator<Item = (u32, u32, u64)>) -> Flow {
    let mut edges: Vec<_> = edges.into_iter().map(|(from, to, count)| FlowEdge { from, to, count }).collect();
    edges.sort_by_key(|edge| (edge.from, edge.to));
    edges.dedup_by_key(|edge| (edge.from, edge.to));
    Flow { blocks: vec![FlowBlock { size: 12, count: 0 }; block_count as usize], edges }
}

fn flows(block_counts: std::ops::Range<u32>) -> impl Strategy<Value = Flow> {
    block_counts.prop_flat_map(|count| {
        let weight = prop_oneof![Just(0), 1..1000u64, Just(u64::MAX >> 8)];
        prop::collection::vec((0..count, 0..count, weight), 0..3 * count as usize)
            .prop_map(move |edges| flow(count, edges))
    })
}

fn fewest_taken(flow: &Flow, order: &mut [u32], fixed: usize) -> u64 {
    let mut least = flow.taken_branches(order);
    for other in fixed..order.len() {
        order.swap(fixed, other);
        least = least.min(fewest_taken(flow, order, fixed + 1));
        order.swap(fixed, other);
    }
    least
}

fn assert_is_an_order(flow: &Flow, order: &[u32]) {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    assert_eq!(order[0], 0);
    assert!(sorted.into_iter().eq(0..flow.blocks.len() as u32));
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_small_function_gets_the_best_of_all_orders(flow in flows(1..8)) {
        let mut order = flow.best_order();
        assert_is_an_order(&flow, &order);
        assert_eq!(flow.taken_branches(&order), fewest_taken(&flow, &mut order, 1));
    }

    #[test]
    fn joining_loose_ends_loses_no_fall_through(flow in flows(1..40)) {
        let order = flow.order_with_loose_ends_joined();
        assert_is_an_order(&flow, &order);
        for edge in flow.edges.iter().filter(|edge| edge.from + 1 == edge.to) {
            prop_assert!(order.windows(2).any(|pair| pair == [edge.from, edge.to]));
        }
    }

    #[test]
    fn any_graph_gets_every_block_once_and_the_entry_first(flow in flows(11..80)) {
        assert_is_an_order(&flow, &flow.best_order());
    }
}

#[test]
fn the_hot_arms_of_a_row_of_diamonds_fall_through() {
    let diamond = |top: u32| [(top, top + 1, 1), (top, top + 2, 99), (top + 1, top + 3, 1), (top + 2, top + 3, 99)];
    let flow = flow(16, (0..15).step_by(3).flat_map(diamond));
    assert_eq!(flow.best_order()[..11], [0, 2, 3, 5, 6, 8, 9, 11, 12, 14, 15]);
}

#[test]
fn an_interpreter_loop_past_the_budget_still_starts_with_its_hottest_case() {
    let cases = 3000;
    let count = |case: u32| if case == 700 { 100_000 } else { 2000 + u64::from(case) };
    let edges = (2..cases).flat_map(|case| [(1, case, count(case)), (case, 1, count(case))]);
    let flow = flow(cases, edges.chain([(0, 1, 1)]));
    let order = flow.best_order();
    assert_is_an_order(&flow, &order);
    let place = |block| order.iter().position(|&other| other == block).unwrap();
    assert!(place(700).abs_diff(place(1)) == 1);
}

#[test]
fn a_loose_end_takes_its_heaviest_free_successor() {
    let flow = flow(5, [(0, 1, 9), (1, 3, 1), (1, 4, 8), (2, 3, 1)]);
    assert_eq!(flow.order_with_loose_ends_joined(), [0, 1, 4, 2, 3]);
}
