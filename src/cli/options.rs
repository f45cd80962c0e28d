//! The options of every command that matches functions.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::values::address;
use crate::binary::{Binary, OpenOptions, RELEASES};
use crate::builds::{Builds, Place};
use crate::matching::{MatchOptions, Overrides, Stage};
use crate::repair::{Inputs, ProfileFiles, Repair, Rows, Verdict};
use crate::support::Deadline;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Matching")]
pub struct Matching {
    /// Leave a function-matching stage out (repeatable)
    #[arg(long, value_name = "NAME")]
    pub skip_stage: Vec<Stage>,
    /// Compare block counts instead of function hashes
    #[arg(long)]
    pub ignore_hash: bool,
    /// The most edits between two similar names; 0 allows none [default: 20]
    #[arg(long, value_name = "N")]
    pub name_distance: Option<usize>,
    /// A YAML list of {old: NAME, new: NAME} that outranks all matching; `new: null` drops the function
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
    /// The llvm-bolt release to write for, 18 to 23 [default: the one that the profile points to]
    #[arg(long, value_name = "N", value_parser = bolt_version)]
    pub bolt_version: Option<u32>,
    /// Where to look for the debug files of stripped binaries (repeatable)
    #[arg(long, value_name = "DIR")]
    pub debug_dir: Vec<PathBuf>,
    /// Where to find old binaries and debug files by build id: a folder, an s3:// URL or a debuginfod server (repeatable)
    #[arg(long, value_name = "DIR|URL", value_parser = address::<Place>())]
    pub builds: Vec<Place>,
}

pub fn bolt_version(text: &str) -> Result<u32, &'static str> {
    let refusal = "the supported releases are 18 to 23; for an older one, write fdata";
    text.parse().ok().filter(|version| RELEASES.contains(version)).ok_or(refusal)
}

impl Matching {
    /// Opens a binary, with its debug file.
    pub fn open(&self, binary: &Path) -> Result<Binary> {
        Binary::open(binary, &self.find_builds(binary, &mut [])?)
    }

    /// Opens a binary and its profiles, with the builds that those were recorded on.
    pub fn inputs(&self, binary: &Path, recordings: &[ProfileFiles]) -> Result<Inputs> {
        let mut recordings = recordings.to_vec();
        let options = self.find_builds(binary, &mut recordings)?;
        Inputs::open(binary, &recordings, &options)
    }

    fn find_builds(&self, binary: &Path, recordings: &mut [ProfileFiles]) -> Result<OpenOptions> {
        let (builds, mut warnings) = (Builds::new(None), Vec::new());
        let found = builds.search(&self.builds, Deadline::never()).complete(binary, recordings, &mut warnings)?;
        super::warn(&warnings);
        Ok(OpenOptions { debug_dirs: [self.debug_dir.clone(), found].concat(), bolt_version: self.bolt_version })
    }

    /// The binary with its profile: as it is if it is fresh, or else repaired.
    pub fn current_profile(&self, binary: &Path, profile: &Path, old: Option<&Path>) -> Result<(Binary, Repair)> {
        let files =
            ProfileFiles { profiles: vec![profile.into()], old_binary: old.map(Into::into), ..Default::default() };
        let inputs = self.inputs(binary, &[files])?;
        let repair = inputs.repair_with(&self.match_options()?, Rows::Functions)?;
        super::warn(&repair.warnings);
        repair.refusal().map_or(Ok(()), Err)?;
        if repair.verdict > Verdict::Repaired {
            super::note(format_args!("{}: {}: {}", profile.display(), repair.verdict.name(), repair.verdict_reason));
        }
        Ok((inputs.binary, repair))
    }

    pub fn match_options(&self) -> Result<MatchOptions> {
        let overrides = self.overrides.as_deref().map(Overrides::read).transpose()?.unwrap_or_default();
        let Self { ignore_hash, name_distance, .. } = *self;
        Ok(MatchOptions { skip_stages: self.skip_stage.clone(), ignore_hash, name_distance, overrides })
    }
}
