//! Takes one function from its alignment to its counts, and new functions from their callers to theirs.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::align::Aligner;
use crate::evidence::{Combiner, Readings, Sources, clock};
use crate::infer;
use crate::output::{self, Assembly, Carried, Solved, Written};
use crate::profile::{FunctionProfile, Kind};
use crate::tables::*;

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
        let readings = &Readings::new(&self.sources, &map.new);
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
            let evidence = self.sources.gather(
                map,
                &self.aligner.edge_map(map, 0.0),
                &Readings::new(&self.sources, &map.new),
                0.0,
            );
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
        let known: FxHashSet<_> =
            assembly.0.iter().filter(|(_, it)| has_counts(&it.counts)).map(|(&new, _)| new).collect();
        let is_new = |new: &NewFn| !known.contains(new) && !functions.function(*new).is_plt_stub;
        let if_new = |callee: NewFn| Some(functions.target[callee]).filter(is_new);
        let (mut wave, mut guessed) = (output::arrivals(assembly.0.iter(), if_new), 0.0);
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
            let guesses: Vec<_> = wave.into_par_iter().map(guess).collect();
            wave = output::arrivals(guesses.iter().map(|(new, profile)| (new, profile)), if_new);
            guessed += guesses.iter().map(|(_, profile)| profile.counts.weight(Kind::Branches) as f64).sum::<f64>();
            assembly.add(guesses, 1.0);
        }
        guessed
    }
}
