//! The options of every command that matches functions.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::binary::{Binary, OpenOptions};
use crate::matching::{MatchOptions, Stage};
use crate::profile::Profile;
use crate::repair::{Inputs, ProfileFiles, Rows};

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
    /// The llvm-bolt release to write for, 19 or 22 [default: the one that the profile points to]
    #[arg(long, value_name = "N", value_parser = bolt_version)]
    pub bolt_version: Option<u32>,
    /// Where to look for the debug files of stripped binaries (repeatable)
    #[arg(long, value_name = "DIR")]
    pub debug_dir: Vec<PathBuf>,
}

pub fn bolt_version(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|version| [19, 22].contains(version)).ok_or("the supported releases are 19 and 22")
}

impl Matching {
    pub fn open_options(&self) -> OpenOptions {
        OpenOptions { debug_dirs: self.debug_dir.clone(), bolt_version: self.bolt_version }
    }

    /// The binary with its profile: as it is if it is fresh, or else repaired.
    pub fn current_profile(&self, binary: &Path, profile: &Path, old: Option<&Path>) -> Result<(Binary, Profile)> {
        let files =
            ProfileFiles { profiles: vec![profile.into()], old_binary: old.map(Into::into), ..Default::default() };
        let inputs = Inputs::open(binary, &[files], &self.open_options())?;
        let repair = inputs.repair_with(&self.match_options(), Rows::Functions)?;
        super::warn(&repair.warnings);
        repair.refusal().map_or(Ok((inputs.binary, repair.profile)), |refusal| Err(refusal.into()))
    }

    pub fn match_options(&self) -> MatchOptions {
        MatchOptions {
            skip_stages: self.skip_stage.clone(),
            ignore_hash: self.ignore_hash,
            name_distance: self.name_distance,
        }
    }
}
