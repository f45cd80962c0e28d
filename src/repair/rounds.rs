//! The loop between matching and alignment: pairs are aligned, their blocks vote, and the votes revise the matches.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::align::{self, Aligner, votes};
use crate::matching::{self, Scorer};
use crate::model::Model;
use crate::tables::*;

/// Each round of votes reaches the callees of what the last one corrected.
const ROUNDS: usize = 4;
const RIVALS_TRIED: usize = 2;

pub struct Rounds<'a> {
    pub matches: Matches,
    scorer: &'a Scorer<'a>,
    model: &'a Model,
    mnemonics: Mnemonics,
    stubs: FxHashMap<Fid, NewFn>,
    /// A pair is aligned once, under the callees known at that time.
    aligned: BTreeMap<(OldFn, NewFn), (Alignment<'a>, Vec<CallPair>)>,
}

impl<'a> Rounds<'a> {
    /// Returns the final transfers, each with its alignment.
    pub fn run(scorer: &'a Scorer, matches: Matches, model: &'a Model) -> (Self, Vec<Transfer>, Vec<Alignment<'a>>) {
        let (mnemonics, stubs, aligned) = Default::default();
        let mut rounds = Self { matches, scorer, model, mnemonics, stubs, aligned };
        rounds.find_unchanged();
        rounds.align(rounds.matches.pairs().collect());
        let trials = rounds.try_rivals();
        matching::revise(scorer, &mut rounds.matches, &trials, Method::BlockAlignment, &model.revision);

        let mut votes = rounds.call_site_votes();
        for _ in 0..if scorer.options.runs(Stage::CallGraph) { ROUNDS } else { 0 } {
            if !matching::revise(scorer, &mut rounds.matches, &votes, Method::CallSites, &model.revision) {
                break;
            }
            votes = rounds.call_site_votes();
        }
        let transfers = matching::transfers(scorer, &rounds.matches, &votes, &model.revision);
        let pairs: Vec<_> = transfers.iter().map(|transfer| (transfer.old, transfer.new)).collect();
        rounds.align(pairs.clone());
        let alignments = pairs.iter().map(|it| rounds.aligned.remove(it).map_or(Alignment::NoCfg, |it| it.0)).collect();
        (rounds, transfers, alignments)
    }

    pub fn aligner(&self) -> Aligner<'a, '_> {
        let Scorer { old, new, prints, .. } = *self.scorer;
        let callees = CalleeMap { old, new, matches: &self.matches, stubs: &self.stubs };
        Aligner { old, new, prints, model: self.model, callees, mnemonics: &self.mnemonics }
    }

    /// These come first, since they name the stubs that the others call.
    fn find_unchanged(&mut self) {
        let (aligner, pairs) = (self.aligner(), self.matches.pairs().collect::<Vec<_>>());
        let unchanged = |&(old, new): &_| Some(((old, new), with_calls(aligner.unchanged(old, new)?, &aligner)));
        (self.mnemonics, self.aligned) = rayon::join(
            || align::mnemonics(aligner.old, aligner.new, &self.matches),
            || pairs.par_iter().filter_map(unchanged).collect(),
        );
        self.stubs = votes::stubs(&self.call_pairs(), self.scorer.old);
    }

    fn align(&mut self, mut pairs: Vec<(OldFn, NewFn)>) {
        pairs.retain(|pair| !self.aligned.contains_key(pair));
        // The largest first, so that no thread is left with one at the end.
        pairs.sort_by_key(|&(old, _)| Reverse(self.scorer.old.counts.indices(old).len()));
        let aligner = self.aligner();
        let align = |(old, new)| ((old, new), with_calls(aligner.align(old, new), &aligner));
        let found: Vec<_> = pairs.into_iter().par_bridge().map(align).collect();
        self.aligned.extend(found);
    }

    /// Votes for each rival that aligns much better than a match that aligns poorly.
    fn try_rivals(&mut self) -> Vec<Vote> {
        let (weights, mut trials) = (&self.model.revision, Vec::new());
        for (old, held) in self.matches.pairs().filter(|pair| self.aligned[pair].0.quality() < weights.poor_alignment) {
            // A rival that the match calls holds code outlined from it, which virtual inlining follows.
            let is_free = |it: &NewFn| {
                self.matches.old_of(*it).is_none() && !self.scorer.prints.of_new(held).callees.contains(it)
            };
            trials.extend(self.matches.rivals(old).take(RIVALS_TRIED).filter(is_free).map(|rival| (old, held, rival)));
        }
        self.align(trials.iter().map(|&(old, _, rival)| (old, rival)).collect());
        let vote = |old, new| Vote { old, new, share: self.aligned[&(old, new)].0.quality() };
        let both = trials.into_iter().map(|(old, held, rival)| [vote(old, held), vote(old, rival)]);
        both.filter(|[held, rival]| rival.share > held.share + weights.rival_margin).flatten().collect()
    }

    fn call_site_votes(&mut self) -> Vec<Vote> {
        self.align(self.matches.pairs().collect());
        let pairs = self.call_pairs();
        self.stubs = votes::stubs(&pairs, self.scorer.old);
        votes::of_call_sites(&pairs, self.scorer.old, self.scorer.new)
    }

    fn call_pairs(&self) -> Vec<CallPair> {
        let aligned = self.matches.pairs().filter_map(|pair| self.aligned.get(&pair));
        votes::sum(aligned.flat_map(|(_, calls)| calls).copied().collect())
    }
}

fn with_calls<'a>(alignment: Alignment<'a>, aligner: &Aligner) -> (Alignment<'a>, Vec<CallPair>) {
    let calls = votes::call_pairs(&alignment, aligner.callees, aligner.model);
    (alignment, calls)
}
