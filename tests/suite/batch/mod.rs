//! `profmatch run` and `publish`.

mod backtest;
mod bad_input;
mod cache;
pub mod fleet;
mod kills;
mod manifest;
pub mod other_inputs;
mod publishing;
mod results;
mod s3;
mod schedule;
pub mod spark;
