//! Profile formats, and the model that they share.
//!
//! YAML speaks of blocks, as the model does. fdata speaks of offsets in functions (`records`), which `place` puts on a
//! binary's blocks. Pre-aggregated text and `perf` speak of addresses (`traces`), which become such records first.

mod aggregated;
mod bad_files;
mod build_id;
mod counts;
mod fdata;
mod input;
pub mod llvm_sample;
mod load;
mod model;
mod numbers;
pub(crate) mod perf;
mod place;
mod records;
pub mod release;
mod sampled;
pub(crate) mod sum;
mod text;
mod traces;
pub mod yaml;

use std::path::Path;

use anyhow::Result;
pub use build_id::recorded_build_id;
pub(crate) use counts::scaled;
pub use load::{Parsed, load, read};
pub(crate) use load::{has_format_of_its_name, is_sample_profile};
pub use model::*;
pub(crate) use place::fits_throughout;
pub(crate) use sampled::Sampled;

use crate::binary::Binary;
use crate::support::Problem;
use crate::support::files;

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
    /// The functions whose counts were recorded on other source lines than they have now, and so are not exact.
    pub moved: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Writes a profile of `binary` as fdata if `path` ends in `.fdata`, and otherwise as YAML.
pub fn save(profile: &Profile, binary: &Binary, path: &Path, bolt_version: Option<u32>) -> Result<()> {
    files::write_whole(path, |out| {
        if is_fdata(path) { fdata::write(profile, binary, out) } else { yaml::write(profile, bolt_version, out) }
    })?;
    Ok(())
}

/// Whether [`save`] writes fdata there, which every release of llvm-bolt reads alike.
pub fn is_fdata(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fdata"))
}
