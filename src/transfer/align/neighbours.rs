//! Each node's neighbours up to two steps away, in one direction.

use crate::transfer::body::Body;
use crate::transfer::groups::Groups;
use crate::tune;

/// A node with more direct neighbours than this, such as an interpreter's dispatch, is not looked through.
const HUB: usize = 4;

/// Each neighbour with its weight, sorted.
pub struct Neighbours(Groups<(u32, f32)>);

impl Neighbours {
    /// Those ahead and those behind. Nodes that only pass control on are looked past.
    pub fn of(body: &Body) -> [Self; 2] {
        let working = body.indices().filter(|&node| !body.node(node).is_pass);
        let steps =
            working.flat_map(|from| body.node(from).links.iter().map(move |link| (from, body.skip_passes(link.to))));
        let steps: Vec<_> = steps.filter(|&(_, to)| body.node(to).is_described).collect();
        let ahead = Groups::new(body.nodes.len(), steps.iter().copied());
        let behind = Groups::new(body.nodes.len(), steps.iter().map(|&(from, to)| (to, from)));
        [Self::widen(&ahead), Self::widen(&behind)]
    }

    pub fn around(&self, node: u32) -> &[(u32, f32)] {
        self.0.of(node)
    }

    fn widen(steps: &Groups<u32>) -> Self {
        Self(Groups::collect(steps.len(), |node, found| {
            let direct = steps.of(node);
            found.extend(direct.iter().map(|&next| (next, 1.0)));
            let beyond =
                direct.iter().map(|&next| steps.of(next)).filter(|beyond| beyond.len().max(direct.len()) <= HUB);
            found.extend(beyond.flatten().map(|&far| (far, tune!("two_hop", 0.35))));
            found.sort_by_key(|&(other, _)| other);
            found.dedup_by_key(|&mut (other, _)| other);
        }))
    }
}
