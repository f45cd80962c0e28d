//! A body that shares its rare blocks, callees and literals, under any name.

use anyhow::Result;
use polars::df;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::proposal::{Proposal, Standing};
use crate::matching::buckets::Buckets;
use crate::matching::scorer::Scorer;
use crate::matching::select::Candidate;
use crate::tables::{Matches, NewFn, OldFn};

/// With fewer, a function is like too many others to be known by its body alone.
pub const FEWEST_FEATURES: usize = 8;
const MANY_FEATURES: usize = 20;
const CANDIDATES_TRIED: usize = 6;
/// The share of the weight from which a tie is worth reading debug data for.
const SOURCE_FROM: f64 = 0.0003;

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let prints = scorer.prints;
    let telling = matches.unmatched_old().filter(|&old| prints.of_old(old).len() >= FEWEST_FEATURES);
    let (old, feature): (Vec<_>, Vec<_>) =
        telling.flat_map(|old| prints.of_old(old).iter().map(move |&(token, _)| (old.0, token))).unzip();
    if old.is_empty() {
        return Ok(Proposal::default());
    }
    // Most features of the new side are no old function's, and would only fill memory.
    let wanted: FxHashSet<u32> = feature.iter().copied().collect();
    let old = df!("old" => old, "feature" => feature)?;
    let (new, feature): (Vec<_>, Vec<_>) = (scorer.renamed_candidates(matches).into_par_iter())
        .flat_map_iter(|new| prints.of_new(new).features.iter().map(move |&token| (new.0, token)))
        .filter(|(_, token)| wanted.contains(token))
        .unzip();
    let buckets = Buckets::join(&old, &df!("new" => new, "feature" => feature)?, &["feature"])?;
    let (weights, similarity) = (scorer.weights, |old, new| prints.similarity(old, new).unwrap_or(0.0));
    let proposal = Proposal::of(buckets.top_by_overlap(CANDIDATES_TRIED), |old, new| {
        scorer.are_same_sort(old, new).then(|| scorer.score(matches, old, new))
    });
    Ok(proposal.against_rivals(similarity, |Candidate { old, new, score }, Standing { own, rival }| {
        // A long body can lose half of its features to an edit, and still be like no other.
        let stands_out = prints.of_old(old).len() >= MANY_FEATURES && own >= rival + weights.content_lead;
        let least = if stands_out { weights.content_least_if_leading } else { weights.content_least_similarity };
        (own >= least).then(|| score + weights.content_same_file * f32::from(share_source_file(scorer, old, new)))
    }))
}

fn share_source_file(scorer: &Scorer, old: OldFn, new: NewFn) -> bool {
    let code = scorer.old.code(old).filter(|_| scorer.old.weight[old] >= SOURCE_FROM * scorer.old.total_weight);
    let old_file = code.and_then(|(binary, id, _)| binary.source_file(id));
    old_file.is_some() && old_file == scorer.new.binary.source_file(new.into())
}
