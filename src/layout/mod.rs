//! What an optimiser makes of a profile: counts on each function's CFG, and block orders from those counts.

mod accept;
pub(crate) mod chains;
mod counts;
mod exact;
mod ext_tsp;

pub use accept::{Accepted, AcceptedFunction, accept};
pub use counts::{CallCount, Counts};

/// A function's blocks and the jumps between them. Block 0 is the entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub blocks: Vec<FlowBlock>,
    /// Every edge, run or not, by source block; the edge that falls through today comes last.
    pub edges: Vec<FlowEdge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlowBlock {
    pub size: u32,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlowEdge {
    pub from: u32,
    pub to: u32,
    pub count: u64,
}

impl Flow {
    /// The blocks as llvm-bolt's `-reorder-blocks=ext-tsp` would order them, the entry first.
    pub fn best_order(&self) -> Vec<u32> {
        if self.blocks.len() <= exact::MOST_BLOCKS { exact::order(self) } else { ext_tsp::order(self) }
    }

    /// The count on edges that do not fall through when the blocks stand in `order`.
    pub fn taken_branches(&self, order: &[u32]) -> u64 {
        let mut next = vec![None; self.blocks.len()];
        order.windows(2).for_each(|pair| next[pair[0] as usize] = Some(pair[1]));
        let taken = self.edges.iter().filter(|edge| next[edge.from as usize] != Some(edge.to));
        taken.map(|edge| edge.count).fold(0, u64::saturating_add)
    }
}
