//! The weighted call graph, and function orders made from it.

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
