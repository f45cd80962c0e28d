//! An unmatched callee or caller of the same matched functions, with a body to suit.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Proposal, same_sort, scored, strangers};
use crate::binary::FuncId;
use crate::callgraph::{Call, CallGraph, Node};
use crate::matching::frames::{self, Keyed};
use crate::matching::{Matches, Sides, traits};

const SHARERS_TRIED: usize = 12;
const LEAST_LIKENESS: f32 = 0.3;
const LEAST_SCORE: f32 = 1.1;

pub fn propose(sides: &Sides, matches: &Matches) -> Result<Proposal> {
    let old_graph = sides.old_graph.get_or_init(|| old_graph(sides)).as_ref().map_err(|e| anyhow::anyhow!("{e}"))?;
    let old_neighbours: FxHashMap<u32, Vec<u64>> = matches
        .unmatched_old()
        .map(|old| {
            let callers = old_graph.callers(old).filter_map(|arc| matches.new_of(arc.caller)).map(called_by);
            let callees = old_graph.callees(old).filter_map(|arc| matches.new_of(arc.callee)).map(calls);
            (old, callers.chain(callees).collect())
        })
        .collect();
    let wanted: FxHashSet<u64> = old_neighbours.values().flatten().copied().collect();
    if wanted.is_empty() {
        return Ok(Proposal::default());
    }
    let new_neighbours = new_neighbours(sides, matches, &wanted);
    let old: Keyed = old_neighbours.iter().flat_map(|(&old, keys)| keys.iter().map(move |&key| (old, key))).collect();
    let frames::Sharers { pairs, crowded } =
        frames::best_sharers(&old, &new_neighbours.iter().copied().collect(), SHARERS_TRIED)?;

    Ok(scored(pairs, crowded, |old, new| {
        let keys = &old_neighbours[&old];
        let shared = keys.iter().filter(|&&key| new_neighbours.binary_search(&(new.0, key)).is_ok()).count() as f32;
        // One neighbour in common is little; all of several is much.
        let agreement = shared / (keys.len() as f32 + 1.0);
        let score = sides.evidence(matches, old, new) + 0.8 * agreement;
        let is_alike = sides.likeness(old, new).is_none_or(|likeness| likeness >= LEAST_LIKENESS);
        (is_alike && score >= LEAST_SCORE && same_sort(sides, old, new)).then_some(score)
    }))
}

fn called_by(caller: FuncId) -> u64 {
    u64::from(caller.0) << 1
}

fn calls(callee: FuncId) -> u64 {
    u64::from(callee.0) << 1 | 1
}

/// The recorded calls, and with the old binary the ones that never ran as well.
fn old_graph(sides: &Sides) -> Result<CallGraph> {
    let functions = &sides.profile.functions;
    let mut found = Vec::new();
    for (function, caller) in functions.iter().zip(0..) {
        let recorded = function.blocks.iter().flat_map(|block| &block.calls).map(|call| (call.callee, call.count));
        let sites = sides.old_code(caller).into_iter().flat_map(|(_, _, cfg)| &cfg.calls);
        let written = sites.filter_map(|site| Some((traits::known_callee(site.callee)?.0 + 1, 0)));
        let call = |(id, weight)| Some(Call { caller, callee: sides.row_of_id(id)?, weight, offset: 0 });
        found.extend(recorded.chain(written).filter_map(call));
    }
    CallGraph::new(functions.iter().map(|function| Node { size: 0, samples: function.entries }).collect(), found)
}

/// Each unmatched new function with each of its `wanted` neighbours, sorted.
fn new_neighbours(sides: &Sides, matches: &Matches, wanted: &FxHashSet<u64>) -> Vec<(u32, u64)> {
    let strangers = strangers(sides, matches);
    let callers: Vec<_> = matches.pairs().map(|(_, new)| new).filter(|&new| wanted.contains(&called_by(new))).collect();
    let as_callees = callers.into_par_iter().flat_map_iter(|caller| {
        let callees = sides.sketch(caller).callees.iter().filter(|callee| strangers.binary_search(callee).is_ok());
        callees.map(move |callee| (callee.0, called_by(caller)))
    });
    let as_callers = strangers.par_iter().flat_map_iter(|&caller| {
        let keys = sides.sketch(caller).callees.iter().map(|&callee| calls(callee));
        keys.filter(|key| wanted.contains(key)).map(move |key| (caller.0, key))
    });
    let mut found: Vec<_> = as_callees.chain(as_callers).collect();
    found.sort_unstable();
    found
}
