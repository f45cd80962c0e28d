//! Gathers what is known of each block and branch of a new flow graph, and combines it into branch probabilities.
//!
//! Each source has a file. `gather` asks those that give counts, for a first, fitted flow; `combine` sets that flow
//! beside every source's odds, and a trained network says how far each is to be believed.

mod aligned;
mod callees;
pub mod clock;
mod combine;
mod compiler_layout;
mod gather;
mod history;
mod prior;
mod same_code;
mod same_test;
mod source_lines;
mod structure;

pub use combine::{Combiner, Opinions};
pub use compiler_layout::{signs_of_pgo, was_plain};
pub use gather::Sources;
pub use history::summarise;
pub use prior::Prior;
pub use same_code::SameCode;
pub use source_lines::{Readings, SourceLines, lack_of_lines, share_aligned};
