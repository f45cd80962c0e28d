//! An unmatched callee or caller of the same matched functions, with a body to suit.

use anyhow::Result;
use polars::prelude::{DataFrame, DataFrameJoinOps, df};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::proposal::Proposal;
use crate::matching::buckets::{self, Buckets};
use crate::matching::scorer::Scorer;
use crate::support::{Ragged, sorted_set};
use crate::tables::{Matches, NewFn, OldFn};

const CANDIDATES_TRIED: usize = 12;

/// A matched function next to another in the call graph, and whether it is the callee.
type Neighbour = (NewFn, bool);

pub fn propose(scorer: &Scorer, matches: &Matches) -> Result<Proposal> {
    let old = matched_neighbours(scorer, matches)?;
    if old.height() == 0 {
        return Ok(Proposal::default());
    }
    let is_callee = old.column("is_callee")?.bool()?.iter().flatten();
    let neighbours: Vec<Neighbour> = buckets::ids(&old, "neighbour")?.into_iter().zip(is_callee).collect();
    let new = new_neighbours(scorer, matches, &neighbours.iter().copied().collect());
    let of_old =
        Ragged::<OldFn, _>::group(scorer.old.fid.len(), buckets::ids(&old, "old")?.into_iter().zip(neighbours));

    let new_frame = df!(
        "new" => new.iter().map(|(new, _)| new.0).collect::<Vec<_>>(),
        "neighbour" => new.iter().map(|(_, (neighbour, _))| neighbour.0).collect::<Vec<_>>(),
        "is_callee" => new.iter().map(|&(_, (_, is_callee))| is_callee).collect::<Vec<_>>(),
    )?;
    let pairs = Buckets::join(&old, &new_frame, &["neighbour", "is_callee"])?.top_by_overlap(CANDIDATES_TRIED);
    let weights = scorer.weights;
    Ok(Proposal::of(pairs, |old, candidate| {
        let own = of_old.of(old);
        let shared = own.iter().filter(|&&neighbour| new.binary_search(&(candidate, neighbour)).is_ok()).count();
        // One neighbour in common is little; all of several is much.
        let agreement = shared as f32 / (own.len() as f32 + 1.0);
        let score = scorer.score(matches, old, candidate) + weights.call_graph_neighbours * agreement;
        let is_alike =
            scorer.prints.similarity(old, candidate).is_none_or(|it| it >= weights.call_graph_least_similarity);
        (is_alike && score >= weights.call_graph_least_score && scorer.are_same_sort(old, candidate)).then_some(score)
    }))
}

/// The arcs of each unmatched `old` function, joined with the matches: its `neighbour` is a new function.
fn matched_neighbours(scorer: &Scorer, matches: &Matches) -> Result<DataFrame> {
    let open = buckets::keep(scorer.old.arcs()?, "old", |old| matches.get(old).is_none())?;
    let mut joined = open.inner_join(&matches.frame()?, ["other"], ["old"])?;
    joined.rename("new", "neighbour".into())?;
    Ok(joined)
}

/// Each unmatched new function with each of its `wanted` neighbours, sorted.
fn new_neighbours(scorer: &Scorer, matches: &Matches, wanted: &FxHashSet<Neighbour>) -> Vec<(NewFn, Neighbour)> {
    let candidates = scorer.renamed_candidates(matches);
    let callees = |caller: NewFn| scorer.prints.of_new(caller).callees.iter().copied();
    let callers: Vec<_> = wanted.iter().filter(|(_, is_callee)| !is_callee).map(|&(caller, _)| caller).collect();
    let as_callees = callers.into_par_iter().flat_map_iter(|caller| {
        let open = callees(caller).filter(|callee| candidates.binary_search(callee).is_ok());
        open.map(move |callee| (callee, (caller, false)))
    });
    let as_callers = candidates.par_iter().flat_map_iter(|&caller| {
        callees(caller).map(move |callee| (caller, (callee, true))).filter(|(_, callee)| wanted.contains(callee))
    });
    sorted_set(as_callees.chain(as_callers).collect())
}
