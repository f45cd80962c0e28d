//! A target's files and job: globs expanded, sizes known, and a key that changes when any of it does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::xxh3_128;

use super::job::{ClusterFiles, InputId, RepairJob, SampleFiles, SourceFiles};
use super::manifest::{ProfileSpec, TargetSpec};
use crate::binary::{self, OpenOptions};
use crate::lake::{self, Location, Stamp};
use crate::support::Problem;
use crate::support::files;

/// A worker's memory before it reads anything, and how much it needs for each byte of input. On the programs
/// in `docs/figures.md` the estimate is above the measured peak.
const WORKER_BYTES: u64 = 96 << 20;
const BYTES_PER_INPUT_BYTE: u64 = 4;

pub(super) struct Input {
    pub location: Location,
    pub stamp: Stamp,
}

pub(super) struct Plan {
    pub job: RepairJob,
    pub inputs: Vec<Input>,
    pub debug_dirs: Vec<PathBuf>,
}

#[derive(Default)]
struct Inputs {
    list: Vec<Input>,
    ids: BTreeMap<Location, InputId>,
}

impl Inputs {
    fn add(&mut self, location: &Location) -> Result<InputId> {
        if !self.ids.contains_key(location) {
            self.list.push(Input { location: location.clone(), stamp: location.stamp()? });
            self.ids.insert(location.clone(), InputId(self.list.len() - 1));
        }
        Ok(self.ids[location])
    }

    fn add_optional(&mut self, location: &Option<Location>) -> Result<Option<InputId>> {
        location.as_ref().map(|location| self.add(location)).transpose()
    }

    fn add_source(&mut self, spec: &ProfileSpec) -> Result<SourceFiles> {
        let mut files = Vec::new();
        for (folder, pattern) in &spec.files {
            files.extend(expand(folder, pattern)?);
        }
        // A file that two patterns match is counted once.
        files.sort();
        files.dedup();
        Ok(SourceFiles {
            profiles: files.iter().map(|file| self.add(file)).collect::<Result<_>>()?,
            old_binary: self.add_optional(&spec.old_binary)?,
            bolted_binary: self.add_optional(&spec.bolted_binary)?,
            weight: spec.weight,
        })
    }
}

fn expand(folder: &Location, pattern: &str) -> Result<Vec<Location>> {
    if !pattern.contains(['*', '?', '[']) {
        return Ok(vec![folder.join(pattern)]);
    }
    let files = folder.glob(pattern)?;
    let unmatched = Problem::new("unreadable_input", "no file matches this pattern", "check the path");
    ensure!(!files.is_empty(), folder.join(pattern).blame(unmatched));
    Ok(files)
}

impl Plan {
    pub fn new(spec: &TargetSpec) -> Result<Self> {
        let mut inputs = Inputs::default();
        let binary = inputs.add(&spec.binary)?;
        let sources = spec.profiles.iter().map(|profile| inputs.add_source(profile)).collect::<Result<_>>()?;
        let (clusters, samples) = (inputs.add_optional(&spec.clusters)?, inputs.add_optional(&spec.samples)?);
        let symbol_order = inputs.add_optional(&spec.symbol_order)?;
        let old_binary = if clusters.or(samples).is_some() { inputs.add_optional(&spec.old_binary)? } else { None };
        let bolted_binary = if samples.is_some() { inputs.add_optional(&spec.bolted_binary)? } else { None };
        let job = RepairJob {
            binary,
            sources,
            clusters: clusters.zip(old_binary).map(|(clusters, old_binary)| ClusterFiles {
                clusters,
                symbol_order,
                old_binary,
            }),
            samples: samples.map(|samples| SampleFiles { samples, old_binary, bolted_binary }),
            output_format: spec.output_format,
            all_functions: spec.all_functions,
            matching: spec.matching.clone(),
            bolt_version: spec.opening.bolt_version,
        };
        Ok(Self { job, inputs: inputs.list, debug_dirs: spec.opening.debug_dirs.clone() })
    }

    pub fn memory_estimate(&self) -> u64 {
        // The files of one build are summed a few at a time, so only the largest counts.
        let size = |id: &InputId| self.inputs[id.0].stamp.size;
        let summed = self.job.sources.iter().map(|source| {
            source.profiles.iter().map(size).sum::<u64>() - source.profiles.iter().map(size).max().unwrap_or(0)
        });
        let all: u64 = self.inputs.iter().map(|input| input.stamp.size).sum();
        WORKER_BYTES + BYTES_PER_INPUT_BYTE * all.saturating_sub(summed.sum())
    }

    /// For each input, text that stands for its content: a file's digest, or an object's ETag, which needs no download.
    pub fn content_tags(&self) -> Result<Vec<String>> {
        let tag = |input: &Input| match &input.location {
            Location::Local(path) => digest(path),
            Location::S3 { .. } => Ok(input.stamp.version.clone()),
        };
        self.inputs.iter().map(tag).collect()
    }

    /// File names count, as outputs quote them. Folders do not, so a build that was only copied is not redone.
    pub fn cache_key(&self, program_version: &str, tags: &[String]) -> Result<String> {
        let names: Vec<_> = self.inputs.iter().map(|input| input.location.file_name()).collect();
        let everything = serde_json::to_vec(&(program_version, &self.job, names, tags, self.debug_tags()?))?;
        Ok(format!("{:032x}", xxh3_128(&everything)))
    }

    /// Separate debug files are inputs too, though the manifest does not name them.
    fn debug_tags(&self) -> Result<Vec<Option<String>>> {
        let options = OpenOptions { debug_dirs: self.debug_dirs.clone(), bolt_version: None };
        let tag = |id: InputId| match &self.inputs[id.0].location {
            Location::Local(path) => binary::debug_file(path, &options).map(|file| digest(&file)).transpose(),
            Location::S3 { .. } => Ok(Some(format!("{:?}", self.debug_dirs))),
        };
        self.job.old_binaries().chain([self.job.binary]).map(tag).collect()
    }

    /// A result must not be kept under the key of files that it did not read.
    pub fn check_unchanged(&self) -> Result<()> {
        for Input { location, stamp } in &self.inputs {
            let changed = Problem::new("input_changed", "was rewritten during the run", "run this target again");
            ensure!(location.stamp()? == *stamp, location.blame(changed));
        }
        Ok(())
    }
}

pub(super) fn digest(path: &Path) -> Result<String> {
    Ok(lake::digest(path).map_err(|error| files::unreadable(path, &error))?)
}
