//! The same function of the source under another symbol: its parameters have changed, or how it is spelt or mangled.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rapidfuzz::distance::lcs_seq;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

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
    propose_from(scorer, matches, scorer.weights.name_least_similarity, matches.unmatched_new().collect())
}

/// Once every other stage has had its turn, a rewritten body is no reason to refuse.
pub fn propose_leftovers(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    // The first turn has demangled every name that could be meant.
    propose_from(scorer, matches, 0.0, matches.unmatched_new().filter(|&new| scorer.prints.is_demangled(new)).collect())
}

fn propose_from(scorer: &Scorer, matches: &Matches, least_similarity: f32, open: Vec<NewFn>) -> Result<Proposal> {
    if scorer.options.name_distance == Some(0) {
        return Ok(Proposal::default());
    }
    let (prints, weights, (old, new)) = (scorer.prints, scorer.weights, demangled(scorer, matches, open));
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

/// The unmatched old functions, and the `open` new ones, wherever they are, that have one of their base names.
fn demangled<'a>(scorer: &Scorer<'a>, matches: &Matches, open: Vec<NewFn>) -> (Names<'a, OldFn>, Names<'a, NewFn>) {
    let unmatched: Vec<_> = matches.unmatched_old().collect();
    let old: Vec<_> = unmatched.into_par_iter().map(|old| (old, scorer.prints.old_name(old))).collect();
    let scopes = |name: &str| names::outer_scopes(name).map(key).fold(0, u64::wrapping_add);
    let bases: FxHashSet<_> =
        old.iter().map(|&(id, name)| (scopes(scorer.old.name[id]), key(telling_word(name)))).collect();
    let wanted_scopes: FxHashSet<_> = bases.iter().map(|&(scopes, _)| scopes).collect();
    // Demangling is slow, and most names show without it that they have another base.
    let may_have_base = |&new: &NewFn| {
        let name = &scorer.new.function(new).name;
        let scopes = scopes(name);
        let has_base = || names::identifiers(name).any(|part| bases.contains(&(scopes, key(part))));
        (name.len() < SHORT || wanted_scopes.contains(&scopes) && has_base()) && !scorer.prints.is_preexisting(new)
    };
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
    let step = |hash: u64, byte: u8| {
        (hash.rotate_left(5) ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    path.bytes().fold(0, |hash, byte| if byte == b'_' { hash } else { step(hash, byte) })
}

/// From 0 to 1. It is high where one list is the other with a parameter put in.
fn likeness(ours: &str, theirs: &str) -> f32 {
    let [ours, theirs] = [ours, theirs].map(|list| &list.as_bytes()[..list.len().min(LONGEST_COMPARED)]);
    let common = lcs_seq::similarity(ours.iter().copied(), theirs.iter().copied()) as f32;
    (common / ours.len() as f32 + common / theirs.len() as f32) / 2.0
}
