//! From files in any format to one profile.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bad_files::BadFiles;
use super::fdata::{self, Fdata, Pattern};
use super::input::{Input, Waiting};
use super::llvm_sample::{self, SampleProfile};
use super::perf::{self, Image};
use super::traces::Traces;
use super::{Builds, Loaded, Profile, Sampled, aggregated, place, sum, text, yaml};
use crate::support::Problem;

/// Among many files, it pays to learn the lines of the first few.
const FILES_PER_EXAMPLE: usize = 8;
const MOST_EXAMPLES: usize = 6;

/// Files that are parsed and summed, but not yet tied to a binary. Each format's sum is kept with its first file.
#[derive(Default)]
pub struct Parsed {
    yaml: Option<(PathBuf, Loaded)>,
    fdata: Option<(PathBuf, Fdata)>,
    /// Not read yet, since their addresses mean nothing without the binary.
    waiting: Vec<(PathBuf, Waiting, AddressReader)>,
    traces: Option<(PathBuf, Traces)>,
    /// By source line, and then as [`Self::place_samples`] has put them on blocks.
    samples: Option<(PathBuf, SampleProfile)>,
    placed_samples: Option<(PathBuf, Loaded)>,
    bad_files: BadFiles,
    warnings: Vec<Problem>,
}

type AddressReader = fn(Input, &Image, &mut Vec<Problem>) -> Result<Traces, Problem>;

enum Content {
    Yaml(Loaded),
    Fdata(Fdata),
    Addresses(Waiting, AddressReader),
    Traces(Traces),
    Samples(SampleProfile),
}

/// Reads and sums the files of one build, in any format.
pub fn load(paths: &[PathBuf], builds: Builds) -> Result<Loaded> {
    read(paths)?.resolve(builds)
}

