//! Old branches that make the same test at the same spot in the source as a new one, whatever became of their blocks.

use rustc_hash::FxHashMap;

use crate::matching::traits::token;
use crate::transfer::body::Body;

// How far a twin's odds are trusted.
const SAME_SPOT_AND_TEST: f32 = 1.0;
const SAME_SPOT: f32 = 0.204;
const SAME_TEST: f32 = 0.139;

/// By key, the counts where the even condition of the pair held and where it did not.
pub struct Twins(FxHashMap<u32, [f64; 2]>);

impl Twins {
    pub fn of(old: &Body) -> Self {
        let mut totals: FxHashMap<u32, [f64; 2]> = FxHashMap::default();
        for (node, index) in old.nodes.iter().zip(0..).filter(|(node, _)| node.count > 0.0) {
            let (Some(condition), [taken, other]) = (node.condition, &node.links[..]) else { continue };
            for (key, _) in keys(old, index) {
                let (total, odd) = (totals.entry(key).or_default(), usize::from(condition.0 & 1));
                total[odd] += taken.count;
                total[1 - odd] += other.count;
            }
        }
        Self(totals)
    }

    /// The counts for a new branch's taken edge and its other, and how far to trust them.
    pub fn counts_for(&self, new: &Body, node: u32) -> Option<([f64; 2], f32)> {
        let odd = usize::from(new.node(node).condition?.0 & 1);
        keys(new, node).find_map(|(key, trust)| self.0.get(&key).map(|total| ([total[odd], total[1 - odd]], trust)))
    }
}

/// The most telling first. Lines drift between builds, so only columns are used.
fn keys(body: &Body, node: u32) -> impl Iterator<Item = (u32, f32)> {
    let code = body.code.nodes.get(node as usize);
    let kind = body.node(node).condition.map(|condition| condition.0 >> 1);
    let spot = code.and_then(|code| code.branch_place).map(|place| token((place.source, place.column, kind)));
    let test = code.and_then(|code| code.test);
    let both = spot.zip(test).map(token);
    let trusted = [(both, SAME_SPOT_AND_TEST), (spot, SAME_SPOT), (test, SAME_TEST)];
    trusted.into_iter().filter_map(|(key, trust)| Some((key?, trust)))
}
