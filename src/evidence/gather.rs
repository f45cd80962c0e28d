//! The sources of evidence, and what those that give counts say of a graph.

use std::cell::OnceCell;

use super::callees::Callees;
use super::prior::Prior;
use super::same_code::SameCode;
use super::source_lines::{Readings, SourceLines};
use super::{aligned, clock};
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
    pub same_code: SameCode,
    pub lines: Option<SourceLines<'a>>,
    pub build: Build,
    pub counting: Counting,
    pub model: &'a Model,
}

impl Sources<'_> {
    pub fn gather(&self, map: &BlockMap, edge_map: &EdgeMap, readings: &Readings, entries: f64) -> Evidence {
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
        let mut nodes = new.nodes.rows().map(node).collect();
        if self.counting != Counting::SampledBlocks && !is_entry_only {
            add_line_counts(new, readings, &mut nodes);
        }
        let mut edges = self.edges(map, edge_map, readings, &mut nodes);
        if self.counting == Counting::SampledBlocks {
            clock::pool(map, &mut nodes, &mut edges);
        }
        Evidence {
            counting: self.counting,
            entries,
            largest: old.iter().map(|node| node.counts.count).fold(entries, f64::max),
            samples: old.iter().map(|node| node.counts.count * f64::from(node.instructions.max(1))).sum(),
            is_guess,
            is_entry_only,
            is_by_source: readings.have_spoken(),
            edges,
            bounds: self.bounds(new, &nodes, is_entry_only.then_some(entries)),
            nodes,
        }
    }

    /// The odds of a branch are its old ones as far as those are trusted, and beyond that the source's and the prior's.
    fn edges(
        &self,
        map: &BlockMap,
        edge_map: &EdgeMap,
        readings: &Readings,
        nodes: &mut Column<NewNode, NodeEvidence>,
    ) -> Ragged<NewNode, EdgeEvidence> {
        let (new, has_edges) = (&map.new, self.counting != Counting::SampledBlocks);
        let fewest = if self.counting == Counting::Exact { 0.5 } else { FEWEST_SAMPLES };
        Ragged::build(new.nodes.len(), |node, edges| {
            edges.resize(new.nodes[node].edges.len(), EdgeEvidence::default());
            if !nodes[node].is_reachable {
                return;
            }
            let asked = OnceCell::new();
            let prior = || {
                let own =
                    *asked.get_or_init(|| self.prior.taken(new.instance_of(node).function, new.nodes[node].block));
                let Some(odds) = readings.of(node).and_then(|reading| reading.odds.as_ref()) else { return own };
                let taken = f64::from(odds.probabilities[0]);
                own + odds.trust.confidence * (log_odds([50.0 * taken, 50.0 * (1.0 - taken)]) - own)
            };
            let counts = if has_edges { aligned::edges((map, edge_map), node, prior, self.model, edges) } else { None };
            let [taken, other] = &mut edges[..] else { return };
            let (counts, trust) = counts.filter(|(counts, _)| counts[0] + counts[1] >= fewest).unwrap_or_default();
            taken.log_odds = trust * log_odds(counts);
            if trust < 1.0 {
                taken.log_odds += (1.0 - trust) * (prior() - self.model.evidence.caution);
            }
            other.log_odds = -taken.log_odds;
            nodes[node].prior = asked.get().copied();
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

/// These draw flow into code that no paired block vouches for, such as a loop that was inlined in only one build.
fn add_line_counts(graph: &FlowGraph<New>, readings: &Readings, nodes: &mut Column<NewNode, NodeEvidence>) {
    for node in graph.instances[0].nodes() {
        let known = &mut nodes[node];
        let to_beat = known.observed.map_or(0.0, |paired| paired.confidence);
        known.by_lines = readings.runs(node).filter(|runs| runs.confidence > to_beat);
        known.is_reachable |= known.by_lines.is_some_and(|runs| runs.count > 0.0);
    }
}

fn log_odds(counts: [f64; 2]) -> f32 {
    ((counts[0] + 0.3) / (counts[1] + 0.3)).ln().clamp(-6.0, 6.0) as f32
}
