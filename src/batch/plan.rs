//! A target's files and job: globs expanded, builds looked up, sizes known.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::hold::Gates;
use super::job::{ClusterFiles, InputId, RepairJob, SampleFiles, SourceFiles};
use super::manifest::{ProfileSpec, TargetSpec};
use super::problem_of;
use crate::binary::{self, OpenOptions};
use crate::builds::{Builds, Identity, Search};
use crate::lake::{DiagnosticRow, Severity};
use crate::store::{Globs, Location, Stamp, is_pattern};
use crate::support::{Deadline, Problem};

/// A worker's memory before it reads anything, and how much it needs for each byte of input. On the programs
/// in `docs/figures.md` the estimate is above the measured peak.
const WORKER_BYTES: u64 = 96 << 20;
const BYTES_PER_INPUT_BYTE: u64 = 4;

#[derive(Clone)]
pub(super) struct Input {
    pub location: Location,
    pub stamp: Stamp,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub job: RepairJob,
    pub inputs: Vec<Input>,
    /// How many of those the first of profiles, clusters and samples needs.
    first_inputs: usize,
    pub debug_dirs: Vec<PathBuf>,
    /// Those that the worker may read. They are inputs too, though the manifest does not name them.
    pub debug_files: Vec<PathBuf>,
    pub gates: Gates,
    pub timeout: Duration,
    /// Of inputs that the job does without.
    pub diagnostics: Vec<DiagnosticRow>,
}

