//! Where a function is expected in the new binary. Linkers keep their order, so twins are told apart by it.

use crate::binary::FuncId;

/// Old ids, which rise with the address, and the rows that they were matched to.
#[derive(Default)]
pub struct Landmarks(Vec<(u32, FuncId)>);

impl FromIterator<(u32, FuncId)> for Landmarks {
    fn from_iter<I: IntoIterator<Item = (u32, FuncId)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_unstable();
        Self(pairs)
    }
}

impl Landmarks {
    /// The new row that the landmark on each side predicts.
    pub fn expected(&self, id: u32) -> [i64; 2] {
        let from = |&(landmark, new): &(u32, FuncId)| i64::from(new.0) + i64::from(id) - i64::from(landmark);
        let before = self.0[..self.0.partition_point(|pair| pair.0 < id)].last().map(from);
        let after = self.0.get(self.0.partition_point(|pair| pair.0 <= id)).map(from);
        let unmoved = i64::from(id) - 1;
        [before.or(after).unwrap_or(unmoved), after.or(before).unwrap_or(unmoved)]
    }

    /// The stretches of new rows that lie between two landmarks just as far apart as they were, with none of the
    /// `missing` old ids among them. Nothing has come or gone there.
    pub fn undisturbed(&self, missing: &[u32]) -> impl Iterator<Item = std::ops::Range<u32>> {
        self.0.windows(2).filter_map(|pair| {
            let ((first, from), (last, to)) = (pair[0], pair[1]);
            let is_whole = missing.get(missing.partition_point(|&id| id < first)).is_none_or(|&id| id > last);
            (is_whole && to.0.checked_sub(from.0) == Some(last - first)).then_some(from.0..to.0)
        })
    }

    /// 1 at the expected row, falling towards 0.
    pub fn nearness(&self, id: u32, new: FuncId) -> f32 {
        let [before, after] = self.expected(id).map(|row| row.abs_diff(i64::from(new.0)));
        1.0 / (1.0 + before.min(after) as f32 / 8.0)
    }
}
