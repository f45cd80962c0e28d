//! The inputs of a repair.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::{Repair, Rows};
use crate::binary::{Binary, OpenOptions};
use crate::matching::MatchOptions;
use crate::profile::{self, Builds, FunctionProfile, Hashes, Loaded, Parsed};
use crate::support::Problem;

/// With fewer unchanged functions than this, their hashes prove nothing about the release.
const FEWEST_WITNESSES: usize = 5;

/// The files that were recorded on one build.
#[derive(Clone, Debug, Default)]
pub struct ProfileFiles {
    /// Summed, if there are several.
    pub profiles: Vec<PathBuf>,
    /// The build that was profiled, before BOLT.
    pub old_binary: Option<PathBuf>,
    /// BOLT's output, if raw samples were taken on that.
    pub bolted_binary: Option<PathBuf>,
    /// What each count is multiplied by; 1 if `None`.
    pub weight: Option<f64>,
}

/// The profile of one build, ready to be carried.
pub struct Source {
    /// The profile's file, for messages.
    pub path: PathBuf,
    /// Its counts.
    pub loaded: Loaded,
    /// The build that was profiled.
    pub old_binary: Option<Binary>,
    /// What each count is multiplied by.
    pub weight: f64,
}

/// A new binary and the profiles to carry onto it.
///
/// ```
/// use profmatch::repair::{Inputs, ProfileFiles, Verdict};
///
/// let last_week = ProfileFiles { profiles: vec!["datasets/demo/router/old/profile.yaml".into()], ..Default::default() };
/// let inputs = Inputs::open("datasets/demo/router/new/binary".as_ref(), &[last_week], &Default::default())?;
/// let repair = inputs.repair(&Default::default())?;
/// assert!(repair.verdict > Verdict::Fresh && repair.refusal().is_none());
/// # anyhow::Ok(())
/// ```
pub struct Inputs {
    /// The build to make a profile for.
    pub binary: Binary,
    /// One for each profiled build.
    pub sources: Vec<Source>,
    /// The llvm-bolt release to write for: the one asked for, or else the one that wrote the first profile.
    pub bolt_version: Option<u32>,
    is_release_given: bool,
}

impl Inputs {
    /// Reads the new binary, and the files of each recording.
    pub fn open(binary: &Path, recordings: &[ProfileFiles], options: &OpenOptions) -> Result<Self> {
        let open_all = |options: &OpenOptions| {
            let open_old =
                |files: &ProfileFiles| files.old_binary.as_ref().map(|old| Binary::open(old, options)).transpose();
            rayon::join(|| Binary::open(binary, options), || recordings.par_iter().map(open_old).collect::<Vec<_>>())
        };
        let read = || recordings.par_iter().map(|files| profile::read(&files.profiles)).collect::<Vec<_>>();
        let ((opened, mut old_binaries), parsed) = rayon::join(|| open_all(options), read);
        let (mut opened, parsed) = (opened?, parsed.into_iter().collect::<Result<Vec<Parsed>>>()?);
        let mut found = options.clone();
        if let (None, Some((first, files))) = (options.bolt_version, parsed.iter().zip(recordings).next()) {
            found.bolt_version = first.bolt_version(files.old_binary.as_deref().unwrap_or(binary), options)?;
            if found.bolt_version == Some(19) {
                let again = open_all(&found);
                (opened, old_binaries) = (again.0?, again.1);
            }
        }
        let all = parsed.into_iter().zip(recordings).zip(old_binaries);
        let sources =
            all.map(|((parsed, files), old)| Source::resolve(parsed, files, old?, &opened)).collect::<Result<_>>()?;
        Ok(Self {
            binary: opened,
            sources,
            bolt_version: found.bolt_version,
            is_release_given: options.bolt_version.is_some(),
        })
    }

    /// Carries each source onto the binary and sums them.
    pub fn repair(&self, options: &MatchOptions) -> Result<Repair> {
        self.repair_with(options, Rows::FunctionsAndBlocks)
    }

    pub(crate) fn repair_with(&self, options: &MatchOptions, rows: Rows) -> Result<Repair> {
        if !self.is_release_given && !options.ignore_hash {
            self.sources.iter().try_for_each(|source| source.check_release(&self.binary))?;
        }
        super::repair(&self.binary, &self.sources, options, rows)
    }
}

impl Source {
    fn resolve(parsed: Parsed, recording: &ProfileFiles, old_binary: Option<Binary>, new: &Binary) -> Result<Self> {
        let loaded =
            parsed.resolve(Builds { new, old: old_binary.as_ref(), bolted: recording.bolted_binary.as_deref() })?;
        let path = recording.profiles.first().cloned().unwrap_or_default();
        Ok(Self { path, loaded, old_binary, weight: recording.weight.unwrap_or(1.0) })
    }

    /// A release that hashes in another way than ours would drop all that we write.
    fn check_release(&self, new: &Binary) -> Result<(), Problem> {
        let profile = &self.loaded.profile;
        if profile.header.hashes != Hashes::Xxh3 || profile.header.dfs_order {
            return Ok(());
        }
        let hash_agrees = |function: &FunctionProfile| {
            let cfg =
                new.cfg(new.find(&function.name)?).filter(|cfg| cfg.blocks.len() == function.block_count as usize)?;
            let is_unchanged = function.blocks.iter().all(|listed| {
                let block = &cfg.blocks[listed.index as usize];
                (block.instruction_count, block.offset as u16) == (listed.instructions, listed.hash.offset())
            });
            (is_unchanged && function.blocks.len() > 1)
                .then(|| [cfg.hash, cfg.strict_mode_hash].contains(&function.hash))
        };
        let agreements: Vec<bool> = profile.functions.par_iter().filter_map(hash_agrees).collect();
        let (unchanged, differing) = (agreements.len(), agreements.iter().filter(|&&agrees| !agrees).count());
        if unchanged < FEWEST_WITNESSES || 2 * differing <= unchanged {
            return Ok(());
        }
        let cause = format!(
            "is from an unknown release of llvm-bolt: {differing} of its {unchanged} unchanged functions have other hashes than 19 and 22 give"
        );
        Err(Problem::new("unknown_bolt_release", cause, "name the release to write for with --bolt-version 19 or 22")
            .in_file(&self.path))
    }
}
