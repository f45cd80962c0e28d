//! One repair from end to end: profiles and a new binary in, a profile and its ledger out.

mod ledger;
mod verdict;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use ledger::*;
pub use verdict::Verdict;

use crate::binary::{Binary, FuncId, OpenOptions};
use crate::matching::MatchOptions;
use crate::problem::Problem;
use crate::profile::{self, Builds, Loaded, Profile};

/// The profile of one build, ready to be carried.
pub struct Source {
    /// The profile's file, for messages.
    pub path: PathBuf,
    pub loaded: Loaded,
    pub old_binary: Option<Binary>,
    /// What each count is multiplied by.
    pub weight: f64,
}

impl Source {
    /// Reads and sums `profiles`, which were all recorded on one build.
    pub fn open(
        profiles: &[PathBuf],
        old_binary: Option<&Path>,
        bolted_binary: Option<&Path>,
        new: &Binary,
        options: &OpenOptions,
    ) -> Result<Self> {
        let old_binary = old_binary.map(|path| Binary::open(path, options)).transpose()?;
        let loaded = profile::load(profiles, Builds { new, old: old_binary.as_ref(), bolted: bolted_binary })?;
        Ok(Self { path: profiles.first().cloned().unwrap_or_default(), loaded, old_binary, weight: 1.0 })
    }
}

pub struct Repair {
    /// A profile of the new binary. Not to be written if [`Repair::refusal`] gives a reason.
    pub profile: Profile,
    pub ledger: Ledger,
    pub verdict: Verdict,
    pub verdict_reason: String,
    pub warnings: Vec<Problem>,
}

impl Repair {
    /// The error to fail with, if the profile is of another program.
    pub fn refusal(&self) -> Option<Problem> {
        todo!()
    }
}

/// Carries each source onto `new` and sums them.
pub fn repair(_new: &Binary, _sources: &[Source], _options: &MatchOptions) -> Result<Repair> {
    todo!()
}

/// The new function that each of these old BOLT names or symbols has become, with no profile to go by.
pub fn carry_names(
    _names: &[&str],
    _old: Option<&Binary>,
    _new: &Binary,
    _options: &MatchOptions,
) -> Result<Vec<Option<FuncId>>> {
    todo!()
}