struct Planner<'a> {
    spec: &'a TargetSpec,
    globs: &'a Globs,
    search: Search<'a>,
    deadline: Deadline,
    inputs: Vec<Input>,
    ids: BTreeMap<Location, InputId>,
    /// The profiles that are spoken for, which no glob may match again.
    taken: BTreeSet<Location>,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Plan {
    pub fn new(spec: &TargetSpec, globs: &Globs, builds: &Builds) -> Result<Self> {
        let deadline = Deadline::after(spec.timeout);
        let named = spec.profiles.iter().flat_map(|profile| &profile.files).filter(|(_, path)| !is_pattern(path));
        let taken = named.map(|(folder, path)| folder.join(path).canonical()).collect();
        let (inputs, ids, errors, warnings) = Default::default();
        let search = builds.search(&spec.builds, deadline);
        Planner { spec, globs, search, deadline, inputs, ids, taken, errors, warnings }.plan()
    }

    /// `None` if it has no other.
    pub fn first_input_only(&self) -> Option<Self> {
        if self.first_inputs == self.inputs.len() {
            return None;
        }
        let mut plan = self.clone();
        plan.inputs.truncate(self.first_inputs);
        plan.job.samples = None;
        if !plan.job.sources.is_empty() {
            plan.job.clusters = None;
        }
        Some(plan)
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
}

impl Planner<'_> {
    fn plan(mut self) -> Result<Plan> {
        let spec = self.spec;
        let binary = self.add(&spec.binary)?;
        let overrides = self.add_optional(&spec.overrides)?;
        let mut sources = Vec::new();
        for profile in &spec.profiles {
            sources.extend(self.add_source(profile)?);
        }
        let mut first_inputs = (!sources.is_empty()).then_some(self.inputs.len());
        let clusters = self.add_part(&mut first_inputs, Self::add_clusters)?;
        let samples = self.add_part(&mut first_inputs, Self::add_samples)?;
        let job = RepairJob {
            binary,
            sources,
            clusters,
            samples,
            output_format: spec.output_format,
            pgo: spec.pgo,
            all_functions: spec.all_functions,
            matching: spec.matching.clone(),
            overrides,
            bolt_version: spec.opening.bolt_version,
        };
        let (mut opening, mut debug_files) = (spec.opening.clone(), Vec::new());
        for id in job.old_binaries().chain([binary]) {
            opening.debug_dirs.extend(self.search.debug_dir(&self.inputs[id.0].location)?);
            debug_files.extend(self.debug_files(&self.inputs[id.0], &opening)?);
        }
        let errors = self.errors.into_iter().map(|problem| DiagnosticRow::new(Severity::Error, problem));
        let warnings = self.warnings.into_iter().map(|problem| DiagnosticRow::new(Severity::Warning, problem));
        Ok(Plan {
            job,
            first_inputs: first_inputs.unwrap_or_default(),
            inputs: self.inputs,
            debug_dirs: opening.debug_dirs,
            debug_files,
            gates: spec.gates,
            timeout: spec.timeout,
            diagnostics: errors.chain(warnings).collect(),
        })
    }

    fn add(&mut self, location: &Location) -> Result<InputId> {
        if !self.ids.contains_key(location) {
            self.inputs.push(Input { location: location.clone(), stamp: location.stamp(self.deadline)? });
            self.ids.insert(location.clone(), InputId(self.inputs.len() - 1));
        }
        Ok(self.ids[location])
    }

    fn add_optional(&mut self, location: &Option<Location>) -> Result<Option<InputId>> {
        location.as_ref().map(|location| self.add(location)).transpose()
    }

    /// A fault in any input but the target's first costs only that input's files.
    fn add_part<Part>(
        &mut self,
        first_inputs: &mut Option<usize>,
        add: fn(&mut Self) -> Result<Option<Part>>,
    ) -> Result<Option<Part>> {
        let before = self.inputs.len();
        match add(self) {
            Ok(Some(part)) => {
                first_inputs.get_or_insert(self.inputs.len());
                Ok(Some(part))
            }
            Err(error) if first_inputs.is_some() => {
                self.inputs.truncate(before);
                self.ids.retain(|_, id| id.0 < before);
                self.errors.push(problem_of(&error));
                Ok(None)
            }
            absent => absent,
        }
    }

    fn add_clusters(&mut self) -> Result<Option<ClusterFiles>> {
        let (Some(clusters), Some(old_binary)) = (&self.spec.clusters, &self.spec.old_binary) else { return Ok(None) };
        let (clusters, symbol_order) = (self.add(clusters)?, self.add_optional(&self.spec.symbol_order)?);
        Ok(Some(ClusterFiles { clusters, symbol_order, old_binary: self.add(old_binary)? }))
    }

    fn add_samples(&mut self) -> Result<Option<SampleFiles>> {
        let Some(samples) = self.add_optional(&self.spec.samples)? else { return Ok(None) };
        let old_binary = self.add_optional(&self.spec.old_binary)?;
        Ok(Some(SampleFiles { samples, old_binary, bolted_binary: self.add_optional(&self.spec.bolted_binary)? }))
    }

    /// `None` if other entries have all of its files.
    fn add_source(&mut self, spec: &ProfileSpec) -> Result<Option<SourceFiles>> {
        let files = self.expand(spec)?;
        let Some(first) = files.first() else { return Ok(None) };
        let profiles = files.iter().map(|file| self.add(file)).collect::<Result<_>>()?;
        let old_binary = match &spec.old_binary {
            None => self.search.old_binary(first, &self.spec.binary, &mut self.warnings)?,
            given => given.clone(),
        };
        let (old_binary, bolted_binary) = (self.add_optional(&old_binary)?, self.add_optional(&spec.bolted_binary)?);
        Ok(Some(SourceFiles { profiles, old_binary, bolted_binary, weight: spec.weight }))
    }

    /// Each file once, however many paths lead to it.
    fn expand(&mut self, spec: &ProfileSpec) -> Result<Vec<Location>> {
        let mut files = BTreeMap::new();
        for (folder, pattern) in &spec.files {
            let whole = folder.join(pattern);
            if !is_pattern(pattern) {
                files.entry(whole.canonical()).or_insert(whole);
                continue;
            }
            let found = self.globs.find(folder, pattern, self.deadline)?;
            let unmatched = Problem::new("unreadable_input", "no file matches this pattern", "check the path");
            ensure!(!found.is_empty(), whole.blame(unmatched));
            for file in found {
                let real = file.canonical();
                if self.taken.insert(real.clone()) {
                    files.insert(real, file);
                }
            }
        }
        if let (true, Some((folder, pattern))) = (files.is_empty(), spec.files.first()) {
            let cause = "matches only files that other entries of `profiles` have, and each counts once";
            self.warnings.push(folder.join(pattern).blame(Problem::new("repeated_input", cause, "remove this entry")));
        }
        Ok(BTreeSet::from_iter(files.into_values()).into_iter().collect())
    }

    fn debug_files(&self, binary: &Input, opening: &OpenOptions) -> Result<Vec<PathBuf>> {
        if let Location::Local(path) = &binary.location {
            return Ok(Vec::from_iter(binary::debug_file(path, opening)));
        }
        if opening.debug_dirs.is_empty() {
            return Ok(Vec::new());
        }
        // Without downloading the binary, these are the files of the names that it is looked for under.
        let Some(identity) = Identity::read(&binary.location, binary.stamp.size, self.deadline)? else {
            return Ok(Vec::new());
        };
        let by_id = identity.build_id.and_then(|id| Some(format!("{}.debug", id.get(2..)?)));
        let by_link = identity.debug_link.and_then(|link| Some(link.rsplit('/').next()?.to_owned()));
        let mut files = Vec::new();
        for folder in &opening.debug_dirs {
            for name in by_id.iter().chain(&by_link) {
                files.extend(self.globs.named(folder, name)?);
            }
        }
        Ok(files)
    }
}
