//! The input of a repair.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::binary::{Binary, OpenOptions};
use crate::profile::{self, Builds, Loaded};

/// The profile of one build, ready to be carried.
pub struct Source {
    /// The profile's file, for messages.
    pub path: PathBuf,
    pub loaded: Loaded,
    pub old_binary: Option<Binary>,
    /// What each count is multiplied by.
    pub weight: f64,
}

impl Source {
    /// Reads and sums `profiles`, which were all recorded on one build.
    pub fn open(
        profiles: &[PathBuf],
        old_binary: Option<&Path>,
        bolted_binary: Option<&Path>,
        new: &Binary,
        options: &OpenOptions,
    ) -> Result<Self> {
        let open_old = || old_binary.map(|path| Binary::open(path, options)).transpose();
        let (old_binary, parsed) = rayon::join(open_old, || profile::read(profiles));
        let (old_binary, parsed) = (old_binary?, parsed?);
        let loaded = parsed.resolve(Builds { new, old: old_binary.as_ref(), bolted: bolted_binary })?;
        Ok(Self { path: profiles.first().cloned().unwrap_or_default(), loaded, old_binary, weight: 1.0 })
    }
}
