//! Where a function is expected in the new binary. Linkers keep their order, so duplicates are told apart by it.

use std::ops::Range;

use super::ids::{Fid, NewFn};
use crate::support::Id;

/// Old ids, which rise with the address, and the functions that they were matched to.
#[derive(Default)]
pub struct Anchors(Vec<(Fid, NewFn)>);

impl FromIterator<(Fid, NewFn)> for Anchors {
    fn from_iter<I: IntoIterator<Item = (Fid, NewFn)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_unstable();
        Self(pairs)
    }
}

impl Anchors {
    /// The new row that the anchor on each side predicts.
    pub fn expected(&self, fid: Fid) -> [i64; 2] {
        let from = |&(anchor, new): &(Fid, NewFn)| i64::from(new.0) + i64::from(fid.0) - i64::from(anchor.0);
        let before = self.0[..self.0.partition_point(|pair| pair.0 < fid)].last().map(from);
        let after = self.0.get(self.0.partition_point(|pair| pair.0 <= fid)).map(from);
        let unmoved = i64::from(fid.0) - 1;
        [before.or(after).unwrap_or(unmoved), after.or(before).unwrap_or(unmoved)]
    }

    /// The stretches of new rows that lie between two anchors just as far apart as they were, with none of the
    /// `missing` ids, which are sorted, among them. Nothing has come or gone there.
    pub fn undisturbed(&self, missing: &[Fid]) -> impl Iterator<Item = Range<usize>> {
        self.0.windows(2).filter_map(|pair| {
            let ((first, from), (last, to)) = (pair[0], pair[1]);
            let is_whole = missing.get(missing.partition_point(|&id| id < first)).is_none_or(|&id| id > last);
            (is_whole && to.0.checked_sub(from.0) == Some(last.0 - first.0)).then_some(from.index()..to.index())
        })
    }

    /// 1 at the expected row, falling towards 0.
    pub fn nearness(&self, fid: Fid, new: NewFn) -> f32 {
        let [before, after] = self.expected(fid).map(|row| row.abs_diff(i64::from(new.0)));
        1.0 / (1.0 + before.min(after) as f32 / 8.0)
    }
}

#[test]
fn a_function_is_expected_to_move_with_its_neighbours() {
    let anchors: Anchors = [(Fid(10), NewFn(12)), (Fid(20), NewFn(22)), (Fid(30), NewFn(40))].into_iter().collect();
    assert_eq!([anchors.expected(Fid(15)), anchors.expected(Fid(25))], [[17, 17], [27, 35]]);
    assert_eq!(anchors.undisturbed(&[]).map(|rows| (rows.start, rows.end)).collect::<Vec<_>>(), [(12, 22)]);
    assert_eq!(anchors.undisturbed(&[Fid(15)]).count(), 0);
}
