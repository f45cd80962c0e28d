//! Makes, sums and rescales a function's counts.

use super::{BlockProfile, Edge, FunctionProfile};
use crate::binary::{Block, Cfg};

impl BlockProfile {
    /// A block of a binary, with no counts yet.
    pub(crate) fn empty(index: u32, block: &Block) -> Self {
        Self { index, instructions: block.instruction_count, hash: block.hash, ..Self::default() }
    }
}

impl FunctionProfile {
    /// An entry count and nothing else. llvm-bolt takes the entry block's count from the block, not the function.
    pub(crate) fn entered(entries: u64, cfg: Option<&Cfg>) -> Self {
        let entry = |(cfg, block): (&Cfg, &Block)| {
            let successors = cfg.successors(block).iter().map(|&target| Edge { target, ..Edge::default() }).collect();
            BlockProfile { count: entries, successors, ..BlockProfile::empty(0, block) }
        };
        let blocks = cfg.and_then(|cfg| Some((cfg, cfg.blocks.first()?))).map(entry).into_iter().collect();
        Self { entries, blocks, ..Self::default() }
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        if factor == 1.0 {
            return;
        }
        let scale = |count: &mut u64| *count = scaled(*count, factor);
        [&mut self.entries, &mut self.external_entries].into_iter().for_each(scale);
        for block in &mut self.blocks {
            let edges = block.successors.iter_mut().flat_map(|edge| [&mut edge.count, &mut edge.mispredictions]);
            let calls = block.calls.iter_mut().flat_map(|call| [&mut call.count, &mut call.mispredictions]);
            edges.chain(calls).chain([&mut block.count, &mut block.samples]).for_each(scale);
        }
    }
}

/// What ran stays above 0, since llvm-bolt moves a block with no count out of its function.
pub(crate) fn scaled(count: u64, factor: f64) -> u64 {
    if factor == 1.0 {
        count
    } else {
        ((count as f64 * factor).round() as u64).max(u64::from(count > 0 && factor > 0.0))
    }
}
