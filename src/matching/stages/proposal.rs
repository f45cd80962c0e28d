//! What a stage hands to selection.

use anyhow::Result;
use rayon::prelude::*;

use crate::matching::buckets::Pairs;
use crate::matching::scorer::Scorer;
use crate::matching::select::Candidate;
use crate::tables::{Matches, NewFn, OldFn};

pub type Propose = fn(&Scorer, &Matches) -> Result<Proposal>;

#[derive(Default)]
pub struct Proposal {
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
}
