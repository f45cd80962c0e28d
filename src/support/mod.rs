//! What every other folder needs: errors, files, typed ids and a few containers.

mod apportion;
mod deadline;
pub(crate) mod files;
mod ids;
mod memo;
mod problem;
mod ragged;
pub(crate) mod sparse;
pub(crate) mod timing;
mod walk;
pub(crate) mod yaml;

pub(crate) use apportion::Apportion;
pub(crate) use deadline::Deadline;
pub(crate) use ids::{Column, Id, define_id};
pub(crate) use memo::{Memo, lock};
pub use problem::*;
pub(crate) use ragged::Ragged;
pub(crate) use walk::Walk;

pub(crate) fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// For property tests that try the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config { cases, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}
