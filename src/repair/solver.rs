//! Takes one function from its alignment to its counts, and new functions from their callers to theirs.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::align::Aligner;
use crate::evidence::{Combiner, Readings, Sources, clock};
use crate::output::{self, Assembly, Carried, Solved, Written};
use crate::profile::{FunctionProfile, Kind};
use crate::tables::*;
use crate::{infer, names};

/// How many calls deep new code is followed.
const GUESS_DEPTH: usize = 8;

pub struct Solver<'a, 'm> {
    pub aligner: Aligner<'a, 'm>,
    pub sources: Sources<'m>,
    pub watch: Option<Watch<'m>>,
}

/// Is shown all that is known of each graph that is solved, in no fixed order.
pub type Watch<'a> = &'a (dyn Fn(&Combiner, &Odds) + Sync);

impl Solver<'_, '_> {
    fn solve<'s>(&'s self, map: &'s BlockMap, entries: f64) -> Solved<'s> {
        let Aligner { old, callees, model, .. } = self.aligner;
        let edge_map = self.aligner.edge_map(map, entries);
        let readings = &Readings::new(&self.sources, map);
        let evidence = self.sources.gather(map, &edge_map, readings, entries);
        let fitted = infer::fit(&map.new, &evidence, &model.costs);
        let combiner = Combiner::new((&self.sources, readings), map, &edge_map, &evidence, &fitted);
        let odds = combiner.odds(if evidence.counting == Counting::SampledBlocks {
            0.0
        } else {
            output::least_guess(old, model)
        });
        if let Some(watch) = self.watch {
            watch(&combiner, &odds);
        }
        let flow = infer::follow(&map.new, &evidence, fitted, &odds, &model.odds);
        Solved::new(map, edge_map, (evidence, odds), flow, callees, model)
    }

    /// What a function's clock samples say by themselves: its entries, and which way its branches go.
    pub fn first_look(&self, transfer: &Transfer, alignment: &Alignment) -> (f64, Vec<KnownBranch>) {
        let look = |map: &BlockMap| {
            let evidence =
                self.sources.gather(map, &self.aligner.edge_map(map, 0.0), &Readings::new(&self.sources, map), 0.0);
            let fitted = infer::fit(&map.new, &evidence, &self.aligner.model.costs);
            let entries = fitted.entries.max(evidence.nodes[map.new.entry].pool.rate());
            (entries, clock::known_branches(&map.new, &evidence, &fitted))
        };
        match alignment {
            Alignment::Unchanged(map) => {
                self.aligner.in_place(map, transfer.new).as_ref().map(look).unwrap_or_default()
            }
            Alignment::Changed(map) => look(map),
            Alignment::NoCfg => Default::default(),
        }
    }

    pub fn carry(&self, &Transfer { old, new, .. }: &Transfer, alignment: Alignment) -> Carried {
        let (functions, callees, counting) = (self.aligner.old, self.aligner.callees, self.sources.counting);
        let is_simple = self.aligner.new.cfg(new).is_some_and(|cfg| cfg.is_simple);
        let mut carried = match alignment {
            Alignment::Unchanged(map) => {
                let is_noisy = counting == Counting::SampledBlocks
                    || (counting == Counting::SampledBranches && functions.block_count[old] > 1 && is_simple);
                let graphs = if is_noisy { self.aligner.in_place(&map, new) } else { None };
                let smoothed = graphs.map(|graphs| self.solve(&graphs, functions.entries(old)).function(0));
                Carried::unchanged(&map, new, smoothed, callees)
            }
            // Instrumentation skips such a function in every build, and llvm-bolt never lays one out.
            Alignment::Changed(_) if functions.is_entry_only(old) && !is_simple => {
                Carried::entries_only(old, new, callees)
            }
            Alignment::Changed(map) => Carried::changed(&self.solve(&map, functions.entries(old))),
            Alignment::NoCfg => Carried::entries_only(old, new, callees),
        };
        if let Some((_, Written { counts: own, .. })) = carried.profiles.first_mut() {
            let entries = own.entries.max(functions.counts.entries[old]);
            own.external_entries = functions.counts.external_entries[old].min(entries);
        }
        carried
    }

    /// Returns the weight that was guessed. A function that is rarely called gets its entry count and no more.
    pub fn guess_callees(&self, assembly: &mut Assembly) -> f64 {
        let Aligner { old, new: functions, model, .. } = self.aligner;
        let has_counts = |it: &FunctionProfile| it.entries > 0 || it.blocks.iter().any(|block| block.weight() > 0);
        let known = assembly.0.iter().filter(|(_, it)| has_counts(&it.counts));
        let mut known: FxHashMap<_, _> = known.map(|(&new, it)| (new, (it.counts.entries, 0u64))).collect();
        let target = |callee: NewFn| Some(functions.target[callee]).filter(|&it| !functions.function(it).is_plt_stub);
        let are_calls_sure = self.sources.build.aligned >= model.output.least_aligned_for_calls;
        // Calls far beyond a function's own entries come from code that had it inlined, and its counts do not speak for those.
        let mut unaccounted = |(new, calls): (NewFn, u64)| {
            let Some((entries, called)) = known.get_mut(&new) else { return Some((new, calls)) };
            *called = called.saturating_add(calls);
            let least = model.output.outrunning_calls * *entries as f64 + output::least_guess(old, model);
            let is_whole = || {
                functions.cfg(new).is_some_and(|it| it.is_simple) && !names::is_fragment(&functions.function(new).name)
            };
            let by_lines = || self.sources.lines.as_ref()?.entries(new).filter(|&entries| entries > least);
            let is_outrun = *called as f64 > least && is_whole() && (are_calls_sure || by_lines().is_some());
            is_outrun.then(|| (new, *called - std::mem::replace(entries, *called)))
        };
        let (mut calls, mut guessed) = (output::arrivals(assembly.0.iter(), target), 0.0);
        for depth in 1..=GUESS_DEPTH {
            let guess = |(new, entries): (NewFn, u64)| {
                let cfg = functions.cfg(new);
                let is_worth = depth < GUESS_DEPTH && entries as f64 > output::least_guess(old, model);
                let is_laid_out = cfg.is_some_and(|cfg| cfg.is_simple);
                if is_worth
                    && is_laid_out
                    && let Some(graph) = FlowGraph::of_new(functions, new, Detail::Hashes)
                {
                    return (
                        new,
                        self.solve(&BlockMap::unpaired(FlowGraph::default(), graph), entries as f64).function(0),
                    );
                }
                (new, FunctionProfile::entered(entries, cfg).into())
            };
            let wave: Vec<_> = calls.into_iter().filter_map(&mut unaccounted).collect();
            let guesses: Vec<_> = wave.into_par_iter().map(guess).collect();
            calls = output::arrivals(guesses.iter().map(|(new, profile)| (new, profile)), target);
            guessed += guesses.iter().map(|(_, profile)| profile.counts.weight(Kind::Branches) as f64).sum::<f64>();
            assembly.add(guesses, 1.0);
        }
        guessed
    }
}
