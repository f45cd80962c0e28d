//! From files in any format to one profile.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::fdata::{self, Fdata};
use super::text::{self, Text};
use super::traces::Traces;
use super::{Builds, Loaded, Profile, Sampled, aggregated, perf, place, release, sum, yaml};
use crate::binary::OpenOptions;
use crate::support::Problem;

/// Files that are parsed and summed, but not yet tied to a binary. Each format's sum is kept with its first file.
#[derive(Default)]
pub struct Parsed {
    yaml: Option<(PathBuf, Profile)>,
    fdata: Option<(PathBuf, Fdata)>,
    traces: Option<(PathBuf, Traces)>,
    /// Not read yet, since their addresses mean nothing without the binary.
    perf_scripts: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

enum Content {
    Yaml(Profile),
    Fdata(Fdata),
    Traces(Traces),
    PerfScript,
}

/// Reads and sums the files of one build, in any format.
pub fn load(paths: &[PathBuf], builds: Builds) -> Result<Loaded> {
    read(paths)?.resolve(builds)
}

/// The part of [`load`] that needs no binary, so that it can run while they are opened.
pub fn read(paths: &[PathBuf]) -> Result<Parsed> {
    let read_all = |paths: &[PathBuf]| -> Vec<_> { paths.par_iter().map(|path| read_file(path)).collect() };
    let mut parsed = Parsed::default();
    let mut waves = paths.chunks(4 * rayon::current_num_threads());
    let mut wave = waves.next().map(|paths| (paths, read_all(paths)));
    // Files are added in their order, so that a message always names the same one, while the next are being read.
    while let Some((paths, contents)) = wave {
        let add = || {
            paths.iter().zip(contents).try_for_each(|(path, content)| {
                content.and_then(|content| parsed.add(path, content)).map_err(|problem| problem.in_file(path))
            })
        };
        let added;
        (added, wave) = rayon::join(add, || waves.next().map(|paths| (paths, read_all(paths))));
        added?;
    }
    Ok(parsed)
}

fn read_file(path: &Path) -> Result<(Content, Vec<Problem>), Problem> {
    let start = text::start_of(path)?;
    let Some((at, first_line)) = text::content_lines(&start).next() else { return Err(text::no_records()) };
    let mut warnings = Vec::new();
    if yaml::recognises(first_line) {
        return Ok((Content::Yaml(yaml::read(&Text::open(path)?, &mut warnings)?), warnings));
    }
    text::check_line_ends(first_line)?;
    let content = if fdata::recognises(first_line) {
        Content::Fdata(Fdata::read(&Text::open(path)?, &mut warnings)?)
    } else if aggregated::recognises(first_line) {
        Content::Traces(aggregated::read(&Text::open(path)?, &mut warnings)?)
    } else if perf::recognises(&start) {
        Content::PerfScript
    } else {
        return Err(text::unknown_format(&start, at));
    };
    Ok((content, warnings))
}

fn add_to<T>(
    total: &mut Option<(PathBuf, T)>,
    path: &Path,
    more: T,
    add: impl FnOnce(&mut T, T) -> Result<(), Problem>,
) -> Result<(), Problem> {
    match total {
        Some((_, total)) => return add(total, more),
        None => *total = Some((path.to_owned(), more)),
    }
    Ok(())
}

impl Parsed {
    fn add(&mut self, path: &Path, (content, warnings): (Content, Vec<Problem>)) -> Result<(), Problem> {
        self.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(path)));
        match content {
            Content::Yaml(profile) => add_to(&mut self.yaml, path, profile, sum::add),
            Content::Fdata(fdata) => add_to(&mut self.fdata, path, fdata, Fdata::add),
            Content::Traces(traces) => add_to(&mut self.traces, path, traces, Traces::add),
            Content::PerfScript => {
                self.perf_scripts.push(path.to_owned());
                Ok(())
            }
        }
    }

    /// The llvm-bolt release that wrote these files, if they tell. `binary` is the old build or, failing that, the new.
    pub fn bolt_version(&self, binary: &Path, options: &OpenOptions) -> Result<Option<u32>> {
        self.yaml.as_ref().map_or(Ok(None), |(_, profile)| release::of(profile, binary, options))
    }

    pub(crate) fn resolve(mut self, builds: Builds) -> Result<Loaded> {
        let has_addresses = self.traces.is_some() || !self.perf_scripts.is_empty();
        let sampled = Sampled::open(builds.old.unwrap_or(builds.new), builds.bolted.filter(|_| has_addresses))?;
        for path in std::mem::take(&mut self.perf_scripts) {
            let (traces, warnings) = perf::traces(&path, &sampled.image())?;
            self.add(&path, (Content::Traces(traces), warnings)).map_err(|problem| problem.in_file(&path))?;
        }
        let yaml = self.yaml.map(|(path, profile)| {
            let mut loaded = Loaded { profile, ..Loaded::default() };
            (path, builds.old.map_or(Ok(()), |old| place::normalise(&mut loaded, old)).map(|()| loaded))
        });
        let fdata = self.fdata.map(|(path, fdata)| match builds.old {
            Some(old) => (path, place::on_recorded(fdata.into_records(), old)),
            None => (path, Ok(place::on_namesakes(fdata.into_records(), builds.new))),
        });
        let traces = self.traces.map(|(path, traces)| (path, traces.place(&sampled)));
        let mut total = None;
        for (path, part) in [yaml, fdata, traces].into_iter().flatten() {
            let added = part.and_then(|mut part| {
                self.warnings.extend(part.warnings.drain(..).map(|warning| warning.in_file(&path)));
                add_to(&mut total, &path, part, |total, part| {
                    total.unplaced.extend(part.unplaced);
                    sum::add(&mut total.profile, part.profile)
                })
            });
            added.map_err(|problem| problem.in_file(&path))?;
        }
        let (path, loaded) =
            total.ok_or_else(|| Problem::new("empty_profile", "no profile is given", "name a file"))?;
        let unplaced = loaded.unplaced.iter().map(|&(_, weight)| weight).fold(0, u64::saturating_add);
        sum::check_size(&loaded.profile, unplaced).map_err(|problem| problem.in_file(&path))?;
        Ok(Loaded { warnings: self.warnings, ..loaded })
    }
}
