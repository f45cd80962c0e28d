//! What a worker process is asked to do, and what it answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::hold::Judgement;
use super::manifest::OutputFormat;
use crate::lake::{Table, TargetRow};
use crate::matching::MatchOptions;
use crate::support::Problem;

/// The outputs that come from `clusters`.
pub(super) const CLUSTER_FILES: [&str; 2] = ["clusters.txt", "symbol_order.txt"];

/// The digests of a target's files, by [`InputId`].
pub(super) type Digests = Vec<String>;

/// A position in the list of files that comes with a job. Jobs hold no paths, so that their text can key the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct InputId(pub usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RepairJob {
    pub binary: InputId,
    pub sources: Vec<SourceFiles>,
    pub clusters: Option<ClusterFiles>,
    pub samples: Option<SampleFiles>,
    pub output_format: OutputFormat,
    pub pgo: bool,
    pub all_functions: bool,
    pub matching: MatchOptions,
    pub overrides: Option<InputId>,
    pub bolt_version: Option<u32>,
}

impl RepairJob {
    /// The files that hold counts or layouts.
    pub fn profiles(&self) -> impl Iterator<Item = InputId> {
        let profiles = self.sources.iter().flat_map(|source| source.profiles.iter().copied());
        profiles.chain(self.clusters.iter().map(|it| it.clusters)).chain(self.samples.iter().map(|it| it.samples))
    }

    pub fn old_binaries(&self) -> impl Iterator<Item = InputId> {
        let of_profiles = self.sources.iter().filter_map(|source| source.old_binary);
        of_profiles
            .chain(self.clusters.iter().map(|it| it.old_binary))
            .chain(self.samples.iter().flat_map(|it| it.old_binary))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SourceFiles {
    pub profiles: Vec<InputId>,
    pub old_binary: Option<InputId>,
    pub bolted_binary: Option<InputId>,
    pub weight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ClusterFiles {
    pub clusters: InputId,
    pub symbol_order: Option<InputId>,
    pub old_binary: InputId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SampleFiles {
    pub samples: InputId,
    pub old_binary: Option<InputId>,
    pub bolted_binary: Option<InputId>,
}

/// Scores an earlier repair against a profile that was since recorded on its build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BacktestJob {
    pub truth: SourceFiles,
    pub repaired: InputId,
    /// That build, if it is among tonight's inputs.
    pub build: Option<InputId>,
    pub new_binary: InputId,
    pub bolt_version: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Job {
    Repair(RepairJob),
    Backtest(BacktestJob),
}

/// A worker's standard input.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub job: Job,
    pub inputs: Vec<PathBuf>,
    pub debug_dirs: Vec<PathBuf>,
    /// Where the outputs and the tables' parts go.
    pub folder: PathBuf,
}

/// The answer to a [`RepairJob`], which the cache keeps with the files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The columns that depend only on the inputs' content.
    pub row: TargetRow,
    /// Of the profiles, or else of the clusters.
    pub judgement: Option<Judgement>,
    /// Of clusters that come beside a profile.
    pub clusters_judgement: Option<Judgement>,
    /// Of the inputs that were left out.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// File names, the main output first.
    pub outputs: Vec<String>,
    pub tables: Vec<Table>,
    /// One for each of the job's sources.
    pub recordings: Vec<Recording>,
    /// The inputs as the worker's messages name them.
    pub input_names: Vec<String>,
}

/// What a profile says about the build that it was recorded on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recording {
    pub build_id: Option<String>,
    /// Not a recording at all, but an earlier repair's output.
    pub is_repair: bool,
}

/// The answer to a [`BacktestJob`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Score {
    pub overlap: f64,
    pub gain_kept: Option<f64>,
}
