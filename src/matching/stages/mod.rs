//! One file per stage. A stage sees both sides and the matches so far, and proposes scored pairs.

pub mod call_graph;
pub mod content;
pub mod hash;
pub mod name;
pub mod name_and_hash;
pub mod similar_name;
pub mod stable_name_and_hash;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::frames::{self, Keyed};
use super::settle::Candidate;
use super::{Matches, Sides};
use crate::binary::FuncId;

pub type Propose = fn(&Sides, &Matches) -> Result<Proposal>;

#[derive(Default)]
pub struct Proposal {
    pub candidates: Vec<Candidate>,
    /// How many old functions had more candidates than were tried.
    pub crowded: usize,
}

/// How many of a crowded bucket's functions are tried on each side of an expected place.
const WINDOW: usize = 8;
const SMALL: u32 = 512;
const LEAST_SHARE_IF_LARGE: f64 = 1e-5;

/// Keeps the pairs that `score` accepts.
fn scored(pairs: Vec<(u32, u32)>, crowded: usize, score: impl Fn(u32, FuncId) -> Option<f32> + Sync) -> Proposal {
    let candidate = |(old, new)| Some(Candidate { old, new: FuncId(new), score: score(old, FuncId(new))? });
    Proposal { candidates: pairs.into_par_iter().filter_map(candidate).collect(), crowded }
}

/// Unmatched functions that share a stable name, and how many old ones had too many namesakes to try them all.
fn stable_namesakes(sides: &Sides, matches: &Matches) -> Result<(Vec<(u32, u32)>, usize)> {
    let old: Keyed = matches.unmatched_old().map(|old| (old, sides.old_stable[old as usize])).collect();
    let own_keys = sides.new_stable.iter().zip(0..).map(|(&key, row)| (FuncId(row), key));
    let is_open = |&(new, _): &(FuncId, u64)| matches.old_of(new).is_none() && sides.new_target(new) == new;
    let new = own_keys.chain(sides.new_alias_keys.iter().copied()).filter(is_open).map(|(new, key)| (new.0, key));
    join_nearby(sides, matches, &old, &new.collect())
}

/// A join in which a crowded bucket is cut down to the functions near where the old one is expected.
fn join_nearby(sides: &Sides, matches: &Matches, old: &Keyed, new: &Keyed) -> Result<(Vec<(u32, u32)>, usize)> {
    let frames::Joined { mut pairs, crowded } = frames::join(old, new)?;
    if crowded.is_empty() {
        return Ok((pairs, 0));
    }
    let mut buckets: FxHashMap<u64, Vec<u32>> = crowded.iter().map(|&(_, key)| (key, Vec::new())).collect();
    for (row, key) in new.rows.iter().zip(&new.keys) {
        buckets.entry(*key).and_modify(|bucket| bucket.push(*row));
    }
    buckets.values_mut().for_each(|bucket| bucket.sort_unstable());
    for &(old, key) in &crowded {
        let bucket = &buckets[&key];
        for expected in matches.landmarks.expected(sides.old(old).id) {
            let middle = bucket.partition_point(|&row| i64::from(row) < expected);
            let window = &bucket[middle.saturating_sub(WINDOW)..bucket.len().min(middle + WINDOW)];
            pairs.extend(window.iter().map(|&new| (old, new)));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok((pairs, crowded.len()))
}

/// The unmatched new functions that an old one may have been renamed to, all sketched.
fn strangers(sides: &Sides, matches: &Matches) -> Vec<FuncId> {
    let mut missing: Vec<_> = matches.unmatched_old().map(|old| sides.old(old).id).collect();
    missing.sort_unstable();
    let is_wanted = wanted_sizes(sides, matches);
    let mut was_there = vec![false; sides.new.functions().len()];
    // The old binary tells this for sure, so only without it is the place asked.
    for rows in matches.landmarks.undisturbed(&missing).filter(|_| sides.old_binary.is_none()) {
        was_there[crate::binary::rows(&rows)].fill(true);
    }
    let unmatched: Vec<_> = matches
        .unmatched_new()
        .filter(|&new| !was_there[new.index()] && is_wanted[size_class(sides.new.function(new).size)])
        .collect();
    unmatched.into_par_iter().filter(|&new| !sides.is_bystander(new) && sides.sketch(new).block_count > 0).collect()
}

fn size_class(bytes: u32) -> usize {
    bytes.max(32).ilog2() as usize
}

/// The size classes in which an unmatched old function may be found. Sketching is most of the time that matching
/// takes, so one that hardly ran makes no large class wanted.
fn wanted_sizes(sides: &Sides, matches: &Matches) -> [bool; 34] {
    let mut is_wanted = [false; 34];
    for old in matches.unmatched_old() {
        let Some(size) = sides.old_size(old) else { return [true; 34] };
        let class = size_class(size.bytes);
        if size.bytes < SMALL || sides.weights[old as usize] >= LEAST_SHARE_IF_LARGE * sides.total_weight {
            is_wanted[class - 1..=class + 1].fill(true);
        }
    }
    is_wanted
}

/// A fragment is never taken for a whole function, nor the reverse.
fn same_sort(sides: &Sides, old: u32, new: FuncId) -> bool {
    crate::names::is_fragment(&sides.old(old).name) == crate::names::is_fragment(&sides.new.function(new).name)
}
