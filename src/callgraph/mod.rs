//! The weighted call graph, and function orders made from it.

mod graph;

pub use graph::{Arc, Call, CallGraph, Node};
