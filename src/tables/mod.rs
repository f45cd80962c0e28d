//! The tables that the steps of a repair hand to one another. The steps import these, and never each other.
//!
//! | Table | One row per | Made by | Read by |
//! |---|---|---|---|
//! | [`OldFunctions`], with its [`Counts`] | profiled function; block, edge and call | the profile | every step |
//! | [`NewFunctions`] | function of the new binary | the binary | every step |
//! | [`Fingerprints`] | function, on first use | the two above | `matching`, `align`, `evidence` |
//! | [`Matches`] | old function | `matching` | `align`, `output`, `ledger` |
//! | [`CalleeMap`] | callee id | the matches | `align`, `output` |
//! | [`FlowGraph`] | basic block of one function | counts or a CFG | `align`, `evidence`, `infer` |
//! | [`BlockMap`], [`EdgeMap`] | pair of blocks; of edges and call sites | `align` | `evidence`, `output` |
//! | [`Vote`] | pair of functions | `align` | `matching` |
//! | [`Transfer`] | pair of functions | `matching` | `align`, `evidence`, `output` |
//! | [`Evidence`] | new block and edge | `evidence` | `infer`, `output` |
//! | [`Odds`] | new edge | `evidence` | `infer`, `output` |
//! | [`Flow`] | new block and edge | `infer` | `evidence`, `output` |
//! | [`Placement`] | old block and its new place | `output` | `ledger` |

mod anchors;
mod block_map;
mod callee_map;
mod counts;
mod edge_map;
mod evidence;
pub mod features;
mod fingerprints;
mod flow;
mod flow_graph;
mod ids;
mod matches;
mod new_functions;
mod odds;
mod old_functions;
mod placement;
mod stubs;
mod unchanged;
mod votes;

pub use block_map::{Alignment, BlockMap, Pair};
pub use callee_map::CalleeMap;
pub use counts::{BlockCounts, Counting, Counts};
pub use edge_map::{EdgeMap, EdgePairing, EdgePairs, KnownBranch};
pub use evidence::{BlockFacts, Bound, Build, EdgeEvidence, Evidence, NodeEvidence, Observation, Pool, probability};
pub use fingerprints::Fingerprints;
pub use flow::Flow;
pub use flow_graph::*;
pub use ids::{Fid, NewFn, NewNode, OldFn, OldNode};
pub use matches::{Match, Matches, Method, Stage};
pub use new_functions::NewFunctions;
pub use odds::{Doubt, Odds};
pub use old_functions::OldFunctions;
pub use placement::{Placement, Route};
pub use unchanged::Unchanged;
pub use votes::{CallPair, Transfer, Vote};
