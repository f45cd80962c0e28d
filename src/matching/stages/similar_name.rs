//! A name a few edits away, in the same namespace and with about as many blocks; or the same name with other
//! parameters.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rapidfuzz::distance::levenshtein;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::proposal::Proposal;
use crate::matching::buckets::{Buckets, Pairs};
use crate::matching::scorer::Scorer;
use crate::names::{self, Demangled};
use crate::support::{Id, sorted_set};
use crate::tables::{Matches, NewFn, OldFn};

const DEFAULT_DISTANCE: usize = 20;
const NEARBY_BLOCKS: u32 = 2;
/// An oversized bucket is split by pieces of the name this long, taken from each of its ends up to `PIECES_PER_END`.
const PIECE: usize = 6;
const PIECES_PER_END: usize = 24;
const CANDIDATES_TRIED: usize = 16;

/// Sorted by function.
pub type Names<'a, I> = Vec<(I, &'a Demangled)>;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let limit = scorer.options.name_distance.unwrap_or(DEFAULT_DISTANCE);
    if limit == 0 {
        return Ok(Proposal::default());
    }
    let (weights, (old_names, new_names)) = (scorer.weights, demangled(scorer, matches));
    Ok(Proposal::of(pair_up(scorer, matches, &old_names, &new_names)?, |old, new| {
        let (ours, theirs) = (scorer.prints.old_name(old), scorer.prints.new_name(new));
        let cutoff = levenshtein::Args::default().score_cutoff(limit);
        let distance = |a: &str, b: &str| levenshtein::distance_with_args(a.bytes(), b.bytes(), &cutoff);
        let base_edits = distance(&ours.base, &theirs.base)?;
        let kept = 1.0 - base_edits as f32 / ours.base.len().max(theirs.base.len()).max(1) as f32;
        if kept < weights.similar_name_least_kept {
            return None;
        }
        let similarity = scorer.prints.similarity(old, new).unwrap_or(weights.similar_name_unknown_body);
        // The limit is for telling names apart; a body that is nearly the same needs only the same base name.
        let is_overload = base_edits == 0 && similarity >= weights.similar_name_same_body;
        let edits = distance(&ours.full, &theirs.full).or(is_overload.then_some(limit))?;
        let same_blocks = scorer.old.block_count[old] == scorer.prints.of_new(new).block_count;
        let score = kept + similarity + weights.similar_name_same_blocks * f32::from(same_blocks);
        (score >= weights.similar_name_least_score && scorer.are_same_sort(old, new))
            .then_some(score - weights.similar_name_per_edit * edits as f32)
    }))
}

/// The unmatched old functions, and the new candidates in their namespaces.
fn demangled<'a>(scorer: &Scorer<'a>, matches: &Matches) -> (Names<'a, OldFn>, Names<'a, NewFn>) {
    let unmatched: Vec<_> = matches.unmatched_old().collect();
    let old_names: Vec<_> = unmatched.par_iter().map(|&old| (old, scorer.prints.old_name(old))).collect();
    let namespaces: FxHashSet<&str> = old_names.iter().map(|(_, name)| name.namespace.as_str()).collect();
    // Demangling is slow, and most names show that they are of another namespace without it.
    let mangled_scopes = unmatched.iter().flat_map(|&old| names::outer_scopes(scorer.old.name[old]));
    let scopes: FxHashSet<&str> = namespaces.iter().flat_map(|each| each.split("::")).chain(mangled_scopes).collect();
    let name_if_near = |new: NewFn| {
        let mangled = &scorer.new.function(new).name;
        let name = names::outer_scopes(mangled).all(|it| scopes.contains(it)).then(|| scorer.prints.new_name(new))?;
        namespaces.contains(name.namespace.as_str()).then_some((new, name))
    };
    let new_names = scorer.renamed_candidates(matches).into_par_iter().filter_map(name_if_near).collect();
    (old_names, new_names)
}

fn pair_up(scorer: &Scorer, matches: &Matches, old: &Names<OldFn>, new: &Names<NewFn>) -> Result<Pairs> {
    let new_frame = frame("new", new.iter().map(|named| (named, scorer.prints.of_new(named.0).block_count)))?;
    let with_nearby_counts = old.iter().flat_map(|named| {
        let blocks = scorer.old.block_count[named.0];
        (blocks.saturating_sub(NEARBY_BLOCKS)..=blocks + NEARBY_BLOCKS).map(move |nearby| (named, nearby))
    });
    let by_size = Buckets::join(&frame("old", with_nearby_counts)?, &new_frame, &["namespace", "block_count"])?;
    let old_frame = frame("old", old.iter().map(|named| (named, scorer.old.block_count[named.0])))?;
    let mut found = scorer.nearby(matches, &Buckets::join(&old_frame, &new_frame, &["namespace", "base"])?);
    found.pairs.extend(by_size.pairs());

    let pieces_of = |function: OldFn| pieces(scorer.prints.old_name(function)).map(move |piece| (function.0, piece));
    let (old, piece): (Vec<_>, Vec<_>) = by_size.oversized().into_iter().flat_map(pieces_of).unzip();
    if !old.is_empty() {
        let wanted: FxHashSet<u64> = piece.iter().copied().collect();
        let old = df!("old" => old, "piece" => piece)?;
        let (new, piece): (Vec<_>, Vec<_>) = (new.par_iter())
            .flat_map_iter(|(new, name)| pieces(name).filter(|it| wanted.contains(it)).map(|piece| (new.0, piece)))
            .unzip();
        let by_piece = Buckets::join(&old, &df!("new" => new, "piece" => piece)?, &["piece"])?;
        found.pairs.extend(by_piece.top_by_overlap(CANDIDATES_TRIED).pairs);
    }
    Ok(Pairs { pairs: sorted_set(found.pairs), ..found })
}

fn frame<'a, I: Id>(side: &str, rows: impl Iterator<Item = (&'a (I, &'a Demangled), u32)>) -> Result<DataFrame> {
    let row = |((id, name), blocks): (&'a (I, &'a Demangled), u32)| {
        (id.index() as u32, &*name.namespace, &*name.base, blocks)
    };
    let (ids, namespace, base, block_count): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = rows.map(row).collect();
    Ok(df!(side => ids, "namespace" => namespace, "base" => base, "block_count" => block_count)?)
}

fn pieces(name: &Demangled) -> impl Iterator<Item = u64> {
    let (base, namespace) = (name.base.as_bytes(), xxh3_64(name.namespace.as_bytes()));
    let windows = base.windows(PIECE.min(base.len()).max(1));
    let count = windows.len();
    let at_an_end = move |&(at, _): &(usize, &[u8])| at < PIECES_PER_END || at + PIECES_PER_END >= count;
    windows.enumerate().filter(at_an_end).map(move |(_, piece)| xxh3_64_with_seed(piece, namespace))
}
