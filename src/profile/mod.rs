//! Profile formats, one file each, and the model that they share.

mod model;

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

/// Reads and sums the files of one build, in any format.
pub fn load(_paths: &[PathBuf], _builds: Builds) -> Result<Loaded> {
    todo!()
}

/// Writes a profile of `binary` as YAML or fdata, by the extension of `path`.
pub fn save(_profile: &Profile, _binary: &Binary, _path: &Path, _bolt_version: Option<u32>) -> Result<()> {
    todo!()
}
