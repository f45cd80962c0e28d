//! Propeller's cluster files and symbol orders: read, checked, built from a profile and carried to a new binary.
//!
//! ```
//! use profmatch::propeller::ClusterFile;
//!
//! let file = ClusterFile::read("tests/fixtures/propeller/old.clusters".as_ref())?;
//! let lookup = file.lookup(None);
//! assert!(lookup.is_hot("scan"));
//! assert_eq!(lookup.clone_paths("scan"), [[3, 5, 8]]);
//! # anyhow::Ok(())
//! ```

mod address_map;
mod build;
mod check;
mod clones;
mod machine;
mod model;
mod output;
mod program;
mod read;
mod repair;
mod values;
mod write;

pub use address_map::{MappedBlock, MappedFunction, parse_address_map};
pub use build::build_clusters;
pub use check::check_clusters;
pub use model::{BlockCount, BlockId, ClusterFile, Entry, Lookup, PrefetchHint, Version};
pub use output::{ClusterRow, Layout};
pub use repair::{ClusterRepair, repair_clusters};
