//! Where control goes from each block of a new flow graph, by all the evidence together.

use super::ids::NewNode;
use crate::support::{Column, Ragged};

pub struct Odds {
    /// Each edge's probability. What a block's lack of 1 leaves the function.
    pub edges: Ragged<NewNode, f64>,
    /// How far each block's probabilities are expected to be from the true ones, from 0 to 1.
    pub error: Column<NewNode, f32>,
    /// Whether any differ from those of the fitted flow.
    pub is_revised: bool,
}

/// Sums over the blocks of a written function, each by how often it runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubt {
    /// Of [`Odds::error`].
    pub error: f64,
    /// Over the doubtful branches that are forecast to jump forward more often than not: of the error, and of what
    /// turning them round would save.
    pub error_against_layout: f64,
    pub saving_in_doubt: f64,
    /// Of 1 less the confidence in the block's pair.
    pub unpaired: f64,
    /// Of 1, where the counts were solved and not copied.
    pub solved: f64,
    /// Of 1, where source lines had a say.
    pub by_source: f64,
    /// Of 1, where they come from clock samples.
    pub sampled: f64,
}

impl Doubt {
    pub fn add(&mut self, other: Self, factor: f64) {
        self.error += factor * other.error;
        self.error_against_layout += factor * other.error_against_layout;
        self.saving_in_doubt += factor * other.saving_in_doubt;
        self.unpaired += factor * other.unpaired;
        self.by_source += factor * other.by_source;
        self.solved += factor * other.solved;
        self.sampled += factor * other.sampled;
    }
}
