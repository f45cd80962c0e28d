//! What an optimiser makes of a profile: counts on each function's CFG, and block orders from those counts.

mod accept;
pub(crate) mod chains;
mod counts;
mod exact;
mod ext_tsp;
mod queue;

pub(crate) use accept::{Accepted, AcceptedFunction, accept};
pub(crate) use counts::Counts;

/// A function's blocks and the jumps between them. Block 0 is the entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub blocks: Vec<FlowBlock>,
    /// Every edge, run or not, by source block; the edge that falls through today comes last.
    pub edges: Vec<FlowEdge>,
}

/// A block's bytes, and how often it ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlowBlock {
    pub size: u32,
    pub count: u64,
}

/// A branch between two rows of [`Flow::blocks`].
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

    /// The blocks as they stand, except that runs of blocks move to where they gain a fall-through and lose none.
    pub fn order_with_loose_ends_joined(&self) -> Vec<u32> {
        let mut falls_through = vec![false; self.blocks.len()];
        self.edges.iter().for_each(|edge| falls_through[edge.from as usize] |= edge.from + 1 == edge.to);
        let blocks: Vec<_> = (0..self.blocks.len() as u32).collect();
        let runs: Vec<_> = blocks.chunk_by(|&block, _| falls_through[block as usize]).collect();
        let mut heaviest: Vec<_> = self.edges.iter().collect();
        heaviest.sort_by_key(|edge| std::cmp::Reverse(edge.count));
        let rows = rows_of_runs(&runs, heaviest.into_iter(), |_, _| true);
        rows.into_iter().flatten().flat_map(|run| runs[run]).copied().collect()
    }

    /// The count on edges that do not fall through when the blocks stand in `order`.
    pub fn taken_branches(&self, order: &[u32]) -> u64 {
        let mut next = vec![None; self.blocks.len()];
        order.windows(2).for_each(|pair| next[pair[0] as usize] = Some(pair[1]));
        let taken = self.edges.iter().filter(|edge| next[edge.from as usize] != Some(edge.to));
        taken.map(|edge| edge.count).fold(0, u64::saturating_add)
    }
}

/// Puts one run of blocks before another wherever an edge leads from its end to that one's start, earlier edges first.
/// Returns the rows of runs, by their first blocks.
fn rows_of_runs<'a>(
    runs: &[&[u32]],
    edges: impl Iterator<Item = &'a FlowEdge>,
    may_join: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let block_count = runs.iter().map(|run| run.len()).sum();
    let (mut starting, mut ending) = (vec![None; block_count], vec![None; block_count]);
    for (id, run) in runs.iter().enumerate() {
        starting[run[0] as usize] = Some(id);
        ending[run[run.len() - 1] as usize] = Some(id);
    }
    let mut next = vec![None; runs.len()];
    // For a run at either end of a row, the one at the other end.
    let mut far_end: Vec<usize> = (0..runs.len()).collect();
    for edge in edges {
        let (Some(a), Some(b)) = (ending[edge.from as usize], starting[edge.to as usize]) else { continue };
        if edge.to != 0 && far_end[a] != b && may_join(a, b) {
            (ending[edge.from as usize], starting[edge.to as usize], next[a]) = (None, None, Some(b));
            let (first, last) = (far_end[a], far_end[b]);
            (far_end[first], far_end[last]) = (last, first);
        }
    }
    starting.into_iter().flatten().map(|first| std::iter::successors(Some(first), |&id| next[id]).collect()).collect()
}
