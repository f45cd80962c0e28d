//! Weighs a branch's twins and paths against each other, and against knowing nothing.
//!
//! Each gets a score: the log-odds that it is right, as a sum of its signs. The weights are those with the least squared
//! error in the odds, on pairs of builds whose new profile is known.

use super::paths::Paths;
use super::ratios::Ratios;
use super::twins::Twin;

// A twin's score.
const TWIN: f32 = -0.89;
const TEST: f32 = 0.96;
const ARMS: f32 = 1.4;
const AFTER: f32 = -0.2;
const BEFORE: f32 = 1.9;
const SAME_RELATION: f32 = 0.42;
const SAME_CONSTANT: f32 = 0.68;
const BRANCH_LINE: f32 = 0.12;
const COMPARE_LINE: f32 = 0.27;
const CONTEXT: f32 = 1.2;
const CALL_COLUMN: f32 = -0.07;
const SHORTFALL: f32 = -2.1;

const DISAGREEMENT: f32 = -3.4;
const UNCOUNTED: f32 = -1.0;
const LINE_CERTAINTY: f32 = -0.37;

// Among twins, a say grows with the score and the logarithm of the count.
const SAY_BY_SCORE: f32 = 2.0;
const SAY_BY_COUNT: f32 = 0.71;

// The log-odds that a twin is the same way round.
const WAY_BY_ARMS: f32 = 11.0;
const WAY_BY_EQUALITY: f32 = 4.5;
const WAY_BY_ORDER: f32 = 1.4;
const WAY_BY_BOUND: f32 = 5.5;

// The score of the paths.
const PATHS: f32 = -5.3;
const ARRIVED: f32 = 2.4;
const LEAD: f32 = 2.2;
const START: f32 = 2.2;
const PATHS_CONTEXT: f32 = 1.1;
const MANY_WAYS: f32 = 0.4;

// The score of the ratios.
const RATIOS: f32 = -4.8;
const EXCLUSIVE: f32 = 3.1;
const BALANCE: f32 = 1.1;
const AGREEMENT: f32 = 0.93;
const RATIOS_CONTEXT: f32 = 0.64;
const RATIOS_MANY_WAYS: f32 = 1.5;

/// Twins with this score need no second opinion.
const SURE: f32 = 3.5;

/// What the twins say together.
#[derive(Clone, Copy)]
pub struct Consensus {
    /// The twin with the greatest say.
    pub leader: Twin,
    score: f32,
    /// The chance that it is known which way round they are.
    oriented: f32,
    /// The probability of the first arm, and the twins' mean distance from that.
    pub first: f32,
    pub spread: f32,
}

fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn weight_if(holds: bool, weight: f32) -> f32 {
    if holds { weight } else { 0.0 }
}

impl Twin {
    /// From 1, if its first arm is surely the new branch's first, to -1.
    fn way(&self) -> f32 {
        // Operands can be swapped, unless one is a constant.
        let by_order = WAY_BY_ORDER + weight_if(self.constant > 0.0, WAY_BY_BOUND);
        let by_relation = WAY_BY_EQUALITY * self.equality + by_order * self.order;
        2.0 * logistic(WAY_BY_ARMS * self.arms + by_relation * self.test) - 1.0
    }

    pub fn score(&self) -> f32 {
        TWIN + TEST * self.test
            + self.way() * (ARMS * self.arms + SAME_RELATION * (self.equality + self.order))
            + AFTER * self.after
            + BEFORE * self.before
            + SAME_CONSTANT * self.constant
            + weight_if(self.shares_branch_line, BRANCH_LINE)
            + weight_if(self.shares_compare_line, COMPARE_LINE)
            + weight_if(self.shares_context, CONTEXT)
            + weight_if(self.shares_call_column, CALL_COLUMN)
            + weight_if(!self.is_counted, UNCOUNTED)
            + LINE_CERTAINTY * self.line_certainty
            + SHORTFALL * self.shortfall
    }
}

impl Consensus {
    pub fn of(twins: &[Twin]) -> Option<Self> {
        let scores: Vec<f32> = twins.iter().map(Twin::score).collect();
        let say = |(twin, score): (&Twin, &f32)| SAY_BY_SCORE * score + SAY_BY_COUNT * (twin.count as f32).ln();
        let says: Vec<f32> = twins.iter().zip(&scores).map(say).collect();
        let leader = (0..twins.len()).min_by(|&a, &b| says[b].total_cmp(&says[a]))?;
        let weights: Vec<f32> = says.iter().map(|say| (say - says[leader]).exp()).collect();
        let total: f32 = weights.iter().sum();
        let score = scores.iter().zip(&weights).map(|(score, weight)| score * weight).sum::<f32>() / total;

        // A twin says nothing as far as it may be either way round.
        let vote = |(twin, weight): (&Twin, &f32)| {
            let way = twin.way();
            (if way < 0.0 { 1.0 - twin.first } else { twin.first }, weight * way.abs().max(1e-3))
        };
        let votes: Vec<(f32, f32)> = twins.iter().zip(&weights).map(vote).collect();
        let voting: f32 = votes.iter().map(|(_, weight)| weight).sum();
        let first = (votes.iter().map(|(first, weight)| first * weight).sum::<f32>() / voting).clamp(0.0, 1.0);
        let spread = votes.iter().map(|(other, weight)| (other - first).abs() * weight).sum::<f32>() / voting;
        let score = score + DISAGREEMENT * spread;
        Some(Self { leader: twins[leader], score, oriented: voting / total, first, spread })
    }

    /// The log-odds that they are twins indeed, and the right way round.
    pub fn score(&self) -> f32 {
        let chance = (logistic(self.score) * self.oriented).clamp(1e-6, 0.9999);
        (chance / (1.0 - chance)).ln()
    }

    pub fn is_sure(&self) -> bool {
        self.score() >= SURE
    }
}

impl Paths {
    pub fn score(&self) -> f32 {
        PATHS
            + ARRIVED * self.arrived
            + LEAD * self.lead
            + START * self.start
            + weight_if(self.shares_context, PATHS_CONTEXT)
            + weight_if(self.probabilities.len() > 2, MANY_WAYS)
    }
}

impl Ratios {
    pub fn score(&self) -> f32 {
        RATIOS
            + EXCLUSIVE * self.exclusive
            + BALANCE * self.balance
            + AGREEMENT * self.agreement
            + weight_if(self.shares_context, RATIOS_CONTEXT)
            + weight_if(self.probabilities.len() > 2, RATIOS_MANY_WAYS)
    }
}

/// From opinions and their scores, the probability of each arm and the chance that any opinion is right.
pub fn blend(opinions: &[(&[f32], f32)]) -> Option<(Vec<f32>, f32)> {
    let mut probabilities = vec![0.0; opinions.first()?.0.len()];
    let total: f32 = opinions.iter().map(|(_, score)| score.exp()).sum();
    for &(opinion, score) in opinions {
        for (probability, own) in probabilities.iter_mut().zip(opinion) {
            *probability += own * score.exp() / total;
        }
    }
    Some((probabilities, total / (1.0 + total)))
}
