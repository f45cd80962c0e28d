//! How often a new function and its blocks run, by the old counts of their lines.

use std::cell::RefCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::contexts::InlinedCalls;
use super::counts::{Counted, Instance, SourceCounts};
use super::graph::{Part, Step};
use super::reader::Target;
use super::reading::BlockCount;

/// A block's count is the median of so many of its locations at most.
const MOST_LOCATIONS: usize = 8;
/// An estimate from another inline context counts this much, against one from the same.
const OTHER_CONTEXT: f32 = 0.3;
/// And one from the whole line this much, against one from the same column.
const OTHER_COLUMN: f32 = 0.5;

/// By the callee's name, the count of the old inlined calls that are real ones now, less the other way round.
pub fn gained_calls(counts: &SourceCounts, inlined: &InlinedCalls) -> FxHashMap<u32, f64> {
    let changes = |old: &Counted| {
        let call = |step: &Step| Some((step.site?, step.callee?, step.part == Part::InlinedCall));
        let mut calls: Vec<_> = old.code.graph.steps.iter().filter_map(call).collect();
        calls.sort_unstable();
        calls.dedup();
        let mut changes = Vec::new();
        for (site, callee, was_inlined) in calls {
            let is_inlined = old.code.lines[site as usize].is_some_and(|line| inlined.contains(&(line, callee)));
            if was_inlined != is_inlined {
                changes.push((callee, if was_inlined { old.calls(site, callee) } else { -old.calls(site, callee) }));
            }
        }
        changes
    };
    let mut gained: FxHashMap<u32, f64> = FxHashMap::default();
    for (callee, change) in
        counts.functions.par_iter().filter(|old| old.flow.is_counted).flat_map_iter(changes).collect::<Vec<_>>()
    {
        *gained.entry(callee).or_default() += change;
    }
    gained
}

pub fn entries(target: &Target, gained_calls: &FxHashMap<u32, f64>) -> Option<f64> {
    let graph = &target.code.graph;
    if graph.is_fragment {
        return None;
    }
    let rows = target.counts.by_name.get(&graph.name).map_or(&[][..], Vec::as_slice);
    let namesakes = rows.iter().map(|&row| &target.counts.functions[row as usize]);
    let namesakes = namesakes.filter(|old| !old.code.graph.is_fragment);
    let likeness = |old: &Counted| old.code.graph.symbol.likeness(graph.symbol);
    let best = namesakes.clone().map(likeness).max().unwrap_or(0);
    // The only old function of its plain name is this one, with other parameters.
    let is_only_one = rows.len() == 1 && target.known_sites(0).next().is_some();
    let is_own = |old: &&Counted| likeness(old) == best && (best > 0 || is_only_one);
    let own = namesakes.clone().filter(is_own).map(|old| old.flow.entries).reduce(|sum, entries| sum + entries);
    let all: f64 = namesakes.map(|old| old.flow.entries).sum();
    // Calls are known by plain names only, so overloads share a change by their old counts.
    match (own, gained_calls.get(&graph.name)) {
        (Some(own), Some(gained)) if all > 0.0 => Some((own + gained * own / all).max(0.0)),
        (None, Some(&gained)) if gained >= 0.0 => Some(gained),
        (own, _) => own,
    }
}

pub struct Counter<'a> {
    target: &'a Target<'a>,
    entries: Option<f64>,
    /// By site and column.
    known: RefCell<FxHashMap<(u32, u32), Option<Estimate>>>,
}

#[derive(Clone, Copy)]
struct Estimate {
    runs: f64,
    weight: f32,
    site: u32,
    column: u32,
}

impl<'a> Counter<'a> {
    pub fn new(target: &'a Target<'a>, entries: Option<f64>) -> Self {
        Self { target, entries, known: RefCell::default() }
    }

    /// By node.
    pub fn blocks(&self) -> Vec<Option<BlockCount>> {
        let medians: Vec<_> = (0..self.target.code.graph.nodes.len() as u32).map(|node| self.median(node)).collect();
        let mut copies = FxHashMap::<_, u32>::default();
        medians.iter().flatten().for_each(|(median, _)| *copies.entry((median.site, median.column)).or_default() += 1);
        let count = |(Estimate { runs, site, column, .. }, agreement)| BlockCount {
            runs,
            agreement,
            copies: copies[&(site, column)],
            shares_context: self.target.context(site, false).is_shared,
            line_certainty: self.target.certainties[site as usize],
        };
        medians.into_iter().map(|median| median.map(count)).collect()
    }

