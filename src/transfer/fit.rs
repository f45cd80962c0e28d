//! Fits every matched pair, and lets what the fits show correct the matches.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::align::Aligned;
use super::body::{Body, Detail, Mnemonics};
use super::callees::{self, CallEvidence, Callees};
use super::infer::Example;
use super::shares::Job;
use super::unchanged::Unchanged;
use crate::binary::FuncId;
use crate::matching::{Matches, Sides, Stage, Vote, revise};

/// Each round of votes reaches the callees of what the last one corrected.
const ROUNDS: usize = 4;

// The share of the profile's weight from which a closer look pays for its time.
const INSTRUCTIONS_FROM: f32 = 1e-5;
const SOURCE_FROM: f32 = 0.0003;
const SURE: f32 = 0.5;
const POOR_FIT: f32 = 0.5;

pub enum Fit<'a> {
    Unchanged(Unchanged<'a>),
    Changed(Box<Aligned<'a>>),
    /// llvm-bolt builds no CFG for the new function, so only its entry count can be kept.
    Opaque,
}

pub struct Fitter<'a> {
    sides: &'a Sides<'a>,
    pub mnemonics: Mnemonics,
    stubs: FxHashMap<u32, FuncId>,
    /// Each with what its call sites show.
    fits: BTreeMap<(u32, FuncId), (Fit<'a>, Vec<CallEvidence>)>,
}

impl<'a> Fitter<'a> {
    pub fn new(sides: &'a Sides<'a>, matches: &Matches) -> Self {
        let pairs: Vec<_> = matches.pairs().collect();
        let mut fitter =
            Self { sides, mnemonics: Mnemonics::default(), stubs: FxHashMap::default(), fits: BTreeMap::new() };
        // Unchanged functions first, since they name the stubs that the others call.
        let callees = fitter.callees(matches);
        let unchanged = |&(old, new): &(u32, FuncId)| {
            let fit = Fit::Unchanged(Unchanged::check(sides, callees, old, new)?);
            let evidence = fit.call_evidence(callees);
            Some(((old, new), (fit, evidence)))
        };
        (fitter.mnemonics, fitter.fits) =
            rayon::join(|| mnemonics(sides, &pairs), || pairs.par_iter().filter_map(unchanged).collect());
        fitter.stubs = callees::learn_stubs(sides, &fitter.evidence(matches));
        fitter
    }

    pub fn callees<'m>(&'m self, matches: &'m Matches) -> Callees<'m> {
        Callees { sides: self.sides, matches, stubs: &self.stubs }
    }

    /// Returns the votes of all call sites under the final matches.
    pub fn fit_and_revise(&mut self, matches: &mut Matches) -> Vec<Vote> {
        self.fit(matches, matches.pairs());
        self.try_rivals(matches);
        let mut rounds = if self.sides.options.runs(Stage::CallGraph) { 0..ROUNDS } else { 0..0 };
        loop {
            self.fit(matches, matches.pairs());
            let evidence = self.evidence(matches);
            self.stubs = callees::learn_stubs(self.sides, &evidence);
            let votes: Vec<_> = evidence.iter().filter_map(|each| self.vote(each)).collect();
            if rounds.next().is_none() || !revise(self.sides, matches, &votes, "call_sites") {
                return votes;
            }
        }
    }

    fn vote(&self, evidence: &CallEvidence) -> Option<Vote> {
        let old = self.sides.row_of_id(evidence.id).filter(|_| !self.sides.new.function(evidence.new).is_plt_stub)?;
        let share = evidence.count / (self.sides.old(old).entries as f64).max(evidence.count);
        (share > 0.0).then_some(Vote { old, new: evidence.new, share: share as f32 })
    }

    /// A pair whose blocks do not align gives way to a rival that does.
    fn try_rivals(&mut self, matches: &mut Matches) {
        let quality = |fits: &Self, pair| fits.fits[&pair].0.quality();
        let poor = matches.pairs().filter(|&pair| quality(self, pair) < POOR_FIT);
        let trials: Vec<_> =
            poor.flat_map(|(old, _)| matches.rivals(old).take(2).map(move |rival| (old, rival))).collect();
        // A rival that the match calls holds code outlined from it, which splicing follows.
        let is_called = |old: u32, rival: &FuncId| {
            matches.new_of(old).is_some_and(|held| self.sides.sketch(held).callees.contains(rival))
        };
        let trials: Vec<_> = trials
            .into_iter()
            .filter(|(old, rival)| matches.old_of(*rival).is_none() && !is_called(*old, rival))
            .collect();
        self.fit(matches, trials.iter().copied());
        let mut votes = Vec::new();
        for (old, rival) in trials {
            let Some(held) = matches.new_of(old) else { continue };
            if quality(self, (old, rival)) > quality(self, (old, held)) + 0.25 {
                votes.extend([held, rival].map(|new| Vote { old, new, share: quality(self, (old, new)) }));
            }
        }
        revise(self.sides, matches, &votes, "block_alignment");
    }

    fn fit(&mut self, matches: &Matches, pairs: impl Iterator<Item = (u32, FuncId)>) {
        let mut missing: Vec<_> = pairs.filter(|pair| !self.fits.contains_key(pair)).collect();
        // The largest first, so that no thread is left with one at the end.
        missing.sort_by_key(|&(old, _)| std::cmp::Reverse(self.sides.old(old).blocks.len()));
        let callees = self.callees(matches);
        let fit = |(old, new): (u32, FuncId)| {
            let fit = self.fit_pair(callees, old, new);
            let evidence = fit.call_evidence(callees);
            ((old, new), (fit, evidence))
        };
        let found: Vec<_> = missing.into_iter().par_bridge().map(fit).collect();
        self.fits.extend(found);
    }

    fn fit_pair(&self, callees: Callees, old: u32, new: FuncId) -> Fit<'a> {
        if let Some(unchanged) = Unchanged::check(self.sides, callees, old, new) {
            return Fit::Unchanged(unchanged);
        }
        let is_blind = super::is_blind(self.sides.old(old));
        let share = (self.sides.weights[old as usize] / self.sides.total_weight) as f32;
        let detail = match self.sides.old_code(old).filter(|_| !is_blind) {
            Some(_) if share >= SOURCE_FROM => Detail::Source,
            Some(_) if share >= INSTRUCTIONS_FROM => Detail::Instructions,
            _ => Detail::Hashes,
        };
        let Some(new) = Body::of_new(self.sides, new, detail) else { return Fit::Opaque };
        let body = Body::of_old(self.sides, &self.mnemonics, old, detail);
        Fit::Changed(Box::new(if is_blind { Aligned::blank(body, new) } else { Aligned::new(body, new, callees) }))
    }

    fn evidence(&self, matches: &Matches) -> Vec<CallEvidence> {
        callees::total(
            matches
                .pairs()
                .filter_map(|pair| self.fits.get(&pair))
                .flat_map(|(_, evidence)| evidence)
                .copied()
                .collect(),
        )
    }

    pub fn take_fits(&mut self, matches: &Matches, jobs: &[Job]) -> Vec<Fit<'a>> {
        self.fit(matches, jobs.iter().map(|job| (job.old, job.new)));
        jobs.iter().map(|job| self.fits.remove(&(job.old, job.new)).map_or(Fit::Opaque, |(fit, _)| fit)).collect()
    }
}

