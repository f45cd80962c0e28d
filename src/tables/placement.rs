//! Where each old block's counts went.

use super::ids::{NewFn, OldFn};

/// How an old block's counts reached a new function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Unchanged,
    Aligned,
    /// Into a caller.
    Inlined,
    /// Into a callee.
    Outlined,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub old: OldFn,
    /// `None` for the function's entry count.
    pub old_block: Option<u32>,
    /// How much of the block's counts this is.
    pub share: f64,
    pub new: NewFn,
    /// `None` if the block has no counterpart.
    pub new_block: Option<u32>,
    /// Whether its counts went by their source lines, if not by their block.
    pub is_by_source: bool,
    pub route: Route,
    pub confidence: f32,
}
