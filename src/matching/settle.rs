//! Turns scored candidates into one-to-one matches.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::position::Landmarks;
use super::{Sides, Stage};
use crate::binary::FuncId;
use crate::support::Problem;

/// Scores this close are a tie.
const TIE: f32 = 0.02;
const RIVALS_KEPT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// A row of the profile's functions.
    pub old: u32,
    pub new: FuncId,
    pub score: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    /// Leave them to a later stage.
    Decline,
    Break,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub new: FuncId,
    pub method: &'static str,
}

pub struct Matches {
    of_old: Vec<Option<Match>>,
    of_new: Vec<Option<u32>>,
    /// Each old function's best candidates in any stage, the winner among them.
    candidates: Vec<Vec<FuncId>>,
    pub(super) landmarks: Landmarks,
    crowded: BTreeMap<Stage, usize>,
}

impl Matches {
    pub(super) fn new(sides: &Sides) -> Self {
        let old_count = sides.profile.functions.len();
        Self {
            of_old: vec![None; old_count],
            of_new: vec![None; sides.new.functions().len()],
            candidates: vec![Vec::new(); old_count],
            landmarks: Landmarks::default(),
            crowded: BTreeMap::new(),
        }
    }

    pub fn get(&self, old: u32) -> Option<Match> {
        self.of_old[old as usize]
    }

    pub fn new_of(&self, old: u32) -> Option<FuncId> {
        self.get(old).map(|found| found.new)
    }

    pub fn old_of(&self, new: FuncId) -> Option<u32> {
        self.of_new[new.index()]
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, FuncId)> {
        (0..self.of_old.len() as u32).filter_map(|old| Some((old, self.new_of(old)?)))
    }

    pub fn unmatched_old(&self) -> impl Iterator<Item = u32> {
        (0..self.of_old.len() as u32).filter(|&old| self.get(old).is_none())
    }

    pub fn unmatched_new(&self) -> impl Iterator<Item = FuncId> {
        (0..self.of_new.len() as u32).map(FuncId).filter(|&new| self.old_of(new).is_none())
    }

    /// The candidates that lost.
    pub fn rivals(&self, old: u32) -> impl Iterator<Item = FuncId> {
        self.candidates[old as usize].iter().copied().filter(move |&new| Some(new) != self.new_of(old))
    }

    pub(super) fn release(&mut self, old: u32) -> Option<Match> {
        let released = self.of_old[old as usize].take()?;
        self.of_new[released.new.index()] = None;
        Some(released)
    }

    pub(super) fn assign(&mut self, old: u32, found: Match) {
        self.of_old[old as usize] = Some(found);
        self.of_new[found.new.index()] = Some(old);
    }

    /// Takes the best candidates first, and returns how many it took.
    pub(super) fn settle(
        &mut self,
        sides: &Sides,
        method: &'static str,
        mut candidates: Vec<Candidate>,
        ties: Ties,
    ) -> usize {
        candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then((a.old, a.new).cmp(&(b.old, b.new))));
        let mut contenders: FxHashMap<Side, Vec<Candidate>> = FxHashMap::default();
        for candidate in &candidates {
            let known = &mut self.candidates[candidate.old as usize];
            if known.len() <= RIVALS_KEPT && !known.contains(&candidate.new) {
                known.push(candidate.new);
            }
            if ties == Ties::Decline {
                candidate.sides().into_iter().for_each(|side| contenders.entry(side).or_default().push(*candidate));
            }
        }
        let (mut tied, mut taken) = (FxHashSet::default(), 0);
        for candidate in &candidates {
            if !self.is_open(candidate) {
                continue;
            }
            let is_tied = |side: &Side| {
                let close = contenders.get(side).into_iter().flatten().take_while(|c| c.score > candidate.score - TIE);
                tied.contains(side) || close.filter(|c| c.sides() != candidate.sides()).any(|c| self.is_open(c))
            };
            if candidate.sides().iter().any(is_tied) {
                tied.extend(candidate.sides());
            } else {
                self.assign(candidate.old, Match { new: candidate.new, method });
                taken += 1;
            }
        }
        if taken > 0 {
            self.landmarks = self.pairs().map(|(old, new)| (sides.old(old).id, new)).collect();
        }
        taken
    }

    fn is_open(&self, candidate: &Candidate) -> bool {
        self.get(candidate.old).is_none() && self.old_of(candidate.new).is_none()
    }

    pub(super) fn note_crowded(&mut self, stage: Stage, functions: usize) {
        if functions > 0 {
            self.crowded.entry(stage).or_insert(functions);
        }
    }

    /// Names the stages that had too many candidates to try them all.
    pub fn warning(&self) -> Option<Problem> {
        let stages: Vec<_> =
            self.crowded.iter().map(|(stage, functions)| format!("{functions} in {}", stage.name())).collect();
        let (limit, stages) = (super::frames::BUCKET_LIMIT, stages.join(", "));
        let cause = format!("some functions had over {limit} candidates ({stages}), so only the likeliest were tried");
        (!stages.is_empty())
            .then(|| Problem::new("candidates_capped", cause, "no action is needed unless hot ones were lost"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Old(u32),
    New(FuncId),
}

impl Candidate {
    fn sides(&self) -> [Side; 2] {
        [Side::Old(self.old), Side::New(self.new)]
    }
}
