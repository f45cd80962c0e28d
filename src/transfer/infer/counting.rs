//! How a profile's counts were taken, which says how far each can be trusted.

use rayon::prelude::*;

use crate::profile::{FunctionProfile, Kind, Profile};

/// Instrumented profiles have under 0.1% of their blocks out of balance, and sampled ones over half.
const SAMPLED_ABOVE: f64 = 0.3;
const FUNCTIONS_ASKED: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Counting {
    /// Flow is conserved, and a zero means never.
    Exact,
    /// Sampled branches: each count is noisy, and a zero beside small counts proves little.
    SampledBranches,
    /// Sampled addresses: counts for blocks, none for edges.
    SampledBlocks,
}

impl Counting {
    pub fn of(profile: &Profile) -> Self {
        if profile.header.kind == Kind::Samples {
            return Self::SampledBlocks;
        }
        let stride = 1 + profile.functions.len() / FUNCTIONS_ASKED;
        let tallies = profile.functions.par_iter().step_by(stride).map(inner_and_unbalanced);
        let (inner, unbalanced) = tallies.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        if unbalanced as f64 > SAMPLED_ABOVE * inner as f64 { Self::SampledBranches } else { Self::Exact }
    }
}

/// How many blocks lie between the entry and the exits, and how many of those take in another count than they give out.
fn inner_and_unbalanced(function: &FunctionProfile) -> (usize, usize) {
    let blocks = function.blocks.iter().zip(function.inflows());
    let inner = blocks.filter(|(block, _)| block.index != 0 && !block.successors.is_empty());
    // A repair's own rounding leaves blocks out by a count or so in thousands.
    inner.fold((0, 0), |(all, off), (block, inflow)| {
        (all + 1, off + usize::from(inflow.abs_diff(block.outflow()) > inflow / 1000))
    })
}
