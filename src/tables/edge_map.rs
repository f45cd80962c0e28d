//! Which old edge and call site each new one was, where their blocks are paired.

use smallvec::{SmallVec, smallvec};

use super::ids::{NewFn, NewNode, OldNode};
use crate::model;
use crate::support::Column;

/// Beyond these log-odds, neither an orientation nor the prior can be any surer.
const DECISIVE: f32 = 4.0;

pub struct EdgeMap {
    /// A rough count: the old block's, or else a share of what leads to it. It is 0 only where no flow can get.
    pub estimate: Column<NewNode, f64>,
    /// With the old node that they are of: the partner, or else the original of a duplicate.
    pub edges: Column<NewNode, Option<(OldNode, EdgePairing)>>,
    /// For each new call site, the old one and the share of its block's runs that made the call.
    pub calls: Vec<Option<(usize, f64)>>,
}

#[derive(Clone)]
pub struct EdgePairs {
    /// The position of an old edge and of its new one, among their nodes' edges.
    pub pairs: SmallVec<[(u32, u32); 2]>,
    /// From 0 to 1.
    pub certainty: f32,
}

#[derive(Clone)]
pub enum EdgePairing {
    Settled(EdgePairs),
    /// A two-way branch whose arms may have swapped.
    Open {
        /// The log-odds that the taken edge is still the taken edge.
        straight: f32,
        /// How sure it is that both blocks end in the same branch.
        same_branch: f32,
        /// From -1 to 1, how far the old branch leant towards its taken edge; `None` if it never ran.
        lean: Option<f32>,
    },
}

/// A two-way branch of the new binary whose counts are known.
#[derive(Clone, Copy)]
pub struct KnownBranch {
    pub function: NewFn,
    pub block: u32,
    /// Of the taken edge, then of the other.
    pub counts: [f64; 2],
}

impl EdgePairs {
    pub fn two_way(is_straight: bool, certainty: f32) -> Self {
        Self { pairs: if is_straight { smallvec![(0, 0), (1, 1)] } else { smallvec![(0, 1), (1, 0)] }, certainty }
    }
}

impl EdgePairing {
    /// `prior` is the log-odds of the new branch's taken edge, by other evidence. It breaks ties.
    pub fn settle(&self, prior: impl FnOnce() -> f32, weights: &model::Edges) -> EdgePairs {
        match *self {
            Self::Settled(ref pairs) => pairs.clone(),
            Self::Open { mut straight, same_branch, lean } => {
                if let Some(lean) = lean.filter(|_| straight.abs() < DECISIVE) {
                    straight += weights.agrees_with_prior * lean * prior().clamp(-DECISIVE, DECISIVE);
                }
                EdgePairs::two_way(straight >= 0.0, (straight.abs() / weights.certain).min(1.0) * same_branch)
            }
        }
    }
}
