//! The graph that is aligned: one function's basic blocks, with callees inlined virtually where the builds differ.

mod code;
mod graph;
mod new;
mod old;
mod outline;

pub use code::{Detail, Location};
pub use graph::{Direction, Edge, FlowGraph, Instance, Node, Side, Site};
pub use new::New;
pub use old::{Mnemonics, Old};
pub use outline::outlines;
