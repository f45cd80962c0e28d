//! `profmatch run` and `publish`.

mod backtest;
mod bad_input;
mod builds;
mod cache;
pub mod fleet;
mod holding;
pub mod http;
mod kills;
mod latest;
mod manifest;
pub mod other_inputs;
mod publishing;
mod recipes;
mod results;
mod s3;
mod s3_faults;
mod schedule;
pub mod spark;