/// The part of [`load`] that needs no binary, so that it can run while they are opened.
pub fn read(paths: &[PathBuf]) -> Result<Parsed> {
    let mut seen = FxHashSet::default();
    let distinct = paths.iter().filter(|&path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    let files: Vec<_> = distinct.map(|path| (path.clone(), ())).collect();
    let mut parsed = Parsed { bad_files: BadFiles::among(files.len()), ..Parsed::default() };
    let examples = files[..(files.len() / FILES_PER_EXAMPLE).min(MOST_EXAMPLES)].iter();
    // Any fault in one is reported when it is read in its turn.
    let examples = examples.filter_map(|(path, ())| starts_as(path, fdata::recognises)?.into_text().ok());
    let examples: Vec<_> = examples.collect();
    let examples: Vec<&[u8]> = examples.iter().map(|text| &**text).collect();
    let pattern = (!examples.is_empty()).then(|| Arc::new(Pattern::of(&examples)));
    parsed.add_all(files, |path, (), warnings| read_file(path, pattern.as_ref(), warnings))?;
    Ok(parsed)
}

/// `None` unless it is a regular file with such a first line.
fn starts_as(path: &Path, recognises: fn(&[u8]) -> bool) -> Option<Input> {
    let input = path.is_file().then(|| Input::open(path))?.ok()?;
    text::content_lines(input.start())
        .next()
        .filter(|(_, line)| recognises(line) && !perf::is_certain(input.start()))?;
    Some(input)
}

/// Whether a file has the format that [`super::save`] would write under its name.
pub(crate) fn has_format_of_its_name(path: &Path) -> bool {
    starts_as(path, if super::is_fdata(path) { fdata::recognises } else { yaml::recognises }).is_some()
}

pub(crate) fn is_sample_profile(path: &Path) -> bool {
    starts_as(path, llvm_sample::recognises).is_some()
}

fn read_file(path: &Path, pattern: Option<&Arc<Pattern>>, warnings: &mut Vec<Problem>) -> Result<Content, Problem> {
    let input = Input::open(path)?;
    let start = input.start();
    let Some((at, first_line)) = text::content_lines(start).next() else { return Err(text::no_records()) };
    // perf's lines may start with any process's name or number, and so like any other format.
    if perf::is_certain(start) {
        return Ok(Content::Addresses(input.set_aside(), perf::traces));
    }
    if let Some(problem) = llvm_sample::refusal(start) {
        return Err(problem);
    }
    if yaml::recognises(first_line) {
        return Ok(Content::Yaml(yaml::read(&input.into_text()?)?));
    }
    text::check_line_ends(first_line)?;
    if fdata::recognises(first_line) {
        Ok(Content::Fdata(Fdata::read(&input.into_text()?, pattern, warnings)?))
    } else if llvm_sample::recognises(first_line) {
        Ok(Content::Samples(llvm_sample::read(&input.into_text()?, warnings)?))
    } else if aggregated::recognises(first_line) {
        Ok(Content::Addresses(input.set_aside(), aggregated::read))
    } else if perf::recognises(start) {
        Ok(Content::Addresses(input.set_aside(), perf::traces))
    } else {
        Err(text::unknown_format(start, at))
    }
}

fn add_to<T>(
    total: &mut Option<(PathBuf, T)>,
    path: &Path,
    more: T,
    add: impl FnOnce(&mut T, T) -> Result<(), Problem>,
) -> Result<(), Problem> {
    match total {
        Some((_, total)) => return add(total, more).map_err(|problem| problem.in_file(path)),
        None => *total = Some((path.to_owned(), more)),
    }
    Ok(())
}

fn add_loaded(total: &mut Loaded, part: Loaded) -> Result<(), Problem> {
    total.unplaced.extend(part.unplaced);
    total.moved.extend(part.moved);
    sum::add(&mut total.profile, part.profile)
}

impl Parsed {
    /// Adds the files in their order, so that a message always names the same one, while the next are being read.
    fn add_all<T: Send>(
        &mut self,
        files: Vec<(PathBuf, T)>,
        read: impl Fn(&Path, T, &mut Vec<Problem>) -> Result<Content, Problem> + Sync,
    ) -> Result<(), Problem> {
        let mut files = files.into_iter();
        let mut read_wave = || -> Vec<_> {
            let wave: Vec<_> = files.by_ref().take(4 * rayon::current_num_threads()).collect();
            let contents = wave.into_par_iter().map(|(path, file)| {
                let mut warnings = Vec::new();
                (read(&path, file, &mut warnings), warnings, path)
            });
            contents.collect()
        };
        let mut wave = read_wave();
        while !wave.is_empty() {
            let add = || wave.into_iter().try_for_each(|(content, warnings, path)| self.add(&path, content, warnings));
            let added;
            (added, wave) = rayon::join(add, &mut read_wave);
            added?;
        }
        self.bad_files.check()
    }

    fn add(&mut self, path: &Path, content: Result<Content, Problem>, warnings: Vec<Problem>) -> Result<(), Problem> {
        self.warn(path, warnings);
        match content {
            Ok(Content::Yaml(mut loaded)) => {
                self.warn(path, std::mem::take(&mut loaded.warnings));
                add_to(&mut self.yaml, path, loaded, add_loaded)?;
            }
            Ok(Content::Fdata(fdata)) => add_to(&mut self.fdata, path, fdata, Fdata::add)?,
            Ok(Content::Traces(traces)) => add_to(&mut self.traces, path, traces, Traces::add)?,
            Ok(Content::Samples(more)) => {
                self.samples.get_or_insert_with(|| (path.to_owned(), Default::default())).1.add(more)
            }
            Ok(Content::Addresses(input, reader)) => self.waiting.push((path.to_owned(), input, reader)),
            Err(problem) => self.bad_files.push(problem.in_file(path)),
        }
        Ok(())
    }

    fn warn(&mut self, path: &Path, warnings: Vec<Problem>) {
        self.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(path)));
    }

    /// The sum of the YAML files, with the first of them. No other format has hashes.
    pub fn yaml(&self) -> Option<(&Path, &Profile)> {
        self.yaml.as_ref().map(|(path, loaded)| (path.as_path(), &loaded.profile))
    }

    /// Puts any sample profile on blocks, which takes the alignment of source lines.
    pub(crate) fn place_samples(
        &mut self,
        place: impl FnOnce(&SampleProfile) -> Result<Loaded, Problem>,
    ) -> Result<()> {
        if let Some((path, samples)) = self.samples.take() {
            self.placed_samples = Some((path, place(&samples)?));
        }
        Ok(())
    }

    pub(crate) fn resolve(mut self, builds: Builds) -> Result<Loaded> {
        if let Some((path, _)) = &self.samples {
            let (cause, remedy) = ("is a sample profile, which has no blocks", "convert it with `profmatch repair`");
            return Err(Problem::new("unsupported_profile", cause, remedy).in_file(path).into());
        }
        let bolted = if self.waiting.is_empty() { None } else { builds.bolted };
        let sampled = Sampled::open(builds.old.unwrap_or(builds.new), bolted)?;
        if !self.waiting.is_empty() {
            let image = sampled.image();
            let files = self.waiting.drain(..).map(|(path, input, reader)| (path, (input, reader))).collect();
            self.add_all(files, |_, (input, read), warnings| {
                read(input.resume()?, &image, warnings).map(Content::Traces)
            })?;
        }
        let yaml = self.yaml.take().map(|(path, mut loaded)| match builds.old {
            Some(old) => (path, place::normalise(&mut loaded, old).map(|()| loaded)),
            None => (path, Ok(loaded)),
        });
        let fdata = self.fdata.take().map(|(path, fdata)| match builds.old {
            Some(old) if old.section(".text") != builds.new.section(".text") => {
                (path, place::on_earlier(fdata.into_records(), old))
            }
            Some(old) => (path, place::on_recorded(fdata.into_records(), old)),
            None => (path, Ok(place::by_name(fdata.into_records(), builds.new))),
        });
        let traces = self.traces.take().map(|(path, traces)| (path, traces.place(&sampled)));
        let samples = self.placed_samples.take().map(|(path, loaded)| (path, Ok(loaded)));
        let mut total = None;
        for (path, part) in [yaml, fdata, traces, samples].into_iter().flatten() {
            let mut part = part.map_err(|problem| problem.in_file(&path))?;
            self.warn(&path, std::mem::take(&mut part.warnings));
            add_to(&mut total, &path, part, add_loaded)?;
        }
        let (path, loaded) =
            total.ok_or_else(|| Problem::new("empty_profile", "no profile is given", "name a file"))?;
        let unplaced = loaded.unplaced.iter().map(|&(_, weight)| weight).fold(0, u64::saturating_add);
        sum::check_size(&loaded.profile, unplaced).map_err(|problem| problem.in_file(&path))?;
        Ok(Loaded { warnings: self.bad_files.into_warnings().chain(self.warnings).collect(), ..loaded })
    }
}
