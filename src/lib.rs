//! Carries stale BOLT and Propeller profiles onto new binaries.
//!
//! [`repair::Inputs`] repairs one profile, and [`batch::run`] a fleet.
//!
//! Each module uses only those listed above it; `docs/architecture.md` follows the data through them.

pub mod problem;

mod files;

mod yaml_limits;

pub mod names;

pub mod binary;

pub mod profile;

pub mod layout;

pub mod callgraph;

pub mod evaluate;

pub mod matching;

mod transfer;

pub mod repair;

pub mod propeller;

pub mod stacks;

pub mod lake;

pub mod batch;

pub mod report;

pub mod cli;
