//! Each node's neighbours up to two steps away, in one direction.

use crate::transfer::body::Body;
use crate::transfer::groups::Groups;

/// A node with more direct neighbours than this, such as an interpreter's dispatch, is not looked through.
const HUB: usize = 4;
const HEAT_WEIGHT: f32 = 0.42;

// What a neighbour's neighbour counts for.
const SECOND_STEP: f32 = 0.3;

/// Each neighbour with its weight, sorted.
pub struct Neighbours(Groups<(u32, f32)>);

impl Neighbours {
    /// Those ahead and those behind. Nodes that only pass control on are looked past.
    pub fn of(body: &Body) -> [Self; 2] {
        let working = body.indices().filter(|&node| !body.node(node).is_pass);
        let steps = working.flat_map(|from| {
            body.node(from).links.iter().map(move |link| (from, body.skip_passes(link.to), link.count))
        });
        let steps: Vec<_> = steps.filter(|&(_, to, _)| body.node(to).is_described).collect();
        // An old edge has more say the more of the block's count it carries.
        let say = |count: f64, node: u32| match body.node(node).count {
            0.0 => 1.0,
            all => 1.0 + HEAT_WEIGHT * ((count / all).min(1.0) as f32 - 0.6),
        };
        let ahead =
            Groups::new(body.nodes.len(), steps.iter().map(|&(from, to, count)| (from, (to, say(count, from)))));
        let behind = Groups::new(body.nodes.len(), steps.iter().map(|&(from, to, count)| (to, (from, say(count, to)))));
        [Self::widen(&ahead), Self::widen(&behind)]
    }

    pub fn around(&self, node: u32) -> &[(u32, f32)] {
        self.0.of(node)
    }

    fn widen(steps: &Groups<(u32, f32)>) -> Self {
        Self(Groups::collect(steps.len(), |node, found| {
            let direct = steps.of(node);
            found.extend_from_slice(direct);
            for &(next, near) in direct.iter().filter(|&&(next, _)| steps.of(next).len().max(direct.len()) <= HUB) {
                found.extend(steps.of(next).iter().map(|&(other, far)| (other, SECOND_STEP * near * far)));
            }
            found.sort_by_key(|&(other, _)| other);
            found.dedup_by_key(|&mut (other, _)| other);
        }))
    }
}
