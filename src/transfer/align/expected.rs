//! Where each old block should be, had it moved as far as the known pairs around it. This tells copies apart.

use super::Pair;
use crate::transfer::body::Body;

/// For each node of the old function itself, the new block that the known pair before it predicts, and the one after.
pub fn blocks(old: &Body, new: &Body, known: &[Pair]) -> Vec<[f32; 2]> {
    let own = &old.nodes[..old.parts[0].nodes.len()];
    let mut shifts = vec![None; own.len()];
    for pair in known.iter().filter(|pair| old.node(pair.old).part == 0 && new.node(pair.new).part == 0) {
        shifts[pair.old as usize] = Some(new.node(pair.new).block as f32 - old.node(pair.old).block as f32);
    }
    let mut expected = vec![[0.0; 2]; own.len()];
    let mut shift = 0.0;
    for (at, node) in own.iter().enumerate() {
        shift = shifts[at].unwrap_or(shift);
        expected[at][0] = node.block as f32 + shift;
    }
    let mut shift = None;
    for (at, node) in own.iter().enumerate().rev() {
        shift = shifts[at].or(shift);
        let as_deep = node.depth * new.parts[0].nodes.len() as f32;
        expected[at][1] = shift.map_or(as_deep, |shift| node.block as f32 + shift);
    }
    expected
}
