//! Where files lie: in a folder, or in S3. Every write is whole or absent.

mod globs;
mod local;
mod location;
pub(crate) mod network;
mod s3;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub(crate) use globs::{Globs, is_pattern};
use jiff::Timestamp;
pub use location::Location;
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

use crate::support::files;

/// Keys are paths below the store's root, with `/` between their parts.
pub(crate) trait Store: Send + Sync {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>>;

    /// The file outlasts a power cut.
    fn write(&self, key: &str, bytes: Vec<u8>) -> Result<()>;

    /// Makes a file readable on this machine.
    fn fetch(&self, key: &str) -> Result<Option<LocalFile>>;

    /// Moves in a file from a [`Store::scratch`] folder.
    fn put(&self, key: &str, file: &Path) -> Result<()>;

    /// Makes what was put into a folder outlast a power cut, if its content was synced before.
    fn sync(&self, folder: &str) -> Result<()>;

    /// A folder that does not exist is empty.
    fn list(&self, folder: &str) -> Result<Listing>;

    /// The files at any depth, by their keys.
    fn walk(&self) -> Result<Vec<(String, Stamp)>>;

    /// For each file in a folder, text that changes whenever its content does.
    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>>;

    /// Makes the folder `to` hold copies of the files `names` of the folder `from`, the seal, and nothing else.
    fn mirror(&self, from: &str, names: &[String], seal: &Seal, to: &str) -> Result<()>;

    fn delete(&self, key: &str) -> Result<()>;

    fn delete_folder(&self, folder: &str) -> Result<()>;

    fn scratch(&self) -> Result<TempDir>;

    /// Waits for the right to publish.
    fn lock(&self) -> Result<Box<dyn Lock + '_>>;

    fn attend(&self) -> Result<Presence>;

    /// Keeps runs from starting until the result is dropped. `None` if one is under way, or the store cannot tell.
    fn exclude_runs(&self) -> Result<Option<Presence>>;
}

pub(crate) trait Lock: Sync {
    /// Fails if the right to publish may have passed to another process.
    fn check(&self) -> Result<()>;
}

/// A small file that vouches for its folder. Where a folder cannot change in one step, it is absent meanwhile.
pub(crate) struct Seal {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// What can be known of a file without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub size: u64,
    /// Changes when the file is rewritten.
    pub version: String,
}

/// Holds a place among a lake's users, which the system gives up if the process dies.
pub(crate) struct Presence {
    _locked: Option<File>,
}

#[derive(Default)]
pub(crate) struct Listing {
    /// With the time when each was written.
    pub files: BTreeMap<String, Timestamp>,
    pub folders: Vec<String>,
}

/// A file on this machine. If it is a download, it is deleted when this is dropped.
pub(crate) struct LocalFile {
    path: PathBuf,
    _download: Option<TempDir>,
}

impl LocalFile {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Where a folder store keeps unfinished files.
pub(crate) const SCRATCH: &str = "_work/scratch";

/// A private folder under `$TMPDIR`.
pub(crate) fn temporary_folder() -> Result<TempDir> {
    Ok(TempDir::with_prefix("profmatch-").map_err(|error| files::unwritable(&std::env::temp_dir(), &error))?)
}

/// XXH3-128 of a file, in hex.
pub(crate) fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 17]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(format!("{:032x}", hasher.digest128())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
