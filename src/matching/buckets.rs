//! The join that every stage is made of. It yields no more than a fixed number of pairs for each old function.

use std::cmp::Reverse;

use anyhow::Result;
use polars::prelude::*;
use rayon::prelude::*;

use crate::support::{Id, Ragged, sorted_set};
use crate::tables::{NewFn, OldFn};

/// The most new functions that one key may pair an old function with.
pub const LIMIT: usize = 64;
/// How many of an oversized bucket's functions are tried on each side of an expected place.
const WINDOW: usize = 8;

/// For each key that an old function has, the functions of both sides that have it.
#[derive(Default)]
pub struct Buckets {
    old: Ragged<u32, OldFn>,
    /// Each sorted.
    new: Ragged<u32, NewFn>,
}

#[derive(Default)]
pub struct Pairs {
    pub pairs: Vec<(OldFn, NewFn)>,
    /// How many old functions had more candidates than were kept.
    pub capped: usize,
}

pub fn ids<I: Id>(frame: &DataFrame, column: &str) -> Result<Vec<I>> {
    Ok(frame.column(column)?.u32()?.into_no_null_iter().map(|id| I::from_index(id as usize)).collect())
}

/// The rows whose id in this column is wanted.
pub fn keep<I: Id>(frame: &DataFrame, column: &str, is_wanted: impl Fn(I) -> bool) -> Result<DataFrame> {
    let ids = frame.column(column)?.u32()?.into_no_null_iter();
    let mask = BooleanChunked::from_iter_values(column.into(), ids.map(|id| is_wanted(I::from_index(id as usize))));
    Ok(frame.filter_seq(&mask)?)
}

impl Buckets {
    /// Joins a frame with the column `old` to one with `new`. The old side is grouped by the key first, so that an
    /// oversized bucket costs the sum of its rows and not their product.
    pub fn join(old: &DataFrame, new: &DataFrame, key: &[&str]) -> Result<Self> {
        if old.height() == 0 || new.height() == 0 {
            return Ok(Self::default());
        }
        let (grouped, old_ids) = (old.group_by(key.iter().copied())?, ids(old, "old")?);
        let mut old = Ragged::with_capacity(grouped.get_groups().len(), old_ids.len());
        for group in grouped.get_groups().iter() {
            match group {
                GroupsIndicator::Idx((_, rows)) => old.push(rows.iter().map(|&row| old_ids[row as usize])),
                GroupsIndicator::Slice([first, len]) => old.push(old_ids[first as usize..][..len as usize].to_vec()),
            }
        }
        let keys = DataFrame::new(old.row_count(), grouped.keys())?.with_row_index("bucket".into(), None)?;
        let joined = new.inner_join(&keys, key.iter().copied(), key.iter().copied())?;
        let members = ids::<u32>(&joined, "bucket")?.into_iter().zip(ids(&joined, "new")?);
        let mut new = Ragged::group(old.row_count(), members);
        (0..old.row_count() as u32).for_each(|bucket| new.of_mut(bucket).sort_unstable());
        Ok(Self { old, new })
    }

    /// Each old function with the new ones of each of its buckets.
    fn rows(&self) -> impl Iterator<Item = (OldFn, &[NewFn])> {
        let shared = (0..self.old.row_count() as u32).filter(|&bucket| !self.new.of(bucket).is_empty());
        shared.flat_map(move |bucket| self.old.of(bucket).iter().map(move |&old| (old, self.new.of(bucket))))
    }

    /// Those of the buckets within the limit, sorted.
    pub fn pairs(&self) -> Vec<(OldFn, NewFn)> {
        let small = self.rows().filter(|(_, new)| new.len() <= LIMIT);
        sorted_set(small.flat_map(|(old, all)| all.iter().map(move |&new| (old, new))).collect())
    }

    /// The old functions in a bucket over the limit, sorted.
    pub fn oversized(&self) -> Vec<OldFn> {
        sorted_set(self.rows().filter(|(_, new)| new.len() > LIMIT).map(|(old, _)| old).collect())
    }

