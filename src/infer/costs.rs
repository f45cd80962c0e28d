//! What it costs to send flow through each block and edge, on a scale where contradicting a sure count costs 1 a unit.

use super::min_cost_flow::Penalty;
use crate::model;
use crate::tables::{Counting, EdgeEvidence, Evidence, FlowGraph, New, NewNode, Observation};

pub struct Costs<'a> {
    pub graph: &'a FlowGraph<'a, New>,
    pub evidence: &'a Evidence,
    /// The count that one unit of flow stands for.
    pub unit: f64,
    /// The whole numbers that one unit of cost is cut into.
    resolution: f32,
    weights: &'a model::Costs,
}

type Penalties = Vec<Penalty>;

impl<'a> Costs<'a> {
    pub fn new(graph: &'a FlowGraph<New>, evidence: &'a Evidence, weights: &'a model::Costs) -> Self {
        // Flows are whole numbers, kept well below the point where sums of them would overflow.
        let (finest, resolution) =
            if evidence.counting == Counting::SampledBlocks { (1.0 / 1024.0, 1e6) } else { (1.0, 1e3) };
        Self { graph, evidence, unit: (evidence.largest / 2f64.powi(40)).max(finest), resolution, weights }
    }

    pub fn of_entry(&self, penalties: &mut Penalties) {
        if self.evidence.counting != Counting::SampledBlocks {
            self.hold(self.evidence.entries, self.weights.entry, self.weights.entry, penalties);
        }
    }

    #[inline]
    fn penalty(&self, count: f64, above: f32, below: f32) -> Penalty {
        Penalty {
            flow: (count / self.unit + 0.5) as i64,
            above: (above * self.resolution) as i32,
            below: (below * self.resolution) as i32,
        }
    }

    /// Holds a flow to an observed count: exactly, or within its sampling error.
    #[inline]
    fn hold(&self, count: f64, above: f32, below: f32, penalties: &mut Penalties) {
        if self.evidence.counting != Counting::SampledBranches {
            return penalties.push(self.penalty(count, above, below));
        }
        if count < 0.5 {
            return penalties.push(self.penalty(0.0, above * self.weights.unsampled, 0.0));
        }
        let error = (count + 1.0).sqrt();
        let (near, far, inner) = (self.weights.near * error, self.weights.far * error, self.weights.near_share);
        penalties.extend([
            self.penalty(count, 0.05 * above, 0.05 * below),
            self.penalty(count + near, inner * above, 0.0),
            self.penalty(count + far, (0.95 - inner) * above, 0.0),
            self.penalty(count - near, 0.0, inner * below),
            self.penalty(count - far, 0.0, (0.95 - inner) * below),
            self.penalty(1.0, 0.0, self.weights.last_sample * below),
        ]);
    }

    pub fn of_node(&self, node: NewNode, penalties: &mut Penalties) {
        if let Some(Observation { count, confidence }) = self.evidence.nodes[node].by_lines {
            penalties.push(self.penalty(count, confidence * self.weights.rise_of_lines, confidence));
        }
        match self.evidence.nodes[node].observed {
            _ if self.evidence.counting == Counting::SampledBlocks => self.of_clocked(node, penalties),
            None => self.of_unpaired(node, penalties),
            Some(observed) if self.evidence.counting == Counting::SampledBranches => {
                self.of_sampled(node, observed, penalties)
            }
            Some(Observation { count, confidence }) => {
                let rise = if count == 0.0 { self.weights.rise_of_cold_block } else { self.weights.rise };
                let weight = confidence * self.weights.block;
                self.hold(count, weight * rise, weight, penalties);
            }
        }
    }

    /// The node's part of its pool's Poisson likelihood, in straight pieces. Many samples say little more than a few,
    /// since blocks differ in their time for each instruction.
    fn of_clocked(&self, node: NewNode, penalties: &mut Penalties) {
        let (known, weights) = (&self.evidence.nodes[node], self.weights);
        let (rate, cost) = (known.pool.rate(), known.own.cost.min(weights.clock_longest));
        let enough = (weights.clock_enough * known.pool.cost).clamp(0.1, weights.clock_enough * weights.clock_longest);
        let samples = known.pool.samples.max(known.level * known.pool.cost);
        let slope = cost / weights.clock_longest / (1.0 + samples / enough);
        if rate == 0.0 {
            return penalties.push(self.penalty(0.0, slope + self.guess_scale(), 0.0));
        }
        penalties.extend(
            [(1.0, 0.2, 0.2), (0.7, 0.0, 0.7), (0.35, 0.0, 2.0), (0.1, 0.0, 6.0), (1.6, 0.4, 0.0), (4.0, 0.4, 0.0)]
                .map(|(share, above, below)| self.penalty(share * rate, above * slope, below * slope)),
        );
    }

