//! Fits the curve from the sum of the functions' forecasts to a whole repair's loss.

use super::trial::Outcome;
use crate::model::{self, Calibration};
use crate::output::Outlook;

/// Losses this small are all alike to an owner.
const NEGLIGIBLE: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Point {
    outlook: Outlook,
    pub loss: f64,
}

impl Point {
    pub fn of(outcome: &Outcome, weights: &model::Output) -> Self {
        let forecasts = outcome.functions.iter().map(|(forecast, _)| forecast);
        let outlook = Outlook::of(forecasts, (outcome.aligned, outcome.dropped), weights);
        Self { outlook, loss: outcome.loss(&outlook) }
    }

    pub fn expected(&self, calibration: &Calibration) -> f64 {
        self.outlook.expected_loss(calibration)
    }
}

/// The least error in the logarithm of the ratio, on a grid. Expecting too little counts for more.
pub fn fit(points: &[Point]) -> Calibration {
    let error = |calibration: &Calibration| {
        let gap = |it: &Point| ((it.loss.clamp(0.0, 1.0) + NEGLIGIBLE) / (it.expected(calibration) + NEGLIGIBLE)).ln();
        points.iter().map(gap).map(|gap| gap.abs().powf(1.5) * if gap > 0.0 { 1.5 } else { 1.0 }).sum::<f64>()
    };
    let grid = |steps: std::ops::RangeInclusive<u32>| steps.map(|step| f64::from(step) / 20.0);
    let all = grid(16..=40).flat_map(|power| grid(10..=36).map(move |scale| Calibration { power, scale }));
    all.min_by(|a, b| error(a).total_cmp(&error(b))).expect("the grid is not empty")
}
