//! Fits the curve from the sum of the functions' forecasts to a whole repair's loss.

use super::trial::Outcome;
use crate::model::Calibration;
use crate::output;

/// Losses this small are all alike to an owner.
const NEGLIGIBLE: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Point {
    forecast: f64,
    dropped: f64,
    pub loss: f64,
}

impl Point {
    pub fn of(outcome: &Outcome, margin: f32) -> Self {
        let forecast = output::forecast_loss(outcome.functions.iter().map(|(forecast, _)| forecast), margin);
        Self { forecast, dropped: outcome.dropped, loss: outcome.loss(margin) }
    }

    pub fn expected(&self, calibration: &Calibration) -> f64 {
        output::expected_loss(self.forecast, self.dropped, calibration)
    }
}

/// The least squares of the logarithm of the ratio, on a grid. Expecting too little counts double.
pub fn fit(points: &[Point]) -> Calibration {
    let error = |calibration: &Calibration| {
        let gap = |it: &Point| {
            ((it.loss.clamp(0.0, 1.0) + NEGLIGIBLE) / (it.expected(calibration).min(1.0) + NEGLIGIBLE)).ln()
        };
        points.iter().map(gap).map(|gap| gap * gap * if gap > 0.0 { 2.0 } else { 1.0 }).sum::<f64>()
    };
    let grid = |steps: std::ops::RangeInclusive<u32>| steps.map(|step| f64::from(step) / 20.0);
    let all = grid(10..=30).flat_map(|power| grid(0..=20).map(move |dropped| Calibration { power, dropped }));
    all.min_by(|a, b| error(a).total_cmp(&error(b))).expect("the grid is not empty")
}
