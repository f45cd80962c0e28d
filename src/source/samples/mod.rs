//! Between a binary's profile and LLVM's sample profile of its source.

mod blocks;
mod edges;
mod export;
mod import;
mod locations;
mod records;
mod renames;

pub use export::{check_inlining, to_sample_profile};
pub use import::place_sample_profile;
