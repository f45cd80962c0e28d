//! Old branches anywhere in the profile whose block has the hashes of a new one: its code, inlined elsewhere or moved.

use rustc_hash::FxHashMap;

use crate::binary::BlockHash;
use crate::tables::OldFunctions;
use crate::tables::features::token;

#[derive(Default)]
pub struct SameCode(FxHashMap<u32, Tally>);

/// Sums over branches, each by the fourth root of its count, so that one hot copy does not silence the others.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub weight: f32,
    /// Of how far each leant to its taken edge, from -1 to 1, and of the square of that.
    lean: f32,
    square: f32,
}

impl SameCode {
    pub fn of(old: &OldFunctions) -> Self {
        let mut tallies = Self::default();
        for block in old.fid.ids().filter(|&it| old.has_block_hashes[it]).flat_map(|it| old.counts.blocks(it)) {
            let [taken, other] = block.successors else { continue };
            let total = taken.count as f32 + other.count as f32;
            if total > 0.0 {
                let (weight, lean) = (total.sqrt().sqrt(), (taken.count as f32 - other.count as f32) / total);
                for key in keys(block.hash, block.instructions) {
                    let tally = tallies.0.entry(key).or_default();
                    tally.weight += weight;
                    tally.lean += weight * lean;
                    tally.square += weight * lean * lean;
                }
            }
        }
        tallies
    }

    /// Those with the same operands, then those with the same mnemonics in the block and in its arms.
    pub fn find(&self, hash: BlockHash, instructions: u32) -> [Tally; 2] {
        keys(hash, instructions).map(|key| self.0.get(&key).copied().unwrap_or_default())
    }
}

impl Tally {
    pub fn lean(self) -> f32 {
        self.lean / self.weight.max(1.0)
    }

    /// How far the branches differ among themselves, from 0 to 1.
    pub fn variance(self) -> f32 {
        self.square / self.weight.max(1.0) - self.lean().powi(2)
    }
}

fn keys(hash: BlockHash, instructions: u32) -> [u32; 2] {
    [token((hash.loose(), hash.strict())), token((hash.loose(), hash.successors(), instructions))]
}