    /// All pairs, with an oversized bucket cut down to the functions near the rows where the old one is expected.
    pub fn nearby(&self, expected: impl Fn(OldFn) -> [i64; 2]) -> Pairs {
        let mut found = Pairs { pairs: self.pairs(), capped: 0 };
        for (old, all) in self.rows().filter(|(_, new)| new.len() > LIMIT) {
            found.capped += 1;
            for row in expected(old) {
                let middle = all.partition_point(|new| i64::from(new.0) < row);
                let window = &all[middle.saturating_sub(WINDOW)..all.len().min(middle + WINDOW)];
                found.pairs.extend(window.iter().map(|&new| (old, new)));
            }
        }
        Pairs { pairs: sorted_set(found.pairs), ..found }
    }

    /// The pairs whose key no other function has, on either side.
    pub fn unique(&self) -> Pairs {
        let alone = |bucket| match (self.old.of(bucket), self.new.of(bucket)) {
            (&[old], &[new]) => Some((old, new)),
            _ => None,
        };
        Pairs { pairs: (0..self.old.row_count() as u32).filter_map(alone).collect(), capped: 0 }
    }

    /// For each old function, the `most` new ones that share the most keys with it, a key counting less the more new
    /// functions have it. Keys over the limit say too little to count.
    pub fn top_by_overlap(&self, most: usize) -> Pairs {
        let mut rows: Vec<_> = self.rows().collect();
        rows.sort_unstable_by_key(|&(old, _)| old);
        let best = |keys: &[(OldFn, &[NewFn])]| {
            let rare = keys.iter().filter(|(_, new)| new.len() <= LIMIT);
            // Whole numbers, so that the sum does not depend on the order of the keys.
            let mut shared: Vec<_> =
                rare.flat_map(|(_, all)| all.iter().map(|&new| (new, 65536 / all.len()))).collect();
            shared.sort_unstable_by_key(|&(new, _)| new);
            let total = |same: &[(NewFn, usize)]| (Reverse(same.iter().map(|each| each.1).sum::<usize>()), same[0].0);
            let mut ranked: Vec<_> = shared.chunk_by(|a, b| a.0 == b.0).map(total).collect();
            ranked.sort_unstable();
            ranked.into_iter().take(most).map(|(_, new)| (keys[0].0, new)).collect()
        };
        let found: Vec<Vec<_>> = rows.par_chunk_by(|a, b| a.0 == b.0).map(best).collect();
        Pairs { capped: found.iter().filter(|pairs| pairs.is_empty()).count(), pairs: found.concat() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn frame(side: &str, keys: &[(u8, u32)]) -> DataFrame {
        let (text, number): (Vec<_>, Vec<_>) = keys.iter().map(|&(text, number)| (text.to_string(), number)).unzip();
        df!(side => (0..keys.len() as u32).collect::<Vec<_>>(), "text" => text, "number" => number).unwrap()
    }

    proptest! {
        #![proptest_config(crate::support::seeded(50))]
        #[test]
        fn a_join_equals_nested_loops(
            old in prop::collection::vec((0..3u8, 0..4u32), 0..20),
            new in prop::collection::vec((0..3u8, 0..4u32), 0..20),
        ) {
            let buckets = Buckets::join(&frame("old", &old), &frame("new", &new), &["text", "number"]).unwrap();
            let all = OldFn::range(0..old.len()).flat_map(|a| NewFn::range(0..new.len()).map(move |b| (a, b)));
            let equal: Vec<_> = all.filter(|(a, b)| old[a.index()] == new[b.index()]).collect();
            let is_alone = |(a, b): &(OldFn, NewFn)| equal.iter().filter(|it| it.0 == *a || it.1 == *b).count() == 1;
            prop_assert_eq!(sorted_set(buckets.unique().pairs), equal.iter().copied().filter(is_alone).collect::<Vec<_>>());
            prop_assert_eq!(buckets.pairs(), equal);
        }
    }

    #[test]
    fn an_oversized_bucket_gives_only_a_window() {
        let buckets = Buckets::join(&frame("old", &[(0, 0)]), &frame("new", &[(0, 0); 1000]), &["number"]).unwrap();
        let Pairs { pairs, capped } = buckets.nearby(|_| [500; 2]);
        assert_eq!((pairs.len(), pairs[0].1, capped), (2 * WINDOW, NewFn(492), 1));
    }
}
