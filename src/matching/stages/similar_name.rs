//! A name a few edits away, in the same namespace and with about as many blocks; or the same name with other
//! parameters.

use anyhow::Result;
use rapidfuzz::distance::levenshtein;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Proposal, join_nearby, same_sort, scored, strangers};
use crate::binary::FuncId;
use crate::matching::frames::{self, Keyed};
use crate::matching::{Matches, Sides};
use crate::names::{self, Demangled};

const DEFAULT_DISTANCE: usize = 20;
/// A crowded bucket is split by pieces of the name this long, taken from each of its ends up to `PIECES_PER_END`.
const PIECE: usize = 6;
const PIECES_PER_END: usize = 24;
const SHARERS_TRIED: usize = 16;

// The share of the base name that is kept, plus the likeness of the bodies, must reach this.
const LEAST_MERIT: f32 = 1.1;

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let limit = sides.options.name_distance.unwrap_or(DEFAULT_DISTANCE);
    if limit == 0 {
        return Ok(Proposal::default());
    }
    let unmatched: Vec<_> = matches.unmatched_old().collect();
    let old_names: FxHashMap<u32, Demangled> =
        unmatched.par_iter().map(|&old| (old, names::demangle(&sides.old(old).name))).collect();
    let namespaces: FxHashSet<&str> = old_names.values().map(|name| name.namespace.as_str()).collect();
    // Demangling is slow, and most names show that they are of another namespace without it.
    let mangled_scopes = unmatched.iter().flat_map(|&old| names::outer_scopes(&sides.old(old).name));
    let scopes: FxHashSet<&str> = namespaces.iter().flat_map(|each| each.split("::")).chain(mangled_scopes).collect();
    let name_if_near = |new: FuncId| {
        let mangled = &sides.new.function(new).name;
        let name =
            names::outer_scopes(mangled).all(|scope| scopes.contains(scope)).then(|| names::demangle(mangled))?;
        namespaces.contains(name.namespace.as_str()).then_some((new.0, name))
    };
    let new_names: Vec<(u32, Demangled)> = strangers(sides, matches).into_par_iter().filter_map(name_if_near).collect();
    let (pairs, crowded) = pair_up(sides, matches, &old_names, &new_names)?;

    Ok(scored(pairs, crowded, |old, new| {
        let (ours, theirs) = (&old_names[&old], &new_names[new_names.partition_point(|(row, _)| *row < new.0)].1);
        let cutoff = levenshtein::Args::default().score_cutoff(limit);
        let distance =
            |ours: &str, theirs: &str| levenshtein::distance_with_args(ours.bytes(), theirs.bytes(), &cutoff);
        let base_edits = distance(&ours.base, &theirs.base)?;
        let kept = 1.0 - base_edits as f32 / ours.base.len().max(theirs.base.len()).max(1) as f32;
        let likeness = (kept >= 0.5).then(|| sides.likeness(old, new).unwrap_or(0.3))?;
        // The limit is for telling names apart; a body that is nearly the same needs only the same base name.
        let edits = distance(&ours.full, &theirs.full).or((base_edits == 0 && likeness >= 0.5).then_some(limit))?;
        let same_blocks = sides.old(old).block_count == sides.sketch(new).block_count;
        let merit = kept + likeness + 0.25 * f32::from(same_blocks);
        let is_close = merit >= LEAST_MERIT;
        (is_close && same_sort(sides, old, new)).then_some(merit - 0.03 * edits as f32)
    }))
}

fn pair_up(
    sides: &Sides,
    matches: &Matches,
    old_names: &FxHashMap<u32, Demangled>,
    new_names: &[(u32, Demangled)],
) -> Result<(Vec<(u32, u32)>, usize)> {
    let old_buckets = old_names.iter().flat_map(|(&old, name)| {
        let blocks = sides.old(old).block_count;
        (blocks.saturating_sub(2)..=blocks + 2).map(move |nearby| (old, bucket(name, nearby)))
    });
    let new_buckets = new_names.iter().map(|(new, name)| (*new, bucket(name, sides.sketch(FuncId(*new)).block_count)));
    let frames::Joined { mut pairs, crowded } = frames::join(&old_buckets.collect(), &new_buckets.collect())?;

    let mut crowded: Vec<u32> = crowded.into_iter().map(|(old, _)| old).collect();
    crowded.dedup();
    if !crowded.is_empty() {
        let old: Keyed = crowded.iter().flat_map(|&old| pieces(&old_names[&old]).map(move |key| (old, key))).collect();
        let wanted: FxHashSet<u64> = old.keys.iter().copied().collect();
        let (rows, keys) = new_names
            .par_iter()
            .flat_map_iter(|(new, name)| pieces(name).filter(|key| wanted.contains(key)).map(|key| (*new, key)))
            .unzip();
        pairs.extend(frames::best_sharers(&old, &Keyed { rows, keys }, SHARERS_TRIED)?.pairs);
    }

    let base = |name: &Demangled| xxh3_64_with_seed(name.base.as_bytes(), xxh3_64(name.namespace.as_bytes()));
    let old_bases = old_names.iter().map(|(&old, name)| (old, base(name))).collect();
    let new_bases = new_names.iter().map(|(new, name)| (*new, base(name))).collect();
    let (overloads, crowded_overloads) = join_nearby(sides, matches, &old_bases, &new_bases)?;
    pairs.extend(overloads);
    pairs.sort_unstable();
    pairs.dedup();
    Ok((pairs, crowded_overloads))
}

fn bucket(name: &Demangled, blocks: u32) -> u64 {
    xxh3_64_with_seed(name.namespace.as_bytes(), blocks.into())
}

fn pieces(name: &Demangled) -> impl Iterator<Item = u64> {
    let (base, namespace) = (name.base.as_bytes(), xxh3_64(name.namespace.as_bytes()));
    let windows = base.windows(PIECE.min(base.len()).max(1));
    let count = windows.len();
    let at_an_end = move |&(at, _): &(usize, &[u8])| at < PIECES_PER_END || at + PIECES_PER_END >= count;
    windows.enumerate().filter(at_an_end).map(move |(_, piece)| xxh3_64_with_seed(piece, namespace))
}
