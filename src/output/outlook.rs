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
    limits: Limits,
}

/// The loss for each gain beyond which a function keeps its layout.
#[derive(Clone, Copy)]
struct Limits {
    light: f32,
    heavy: f32,
    /// The weight from which a function is heavy.
    heavy_from: f64,
}

impl Outlook {
    /// `shares` are those of the old weight that were aligned, and dropped.
    pub fn of<'a>(
        forecasts: impl Iterator<Item = &'a Forecast> + Clone,
        shares: (f32, f64),
        weights: &model::Output,
    ) -> Self {
        let light = weights.most_loss_per_gain;
        let usual = Self::with_limits(forecasts.clone(), shares, Limits { light, heavy: light, heavy_from: 0.0 });
        // Where much is in doubt, one heavy function that is wrong can undo the gain of all the others.
        if usual.forecast > f64::from(weights.doubtful_loss) {
            let heavy_from = weights.heavy_share * forecasts.clone().map(|it| it.weight).sum::<f64>();
            return Self::with_limits(
                forecasts,
                shares,
                Limits { light, heavy: weights.most_loss_per_gain_in_doubt, heavy_from },
            );
        }
        usual
    }

    /// Whether the compiler's layout is the better bet for this function.
    pub fn keeps_layout(&self, function: &Forecast) -> bool {
        let Limits { light, heavy, heavy_from } = self.limits;
        function.may_harm && function.loss > function.gain * if function.weight >= heavy_from { heavy } else { light }
    }

    fn with_limits<'a>(
        forecasts: impl Iterator<Item = &'a Forecast>,
        (aligned, dropped): (f32, f64),
        limits: Limits,
    ) -> Self {
        let empty = Self { forecast: 0.0, unseen: dropped, limits };
        let (mut gain, mut loss, mut weight, mut count, mut by_source) = (0.0, 0.0, 0.0, 0.0, 0.0);
        let (mut usual_functions, mut is_sampled) = (USUAL_FUNCTIONS, false);
        for it in forecasts {
            usual_functions = if it.may_harm { 1.0 } else { usual_functions };
            is_sampled |= it.doubt.sampled > 0.0;
            (weight, count, by_source) =
                (weight + it.weight, count + 1.0, by_source + it.doubt.by_source.min(it.weight));
            gain += it.weight * f64::from(it.gain);
            loss += it.weight * f64::from(if empty.keeps_layout(it) { it.gain } else { it.loss });
        }
        if gain == 0.0 {
            return empty;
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
        Self {
            forecast: forecast + (1.0 - forecast) * LOSS_PER_DROPPED * dropped,
            unseen: unseen.max(dropped),
            ..empty
        }
    }

    /// From 0 to 1.
    pub fn expected_loss(self, &Calibration { power, scale }: &Calibration) -> f64 {
        let calibrated = self.forecast.powf(power) * (scale + (1.0 - scale) * self.forecast);
        calibrated.clamp(LOSS_PER_UNSEEN * self.unseen, 1.0)
    }
}

#[test]
fn code_that_no_count_was_aligned_with_is_a_loss_that_no_forecast_hides() {
    let expected = |aligned, by_source| {
        let outlook = Outlook::of([example(0.01, by_source)].iter(), (aligned, 0.0), &model::Model::current().output);
        outlook.expected_loss(&Calibration { power: 1.0, scale: 1.0 })
    };
    assert!(expected(1.0, 0.0) < expected(0.99, 0.0) && expected(0.99, 0.0) < 0.01);
    assert!(expected(0.5, 0.0) > 0.25 && expected(0.5, 100.0) < 0.01);
}

#[test]
fn a_heavy_function_must_promise_more_where_the_whole_repair_is_in_doubt() {
    let function = |weight, loss| Forecast { weight, may_harm: true, ..example(loss, 0.0) };
    let keeps_layout = |others| {
        let all = [function(20.0, 0.27), function(100.0, others)];
        Outlook::of(all.iter(), (0.8, 0.0), &model::Model::current().output).keeps_layout(&all[0])
    };
    assert_eq!([0.01, 0.2].map(keeps_layout), [false, true]);
}

#[cfg(test)]
fn example(loss: f32, by_source: f64) -> Forecast {
    let (function, doubt) = (crate::tables::NewFn(0), crate::tables::Doubt { by_source, ..Default::default() });
    Forecast { function, weight: 100.0, gain: 0.3, loss, inputs: [0.0; _], may_harm: false, doubt }
}
