//! Turns the fitted flow and every source's odds into one probability for each edge.

mod cases;
mod inputs;
mod opinions;

use std::cell::OnceCell;

pub use opinions::Opinions;

use super::gather::Sources;
use super::same_test::SameTests;
use super::source_lines::Readings;
use crate::support::Column;
use crate::tables::*;

/// What is known of one graph.
pub struct Combiner<'a> {
    sources: &'a Sources<'a>,
    pub map: &'a BlockMap<'a>,
    pub edge_map: &'a EdgeMap,
    pub evidence: &'a Evidence,
    pub fitted: &'a Flow,
    readings: &'a Readings<'a>,
    same_tests: OnceCell<SameTests>,
    quality: f32,
}

impl<'a> Combiner<'a> {
    pub fn new(
        (sources, readings): (&'a Sources, &'a Readings),
        map: &'a BlockMap,
        edge_map: &'a EdgeMap,
        evidence: &'a Evidence,
        fitted: &'a Flow,
    ) -> Self {
        let quality = if evidence.is_guess { 0.0 } else { map.share_found(map.old.nodes.ids()) };
        Self { sources, map, edge_map, evidence, fitted, readings, same_tests: OnceCell::new(), quality }
    }

    /// Only blocks that flow can reach are weighed. An arm that would run less than `least` times gets nothing new.
    pub fn odds(&self, least: f64) -> Odds {
        let (graph, fitted) = (&self.map.new, self.fitted);
        let (edges, error) = (fitted.edges.map(|_, _| 0.0), Column::filled(0.0, graph.nodes.len()));
        let mut odds = Odds { edges, error, is_revised: false };
        let mut rough = fitted.nodes.clone();
        rough[graph.entry] = rough[graph.entry].max(f64::MIN_POSITIVE);
        let mut pending: Vec<_> = rough.ids().filter(|&node| rough[node] > 0.0).collect();
        while let Some(node) = pending.pop() {
            let shares = odds.edges.of_mut(node);
            let (error, is_revised) = self.weigh(node, least / rough[node], shares);
            (odds.error[node], odds.is_revised) = (error, odds.is_revised || is_revised);
            for (edge, &share) in graph.nodes[node].edges.iter().zip(&*shares) {
                if share > 0.0 && rough[edge.to] == 0.0 {
                    rough[edge.to] = (rough[node] * share).max(f64::MIN_POSITIVE);
                    pending.push(edge.to);
                }
            }
        }
        odds
    }

    /// Whether the network is asked about this node: a two-way branch that is not simply as it was.
    pub fn is_doubtful(&self, node: NewNode) -> bool {
        let (graph, evidence) = (&self.map.new, self.evidence);
        if graph.nodes[node].degree != 2 || evidence.nodes[node].facts.calls_noreturn {
            return false;
        }
        let is_intact = matches!(self.edge_map.edges[node], Some((_, EdgePairing::Settled(_))));
        !(is_intact && self.has_old_counts(node))
    }

    /// Whether the fitted flow gives each of its edges the count that it had.
    fn has_old_counts(&self, node: NewNode) -> bool {
        let (evidence, count) = (self.evidence, self.fitted.nodes[node]);
        let slack = if evidence.counting == Counting::Exact { 0.01 } else { 1.0 } * count;
        // An arm that never ran may have no old edge.
        let is_kept = |(edge, &count): (&EdgeEvidence, &f64)| {
            edge.observed.map_or(count == 0.0, |old| (old.count - count).abs() <= slack)
        };
        count > 0.0 && evidence.edges.of(node).iter().zip(self.fitted.edges.of(node)).all(is_kept)
    }

    /// Fills in a node's `shares`. Returns their expected error, and whether they depart from the fitted flow.
    fn weigh(&self, node: NewNode, least_share: f64, shares: &mut [f64]) -> (f32, bool) {
        let (count, facts, weights) =
            (self.fitted.nodes[node], self.evidence.nodes[node].facts, &self.sources.model.odds);
        let is_clock = self.evidence.counting == Counting::SampledBlocks;
        // Samples say nothing of where flow leaves.
        let is_fitted = count > 0.0 && !is_clock;
        if is_fitted {
            shares.iter_mut().zip(self.fitted.edges.of(node)).for_each(|(share, flow)| *share = flow / count);
        }
        if self.is_doubtful(node) {
            let networks = &self.sources.model.networks;
            let network = if is_clock { &networks.samples } else { &networks.branches };
            let [taken, error] = network.apply(&self.inputs(node)).map(probability);
            let (mut taken, staying) = (f64::from(taken), shares[0] + shares[1]);
            // The network hedges. Where it leans as the old counts do, those are the better figure.
            let fitted = shares[0] / staying;
            let is_vouched = self.has_old_counts(node) && (taken > 0.5) == (fitted > 0.5);
            if staying > 0.0 && (is_vouched || (taken - fitted).abs() < weights.agreement) {
                return (error, false);
            }
            // Where the likelier arm takes all, less cold code is called hot. But a loop is both gone round and left.
            let rare = usize::from(taken > 0.5);
            let least_new =
                if self.evidence.is_by_source { weights.least_share_by_source } else { weights.least_new_share };
            let is_new_arm = shares[rare] == 0.0 && !is_clock;
            if facts.decides_loop && !is_clock {
                taken = taken.clamp(weights.least_loop_share, 1.0 - weights.least_loop_share);
            } else if is_new_arm && taken.min(1.0 - taken) < least_new.max(least_share) {
                taken = taken.round();
            }
            let staying = if staying > 0.0 { staying } else { 1.0 };
            let revised = [staying * taken, staying * (1.0 - taken)];
            let is_revised = revised != *shares;
            shares.copy_from_slice(&revised);
            return (error, is_revised);
        }
        if shares.len() > 2 {
            return self.weigh_cases(node, least_share, shares);
        }
        if !is_fitted
            && !facts.calls_noreturn
            && let Some(onward) = shares.first_mut()
        {
            *onward = self
                .readings
                .of(node)
                .and_then(|it| it.odds.as_ref()?.probabilities.first())
                .map_or(1.0, |&it| it.into());
        }
        (0.0, false)
    }

    /// The prior's log-odds of a node's taken edge.
    fn prior(&self, node: NewNode) -> f32 {
        let graph = &self.map.new;
        let ask = || self.sources.prior.taken(graph.instance_of(node).function, graph.nodes[node].block);
        self.evidence.nodes[node].prior.unwrap_or_else(ask)
    }
}
