//! A consistent flow through a new body, as near to the aligned counts as their confidence asks.

mod costs;
mod counting;
mod features;
mod network;
mod odds;
mod readings;
mod spread;
mod structure;
mod twins;
mod wiring;

use costs::Costs;
pub use counting::Counting;

pub use odds::{Example, Odds};
use wiring::Wiring;

use super::align::Aligned;
use super::groups::Groups;
use super::history::History;
use crate::matching::Sides;

// Leaving out smaller guesses halves the cold edges called hot, at next to no loss.
const LEAST_GUESSED_SHARE: f64 = 1e-6;

pub struct Flows {
    pub entries: f64,
    pub nodes: Vec<f64>,
    /// Each link's count, and the share of it that is mispredicted.
    pub links: Groups<(f64, f32)>,
}

#[derive(Clone, Copy)]
pub struct Inference<'a> {
    pub sides: &'a Sides<'a>,
    pub odds: &'a Odds<'a>,
    pub counting: Counting,
    /// The smallest count that is worth guessing.
    pub least_guess: f64,
    pub history: &'a History,
}

impl<'a> Inference<'a> {
    /// A fresh profile is taken as it is, however it was counted.
    pub fn new(sides: &'a Sides<'a>, odds: &'a Odds<'a>, history: &'a History, is_fresh: bool) -> Self {
        let counting = match Counting::of(sides.profile) {
            Counting::SampledBranches if is_fresh => Counting::Exact,
            counting => counting,
        };
        let least_guess = sides.total_weight * LEAST_GUESSED_SHARE;
        Self { sides, odds, counting, least_guess, history }
    }

    pub fn solve(self, aligned: &Aligned, entries: f64) -> Flows {
        let warmth = aligned.warmth(entries);
        let readings = readings::read_links(aligned, self.odds, &warmth, self.counting);
        let costs = Costs::new(self, aligned, &readings, entries);
        let mut wiring = Wiring::new(&costs, &warmth);
        let solution = wiring.solve(None);
        let first = wiring.flows(&solution);
        let Some(hints) = spread::spread(aligned, self.odds, &readings, &first, self.sides.total_weight) else {
            return first;
        };
        wiring.follow(&hints);
        wiring.flows(&wiring.solve(Some(solution)))
    }
}
