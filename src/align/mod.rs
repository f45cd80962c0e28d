//! Which new basic block, edge and call site each old one has become.

mod aligner;
mod anchors;
mod assignment;
mod bags;
mod beliefs;
mod branches;
mod calls;
mod edges;
mod estimate;
mod expected;
mod inlining;
mod line_shifts;
mod neighbours;
mod outlines;
mod rough;
mod similarity;
mod unchanged;
pub mod votes;

pub use aligner::{Aligner, mnemonics};
pub use inlining::Inliner;
