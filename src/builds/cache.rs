//! The folder on this machine that keeps indexes and downloads from one run to the next.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use crate::support::{Problem, files};

/// Long enough to bridge a weekend.
const KEPT_UNUSED: Duration = Duration::from_hours(4 * 24);

pub(super) struct Cache {
    /// `None` for a user with no home.
    root: Option<PathBuf>,
}

impl Cache {
    pub fn at(root: &Path) -> Self {
        Self { root: Some(root.to_owned()) }
    }

    pub fn of_this_user() -> Self {
        let given = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let base = given.or_else(|| Some(env::home_dir()?.join(".cache")));
        Self { root: base.map(|base| base.join("profmatch/builds")) }
    }

    /// The folder for one subject, which counts as used now.
    pub fn folder(&self, subject: &str) -> Result<PathBuf> {
        let remedy = "set XDG_CACHE_HOME to a folder that can be written";
        let homeless =
            || Problem::new("unwritable_output", "there is no folder for the builds that were found", remedy);
        let folder = self.root.as_ref().ok_or_else(homeless)?.join(format!("{:032x}", xxh3_128(subject.as_bytes())));
        let touched = fs::create_dir_all(&folder).and_then(|()| File::open(&folder)?.set_modified(SystemTime::now()));
        touched.map_err(|error| Problem { remedy: remedy.to_owned(), ..files::unwritable(&folder, &error) })?;
        Ok(folder)
    }

    /// Deletes what has not been used of late.
    pub fn sweep(&self) -> io::Result<()> {
        let Some(root) = &self.root else { return Ok(()) };
        for entry in fs::read_dir(root)? {
            let entry = entry?;
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|unused| unused > KEPT_UNUSED) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}
