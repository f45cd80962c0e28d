//! The expected loss of a whole repair, from its functions' forecasts and from what those cannot see.

use super::Forecast;
use crate::model::{self, Calibration};

/// As a share of a function's edge counts.
const USUAL_GAIN: f64 = 0.15;
const USUAL_FUNCTIONS: f64 = 6.0;
/// Some of the code whose counts are dropped is gone, and needs none.
const LOSS_PER_UNSEEN: f64 = 0.6;
const LOSS_PER_DROPPED: f64 = 0.5;
/// Forecasts allow for a drift in behaviour, which comes with changed code. With this share unaligned, half of it has come.
const HALF_DRIFT: f64 = 0.012;
const LEAST_UNALIGNED: f64 = 0.002;

#[derive(Clone, Copy)]
pub struct Outlook {
    /// The share of the gain, before calibration.
    forecast: f64,
    /// The share of the old weight that neither paired blocks nor source lines carry.
    unseen: f64,
}

impl Outlook {
    /// `aligned` and `dropped` are shares of the old weight. The functions that would come to harm keep their layout.
    pub fn of<'a>(
        forecasts: impl Iterator<Item = &'a Forecast>,
        (aligned, dropped): (f32, f64),
        weights: &model::Output,
    ) -> Self {
        let (mut gain, mut loss, mut weight, mut count, mut by_source) = (0.0, 0.0, 0.0, 0.0, 0.0);
        let (mut usual_functions, mut is_sampled) = (USUAL_FUNCTIONS, false);
        for it in forecasts {
            usual_functions = if it.may_harm { 1.0 } else { usual_functions };
            is_sampled |= it.doubt.sampled > 0.0;
            (weight, count, by_source) =
                (weight + it.weight, count + 1.0, by_source + it.doubt.by_source.min(it.weight));
            gain += it.weight * f64::from(it.gain);
            loss += it.weight * f64::from(if it.is_harmful(weights) { it.gain } else { it.loss });
        }
        if gain == 0.0 {
            return Self { forecast: 0.0, unseen: dropped };
        }
        // A few usual functions more, or a tiny program with little to gain would seem to lose it all. A PGO build may.
        let forecast = loss / (gain + usual_functions * USUAL_GAIN * weight / count);
        let unaligned = (1.0 - f64::from(aligned)).max(0.0);
        // Clock samples lose as much on the very same code.
        let (forecast, unseen) = if is_sampled {
            (forecast, 0.0)
        } else {
            let changed = unaligned + LEAST_UNALIGNED;
            (forecast * changed / (changed + HALF_DRIFT), unaligned * (1.0 - by_source / weight))
        };
        let forecast = forecast.min(1.0);
        Self { forecast: forecast + (1.0 - forecast) * LOSS_PER_DROPPED * dropped, unseen: unseen.max(dropped) }
    }

    /// From 0 to 1.
    pub fn expected_loss(self, &Calibration { power, scale }: &Calibration) -> f64 {
        let calibrated = self.forecast.powf(power) * (scale + (1.0 - scale) * self.forecast);
        calibrated.clamp(LOSS_PER_UNSEEN * self.unseen, 1.0)
    }
}

#[test]
fn code_that_no_count_was_aligned_with_is_a_loss_that_no_forecast_hides() {
    use crate::tables::{Doubt, NewFn};
    let expected = |aligned, by_source| {
        let (function, doubt, inputs) = (NewFn(0), Doubt { by_source, ..Doubt::default() }, [0.0; _]);
        let sure = Forecast { function, weight: 100.0, gain: 0.3, loss: 0.01, inputs, may_harm: false, doubt };
        let outlook = Outlook::of([sure].iter(), (aligned, 0.0), &model::Model::current().output);
        outlook.expected_loss(&Calibration { power: 1.0, scale: 1.0 })
    };
    assert!(expected(1.0, 0.0) < expected(0.99, 0.0) && expected(0.99, 0.0) < 0.01);
    assert!(expected(0.5, 0.0) > 0.25 && expected(0.5, 100.0) < 0.01);
}
