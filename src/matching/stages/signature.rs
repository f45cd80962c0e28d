//! The same function of the source under another symbol: its parameters have changed, or how it is spelt or mangled.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rapidfuzz::distance::lcs_seq;

use super::proposal::Proposal;
use super::similar_name::{Names, demangled};
use crate::matching::buckets::Buckets;
use crate::matching::scorer::Scorer;
use crate::names::Demangled;
use crate::support::Id;
use crate::tables::{Matches, features};

/// In bytes.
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
    features::name_key(&path.replace('_', "").to_ascii_lowercase())
}

/// From 0 to 1. It is high where one list is the other with a parameter put in.
fn likeness(ours: &str, theirs: &str) -> f32 {
    let [ours, theirs] = [ours, theirs].map(|list| &list.as_bytes()[..list.len().min(LONGEST_COMPARED)]);
    let common = lcs_seq::similarity(ours.iter().copied(), theirs.iter().copied()) as f32;
    (common / ours.len() as f32 + common / theirs.len() as f32) / 2.0
}
