//! A profile in terms of the source, which outlasts a change of compiler, flags or architecture.
//!
//! [`SourceCounts`] restates a binary's profile by line and inline chain. A [`SourceReader`] follows each line to
//! where it has moved (`drift`), and reads the counts back onto the functions of another build: a branch gets the odds
//! of the old branches that test the same and lead to the same places (`twins`) or, failing those, of the paths that
//! led from its line to its arms (`paths`).
//!
//! ```
//! use profmatch::binary::Binary;
//! use profmatch::profile::{self, Builds};
//! use profmatch::source::{SourceCounts, SourceReader};
//!
//! let open = |path: &str| Binary::open(path.as_ref(), &Default::default());
//! let (old, new) = (open("datasets/demo/router/old/binary")?, open("datasets/demo/router/new/binary")?);
//! let builds = Builds { new: &new, old: Some(&old), bolted: None };
//! let profile = profile::load(&["datasets/demo/router/old/profile.yaml".into()], builds)?.profile;
//!
//! let counts = SourceCounts::new(&old, &profile);
//! let main = new.find("main").unwrap();
//! let reading = SourceReader::new(&counts, &new, &[main]).read(main).unwrap();
//! assert_eq!(reading.entries, Some(1.0));
//! # anyhow::Ok(())
//! ```

mod build;
mod contexts;
mod counts;
mod dominators;
mod drift;
mod features;
mod flow;
mod graph;
mod odds;
mod paths;
mod ratios;
mod reader;
mod reading;
mod relation;
mod runs;
mod samples;
#[cfg(test)]
mod tests;
mod twins;
mod weigh;

pub use counts::SourceCounts;
pub use reader::SourceReader;
pub use reading::{BlockCount, BlockReading, BranchOdds, Method, Reading, Trust};
pub use samples::{check_inlining, place_sample_profile, to_sample_profile};
