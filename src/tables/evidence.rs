//! All that is known of how often each block and edge of a new flow graph runs.

use super::counts::Counting;
use super::ids::NewNode;
use crate::support::{Column, Ragged};

pub struct Evidence {
    pub counting: Counting,
    pub entries: f64,
    /// The highest count in the old function.
    pub largest: f64,
    /// The old function's clock samples.
    pub samples: f64,
    /// No block is paired.
    pub is_guess: bool,
    /// Because the old function had only an entry count.
    pub is_entry_only: bool,
    /// Old counts reach it through source lines, whatever became of their blocks.
    pub is_by_source: bool,
    pub nodes: Column<NewNode, NodeEvidence>,
    pub edges: Ragged<NewNode, EdgeEvidence>,
    /// On unpaired blocks, from the functions that they call.
    pub bounds: Ragged<NewNode, Bound>,
}

/// An old count, and the confidence that it belongs here. A count of 0 is known cold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observation {
    pub count: f64,
    pub confidence: f32,
}

#[derive(Clone, Copy, Default)]
pub struct NodeEvidence {
    /// False behind edges that are known to be cold.
    pub is_reachable: bool,
    /// `None` if the block is not paired.
    pub observed: Option<Observation>,
    /// How often its source lines ran, where that is the surer count.
    pub by_lines: Option<Observation>,
    /// The mean count of the old block's calls, each of which is one more reading of it, and how many there are.
    pub calls: Option<(f64, f32)>,
    /// What came into and went out of the old block other than by its edges.
    pub side_in: f64,
    pub side_out: f64,
    /// Whether the old block left its function.
    pub was_exit: bool,
    /// The prior's log-odds of its taken edge, if it has been asked.
    pub prior: Option<f32>,
    pub facts: BlockFacts,
    /// Its clock samples, and those of all blocks that run as often.
    pub own: Pool,
    pub pool: Pool,
    /// The rate of samples that the code around it makes likely.
    pub level: f32,
}

#[derive(Clone, Copy, Default)]
pub struct EdgeEvidence {
    pub observed: Option<Observation>,
    pub mispredicted_share: f32,
    /// For an arm of a two-way branch, its log-odds against the other arm.
    pub log_odds: f32,
    /// The clock samples of the blocks that run as often as it is taken.
    pub pool: Pool,
}

/// Clock samples, and the instructions that they are spread over.
#[derive(Clone, Copy, Default)]
pub struct Pool {
    pub samples: f32,
    pub cost: f32,
}

impl Pool {
    /// Samples for each instruction, which follows how often the blocks run.
    pub fn rate(self) -> f64 {
        f64::from(self.samples / self.cost.max(0.5))
    }
}

/// A count that flow should not pass, with the cost of each unit above it and below it.
#[derive(Clone, Copy)]
pub struct Bound {
    pub count: f64,
    pub above: f32,
    pub below: f32,
}

/// What a function's CFG says by itself about a block.
#[derive(Clone, Copy, Default)]
pub struct BlockFacts {
    /// So its fall-through edge is never taken.
    pub calls_noreturn: bool,
    /// Every path from here ends in a trap or such a call.
    pub is_dead_end: bool,
    /// No path from here leaves the function.
    pub is_endless: bool,
    /// A landing pad or a secondary entry.
    pub has_side_entry: bool,
    /// Of its two arms, one stays in a loop that the other leaves for code that goes on.
    pub decides_loop: bool,
    /// The block before it falls through, and ends in padding: the compiler aligns what it takes to be hot.
    pub is_fallen_into: bool,
    pub is_padded: bool,
    pub predecessors: u32,
    pub loop_depth: u32,
    /// The header of the innermost loop around it, itself if it is one.
    pub header: u32,
}

/// What the new binary shows of how it was compiled, and how near it is to the old one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Build {
    /// From 0 to 1, how sure it is that the compiler had a profile.
    pub has_profile: f32,
    /// The share of its unconditional jumps that go back.
    pub jumps_back: f32,
    /// By how much more of its known branches fall through than in a usual build.
    pub leans_to_layout: f32,
    /// The share of the old weight whose blocks were found in it.
    pub aligned: f32,
    /// Whether the old build seems to have had no profile, and no source lines lead from it.
    pub follows_plain_build: bool,
}

impl Build {
    pub fn is_pgo(self) -> bool {
        self.has_profile > 0.45
    }

    /// As inputs of a network.
    pub fn signs(self) -> [f32; 4] {
        [2.0 * self.has_profile - 1.0, self.jumps_back - 0.6, 4.0 * self.leans_to_layout, self.aligned]
    }
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