impl Fit<'_> {
    fn quality(&self) -> f32 {
        match self {
            Fit::Unchanged(_) => 1.0,
            Fit::Changed(aligned) => aligned.fit_of(aligned.old.indices()),
            Fit::Opaque => 0.0,
        }
    }

    fn call_evidence(&self, callees: Callees) -> Vec<CallEvidence> {
        match self {
            Fit::Unchanged(unchanged) => unchanged.call_evidence(callees.sides).collect(),
            Fit::Changed(aligned) => aligned.call_evidence(callees).collect(),
            Fit::Opaque => Vec::new(),
        }
    }

    /// The branches whose new place is sure, to learn odds from.
    pub fn examples(&self, function: FuncId) -> Vec<Example> {
        let mut found: Vec<Example> = match self {
            Fit::Unchanged(unchanged) => {
                unchanged.branches().map(|(block, counts)| Example { function, block, counts }).collect()
            }
            Fit::Changed(aligned) => {
                let sure =
                    aligned.pairs().filter(|pair| pair.confidence >= SURE && aligned.new.node(pair.new).degree == 2);
                let example = |pair: super::align::Pair| {
                    let links = aligned.pair_links(pair.old, pair.new, || 0.0);
                    let mut counts = [0.0; 2];
                    links
                        .pairs
                        .iter()
                        .for_each(|&(from, to)| counts[to] = aligned.old.node(pair.old).links[from].count);
                    (links.certainty >= 0.7).then_some(Example {
                        function,
                        block: aligned.new.node(pair.new).block,
                        counts,
                    })
                };
                sure.filter_map(example).collect()
            }
            Fit::Opaque => Vec::new(),
        };
        found.retain(|example| example.counts[0] + example.counts[1] > 0.0);
        found
    }
}

fn mnemonics(sides: &Sides, pairs: &[(u32, FuncId)]) -> Mnemonics {
    let mut known = Mnemonics::default();
    for cfg in pairs.iter().filter(|_| sides.old_binary.is_none()).filter_map(|&(_, new)| sides.new.cfg(new)) {
        cfg.blocks.iter().for_each(|block| _ = known.entry(block.hash.loose()).or_insert(block.mnemonics));
    }
    known
}
