//! Odds for branches that no old count reaches, learnt from those in the same binary that one does.

mod features;

use features::{Branch, Features};
use rayon::prelude::*;

use super::history::History;
use super::structure::{self, Structures};
use crate::binary::Exit;
use crate::model;
use crate::tables::features::token;
use crate::tables::{KnownBranch, NewFn, NewFunctions, probability};

const SLOTS: usize = 1 << 15;
/// One pass leaves the model at the mercy of the order.
const PASSES: usize = 2;
/// An example that is this well known already is skipped.
const LEAST_ERROR: f32 = 0.02;
/// Only the hottest branches are learnt from, so that the time that it takes is bounded.
const MOST_EXAMPLES: usize = 30_000;

/// A logistic model over hashed features, on top of static rules.
pub struct Prior<'a> {
    pub structures: Structures<'a>,
    pub history: History,
    functions: &'a NewFunctions<'a>,
    rules: &'a model::Prior,
    weights: Vec<f32>,
}

impl<'a> Prior<'a> {
    pub fn learn(
        functions: &'a NewFunctions,
        history: History,
        mut known: Vec<KnownBranch>,
        rules: &'a model::Prior,
    ) -> Self {
        keep_hottest(&mut known);
        let structures = Structures::new(functions);
        let mut prior = Self { structures, history, functions, rules, weights: vec![0.0; SLOTS] };
        let example = |known: &KnownBranch| {
            let branch = prior.branch(known.function, known.block)?;
            let total = (known.counts[0] + known.counts[1]) as f32;
            let weight = (total.ln_1p() / rules.full_weight_log_count).min(1.0);
            Some((branch.features(), branch.static_odds(rules), known.counts[0] as f32 / total, weight))
        };
        let examples: Vec<_> = known.par_iter().map(example).collect();
        // In a fixed but scattered order, so that the last function seen does not get the last word.
        let mut order: Vec<_> = known.iter().map(|each| token((each.function, each.block))).zip(0u32..).collect();
        order.sort_unstable();
        let mut squares = vec![rules.damping; SLOTS];
        let passes = std::iter::repeat_n(&order, PASSES).flatten();
        for (features, by_rules, taken, weight) in passes.filter_map(|&(_, at)| examples[at as usize].as_ref()) {
            let error = weight * (taken - probability(by_rules + prior.learnt(features)));
            if error.abs() < LEAST_ERROR {
                continue;
            }
            let grown = features.map(|token| {
                squares[slot(token)] += error * error;
                squares[slot(token)]
            });
            for (&token, step) in features.iter().zip(grown.map(|square| rules.rate * error / square.sqrt())) {
                prior.weights[slot(token)] += with_sign(token, step);
            }
        }
        prior
    }

    /// The log-odds of a two-way branch's taken edge.
    pub fn taken(&self, function: NewFn, block: u32) -> f32 {
        self.branch(function, block).map_or(0.0, |it| it.static_odds(self.rules) + self.learnt(&it.features()))
    }

    fn learnt(&self, features: &Features) -> f32 {
        // In several sums, which the processor can add side by side.
        let mut sums = [0.0; 4];
        for (at, &token) in features.iter().enumerate() {
            sums[at % 4] += with_sign(token, self.weights[slot(token)]);
        }
        sums.iter().sum()
    }

    fn branch(&self, function: NewFn, block: u32) -> Option<Branch<'_>> {
        let cfg = self.functions.cfg(function)?;
        let Exit::Branch(condition) = cfg.blocks[block as usize].exit else { return None };
        Some(Branch {
            cfg,
            condition,
            arms: structure::arms(cfg, &cfg.blocks[block as usize])?,
            facts: self.structures.of(function),
            address: self.functions.function(function).address,
            block,
            blocks_run: self.history[function].map_or(0, |summary| summary.blocks_run),
            callee_keys: &self.functions.stable_key,
        })
    }
}

fn keep_hottest(examples: &mut Vec<KnownBranch>) {
    let rank = |each: &KnownBranch| ((each.counts[0] + each.counts[1]) as u64, token((each.function, each.block)));
    if let Some(left_out) = examples.len().checked_sub(MOST_EXAMPLES).filter(|&left_out| left_out > 0) {
        let least = *examples.iter().map(rank).collect::<Vec<_>>().select_nth_unstable(left_out).1;
        examples.retain(|each| rank(each) >= least);
    }
}

fn with_sign(token: u16, value: f32) -> f32 {
    f32::from_bits(value.to_bits() ^ u32::from(!token) << 31)
}

fn slot(token: u16) -> usize {
    usize::from(token >> 1)
}
