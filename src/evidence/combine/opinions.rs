//! What each source said of a branch, for people to read.

use serde::Serialize;

use super::Combiner;
use crate::tables::{NewNode, Odds, probability};

/// The probability of the taken edge, by source.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Opinions {
    /// The block's count in the fitted flow. First, so that the greater of two is the busier.
    #[serde(skip)]
    runs: f64,
    /// The flow that is nearest to the aligned old counts.
    pub fitted: Option<f32>,
    pub source_lines: Option<f32>,
    /// Static rules, and what like branches of this binary did.
    pub prior: f32,
    pub combined: f32,
    pub expected_error: f32,
}

impl Combiner<'_> {
    /// Of a two-way branch.
    pub fn opinions(&self, node: NewNode, odds: &Odds) -> Opinions {
        let runs = self.fitted.edges.of(node).iter().sum::<f64>();
        Opinions {
            runs,
            fitted: (runs > 0.0).then(|| (self.fitted.edges.of(node)[0] / runs) as f32),
            source_lines: self.readings.of(node).and_then(|reading| Some(reading.odds.as_ref()?.probabilities[0])),
            prior: probability(self.prior(node)),
            combined: odds.edges.of(node)[0] as f32,
            expected_error: odds.error[node],
        }
    }
}
