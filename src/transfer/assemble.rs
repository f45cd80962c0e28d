//! Adds what was carried into one profile of the new binary, and gives new functions counts from their callers.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::align::Aligned;
use super::body::{Body, Detail};
use super::callees::Callees;
use super::counts::Counts;
use super::infer::Inference;
use crate::binary::{Binary, FuncId};
use crate::profile::{FunctionProfile, Kind, sum};

/// How many calls deep new code is followed.
const GUESS_DEPTH: usize = 8;

#[derive(Default)]
pub struct Assembly(BTreeMap<FuncId, FunctionProfile>);

impl Assembly {
    fn add(&mut self, id: FuncId, profile: FunctionProfile) {
        match self.0.get_mut(&id) {
            Some(total) => sum::add_function(total, profile),
            None => drop(self.0.insert(id, profile)),
        }
    }

    pub fn add_scaled(&mut self, profiles: impl IntoIterator<Item = (FuncId, FunctionProfile)>, factor: f64) {
        for (id, mut profile) in profiles.into_iter().filter(|_| factor > 0.0) {
            profile.scale(factor);
            self.add(id, profile);
        }
    }

    pub fn into_profiles(self) -> impl Iterator<Item = (FuncId, FunctionProfile)> {
        self.0.into_iter()
    }

    /// Returns the weight that was guessed. A function that is rarely called gets its entry count and no more.
    pub(super) fn guess_callees(&mut self, callees: Callees, inference: Inference) -> f64 {
        let has_counts =
            |profile: &FunctionProfile| profile.entries > 0 || profile.blocks.iter().any(|block| block.weight() > 0);
        let known: rustc_hash::FxHashSet<FuncId> =
            self.0.iter().filter(|(_, profile)| has_counts(profile)).map(|(&id, _)| id).collect();
        let is_new = |id: &FuncId| !known.contains(id) && !inference.sides.new.function(*id).is_plt_stub;
        let if_new = |callee: FuncId| Some(callees.sides.new_target(callee)).filter(is_new);
        let mut wave = arrivals(self.0.iter().map(|(&id, profile)| (id, profile)), if_new);
        let mut guessed = 0.0;
        for depth in 1..=GUESS_DEPTH {
            let guess = |(id, entries): (FuncId, u64)| {
                let cfg = inference.sides.new.cfg(id);
                let is_worth = depth < GUESS_DEPTH
                    && entries as f64 > inference.least_guess
                    && cfg.is_some_and(|cfg| cfg.is_simple);
                let body = is_worth.then(|| Body::of_new(callees.sides, id, Detail::Hashes)).flatten();
                let solved = body.map(|body| {
                    let aligned = Aligned::blank(Body::default(), body);
                    let flows = inference.solve(&aligned, entries as f64);
                    Counts::new(&aligned, &flows, callees, inference).of_part(0)
                });
                (id, solved.unwrap_or_else(|| FunctionProfile::entered(entries, cfg)))
            };
            let guesses: Vec<_> = wave.into_par_iter().map(guess).collect();
            wave = arrivals(guesses.iter().map(|(id, profile)| (*id, profile)), if_new);
            for (id, profile) in guesses {
                guessed += profile.weight(Kind::Branches) as f64;
                self.add(id, profile);
            }
        }
        guessed
    }

    /// llvm-bolt finds a jump table's end only if the next table's function is in the profile too. Without it, it may
    /// cut a function into other blocks than ours, and call it stale.
    pub fn name_table_neighbours(&mut self, binary: &Binary) {
        let neighbours = |id: FuncId| binary.cfg(id).into_iter().flat_map(|cfg| cfg.table_neighbours.iter().copied());
        let mut unnamed: Vec<_> = self.0.keys().copied().flat_map(neighbours).collect();
        while let Some(id) = unnamed.pop() {
            self.0.entry(id).or_insert_with(|| {
                unnamed.extend(neighbours(id));
                FunctionProfile::default()
            });
        }
    }

    /// In address order, each under its new name, id and hash.
    pub fn finish(self, binary: &Binary) -> Vec<FunctionProfile> {
        let name = |(id, profile): (FuncId, FunctionProfile)| {
            let (hash, block_count) = binary.cfg(id).map_or((0, 0), |cfg| (cfg.hash, cfg.blocks.len() as u32));
            FunctionProfile { name: binary.function(id).name.clone(), id: id.0 + 1, hash, block_count, ..profile }
        };
        self.0.into_iter().map(name).collect()
    }
}

/// The calls that these profiles make to the main entry of each wanted function, recursion aside.
fn arrivals<'a>(
    profiles: impl Iterator<Item = (FuncId, &'a FunctionProfile)>,
    if_wanted: impl Fn(FuncId) -> Option<FuncId>,
) -> BTreeMap<FuncId, u64> {
    let mut found = BTreeMap::new();
    for (caller, profile) in profiles {
        for call in
            profile.blocks.iter().flat_map(|block| &block.calls).filter(|call| call.entry == 0 && call.count > 0)
        {
            if let Some(callee) = call.callee.checked_sub(1).map(FuncId).and_then(&if_wanted).filter(|&id| id != caller)
            {
                sum::grow(found.entry(callee).or_default(), call.count);
            }
        }
    }
    found
}
