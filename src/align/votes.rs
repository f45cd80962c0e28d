//! What alignments say beyond their own functions: where each callee went, and how branches in this binary behave.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{calls, edges};
use crate::model::Model;
use crate::tables::*;

pub fn call_pairs(alignment: &Alignment, callees: CalleeMap, model: &Model) -> Vec<CallPair> {
    let pair = |old: Fid, new: NewFn, count: f64| CallPair { old: callees.old.target(old), new, count };
    match alignment {
        Alignment::Unchanged(map) => (map.all_call_sites())
            .filter_map(|(old, new)| Some(pair(Fid(old[0].callee), callees.new.callee(new?)?, old[0].count as f64)))
            .collect(),
        Alignment::Changed(map) => (map.pairs())
            .filter(|pair| pair.confidence >= model.revision.least_call_confidence)
            .flat_map(|pair| calls::pair(map, pair, callees))
            .map(|(old, new)| (&map.old.sites[old], &map.new.sites[new]))
            .filter(|(old, _)| old.target.count > 0.0)
            .filter_map(|(old, new)| Some(pair(old.callee()?, new.target?, old.target.count)))
            .collect(),
        Alignment::NoCfg => Vec::new(),
    }
}

/// One row for each old and new callee, in that order. Floats are added in a fixed order, which a frame would not do.
pub fn sum(mut pairs: Vec<CallPair>) -> Vec<CallPair> {
    pairs.par_sort_by_key(|pair| u64::from(pair.old.0) << 32 | u64::from(pair.new.0));
    let sum = |same: &[CallPair]| CallPair { count: same.iter().map(|pair| pair.count).sum(), ..same[0] };
    pairs.chunk_by(|a, b| (a.old, a.new) == (b.old, b.new)).map(sum).collect()
}

/// The likeliest new function behind each id that the profile never names.
pub fn stubs(summed: &[CallPair], old: &OldFunctions) -> FxHashMap<Fid, NewFn> {
    let by_callee = summed.chunk_by(|a, b| a.old == b.old);
    let unnamed = by_callee.filter(|same| same[0].old != Fid::UNKNOWN && old.name_of(same[0].old).is_none());
    let likeliest = unnamed.filter_map(|same| same.iter().max_by(|a, b| a.count.total_cmp(&b.count)));
    likeliest.map(|pair| (pair.old, pair.new)).collect()
}

pub fn of_call_sites(summed: &[CallPair], functions: &OldFunctions, new: &NewFunctions) -> Vec<Vote> {
    let vote = |pair: &CallPair| {
        let old = functions.find(pair.old)?;
        let share = pair.count / functions.entries(old).max(pair.count);
        (share > 0.0).then_some(Vote { old, new: pair.new, share: share as f32 })
    };
    summed.iter().filter(|pair| !new.function(pair.new).is_plt_stub).filter_map(vote).collect()
}

/// The branches that ran and whose new place is sure.
pub fn known_branches(alignment: &Alignment, function: NewFn, model: &Model) -> Vec<KnownBranch> {
    let mut found = Vec::new();
    match alignment {
        Alignment::Unchanged(map) => {
            for listed in map.old_blocks() {
                let &[taken, other] = map.cfg.successors(map.new_block(&listed)) else { continue };
                let edge_to = |to| listed.successors.iter().find(|edge| map.new_index(edge.target) == to);
                let counts = [taken, other].map(|to| edge_to(to).map_or(0.0, |edge| edge.count as f64));
                found.push(KnownBranch { function, block: map.new_index(listed.index), counts });
            }
        }
        Alignment::Changed(map) => {
            let weights = &model.edges;
            for Pair { old, new, confidence } in map.pairs() {
                if confidence < weights.teaching_confidence || map.new.nodes[new].degree != 2 {
                    continue;
                }
                let (arms, mut counts) = (edges::pair(map, old, new, weights).settle(|| 0.0, weights), [0.0; 2]);
                for &(from, to) in &arms.pairs {
                    counts[to as usize] = map.old.nodes[old].edges[from as usize].counts.count;
                }
                if arms.certainty >= weights.teaching_certainty {
                    found.push(KnownBranch { function, block: map.new.nodes[new].block, counts });
                }
            }
        }
        Alignment::NoCfg => {}
    }
    found.retain(|branch| branch.counts[0] + branch.counts[1] > 0.0);
    found
}
