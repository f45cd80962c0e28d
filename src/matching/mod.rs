//! Which new function each profiled function has become.

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchOptions {
    pub skip_stages: Vec<Stage>,
    /// Compare block counts where function hashes would be compared.
    pub ignore_hash: bool,
    /// The most edits between similar names.
    pub name_distance: Option<usize>,
}
