//! Which new function each profiled function has become.

mod frames;
mod position;
mod revise;
mod settle;
mod sides;
mod stages;
mod stubs;
pub(crate) mod traits;

use anyhow::Result;
pub(crate) use revise::{Vote, revise};
use serde::{Deserialize, Serialize};
pub(crate) use settle::Matches;
use settle::Ties;
pub(crate) use sides::Sides;

/// A matching stage, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Stage {
    NameAndHash,
    StableNameAndHash,
    Name,
    Hash,
    CallGraph,
    SimilarName,
    Content,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::NameAndHash => "name_and_hash",
            Self::StableNameAndHash => "stable_name_and_hash",
            Self::Name => "name",
            Self::Hash => "hash",
            Self::CallGraph => "call_graph",
            Self::SimilarName => "similar_name",
            Self::Content => "content",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchOptions {
    pub skip_stages: Vec<Stage>,
    /// Compare block counts where function hashes would be compared.
    pub ignore_hash: bool,
    /// The most edits between similar names; 20 if `None`.
    pub name_distance: Option<usize>,
}

impl MatchOptions {
    pub(crate) fn runs(&self, stage: Stage) -> bool {
        !self.skip_stages.contains(&stage)
    }
}

/// Each round of the call graph stage reaches one call further from what is already matched.
const CALL_GRAPH_ROUNDS: usize = 16;

pub(crate) fn match_functions(sides: &Sides) -> Result<Matches> {
    let mut matches = Matches::new(sides);
    let mut run = |stage: Stage, propose: stages::Propose, ties: Ties| -> Result<usize> {
        if !sides.options.runs(stage) || matches.unmatched_old().next().is_none() {
            return Ok(0);
        }
        let proposal = propose(sides, &matches)?;
        matches.note_crowded(stage, proposal.crowded);
        Ok(matches.settle(sides, stage.name(), proposal.candidates, ties))
    };
    run(Stage::NameAndHash, stages::name_and_hash::propose, Ties::Decline)?;
    run(Stage::StableNameAndHash, stages::stable_name_and_hash::propose, Ties::Decline)?;
    run(Stage::Name, stages::name::propose, Ties::Decline)?;
    run(Stage::Hash, stages::hash::propose, Ties::Decline)?;
    for _ in 0..CALL_GRAPH_ROUNDS {
        if run(Stage::CallGraph, stages::call_graph::propose, Ties::Decline)? == 0 {
            break;
        }
    }
    run(Stage::SimilarName, stages::similar_name::propose, Ties::Decline)?;
    run(Stage::Content, stages::content::propose, Ties::Decline)?;
    run(Stage::Name, stages::name::propose_leftovers, Ties::Break)?;

    Ok(matches)
}
