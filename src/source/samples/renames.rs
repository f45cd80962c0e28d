//! Finds renamed functions: a line that called one that is gone now calls one that is new, or a new one has much the
//! same name and lines.

use std::collections::BTreeMap;

use rapidfuzz::fuzz;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::records;
use crate::binary::FuncId;
use crate::profile::llvm_sample::Record;
use crate::source::SourceCounts;
use crate::source::graph::SourceGraph;
use crate::source::reader::Aligned;

/// Each lost name is compared with every new one, so only the hottest are.
const MOST_LOST: usize = 64;
/// The share of two names that must be common to both.
const LIKE_NAME: f64 = 0.6;

/// The plain names of a graph's own function and of those that it calls or has inlined.
pub fn names_in(graph: &SourceGraph) -> impl Iterator<Item = u32> {
    graph.steps.iter().filter_map(|step| step.callee).chain([graph.name])
}

/// From new names to old ones, one to one.
pub fn find(counts: &SourceCounts, aligned: &Aligned, graphs: &[&SourceGraph]) -> FxHashMap<u32, u32> {
    let old_names: FxHashSet<u32> = counts.functions.iter().flat_map(|old| names_in(&old.code.graph)).collect();
    let new_names: FxHashSet<u32> = graphs.iter().flat_map(|graph| names_in(graph)).collect();
    let mut lost_calls: FxHashMap<(u32, u32), FxHashSet<u32>> = FxHashMap::default();
    for old in &counts.functions {
        for step in &old.code.graph.steps {
            if let Some(callee) = step.callee.filter(|callee| !new_names.contains(callee))
                && let Some(line) = step.site.and_then(|site| old.code.lines[site as usize])
            {
                lost_calls.entry((line, step.column)).or_default().insert(callee);
            }
        }
    }

    let mut votes: BTreeMap<(u32, u32), u32> = BTreeMap::new();
    for graph in graphs {
        for step in &graph.steps {
            if let Some(callee) = step.callee.filter(|callee| !old_names.contains(callee))
                && let Some(origin) = step.site.and_then(|site| aligned.origin(graph.sites[site as usize].line))
            {
                for &lost in lost_calls.get(&(origin.row, step.column)).into_iter().flatten() {
                    *votes.entry((callee, lost)).or_default() += 1;
                }
            }
        }
    }
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (mut renames, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for ((new, old), _) in votes {
        if !renames.contains_key(&new) && taken.insert(old) {
            renames.insert(new, old);
        }
    }
    renames
}

/// Gives the functions in a new graph their old names.
pub fn apply(renames: &FxHashMap<u32, u32>, graph: &mut SourceGraph) {
    let scopes = graph.sites.iter_mut().map(|site| &mut site.line.scope.name);
    let callees = graph.steps.iter_mut().filter_map(|step| step.callee.as_mut());
    for name in scopes.chain(callees).chain([&mut graph.name]) {
        *name = renames.get(name).copied().unwrap_or(*name);
    }
}

/// For each of the hottest records whose function is gone, the few functions whose names are most like it.
/// `strangers` are the functions that the profile does not name.
pub fn like_names<'a>(
    lost: &[(&'a str, &'a Record)],
    strangers: &[(FuncId, &str)],
) -> Vec<(&'a str, &'a Record, FuncId)> {
    let mut lost = lost.to_vec();
    lost.sort_by_key(|(_, record)| std::cmp::Reverse(record.total));
    lost.truncate(MOST_LOST);
    let nearest = |&(name, record): &(&'a str, &'a Record)| {
        let (comparer, cutoff) =
            (fuzz::RatioBatchComparator::new(name.bytes()), fuzz::Args::default().score_cutoff(LIKE_NAME));
        let score = |&(id, other): &(FuncId, &str)| Some((comparer.similarity_with_args(other.bytes(), &cutoff)?, id));
        let mut scored: Vec<(f64, FuncId)> = strangers.iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(3).map(move |(_, id)| (name, record, id))
    };
    lost.par_iter().flat_map_iter(nearest).collect()
}

/// Whether a function has code at much the same locations as a record.
pub fn has_same_lines(graph: &SourceGraph, record: &Record) -> bool {
    let own = graph.steps.iter().filter_map(|step| Some((graph.sites[step.site? as usize], step.column)));
    let own: FxHashSet<_> =
        own.filter(|(site, _)| site.caller.is_none()).map(|(site, column)| (site.line.number, column)).collect();
    let recorded = record.lines.keys().chain(record.inlined.keys().map(|(location, _)| location));
    let recorded: FxHashSet<_> =
        recorded.map(|&location| (records::number(location), location.discriminator)).collect();
    let shared = own.intersection(&recorded).count();
    shared >= 3 && shared * 5 >= own.union(&recorded).count() * 3
}
