//! Where files lie: in a folder, or in S3. Every write is whole or absent.

mod lease;
mod local;
mod location;
mod s3;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
pub use location::Location;
pub(crate) use location::Stamp;
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

/// Keys are paths below the store's root, with `/` between their parts.
pub(super) trait Store: Send + Sync {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>>;

    fn write(&self, key: &str, bytes: Vec<u8>) -> Result<()>;

    /// Makes a file readable on this machine.
    fn fetch(&self, key: &str) -> Result<Option<LocalFile>>;

    /// Moves in a file from a [`Store::scratch`] folder.
    fn put(&self, key: &str, file: &Path) -> Result<()>;

    fn exists(&self, key: &str) -> Result<bool>;

    /// A folder that does not exist is empty.
    fn list(&self, folder: &str) -> Result<Listing>;

    /// For each file in a folder, text that changes whenever its content does.
    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>>;

    /// Makes the folder `to` hold the files `names` of the folder `from`, and no others.
    fn mirror(&self, from: &str, names: &[String], to: &str) -> Result<()>;

    fn delete(&self, key: &str) -> Result<()>;

    fn delete_folder(&self, folder: &str) -> Result<()>;

    fn scratch(&self) -> Result<TempDir>;

    /// Waits for the right to publish.
    fn lock(&self) -> Result<Box<dyn Lock + '_>>;

    fn attend(&self) -> Result<Presence>;

    /// Keeps runs from starting until the result is dropped. `None` if one is under way, or the store cannot tell.
    fn exclude_runs(&self) -> Result<Option<Presence>>;
}

pub(super) trait Lock: Sync {
    /// Fails if the right to publish may have passed to another process.
    fn check(&self) -> Result<()>;
}

/// Holds a place among a lake's users, which the system gives up if the process dies.
pub(crate) struct Presence {
    _locked: Option<File>,
}

#[derive(Default)]
pub(super) struct Listing {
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
pub(super) const SCRATCH: &str = "_work/scratch";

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
