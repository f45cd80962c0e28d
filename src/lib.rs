//! Carries stale BOLT and Propeller profiles onto new binaries.
//!
//! [`repair::Inputs`] repairs one profile:
//!
//! ```
//! use profmatch::repair::{Inputs, ProfileFiles};
//! use profmatch::{MatchOptions, OpenOptions, save_profile};
//!
//! let stale = ProfileFiles { profiles: vec!["datasets/demo/router/old/profile.yaml".into()], ..Default::default() };
//! let inputs = Inputs::open("datasets/demo/router/new/binary".as_ref(), &[stale], &OpenOptions::default())?;
//! let repair = inputs.repair(&MatchOptions::default())?;
//! if let Some(problem) = repair.refusal() {
//!     return Err(problem.into());
//! }
//! # let folder = tempfile::tempdir()?;
//! # let output = folder.path().join("router.yaml");
//! save_profile(&repair.profile, &inputs.binary, &output, inputs.bolt_version)?;
//! # assert!(std::fs::read_to_string(output)?.contains("name:            main"));
//! # anyhow::Ok(())
//! ```
//!
//! [`batch::run`] repairs a fleet into a [`lake::Lake`], and [`report::page`] sums that up. An error about an input is
//! a [`Problem`]. All else is reached through the `profmatch` program.

#![warn(missing_docs)]

// Each module uses only those listed above it; `docs/architecture.md` follows the data through them.
// The hidden ones are public only for the program, the tests and the fuzz targets.

#[doc(hidden)]
pub mod support;

mod model;

#[doc(hidden)]
pub mod names;

#[doc(hidden)]
pub mod binary;

#[doc(hidden)]
pub mod profile;

#[doc(hidden)]
pub mod source;

#[doc(hidden)]
pub mod layout;

#[doc(hidden)]
pub mod callgraph;

#[doc(hidden)]
pub mod evaluate;

mod tables;

#[doc(hidden)]
pub mod matching;

mod align;

mod evidence;

mod infer;

mod output;

mod ledger;

pub mod repair;

mod explain;

mod train;

#[doc(hidden)]
pub mod propeller;

#[doc(hidden)]
pub mod stacks;

mod store;

mod builds;

pub mod lake;

pub mod batch;

pub mod report;

#[doc(hidden)]
pub mod cli;

#[doc(inline)]
pub use binary::{Binary, FuncId, Function, OpenOptions};
#[doc(inline)]
pub use matching::{MatchOptions, Stage};
#[doc(inline)]
pub use profile::{Profile, save as save_profile};
#[doc(inline)]
pub use support::Problem;
