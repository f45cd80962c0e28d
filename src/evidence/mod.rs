//! Gathers what is known of each block and branch of a new flow graph. Each source has a file, and `gather` asks them.

mod aligned;
mod callees;
mod gather;
mod history;
mod prior;
mod same_test;
mod structure;

pub use gather::Sources;
pub use history::summarise;
pub use prior::Prior;
