//! The probabilities of a jump table's cases.

use super::Combiner;
use crate::tables::{Counting, NewNode};

impl Combiner<'_> {
    /// Old edge counts where they were paired; for the rest, the source, or else the counts of the cases' own blocks.
    pub(super) fn weigh_cases(&self, node: NewNode, least_share: f64, shares: &mut [f64]) -> (f32, bool) {
        let (graph, evidence, weights) = (&self.map.new, self.evidence, &self.sources.model.odds);
        let kept = |(edge, &count): (&crate::tables::EdgeEvidence, &f64)| {
            edge.observed.map_or(0.0, |old| old.count.min(count) * f64::from(old.confidence))
        };
        let vouched: f64 = evidence.edges.of(node).iter().zip(self.fitted.edges.of(node)).map(kept).sum();
        let mut doubt = 1.0 - vouched / self.fitted.nodes[node].max(1.0);
        if doubt < weights.agreement {
            return (doubt as f32, false);
        }
        let is_fitted = shares.iter().any(|&share| share > 0.0);
        if !is_fitted {
            let targets =
                || graph.nodes[node].edges.iter().map(|edge| &evidence.nodes[graph.skip_trampolines(edge.to)]);
            for ((share, target), fitted) in shares.iter_mut().zip(targets()).zip(self.fitted.edges.of(node)) {
                let count = if evidence.counting == Counting::SampledBlocks {
                    target.pool.rate()
                } else {
                    target.observed.map_or(0.0, |old| old.count)
                };
                // A case that many blocks lead to owes few of its runs to the table.
                *share = fitted + count / f64::from(target.facts.predecessors.max(1)).powi(2);
            }
            if shares.iter().all(|&share| share == 0.0) {
                let live = targets().position(|target| !target.facts.is_dead_end);
                shares[live.unwrap_or(0)] = 1.0;
            }
            normalise(shares);
        }
        let source = self.readings.of(node).and_then(|reading| reading.odds.as_ref());
        if let Some(source) = source {
            let trust = (weights.source_cases * doubt * f64::from(source.trust.confidence)).min(1.0);
            for (share, &other) in shares.iter_mut().zip(&source.probabilities) {
                if *share > 0.0 || f64::from(other) >= least_share {
                    *share += trust * (f64::from(other) - *share);
                }
            }
            doubt *= 1.0 - f64::from(source.trust.confidence);
            normalise(shares);
        }
        (weights.case_error * doubt as f32, !is_fitted || source.is_some())
    }
}

fn normalise(shares: &mut [f64]) {
    let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    shares.iter_mut().for_each(|share| *share /= total);
}
