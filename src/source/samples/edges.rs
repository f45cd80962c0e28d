//! Edge counts that fit a function's block counts, by iterative proportional fitting.

use crate::binary::rows;
use crate::source::graph::SourceGraph;

const SWEEPS: usize = 40;
/// Stands in for a count of 0, which could not be scaled up again.
const TRACE: f64 = 1e-3;

/// `runs` are by node, and the result by edge. A line has the count of its hottest instruction, so a known count is an
/// upper bound: no block gets more, even where the flow then does not add up.
pub fn fit(graph: &SourceGraph, runs: &[Option<f64>], entries: f64) -> Vec<f64> {
    let sources: Vec<usize> =
        graph.nodes.iter().enumerate().flat_map(|(row, node)| node.edges.clone().map(move |_| row)).collect();
    let ends = || sources.iter().zip(&graph.edges).map(|(&from, &to)| (from, to as usize));
    let bound = |node: usize| runs[node].map(|runs| runs.max(TRACE));
    let start = |(from, to)| bound(from).into_iter().chain(bound(to)).reduce(f64::min).unwrap_or(entries.max(TRACE));
    let mut counts: Vec<f64> = ends().map(start).collect();
    let mut incoming = vec![Vec::new(); graph.nodes.len()];
    for (edge, (_, to)) in ends().enumerate() {
        incoming[to].push(edge);
    }
    let outgoing: Vec<Vec<usize>> = graph.nodes.iter().map(|node| rows(&node.edges).collect()).collect();
    let arriving = |node: usize| if node == 0 { entries } else { 0.0 };

    for _ in 0..SWEEPS {
        for (node, (incoming, outgoing)) in incoming.iter().zip(&outgoing).enumerate() {
            let (inflow, outflow) = (sum(&counts, incoming) + arriving(node), sum(&counts, outgoing));
            let balanced = if outgoing.is_empty() { inflow } else { (inflow * outflow).sqrt() };
            let target = bound(node).unwrap_or(balanced).max(TRACE);
            scale(&mut counts, incoming, (target - arriving(node)).max(TRACE));
            scale(&mut counts, outgoing, target);
        }
    }
    for (node, sides) in incoming.iter().zip(&outgoing).enumerate() {
        for edges in [sides.0, sides.1] {
            if let Some(bound) = bound(node).filter(|&bound| sum(&counts, edges) > bound) {
                scale(&mut counts, edges, bound);
            }
        }
    }
    counts
}

fn sum(counts: &[f64], edges: &[usize]) -> f64 {
    edges.iter().map(|&edge| counts[edge]).sum()
}

fn scale(counts: &mut [f64], edges: &[usize], total: f64) {
    let factor = total / sum(counts, edges);
    for &edge in edges {
        counts[edge] = (counts[edge] * factor).max(TRACE * TRACE);
    }
}

#[cfg(test)]
mod tests {
    use crate::source::tests::sketch::function;

    fn fitted(blocks: &str, runs: &[Option<f64>]) -> Vec<f64> {
        let (graph, _) = function("f", 0, blocks);
        super::fit(&graph, runs, 100.0).into_iter().map(f64::round).collect()
    }

    #[test]
    fn a_loop_and_an_arm_without_a_count_get_what_is_left() {
        let blocks = "1 -> 1 \n 2 -> 2 3 \n 3 -> 4 \n 4 -> 4 \n 5 -> 1 5 \n 6";
        let runs = [Some(100.0), Some(1000.0), Some(300.0), None, Some(1000.0), Some(100.0)];
        assert_eq!(fitted(blocks, &runs), [100.0, 300.0, 700.0, 300.0, 700.0, 900.0, 100.0]);
    }

    #[test]
    fn a_cold_block_stays_cold_where_the_counts_disagree() {
        let runs = [Some(100.0), Some(0.0), Some(60.0)];
        assert_eq!(fitted("1 -> 1 2 \n 2 \n 3", &runs), [0.0, 60.0]);
    }
}
