//! Each node's neighbours in one direction.

use crate::transfer::body::Body;
use crate::transfer::groups::Groups;

const HEAT_WEIGHT: f32 = 0.409;

/// Each neighbour with its weight.
pub type Neighbours = Groups<(u32, f32)>;

/// Those ahead and those behind. Nodes that only pass control on are looked past.
pub fn of(body: &Body) -> [Neighbours; 2] {
    let mut steps = Vec::with_capacity(2 * body.nodes.len());
    for (node, from) in body.nodes.iter().zip(0..).filter(|(node, _)| !node.is_pass) {
        for link in &node.links {
            let to = body.skip_passes(link.to);
            let next = body.node(to);
            if next.is_described {
                steps.push(([from, to], [say(link.count, node.count), say(link.count, next.count)]));
            }
        }
    }
    [0, 1].map(|end| {
        Groups::new(body.nodes.len(), steps.iter().map(|(ends, say)| (ends[end], (ends[1 - end], say[end]))))
    })
}

/// An old edge has more say the more of its block's count it carries.
fn say(count: f64, all: f64) -> f32 {
    if all == 0.0 { 1.0 } else { 1.0 + HEAT_WEIGHT * ((count as f32 / all as f32).min(1.0) - 0.6) }
}
