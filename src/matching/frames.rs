//! The joins and group-bys that the stages are made of. None yields more than a fixed number of rows per old row.

use anyhow::Result;
use polars::prelude::*;

/// The most new functions that one key may pair an old function with.
pub const BUCKET_LIMIT: u32 = 64;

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

impl Keyed {
    fn frame(&self, side: &str) -> Result<LazyFrame> {
        Ok(df!(side => &self.rows, "key" => &self.keys)?.lazy())
    }

    fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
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
    if old.is_empty() || new.is_empty() {
        return Ok(Joined::default());
    }
    let (old, new) = (old.frame("old")?, new.frame("new")?);
    let wanted = new.semi_join(old.clone(), col("key"), col("key")).collect()?.lazy();
    let sizes = bucket_sizes(wanted.clone());
    let small = wanted.semi_join(sizes.clone().filter(col("size").lt_eq(lit(BUCKET_LIMIT))), col("key"), col("key"));
    let found = old.semi_join(sizes, col("key"), col("key")).left_join(small, col("key"), col("key")).collect()?;

    let mut joined = Joined::default();
    let keys = found.column("key")?.u64()?.into_no_null_iter();
    for ((old, new), key) in rows(&found, "old")?.zip(found.column("new")?.u32()?.iter()).zip(keys) {
        match new {
            Some(new) => joined.pairs.push((old, new)),
            None => joined.crowded.push((old, key)),
        }
    }
    joined.pairs.sort_unstable();
    joined.pairs.dedup();
    joined.crowded.sort_unstable();
    Ok(joined)
}

/// Pairs the functions whose key no other function has, on either side.
pub fn join_unique(old: &Keyed, new: &Keyed) -> Result<Vec<(u32, u32)>> {
    if old.is_empty() || new.is_empty() {
        return Ok(Vec::new());
    }
    let alone = |keyed: &Keyed, side: &str| -> Result<LazyFrame> {
        let buckets = keyed.frame(side)?.group_by([col("key")]).agg([col(side).first(), len().alias("size")]);
        Ok(buckets.filter(col("size").eq(lit(1u32))).select([col("key"), col(side)]))
    };
    let found = alone(old, "old")?.inner_join(alone(new, "new")?, col("key"), col("key")).collect()?;
    Ok(rows(&found, "old")?.zip(rows(&found, "new")?).collect())
}

/// For each old function, the `most` new ones that share the most keys with it, a key counting less the more new
/// functions have it. Keys over the bucket limit say too little to count.
pub fn best_sharers(old: &Keyed, new: &Keyed, most: usize) -> Result<Vec<(u32, u32)>> {
    if old.is_empty() || new.is_empty() {
        return Ok(Vec::new());
    }
    let new = new.frame("new")?;
    // Whole numbers, so that the sum does not depend on the order in which threads add it.
    let worth = (lit(65536.0) / col("size").cast(DataType::Float64)).cast(DataType::UInt64).alias("worth");
    let rare = bucket_sizes(new.clone()).filter(col("size").lt_eq(lit(BUCKET_LIMIT))).select([col("key"), worth]);
    let found = old
        .frame("old")?
        .inner_join(rare, col("key"), col("key"))
        .inner_join(new, col("key"), col("key"))
        .group_by([col("old"), col("new")])
        .agg([col("worth").sum()])
        .sort(["old", "worth", "new"], SortMultipleOptions::new().with_order_descending_multi([false, true, false]))
        .collect()?;
    let pairs: Vec<_> = rows(&found, "old")?.zip(rows(&found, "new")?).collect();
    Ok(pairs.chunk_by(|a, b| a.0 == b.0).flat_map(|sharers| sharers.iter().take(most).copied()).collect())
}

fn bucket_sizes(frame: LazyFrame) -> LazyFrame {
    frame.group_by([col("key")]).agg([len().alias("size")])
}

fn rows<'a>(frame: &'a DataFrame, name: &str) -> Result<impl Iterator<Item = u32> + 'a> {
    Ok(frame.column(name)?.u32()?.into_no_null_iter())
}