    /// What static odds are worth beside the counts.
    fn guess_scale(&self) -> f32 {
        let is_clock = self.evidence.counting == Counting::SampledBlocks;
        if is_clock { self.weights.clock_guess / (1.0 + self.evidence.largest as f32) } else { 1.0 }
    }

    /// Every call is one more reading of its block; its edges are read on their own.
    fn of_sampled(&self, node: NewNode, Observation { count, confidence }: Observation, penalties: &mut Penalties) {
        let is_read = |edge: &EdgeEvidence| edge.observed.is_some_and(|it| it.confidence > 0.3 * confidence);
        let (count, weight) = match self.evidence.nodes[node].calls {
            Some((mean, sites)) => (mean, self.weights.sampled_call * sites.sqrt()),
            None if self.evidence.edges.of(node).iter().any(is_read) => return,
            None => (count, self.weights.sampled_block),
        };
        self.hold(count, weight * confidence, weight * confidence, penalties);
    }

    fn of_unpaired(&self, node: NewNode, penalties: &mut Penalties) {
        let (evidence, weights) = (self.evidence, self.weights);
        if !self.graph.nodes[node].is_trampoline {
            let cost = if evidence.is_guess { weights.guessed_block } else { weights.unpaired_block };
            penalties.push(self.penalty(0.0, cost, 0.0));
        }
        if evidence.is_entry_only {
            // The calls that it must have made would otherwise be met by going round and round a loop.
            penalties.push(self.penalty(evidence.entries, weights.entry_only_loop, 0.0));
        }
        penalties.extend(evidence.bounds.of(node).iter().map(|it| self.penalty(it.count, it.above, it.below)));
    }

    pub fn of_edge(&self, node: NewNode, at: usize, penalties: &mut Penalties) {
        let (edge, degree, weights) = (self.evidence.edges.of(node)[at], self.graph.nodes[node].degree, self.weights);
        let Observation { count, confidence } = edge.observed.unwrap_or_default();
        let weight = confidence * if degree == 1 { weights.only_edge } else { 1.0 };
        if weight > 0.0 {
            let rise = if count == 0.0 { weights.rise_of_cold_edge } else { weights.rise };
            self.hold(count, weight * rise, weight, penalties);
        }
        let unlikely = if self.evidence.nodes[node].facts.calls_noreturn {
            weights.return_from_noreturn
        } else if degree > 2 && edge.observed.is_none() {
            weights.unknown_case * self.guess_scale()
        } else {
            weights.per_log_odds * (-edge.log_odds).clamp(0.0, weights.most_log_odds) * self.guess_scale()
        };
        if unlikely > 0.0 {
            penalties.push(self.penalty(count, unlikely, 0.0));
        }
    }

    /// Where flow may come in and go out other than by the entry and the edges. What did so at the old block is free.
    pub fn of_source_and_sink(&self, id: NewNode) -> [Option<Penalty>; 2] {
        let (node, known, weights) = (&self.graph.nodes[id], &self.evidence.nodes[id], self.weights);
        let is_orphan = known.facts.predecessors == 0 && node.block != 0 && !node.is_trampoline;
        let source = (known.facts.has_side_entry || is_orphan).then_some(weights.side_entry);
        let sink = if known.facts.calls_noreturn {
            Some(weights.throw)
        } else if node.returns {
            Some(0.0)
        } else if node.edges.is_empty() {
            Some(if known.facts.is_dead_end { weights.throw } else { weights.unknown_jump })
        } else {
            let has_way_out = known.facts.is_endless || self.graph.open_sites(id).any(|(_, site)| site.is_tail());
            has_way_out.then_some(weights.side_exit)
        };
        let arc = |cost: Option<f32>, recorded: f64, is_natural: bool| {
            let may_leak = match self.evidence.counting {
                Counting::Exact => recorded >= 0.5 && !is_natural,
                // Sampling alone leaves every block a little out of balance.
                Counting::SampledBranches | Counting::SampledBlocks => false,
            };
            Some(self.penalty(recorded, cost.or(may_leak.then_some(weights.leak))?, 0.0))
        };
        [arc(source, known.side_in, false), arc(sink, known.side_out, known.was_exit)]
    }
}
