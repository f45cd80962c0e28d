//! A function as llvm-bolt has it when it orders blocks: no padding, short jumps, a block for each conditional tail call.

use crate::binary::{Block, Cfg, Exit, Role, rows};
use crate::layout::{Counts, Flow, FlowBlock, FlowEdge};

const SHORT_JUMP: u32 = 2;

pub struct Reduced<'a> {
    cfg: &'a Cfg,
    sizes: Vec<u32>,
    /// The blocks that stay.
    kept: Vec<u32>,
    /// For each block, the row of `kept` that a jump to it reaches.
    reaches: Vec<u32>,
}

impl<'a> Reduced<'a> {
    pub fn new(cfg: &'a Cfg) -> Self {
        let sizes: Vec<_> = cfg.blocks.iter().map(|block| rewritten_size(cfg, block)).collect();
        let mut in_table = vec![false; cfg.blocks.len()];
        for block in cfg.blocks.iter().filter(|block| matches!(block.exit, Exit::Table | Exit::Unknown)) {
            cfg.successors(block).iter().for_each(|&target| in_table[target as usize] = true);
        }
        let is_padding = |index: u32| {
            let block = &cfg.blocks[index as usize];
            let pinned = index == 0 || block.entry.is_some() || block.is_landing_pad || in_table[index as usize];
            sizes[index as usize] == 0 && !pinned && cfg.successors(block) == [index + 1]
        };
        let (mut kept, mut reaches) = (Vec::new(), Vec::new());
        for index in 0..cfg.blocks.len() as u32 {
            reaches.push(kept.len() as u32);
            if !is_padding(index) {
                kept.push(index);
            }
        }
        Self { cfg, sizes, kept, reaches }
    }

    /// The flow of branches alone, which is what a layout is judged on.
    pub fn branches(&self, counts: &Counts) -> Flow {
        self.flow(counts, |_| 0)
    }

    pub fn best_order(&self, counts: &Counts) -> Vec<u32> {
        self.flow(counts, |tail_calls| tail_calls).best_order()
    }

    fn flow(&self, counts: &Counts, tail_weight: impl Fn(u64) -> u64) -> Flow {
        let (mut flow, mut tail_blocks) = (Flow::default(), Vec::new());
        for (from, &index) in (0..).zip(&self.kept) {
            flow.blocks.push(FlowBlock { size: self.sizes[index as usize], count: counts.blocks[index as usize] });
            if let Some(count) = counts.conditional_tail_calls(self.cfg, index).map(&tail_weight) {
                flow.edges.push(FlowEdge { from, to: (self.kept.len() + tail_blocks.len()) as u32, count });
                tail_blocks.push(FlowBlock { size: SHORT_JUMP, count });
            }
            for row in rows(&self.cfg.blocks[index as usize].edges) {
                let (to, count) = (self.reaches[self.cfg.edges[row] as usize], counts.edges[row]);
                match flow.edges.last_mut().filter(|last| (last.from, last.to) == (from, to)) {
                    Some(twin) => twin.count = twin.count.saturating_add(count),
                    None => flow.edges.push(FlowEdge { from, to, count }),
                }
            }
        }
        flow.blocks.append(&mut tail_blocks);
        flow
    }
}

fn rewritten_size(cfg: &Cfg, block: &Block) -> u32 {
    let instructions = cfg.instructions_in(block);
    let ends = instructions.iter().skip(1).map(|next| next.offset).chain([block.offset + block.size]);
    let jumps_directly = !matches!(block.exit, Exit::Table | Exit::Unknown);
    let sizes =
        instructions.iter().zip(ends).map(|(instruction, end)| match (instruction.role, end - instruction.offset) {
            (Role::Nop, _) => 0,
            // Only x86's long jumps have these sizes.
            (Role::Jump, 5 | 6) if jumps_directly => SHORT_JUMP,
            (_, size) => size,
        });
    sizes.sum()
}
