//! Fits the estimate of a whole repair's loss.

use super::trial::Outcome;
use crate::model::Calibration;
use crate::output;

/// Losses this small are all alike to an owner.
const NEGLIGIBLE: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Point {
    signs: [f64; 6],
    pub loss: f64,
}

impl Point {
    pub fn of(outcome: &Outcome, margin: f32) -> Self {
        let forecast = output::forecast_loss(outcome.functions.iter().map(|(forecast, _)| forecast), margin);
        Self { signs: output::signs(forecast, outcome.doubtful_shares, outcome.build), loss: outcome.loss(margin) }
    }

    pub fn expected(&self, calibration: &Calibration) -> f64 {
        output::expected_loss(self.signs, calibration)
    }
}

/// The least error in the logarithm of the ratio, by steps along each weight. Expecting too little counts for more.
pub fn fit(points: &[Point]) -> Calibration {
    let error = |calibration: &Calibration| {
        let gap = |it: &Point| ((it.loss.clamp(0.0, 1.5) + NEGLIGIBLE) / (it.expected(calibration) + NEGLIGIBLE)).ln();
        points.iter().map(gap).map(|gap| gap.abs().powf(1.5) * if gap > 0.0 { 1.5 } else { 1.0 }).sum::<f64>()
    };
    let mut best = Calibration { weights: [0.0, 1.0, 0.0, 0.0, 0.0, 0.0] };
    let mut least = error(&best);
    for step in (0..600).map(|round| 0.5f64.powi(2 + round / 100)) {
        for (at, sign) in (0..best.weights.len()).flat_map(|at| [(at, step), (at, -step)]) {
            let mut tried = best.clone();
            tried.weights[at] += sign;
            // More doubt must never lower the estimate.
            if !((1..5).contains(&at) && tried.weights[at] < 0.0) && error(&tried) < least {
                (least, best) = (error(&tried), tried);
            }
        }
    }
    best
}
