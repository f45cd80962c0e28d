//! The order in which a `dfs-order` profile numbers blocks.

use crate::binary::cfg::{Cfg, Exit};
use crate::binary::decoder::Decoder;

/// Leaves out the blocks that no entry reaches.
pub fn depth_first_order(decoder: &dyn Decoder, cfg: &Cfg) -> Vec<u32> {
    let entries = (0..cfg.blocks.len() as u32).filter(|&index| cfg.blocks[index as usize].entry.is_some());
    let mut stack: Vec<u32> = entries.rev().collect();
    let (mut order, mut is_visited) = (Vec::with_capacity(cfg.blocks.len()), vec![false; cfg.blocks.len()]);
    while let Some(index) = stack.pop() {
        if std::mem::replace(&mut is_visited[index as usize], true) {
            continue;
        }
        order.push(index);
        stack.extend(cfg.landing_pads(index));
        let block = &cfg.blocks[index as usize];
        match (block.exit, cfg.successors(block)) {
            (Exit::Branch(condition), &[taken, other]) if !decoder.is_canonical(condition) => {
                stack.extend([other, taken])
            }
            (_, successors) => stack.extend(successors),
        }
    }
    order
}
