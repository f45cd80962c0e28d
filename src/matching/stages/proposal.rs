//! What a stage hands to selection.

use anyhow::Result;
use rayon::prelude::*;

use crate::matching::buckets::Pairs;
use crate::matching::scorer::Scorer;
use crate::matching::select::Candidate;
use crate::tables::{Matches, NewFn, OldFn};

pub type Propose = fn(&Scorer, &Matches) -> Result<Proposal>;

/// Shares of features this close are equal.
pub const ROUNDING: f32 = 1e-4;

pub struct Standing {
    pub own: f32,
    pub rival: f32,
}

#[derive(Default)]
pub struct Proposal {
    /// Those of one old function stand together.
    pub candidates: Vec<Candidate>,
    /// How many old functions had more candidates than were tried.
    pub capped: usize,
}

impl Proposal {
    /// Keeps the pairs that `score` accepts.
    pub fn of(Pairs { pairs, capped }: Pairs, score: impl Fn(OldFn, NewFn) -> Option<f32> + Sync) -> Self {
        let candidate = |(old, new)| Some(Candidate { old, new, score: score(old, new)? });
        Self { candidates: pairs.into_par_iter().filter_map(candidate).collect(), capped }
    }

    /// Scores each candidate again, given the best `measure` among its old function's other candidates.
    pub fn against_rivals(
        self,
        measure: impl Fn(OldFn, NewFn) -> f32 + Sync,
        score: impl Fn(Candidate, Standing) -> Option<f32> + Sync,
    ) -> Self {
        let rescore = |same: &[Candidate]| {
            let measures: Vec<_> = same.iter().map(|it| measure(it.old, it.new)).collect();
            let rescored = same.iter().enumerate().filter_map(|(at, &candidate)| {
                let others = measures[..at].iter().chain(&measures[at + 1..]);
                let standing = Standing { own: measures[at], rival: others.copied().fold(0.0, f32::max) };
                Some(Candidate { score: score(candidate, standing)?, ..candidate })
            });
            rescored.collect::<Vec<_>>()
        };
        Self {
            candidates: self.candidates.par_chunk_by(|a, b| a.old == b.old).flat_map_iter(rescore).collect(),
            ..self
        }
    }

    /// Between near twins, one constant or one callee says more than a number in a name, or a place in the binary.
    pub fn favour_closest_bodies(self, scorer: &Scorer) -> Self {
        self.against_rivals(
            |old, new| scorer.prints.share(old, new),
            |it, standing| {
                Some(it.score - scorer.weights.outdone * f32::from(standing.rival > standing.own + ROUNDING))
            },
        )
    }
}
