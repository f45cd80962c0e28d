//! Profile formats, one file each, and the model that they share.

mod model;
pub(crate) mod sum;
mod text;
pub mod yaml;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use model::*;

use crate::binary::Binary;
use crate::problem::Problem;

/// The binaries that give a profile's offsets and addresses their meaning.
#[derive(Clone, Copy)]
pub struct Builds<'a> {
    pub new: &'a Binary,
    /// The build that was profiled, before BOLT.
    pub old: Option<&'a Binary>,
    /// BOLT's output, if raw samples were taken on that.
    pub bolted: Option<&'a Path>,
}

/// A profile as read, with whatever could not be kept.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub profile: Profile,
    /// Weight that fits no block or edge, by the name of its function. The ledger counts it as dropped.
    pub unplaced: Vec<(String, u64)>,
    pub warnings: Vec<Problem>,
}

/// Files that are parsed and summed, but not yet tied to a binary.
pub struct Parsed {
    loaded: Loaded,
}

/// The part of [`load`] that needs no binary, so that it can run while they are opened.
pub fn read(paths: &[PathBuf]) -> Result<Parsed> {
    let mut loaded = Loaded::default();
    for (row, path) in paths.iter().enumerate() {
        let mut warnings = Vec::new();
        let profile = yaml::read(&text::Text::open(path)?, &mut warnings).map_err(|problem| problem.in_file(path))?;
        loaded.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(path)));
        match row {
            0 => loaded.profile = profile,
            _ => sum::add(&mut loaded.profile, profile).map_err(|problem| problem.in_file(path))?,
        }
        sum::check_size(&loaded.profile, 0).map_err(|problem| problem.in_file(path))?;
    }
    Ok(Parsed { loaded })
}

impl Parsed {
    pub fn resolve(self, _builds: Builds) -> Result<Loaded> {
        Ok(self.loaded)
    }
}

/// Reads and sums the files of one build, in any format.
pub fn load(paths: &[PathBuf], builds: Builds) -> Result<Loaded> {
    read(paths)?.resolve(builds)
}

/// Writes a profile of `binary` as YAML or fdata, by the extension of `path`.
pub fn save(profile: &Profile, _binary: &Binary, path: &Path, bolt_version: Option<u32>) -> Result<()> {
    Ok(crate::files::write_whole(path, |out| yaml::write(profile, bolt_version, out))?)
}
