//! The inputs of a repair.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::{Repair, Rows};
use crate::binary::{Binary, OpenOptions};
use crate::matching::MatchOptions;
use crate::model::Model;
use crate::profile::{self, Builds, Hashes, Loaded, Parsed, Profile, release};
use crate::support::Problem;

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
    /// For whoever writes YAML, if `bolt_version` is `None` because nothing tells.
    pub assumed_release: Option<Problem>,
    unknown_release: Option<Problem>,
}

impl Inputs {
    /// Reads the new binary, and the files of each recording.
    pub fn open(binary: &Path, recordings: &[ProfileFiles], options: &OpenOptions) -> Result<Self> {
        // The model is parsed while the files are.
        rayon::spawn(|| _ = Model::current());
        let read = || recordings.par_iter().map(|files| profile::read(&files.profiles)).collect::<Vec<_>>();
        let (builds, parsed) = rayon::join(|| Opened::new(binary, recordings, options), read);
        let (mut builds, parsed) = (builds?, parsed.into_iter().collect::<Result<Vec<Parsed>>>()?);

        let first_yaml = parsed.iter().enumerate().find_map(|(row, parsed)| Some((row, parsed.yaml()?)));
        let written_by = match first_yaml {
            Some((row, (_, profile))) => release::detect(profile, builds.nearest_to(row), options.bolt_version),
            None => Err("only a YAML profile tells which llvm-bolt is in use"),
        };
        let given = options.bolt_version;
        let options = OpenOptions { bolt_version: given.or(written_by.ok()), ..options.clone() };
        if options.bolt_version.is_some_and(|release| release != builds.new.release()) {
            builds = Opened::new(binary, recordings, &options)?;
        }
        let (mut unknown_release, mut other_release) = (None, None);
        if let Some((row, (path, profile))) = first_yaml {
            if given.is_none() {
                let is_profiled_build = builds.old[row].is_some() || profile::fits_throughout(profile, &builds.new);
                let known = release::check_known(profile, builds.nearest_to(row), is_profiled_build);
                unknown_release = known.err().map(|problem| problem.in_file(path));
            }
            other_release = release::mismatch(written_by.ok(), given).map(|warning| warning.in_file(path));
        }

        let mut sources = Vec::new();
        for ((parsed, files), mut old_binary) in parsed.into_iter().zip(recordings).zip(builds.old) {
            // Hashes that cannot be compared would make a profile of this very build look stale.
            let needs_restating = |(_, profile): (_, &Profile)| {
                let header = &profile.header;
                (header.hashes != Hashes::Xxh3 || header.dfs_order || other_release.is_some())
                    && profile::fits_throughout(profile, &builds.new)
            };
            if old_binary.is_none() && parsed.yaml().is_some_and(needs_restating) {
                old_binary = Some(Binary::open(binary, &options)?);
            }
            sources.push(Source::resolve(parsed, files, old_binary, &builds.new)?);
        }
        if let Some(first) = sources.first_mut() {
            first.loaded.warnings.extend(other_release);
        }
        let assumed_release = if given.is_none() { written_by.err().map(release::assumed) } else { None };
        Ok(Self { binary: builds.new, sources, bolt_version: options.bolt_version, assumed_release, unknown_release })
    }

    /// Carries each source onto the binary and sums them.
    pub fn repair(&self, options: &MatchOptions) -> Result<Repair> {
        self.repair_with(options, Rows::FunctionsAndBlocks)
    }

    pub(crate) fn repair_with(&self, options: &MatchOptions, rows: Rows) -> Result<Repair> {
        if let (Some(problem), false) = (&self.unknown_release, options.ignore_hash) {
            return Err(problem.clone().into());
        }
        super::repair(&self.binary, &self.sources, options, rows)
    }
}

/// The new binary, and each recording's old one.
struct Opened {
    new: Binary,
    old: Vec<Option<Binary>>,
}

impl Opened {
    fn new(binary: &Path, recordings: &[ProfileFiles], options: &OpenOptions) -> Result<Self> {
        let open_old =
            |files: &ProfileFiles| files.old_binary.as_ref().map(|old| Binary::open(old, options)).transpose();
        let (new, old) =
            rayon::join(|| Binary::open(binary, options), || recordings.par_iter().map(open_old).collect::<Vec<_>>());
        let new = new?;
        new.require_symbols()?;
        Ok(Self { new, old: old.into_iter().collect::<Result<_>>()? })
    }

    /// The build whose code is most like that of a recording.
    fn nearest_to(&self, recording: usize) -> &Binary {
        self.old[recording].as_ref().unwrap_or(&self.new)
    }
}

impl Source {
    fn resolve(mut parsed: Parsed, recording: &ProfileFiles, old_binary: Option<Binary>, new: &Binary) -> Result<Self> {
        parsed.place_samples(|samples| {
            crate::source::place_sample_profile(samples, old_binary.as_ref().unwrap_or(new))
        })?;
        let mut loaded =
            parsed.resolve(Builds { new, old: old_binary.as_ref(), bolted: recording.bolted_binary.as_deref() })?;
        loaded.warnings.extend(undecoded_functions(&loaded.profile, new));
        let path = recording.profiles.first().cloned().unwrap_or_default();
        Ok(Self { path, loaded, old_binary, weight: recording.weight.unwrap_or(1.0) })
    }
}

/// The warning for functions that have blocks in the profile, and code that we cannot read in the binary.
fn undecoded_functions(profile: &Profile, new: &Binary) -> Option<Problem> {
    let with_blocks = profile.functions.par_iter().filter(|function| !function.blocks.is_empty());
    let found = with_blocks.filter_map(|function| new.find(&function.name).map(|id| (id, new.function(id))));
    let undecoded: Vec<_> =
        found.filter(|&(id, function)| !function.is_plt_stub && new.any_cfg(id).is_none()).collect();
    let cause = format!(
        "{} profiled functions, among them `{}`, have code that cannot be decoded, such as APX, and get no counts",
        undecoded.len(),
        undecoded.first()?.1.name,
    );
    Some(
        Problem::new("undecoded_functions", cause, "optimise such a build with a profile of its own")
            .in_file(new.path()),
    )
}
