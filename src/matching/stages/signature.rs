//! The same function of the source under another symbol: its parameters have changed, or how it is spelt or mangled.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rapidfuzz::distance::lcs_seq;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::proposal::Proposal;
use super::similar_name::Names;
use crate::matching::buckets::Buckets;
use crate::matching::scorer::Scorer;
use crate::names::{self, Demangled};
use crate::support::Id;
use crate::tables::{Matches, NewFn, OldFn};

/// In bytes.
const SHORT: usize = 16;
const LONGEST_COMPARED: usize = 512;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    propose_from(scorer, matches, scorer.weights.name_least_similarity)
}

/// Once every other stage has had its turn, a rewritten body is no reason to refuse.
pub fn propose_leftovers(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    propose_from(scorer, matches, 0.0)
}

fn propose_from(scorer: &Scorer, matches: &Matches, least_similarity: f32) -> Result<Proposal> {
    if scorer.options.name_distance == Some(0) {
        return Ok(Proposal::default());
    }
    let (prints, weights, (old, new)) = (scorer.prints, scorer.weights, demangled(scorer, matches));
    let buckets = Buckets::join(&frame("old", &old)?, &frame("new", &new)?, &["path"])?;
    Ok(Proposal::of(scorer.nearby(matches, &buckets), |old, new| {
        let (old_name, new_name) = (scorer.old.name[old], &scorer.new.function(new).name);
        let (ours, theirs) = (prints.old_name(old).parameters(), prints.new_name(new).parameters());
        // Two Rust names of one scheme and one path are two instances of a generic.
        let is_respelt = prints.old_name(old).base != prints.new_name(new).base;
        let is_changed = is_respelt || ours != theirs || old_name.starts_with("_R") != new_name.starts_with("_R");
        let similarity = prints.similarity(old, new).unwrap_or(weights.similar_name_unknown_body);
        if !is_changed || similarity < least_similarity || !scorer.are_same_sort(old, new) {
            return None;
        }
        let parameters = ours.zip(theirs).map_or(0.0, |(ours, theirs)| likeness(ours, theirs));
        Some(similarity + weights.same_parameters * parameters)
    }))
}

/// The unmatched old functions, and the new ones, wherever they are, that have one of their base names.
fn demangled<'a>(scorer: &Scorer<'a>, matches: &Matches) -> (Names<'a, OldFn>, Names<'a, NewFn>) {
    let unmatched: Vec<_> = matches.unmatched_old().collect();
    let old: Vec<_> = unmatched.into_par_iter().map(|old| (old, scorer.prints.old_name(old))).collect();
    let scopes = |name: &str| names::outer_scopes(name).map(key).fold(0, u64::wrapping_add);
    let bases: FxHashSet<_> =
        old.iter().map(|&(id, name)| (scopes(scorer.old.name[id]), key(telling_word(name)))).collect();
    // Demangling is slow, and most names show without it that they have another base.
    let may_have_base = |&new: &NewFn| {
        let name = &scorer.new.function(new).name;
        let scopes = scopes(name);
        (name.len() < SHORT || names::identifiers(name).any(|part| bases.contains(&(scopes, key(part)))))
            && !scorer.prints.is_preexisting(new)
    };
    let open: Vec<_> = matches.unmatched_new().collect();
    (old, open.into_par_iter().filter(may_have_base).map(|new| (new, scorer.prints.new_name(new))).collect())
}

/// An operator is not spelt out in a mangled name, but its class is.
fn telling_word(name: &Demangled) -> &str {
    names::lookup::last_word(if name.base.starts_with("operator") { &name.namespace } else { &name.base })
}

fn frame<I: Id>(side: &str, names: &Names<I>) -> Result<DataFrame> {
    let row = |&(id, name): &(I, &Demangled)| {
        let path = match name.parameters() {
            Some(parameters) => key(&name.full[..name.full.len() - parameters.len()]),
            None => key(&format!("{}::{}", name.namespace, name.base)),
        };
        (id.index() as u32, path)
    };
    let (ids, paths): (Vec<_>, Vec<_>) = names.iter().map(row).unzip();
    Ok(df!(side => ids, "path" => paths)?)
}

/// The same for `tupledealloc`, `tuple_dealloc` and `TupleDealloc`.
fn key(path: &str) -> u64 {
    let letters: SmallVec<[u8; 128]> =
        path.bytes().filter(|&it| it != b'_').map(|it| it.to_ascii_lowercase()).collect();
    xxhash_rust::xxh3::xxh3_64(&letters)
}

/// From 0 to 1. It is high where one list is the other with a parameter put in.
fn likeness(ours: &str, theirs: &str) -> f32 {
    let [ours, theirs] = [ours, theirs].map(|list| &list.as_bytes()[..list.len().min(LONGEST_COMPARED)]);
    let common = lcs_seq::similarity(ours.iter().copied(), theirs.iter().copied()) as f32;
    (common / ours.len() as f32 + common / theirs.len() as f32) / 2.0
}
