//! The options of every command that matches functions.

use std::path::PathBuf;

use crate::binary::OpenOptions;
use crate::matching::{MatchOptions, Stage};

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

    pub fn match_options(&self) -> MatchOptions {
        MatchOptions {
            skip_stages: self.skip_stage.clone(),
            ignore_hash: self.ignore_hash,
            name_distance: self.name_distance,
        }
    }
}
