//! Odds for branches that no old count reaches, learnt from those in the same binary that one does.

use rayon::prelude::*;

use super::features::{Branch, Features};
use super::structure::{BlockFacts, Structures};
use crate::binary::FuncId;
use crate::matching::Sides;
use crate::matching::traits::token;
use crate::transfer::history::History;

const WEIGHTS: usize = 1 << 17;
const EPOCHS: usize = 3;

// Of AdaGrad, whose sums of squares start at `DAMPING`.
const RATE: f32 = 0.11;
const DAMPING: f32 = 0.31;

// A branch is a whole lesson once the logarithm of its count reaches this.
const FULL_HEAT: f32 = 4.0;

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
    pub fn learn(sides: &'a Sides<'a>, history: &'a History, mut examples: Vec<Example>) -> Self {
        let mut odds = Self { sides, history, structures: Structures::new(sides), weights: vec![0.0; WEIGHTS] };
        // In a fixed but scattered order, so that the last function seen does not get the last word.
        examples.par_sort_by_cached_key(|example| token((example.function, example.block)));
        let lesson = |example: &Example| {
            let branch = odds.branch(example.function, example.block)?;
            let total = (example.counts[0] + example.counts[1]) as f32;
            let weight = (total.ln_1p() / FULL_HEAT).min(1.0);
            Some((branch.features(), branch.static_odds(), example.counts[0] as f32 / total, weight))
        };
        let lessons: Vec<_> = examples.par_iter().filter_map(lesson).collect();
        let mut squares = vec![DAMPING; WEIGHTS];
        for _ in 0..EPOCHS {
            for (features, prior, taken, weight) in &lessons {
                let error = weight * (taken - probability(prior + odds.learnt(features)));
                for &(token, sign) in features {
                    squares[slot(token)] += error * error;
                    odds.weights[slot(token)] += RATE * sign * error / squares[slot(token)].sqrt();
                }
            }
        }
        odds
    }

    fn learnt(&self, features: &Features) -> f32 {
        features.iter().map(|&(token, sign)| sign * self.weights[slot(token)]).sum()
    }

    fn branch(&self, function: FuncId, block: u32) -> Option<Branch<'_>> {
        let cfg = self.sides.new.cfg(function).filter(|cfg| cfg.blocks[block as usize].edges.len() == 2)?;
        Some(Branch {
            cfg,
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

fn slot(token: u32) -> usize {
    (token >> 1) as usize % WEIGHTS
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
