//! The weighted call graph, and function orders made from it.
//!
//! ```
//! use profmatch::binary::Binary;
//! use profmatch::callgraph::{Algorithm, ProfiledCalls, Reader, order_lines};
//! use profmatch::profile::{self, Builds};
//!
//! let binary = Binary::open("datasets/demo/router/new/binary".as_ref(), &Default::default())?;
//! let builds = Builds { new: &binary, old: None, bolted: None };
//! let fresh = profile::load(&["datasets/demo/router/new/profile.yaml".into()], builds)?.profile;
//! let order = ProfiledCalls::new(&binary, &fresh)?.order(Algorithm::default());
//! assert!(order_lines(&binary, &order, Reader::Lld).contains(&"main"));
//! # anyhow::Ok(())
//! ```

mod cdsort;
mod graph;
mod hfsort;
mod order_file;
mod pages;
mod profiled;

pub use cdsort::cdsort;
pub use graph::{Arc, Call, CallGraph, Node};
pub use hfsort::hfsort;
pub use order_file::*;
pub use profiled::{Algorithm, ProfiledCalls};
