//! One file per stage. A stage sees both function tables and the matches so far, and proposes scored pairs.

pub mod call_graph;
pub mod content;
pub mod hash;
pub mod name;
pub mod name_and_hash;
mod proposal;
pub mod signature;
pub mod similar_name;
pub mod stable_name_and_hash;

pub use proposal::Propose;
