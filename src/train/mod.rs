//! Trains the model's networks and calibrates its expected loss, on pairs of builds whose fresh profiles are the labels.
//!
//! Programs are dealt into folds, and each fold has a model that saw none of them. Those models give the outcomes that
//! the forecast learns from, and every figure that is reported.

mod calibrate;
mod descent;
mod disguise;
mod file;
mod trial;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use descent::{Example, Regimen};
use rayon::prelude::*;
use trial::{Outcome, Trial, Way};

use crate::model::Model;
use crate::support::{files, sorted_set};
use crate::tables::probability;

const BRANCHES: Regimen = Regimen { steps: 16_000, decay: 0.4, noise: 0.25 };
const FUNCTIONS: Regimen = Regimen { steps: 5000, decay: 0.08, noise: 0.15 };

pub struct Training<'a> {
    pub corpus: &'a Path,
    pub pairs: &'a Path,
    /// A model file, whose other weights are kept.
    pub base: &'a str,
    /// One for each program if `None`.
    pub folds: Option<usize>,
    /// Where to leave, for each program, the model that did not see it.
    pub held_out: Option<&'a Path>,
}

/// Returns the text of the model that is trained on every program, and writes the held-out figures to `report`.
pub fn train(training: &Training, report: &mut dyn Write) -> Result<String> {
    let (base, mut trials): (Model, _) =
        (serde_yaml::from_str(training.base)?, Trial::list(training.corpus, training.pairs)?);
    // So that the examples and outcomes of the scored trials alone line up with the list too.
    trials.sort_by_key(|trial| trial.is_reversed);
    let scored = &trials[..trials.partition_point(|trial| !trial.is_reversed)];
    let programs = sorted_set(trials.iter().map(|trial| trial.pair.program.as_str()).collect());
    ensure!(programs.len() > 1, "{} has pairs of fewer than two programs", training.corpus.display());
    let folds = training.folds.unwrap_or(usize::MAX).clamp(2, programs.len());
    let fold_of = |trial: &Trial| programs.partition_point(|&program| program < trial.pair.program.as_str()) % folds;
    // The last model holds no fold out.
    let fit = |examples: &[Vec<Example>], held_out: usize, is_wanted: &dyn Fn(&Trial) -> bool, regimen: Regimen| {
        let seen = trials.iter().zip(examples).filter(|(trial, _)| fold_of(trial) != held_out && is_wanted(trial));
        let seen: Vec<_> = seen.flat_map(|(_, examples)| examples).collect();
        seen.first().map(|first| descent::fit(&seen, first.inputs.len(), regimen))
    };

    let branches: Vec<_> = trials.iter().map(|trial| trial.branches(&base)).collect::<Result<_>>()?;
    let matches: Vec<_> = trials.iter().map(|trial| trial.matches(&base)).collect::<Result<_>>()?;
    // A network that the corpus has no examples for stays as it is.
    let with_odds = |fold: usize| {
        let (mut model, kept) = (base.clone(), base.networks.clone());
        model.networks.branches = fit(&branches, fold, &|trial| !trial.is_clock, BRANCHES).unwrap_or(kept.branches);
        model.networks.samples = fit(&branches, fold, &|trial| trial.is_clock, BRANCHES).unwrap_or(kept.samples);
        model.networks.matches = fit(&matches, fold, &|_| true, FUNCTIONS).unwrap_or(kept.matches);
        model
    };
    let mut models: Vec<_> = (0..folds + 1).into_par_iter().with_max_len(1).map(with_odds).collect();

    let outcome = |trial: &Trial| trial.outcome(&models[fold_of(trial)]);
    let mut outcomes: Vec<Outcome> = scored.iter().map(outcome).collect::<Result<_>>()?;
    let functions: Vec<_> = outcomes.iter().map(Outcome::examples).collect();
    models.par_iter_mut().enumerate().for_each(|(fold, model)| {
        model.networks.forecast = fit(&functions, fold, &|_| true, FUNCTIONS).unwrap_or(base.networks.forecast.clone());
    });
    for (trial, outcome) in trials.iter().zip(&mut outcomes) {
        let network = &models[fold_of(trial)].networks.forecast;
        outcome.functions.iter_mut().for_each(|(forecast, _)| forecast.predict(network));
    }
    let points: Vec<_> = outcomes.iter().map(|outcome| calibrate::Point::of(outcome, &base.output)).collect();
    for (fold, model) in models.iter_mut().enumerate() {
        let seen =
            trials.iter().zip(&points).filter(|(trial, _)| fold_of(trial) != fold && trial.way != Way::Hundredth);
        model.calibration = calibrate::fit(&seen.map(|(_, &point)| point).collect::<Vec<_>>());
    }

    writeln!(report, "pair\tset\tway\tloss\texpected_loss\tloss_if_all_laid_out\tedge_error")?;
    for ((trial, outcome), point) in trials.iter().zip(&outcomes).zip(&points) {
        let (pair, way): (_, &str) = (&trial.pair, trial.way.into());
        let (expected, all) = (point.expected(&models[fold_of(trial)].calibration), outcome.loss_if_all_laid_out());
        let figures = format!("{:.4}\t{expected:.4}\t{all:.4}\t{:.4}", point.loss, outcome.total.edge_error);
        writeln!(report, "{}\t{}\t{way}\t{figures}", pair.pair, pair.set)?;
    }
    let rated = trials.iter().zip(&matches).flat_map(|(trial, examples)| {
        let network = &models[fold_of(trial)].networks.matches;
        examples.iter().map(|it| (probability(network.apply(&it.inputs)[0]), it.targets.0))
    });
    report_matches(&rated.collect::<Vec<_>>(), report)?;
    if let Some(folder) = training.held_out {
        for (at, program) in programs.iter().enumerate() {
            let seen = programs.iter().enumerate().filter(|(other, _)| other % folds != at % folds);
            let text = file::text(training.base, &models[at % folds], &seen.map(|(_, &seen)| seen).collect::<Vec<_>>());
            files::write_whole(&folder.join(format!("{program}.yaml")), |out| out.write_all(text.as_bytes()))?;
        }
    }
    Ok(file::text(training.base, &models[folds], &programs))
}

/// `rated` has each match's confidence, and 1 if it is right.
fn report_matches(rated: &[(f32, f32)], report: &mut dyn Write) -> Result<()> {
    writeln!(report, "\nconfidence\tmatches\tshare_right")?;
    for [low, high] in [[0.0, 0.5], [0.5, 0.9], [0.9, 0.99], [0.99, 1.0]] {
        let labels: Vec<_> = rated.iter().filter(|it| low < it.0 && it.0 <= high).map(|it| it.1).collect();
        writeln!(report, "{low} to {high}\t{}\t{:.4}", labels.len(), labels.iter().sum::<f32>() / labels.len() as f32)?;
    }
    Ok(())
}