    /// Among a block's locations, with the share of them that agree.
    fn median(&self, node: u32) -> Option<(Estimate, f32)> {
        let steps = self.target.code.graph.steps_of(node).iter();
        let work = steps.filter(|step| !matches!(step.part, Part::Copy | Part::InlinedCall));
        let mut locations: Vec<(u32, u32)> = work.filter_map(|step| Some((step.site?, step.column))).collect();
        locations.dedup();
        let last = locations.iter().rev().take(MOST_LOCATIONS);
        let mut estimates: Vec<Estimate> = last.filter_map(|&(site, column)| self.estimate(site, column)).collect();
        // Compilers hoist code into hotter blocks more often than they sink it, so a tie goes to the lower count.
        estimates.sort_by(|a, b| a.runs.total_cmp(&b.runs));
        let (total, mut below) = (estimates.iter().map(|estimate| estimate.weight).sum::<f32>(), 0.0);
        let median = *estimates.iter().find(|estimate| {
            below += estimate.weight;
            2.0 * below >= total
        })?;
        let agreeing = estimates.iter().filter(|estimate| (estimate.runs - median.runs).abs() <= 0.25 * median.runs);
        Some((median, agreeing.count() as f32 / locations.len().min(MOST_LOCATIONS) as f32))
    }

    /// For counts that are each line's greatest: the least among the block's own locations, where they are known.
    /// Copies and padding have a say only in the very build that was profiled, since their lines come by chance.
    pub fn least(&self, node: u32, is_same_build: bool) -> Option<f64> {
        let typical = self.median(node)?.0.runs;
        let steps = self.target.code.graph.steps_of(node).iter().filter(|step| step.part != Part::InlinedCall);
        let steps = steps.filter(|step| is_same_build || step.part != Part::Copy);
        let estimates = steps.filter_map(|step| self.estimate(step.site?, step.column));
        Some(
            estimates
                .filter(|estimate| estimate.weight == 1.0)
                .fold(typical, |least, estimate| least.min(estimate.runs)),
        )
    }

    fn estimate(&self, site: u32, column: u32) -> Option<Estimate> {
        *self.known.borrow_mut().entry((site, column)).or_insert_with(|| self.location(site, column))
    }

    fn location(&self, site: u32, column: u32) -> Option<Estimate> {
        let (target, context) = (self.target, self.target.context(site, false));
        let (mut runs, mut weight) = (0.0, if context.is_shared { 1.0 } else { OTHER_CONTEXT });
        let mut has_column = false;
        for instance in &context.instances {
            let old = target.counts.function(instance);
            let here = old.nodes_with(instance.site, |step| step.column == column);
            has_column |= !here.is_empty();
            runs += if here.is_empty() { instance.runs } else { old.runs(&here) };
        }
        if !has_column {
            weight *= OTHER_COLUMN;
        }
        if context.instances.is_empty() {
            return None;
        }
        if !context.is_shared || context.shared_depth < context.depth {
            // The old counts are of other calls too, so only their proportions hold.
            let outermost = target.code.graph.chain(site).nth(context.shared_depth as usize)?;
            let calls = self.calls_into(outermost)?;
            let old_calls = |instance| old_calls_into(target.counts, instance, context.shared_depth);
            let old_calls: f64 = context.instances.iter().map(old_calls).sum();
            if old_calls == 0.0 && calls > 0.0 {
                return None;
            }
            runs = if calls > 0.0 { runs * calls / old_calls } else { 0.0 };
        }
        Some(Estimate { runs, weight, site, column })
    }

    /// How often the function that holds this new site is entered, in this context.
    fn calls_into(&self, site: u32) -> Option<f64> {
        let graph = &self.target.code.graph;
        let site = graph.sites[site as usize];
        match site.caller {
            Some(caller) => Some(self.location(caller, site.call_column)?.runs),
            None => self.entries,
        }
    }
}

/// How often the function that lies `depth` calls around an old instance was entered.
fn old_calls_into(counts: &SourceCounts, instance: &Instance, depth: u32) -> f64 {
    let (old, graph) = (counts.function(instance), &counts.function(instance).code.graph);
    let Some(site) = graph.chain(instance.site).nth(depth as usize) else { return 0.0 };
    let site = graph.sites[site as usize];
    site.caller.map_or(old.flow.entries, |caller| old.calls(caller, site.line.scope.name))
}
