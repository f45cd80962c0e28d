//! Asks each source of evidence about a graph, and combines their odds, the strongest first.

use std::cell::LazyCell;

use super::aligned;
use super::callees::Callees;
use super::prior::Prior;
use super::same_test::SameTests;
use crate::model::Model;
use crate::support::{Column, Ragged};
use crate::tables::*;

/// With fewer, a sampled branch's counts do not say which way it leans.
const FEWEST_SAMPLES: f64 = 3.0;
const CALLEES_ASKED: usize = 4;

pub struct Sources<'a> {
    pub old: &'a OldFunctions<'a>,
    pub new: &'a NewFunctions<'a>,
    pub prints: &'a Fingerprints<'a>,
    pub prior: Prior<'a>,
    pub counting: Counting,
    pub model: &'a Model,
}

impl Sources<'_> {
    pub fn gather(&self, map: &BlockMap, edge_map: &EdgeMap, entries: f64) -> Evidence {
        let (old, new) = (&map.old.nodes, &map.new);
        let is_guess = map.pairs().next().is_none();
        let has_no_counts = old.split_first().is_some_and(|(_, rest)| rest.iter().all(|it| it.counts.count == 0.0));
        let is_entry_only = is_guess && has_no_counts && self.counting == Counting::Exact;
        let facts: Vec<_> = new.instances.iter().map(|it| self.prior.structures.of(it.function)).collect();
        let node = |(id, node): (NewNode, &Node<New>)| NodeEvidence {
            is_reachable: edge_map.estimate[id] > 0.0,
            facts: facts[node.instance as usize][node.block as usize],
            ..aligned::node(map, id)
        };
        let nodes = new.nodes.rows().map(node).collect();
        Evidence {
            counting: self.counting,
            entries,
            largest: old.iter().map(|node| node.counts.count).fold(entries, f64::max),
            is_guess,
            is_entry_only,
            edges: self.edges(map, edge_map),
            bounds: self.bounds(new, &nodes, is_entry_only.then_some(entries)),
            nodes,
        }
    }

    fn edges(&self, map: &BlockMap, edge_map: &EdgeMap) -> Ragged<NewNode, EdgeEvidence> {
        let (new, weights, has_edges) = (&map.new, &self.model.evidence, self.counting != Counting::SampledBlocks);
        let fewest = if self.counting == Counting::Exact { 0.5 } else { FEWEST_SAMPLES };
        let odds_if_telling =
            |(counts, trust): ([f64; 2], f32)| (counts[0] + counts[1] >= fewest).then(|| (log_odds(counts), trust));
        let same_tests = LazyCell::new(|| SameTests::of(&map.old));
        Ragged::build(new.nodes.len(), |node, edges| {
            edges.resize(new.nodes[node].edges.len(), EdgeEvidence::default());
            if edge_map.estimate[node] == 0.0 {
                return;
            }
            let prior = LazyCell::new(|| self.prior.taken(new.instance_of(node).function, new.nodes[node].block));
            let counts =
                if has_edges { aligned::edges((map, edge_map), node, || *prior, self.model, edges) } else { None };
            let [taken, other] = &mut edges[..] else { return };
            let aligned = counts.and_then(odds_if_telling);
            let (mut odds, trust) = aligned.unwrap_or_default();
            let mut has_old_odds = aligned.is_some();
            if trust < 1.0 {
                let same =
                    if has_edges { same_tests.counts(new, node, weights).and_then(odds_if_telling) } else { None };
                let fallback = same.map_or(*prior, |(odds, trust)| trust * odds + (1.0 - trust) * *prior);
                odds = trust * odds + (1.0 - trust) * fallback - weights.caution * (1.0 - trust);
                has_old_odds |= same.is_some();
            }
            (taken.log_odds, taken.has_old_odds) = (odds, has_old_odds);
            (other.log_odds, other.has_old_odds) = (-odds, has_old_odds);
        })
    }

    fn bounds(
        &self,
        new: &FlowGraph<New>,
        nodes: &Column<NewNode, NodeEvidence>,
        only_entries: Option<f64>,
    ) -> Ragged<NewNode, Bound> {
        let (old, prints, history) = (self.old, self.prints, &self.prior.history);
        let callees = Callees { old, prints, history, weights: &self.model.callees, only_entries };
        Ragged::build(nodes.len(), |node, bounds| {
            if nodes[node].is_reachable && nodes[node].observed.is_none() {
                let called =
                    new.open_sites(node).filter(|(_, site)| !site.is_tail()).filter_map(|(_, site)| site.target);
                for callee in called.filter(|&callee| !self.new.function(callee).is_plt_stub).take(CALLEES_ASKED) {
                    callees.add_bounds(callee, bounds);
                }
            }
        })
    }
}

fn log_odds(counts: [f64; 2]) -> f32 {
    ((counts[0] + 0.3) / (counts[1] + 0.3)).ln().clamp(-6.0, 6.0) as f32
}
