//! Odds for branches that no old count reaches, learnt from those in the same binary that one does.

use rayon::prelude::*;

use super::features::{self, Branch, Features};
use super::structure::{BlockFacts, Structures};
use crate::binary::{Exit, FuncId};
use crate::matching::Sides;
use crate::matching::traits::token;
use crate::transfer::history::History;

const WEIGHTS: usize = 1 << 15;

// A lesson that is this well known already is skipped.
const LEAST_ERROR: f32 = 0.02;

// Only the hottest branches are learnt from, so that the time that it takes is bounded.
const MOST_EXAMPLES: usize = 30_000;

// Of AdaGrad, whose sums of squares start at `DAMPING`.
const RATE: f32 = 0.205;
const DAMPING: f32 = 0.552;

// A branch is a whole lesson once the logarithm of its count reaches this.
const FULL_HEAT: f32 = 5.88;

/// A branch of the new binary whose counts are known.
#[derive(Clone, Copy)]
pub struct Example {
    pub function: FuncId,
    pub block: u32,
    /// Of the taken edge, then of the other.
    pub counts: [f64; 2],
}

/// A logistic model over hashed features, on top of static rules.
pub struct Odds<'a> {
    sides: &'a Sides<'a>,
    history: &'a History,
    structures: Structures<'a>,
    weights: Vec<f32>,
}

impl<'a> Odds<'a> {
    /// `examples` are read in their order, which should keep a function's together.
    pub fn learn(sides: &'a Sides<'a>, history: &'a History, mut examples: Vec<Example>) -> Self {
        keep_hottest(&mut examples);
        let mut odds = Self { sides, history, structures: Structures::new(sides), weights: vec![0.0; WEIGHTS] };
        let lesson = |example: &Example| {
            let branch = odds.branch(example.function, example.block)?;
            let total = (example.counts[0] + example.counts[1]) as f32;
            let weight = (total.ln_1p() / FULL_HEAT).min(1.0);
            Some((branch.features(), branch.static_odds(), example.counts[0] as f32 / total, weight))
        };
        let lessons: Vec<_> = examples.par_iter().map(lesson).collect();
        // In a fixed but scattered order, so that the last function seen does not get the last word.
        let mut order: Vec<_> = examples.iter().map(|each| token((each.function, each.block))).zip(0u32..).collect();
        order.sort_unstable();
        let mut squares = vec![DAMPING; WEIGHTS];

        for (features, prior, taken, weight) in order.iter().filter_map(|&(_, at)| lessons[at as usize].as_ref()) {
            let error = weight * (taken - probability(prior + odds.learnt(features)));
            if error.abs() < LEAST_ERROR {
                continue;
            }
            let grown = features.map(|token| {
                squares[slot(token)] += error * error;
                squares[slot(token)]
            });
            for (&token, step) in features.iter().zip(grown.map(|square| RATE * error / square.sqrt())) {
                odds.weights[slot(token)] += with_sign(token, step);
            }
        }
        odds
    }

    fn learnt(&self, features: &Features) -> f32 {
        // In several sums, which the processor can add side by side.
        let mut sums = [0.0; 4];
        features
            .iter()
            .enumerate()
            .for_each(|(at, &token)| sums[at % 4] += with_sign(token, self.weights[slot(token)]));
        sums.iter().sum()
    }

    fn branch(&self, function: FuncId, block: u32) -> Option<Branch<'_>> {
        let cfg = self.sides.new.cfg(function)?;
        let Exit::Branch(condition) = cfg.blocks[block as usize].exit else { return None };
        Some(Branch {
            cfg,
            condition,
            arms: features::arms(cfg, &cfg.blocks[block as usize])?,
            facts: self.structures.of(function),
            address: self.sides.new.function(function).address,
            block,
            blocks_run: self.history.of(function).map_or(0, |past| past.blocks_run),
            callee_keys: &self.sides.new_stable,
        })
    }

    /// The log-odds of a two-way branch's taken edge.
    pub fn taken(&self, function: FuncId, block: u32) -> f32 {
        self.branch(function, block).map_or(0.0, |branch| branch.static_odds() + self.learnt(&branch.features()))
    }

    pub fn decides_loop(&self, function: FuncId, block: u32) -> bool {
        self.branch(function, block).is_some_and(|branch| branch.decides_loop())
    }

    pub fn facts(&self, function: FuncId) -> &[BlockFacts] {
        self.structures.of(function)
    }
}

fn keep_hottest(examples: &mut Vec<Example>) {
    let heat = |each: &Example| ((each.counts[0] + each.counts[1]) as u64, token((each.function, each.block)));
    if let Some(left_out) = examples.len().checked_sub(MOST_EXAMPLES).filter(|&left_out| left_out > 0) {
        let least = *examples.iter().map(heat).collect::<Vec<_>>().select_nth_unstable(left_out).1;
        examples.retain(|each| heat(each) >= least);
    }
}

fn with_sign(token: u16, value: f32) -> f32 {
    f32::from_bits(value.to_bits() ^ u32::from(!token) << 31)
}

fn slot(token: u16) -> usize {
    usize::from(token >> 1)
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
