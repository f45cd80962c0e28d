//! The joins and group-bys that the stages are made of. None yields more than a fixed number of rows per old row.

use std::cmp::Reverse;

use anyhow::Result;
use polars::prelude::*;
use rayon::prelude::*;

/// The most new functions that one key may pair an old function with.
pub const BUCKET_LIMIT: usize = 64;

/// Functions of one side, each under any number of keys.
#[derive(Default)]
pub struct Keyed {
    pub rows: Vec<u32>,
    pub keys: Vec<u64>,
}

impl FromIterator<(u32, u64)> for Keyed {
    fn from_iter<I: IntoIterator<Item = (u32, u64)>>(items: I) -> Self {
        let (rows, keys) = items.into_iter().unzip();
        Self { rows, keys }
    }
}

/// The functions of both sides that have one key.
struct Bucket {
    key: u64,
    old: Rows,
    new: Rows,
}

type Rows = smallvec::SmallVec<[u32; 4]>;

/// The old side is grouped before it is joined, so that a crowded key costs the sum of its rows and not their product.
fn buckets(old: &Keyed, new: &Keyed) -> Result<Vec<Bucket>> {
    if old.rows.is_empty() || new.rows.is_empty() {
        return Ok(Vec::new());
    }
    let groups = UInt64Chunked::from_slice("key".into(), &old.keys).group_tuples(false, false)?.into_idx();
    let buckets = groups.iter().map(|(first, rows)| Bucket {
        key: old.keys[first as usize],
        old: rows.iter().map(|&row| old.rows[row as usize]).collect(),
        new: Rows::new(),
    });
    let mut buckets: Vec<_> = buckets.collect();
    let keys: Vec<_> = buckets.iter().map(|bucket| bucket.key).collect();
    let wanted = df!("bucket" => (0..keys.len() as u32).collect::<Vec<_>>(), "key" => keys)?;
    let found = df!("new" => &new.rows, "key" => &new.keys)?.inner_join(&wanted, ["key"], ["key"])?;
    for (bucket, new) in rows(&found, "bucket")?.zip(rows(&found, "new")?) {
        buckets[bucket as usize].new.push(new);
    }
    buckets.retain(|bucket| !bucket.new.is_empty());
    Ok(buckets)
}

fn rows<'a>(frame: &'a DataFrame, name: &str) -> Result<impl Iterator<Item = u32> + 'a> {
    Ok(frame.column(name)?.u32()?.into_no_null_iter())
}

#[derive(Default)]
pub struct Joined {
    /// Old and new row, sorted.
    pub pairs: Vec<(u32, u32)>,
    /// Old rows, with their key, whose bucket is over the limit; sorted.
    pub crowded: Vec<(u32, u64)>,
}

/// Pairs the functions that have a key in common.
pub fn join(old: &Keyed, new: &Keyed) -> Result<Joined> {
    let mut joined = Joined::default();
    for Bucket { key, old, new } in buckets(old, new)? {
        if new.len() > BUCKET_LIMIT {
            joined.crowded.extend(old.iter().map(|&old| (old, key)));
        } else {
            joined.pairs.extend(old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new))));
        }
    }
    joined.pairs.sort_unstable();
    joined.pairs.dedup();
    joined.crowded.sort_unstable();
    Ok(joined)
}

/// Pairs the functions whose key no other function has, on either side.
pub fn join_unique(old: &Keyed, new: &Keyed) -> Result<Vec<(u32, u32)>> {
    let alone = buckets(old, new)?.into_iter().filter(|bucket| bucket.old.len() == 1 && bucket.new.len() == 1);
    Ok(alone.map(|bucket| (bucket.old[0], bucket.new[0])).collect())
}

pub struct Sharers {
    pub pairs: Vec<(u32, u32)>,
    /// How many old functions had only keys over the bucket limit, and so got no pair.
    pub crowded: usize,
}

/// For each old function, the `most` new ones that share the most keys with it, a key counting less the more new
/// functions have it. Keys over the bucket limit say too little to count.
pub fn best_sharers(old: &Keyed, new: &Keyed, most: usize) -> Result<Sharers> {
    let buckets = buckets(old, new)?;
    let mut held: Vec<(u32, &[u32])> =
        buckets.iter().flat_map(|bucket| bucket.old.iter().map(|&old| (old, &bucket.new[..]))).collect();
    held.sort_unstable_by_key(|&(old, _)| old);
    let best = |keys: &[(u32, &[u32])]| {
        let rare = keys.iter().filter(|(_, new)| new.len() <= BUCKET_LIMIT);
        // Whole numbers, so that the sum does not depend on the order of the keys.
        let mut shared: Vec<_> = rare.flat_map(|(_, all)| all.iter().map(|&new| (new, 65536 / all.len()))).collect();
        shared.sort_unstable_by_key(|&(new, _)| new);
        let total = |same: &[(u32, usize)]| (Reverse(same.iter().map(|&(_, worth)| worth).sum::<usize>()), same[0].0);
        let mut ranked: Vec<_> = shared.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(most).map(|(_, new)| (keys[0].0, new)).collect()
    };
    let found: Vec<Vec<_>> = held.par_chunk_by(|a, b| a.0 == b.0).map(best).collect();
    Ok(Sharers { crowded: found.iter().filter(|pairs| pairs.is_empty()).count(), pairs: found.concat() })
}
