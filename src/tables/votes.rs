//! What aligned blocks say of whole functions.

use super::ids::{Fid, NewFn, OldFn};

/// Calls that a site of the old build made to `old`, where the same site in the new build calls `new`.
#[derive(Clone, Copy, Debug)]
pub struct CallPair {
    pub old: Fid,
    pub new: NewFn,
    pub count: f64,
}

/// Block evidence for a pair, from 0 to 1: the share of the old function's calls that aligned call sites now send to
/// the new one, or the share of its weight that aligns with the new one's blocks.
#[derive(Clone, Copy, Debug)]
pub struct Vote {
    pub old: OldFn,
    pub new: NewFn,
    pub share: f32,
}

/// An old function's counts on their way to one new function.
pub struct Transfer {
    pub old: OldFn,
    pub new: NewFn,
    /// A clone's share of the calls. The match itself gets what is left.
    pub clone_share: Option<f64>,
}
