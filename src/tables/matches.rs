//! Which new function each old one has become, with the rivals that it had.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use serde::{Deserialize, Serialize};

use super::anchors::Anchors;
use super::ids::{Fid, NewFn, OldFn};
use crate::support::Column;

const RIVALS_KEPT: usize = 4;

/// A matching stage, strongest first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// The same BOLT name and the same hash
    NameAndHash,
    /// The same hash, and the same name but for the parts that change with every build
    StableNameAndHash,
    /// The same name on a changed body
    Name,
    /// A hash that only one function on each side has
    Hash,
    /// The same callers and callees
    CallGraph,
    /// A name a few edits away
    SimilarName,
    /// The same rare blocks, callees and literals
    Content,
}

impl Stage {
    /// As `--skip-stage` and the tables spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What paired two functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    Stage(Stage),
    /// The user's word.
    Override,
    CallSites,
    BlockAlignment,
    InferredFromCallers,
    None,
}

impl Method {
    /// As the lake spells it.
    pub fn name(self) -> &'static str {
        if let Self::Stage(stage) = self { stage.name() } else { self.into() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub new: NewFn,
    pub method: Method,
}

pub struct Matches {
    of_old: Column<OldFn, Option<Match>>,
    of_new: Column<NewFn, Option<OldFn>>,
    /// The best candidates of any stage, the winner among them.
    candidates: Column<OldFn, Vec<NewFn>>,
    pub anchors: Anchors,
}

impl Matches {
    pub fn none(old_count: usize, new_count: usize) -> Self {
        Self {
            of_old: Column::filled(None, old_count),
            of_new: Column::filled(None, new_count),
            candidates: Column::filled(Vec::new(), old_count),
            anchors: Anchors::default(),
        }
    }

    pub fn get(&self, old: OldFn) -> Option<Match> {
        self.of_old[old]
    }

    pub fn new_of(&self, old: OldFn) -> Option<NewFn> {
        self.get(old).map(|found| found.new)
    }

    pub fn old_of(&self, new: NewFn) -> Option<OldFn> {
        self.of_new[new]
    }

    pub fn pairs(&self) -> impl Iterator<Item = (OldFn, NewFn)> {
        self.of_old.ids().filter_map(|old| Some((old, self.new_of(old)?)))
    }

    /// The pairs, as the columns `old` and `new`.
    pub fn frame(&self) -> Result<DataFrame> {
        let (old, new): (Vec<_>, Vec<_>) = self.pairs().map(|(old, new)| (old.0, new.0)).unzip();
        Ok(df!("old" => old, "new" => new)?)
    }

    pub fn unmatched_old(&self) -> impl Iterator<Item = OldFn> {
        self.of_old.ids().filter(|&old| self.get(old).is_none())
    }

    pub fn unmatched_new(&self) -> impl Iterator<Item = NewFn> {
        self.of_new.ids().filter(|&new| self.old_of(new).is_none())
    }

    /// The candidates that lost.
    pub fn rivals(&self, old: OldFn) -> impl Iterator<Item = NewFn> {
        self.candidates[old].iter().copied().filter(move |&new| Some(new) != self.new_of(old))
    }

    /// Only the first few are kept.
    pub fn note_candidate(&mut self, old: OldFn, new: NewFn) {
        let known = &mut self.candidates[old];
        if known.len() <= RIVALS_KEPT && !known.contains(&new) {
            known.push(new);
        }
    }

    /// A new function that is taken keeps its first old one as its own, and the others are folded into it.
    pub fn assign(&mut self, old: OldFn, found: Match) {
        self.of_old[old] = Some(found);
        self.of_new[found.new].get_or_insert(old);
    }

    /// Whether no vote may overturn its match.
    pub fn is_pinned(&self, old: OldFn) -> bool {
        self.get(old).is_some_and(|found| found.method == Method::Override || self.old_of(found.new) != Some(old))
    }

    pub fn release(&mut self, old: OldFn) -> Option<Match> {
        let released = self.of_old[old].take()?;
        self.of_new[released.new] = None;
        Some(released)
    }

    pub fn update_anchors(&mut self, fids: &Column<OldFn, Fid>) {
        self.anchors = self.pairs().map(|(old, new)| (fids[old], new)).collect();
    }
}
