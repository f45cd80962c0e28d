//! A store in a folder. Files appear by renaming, and locks die with their process.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::{Listing, LocalFile, Lock, Presence, SCRATCH, Store, digest};
use crate::support::files;

const PUBLISHING: &str = "_work/publishing.lock";
const RUNNING: &str = "_work/running.lock";

pub(super) struct Folder {
    pub root: PathBuf,
}

impl Folder {
    /// `None` if the file is not there, which another process may bring about at any time.
    fn reading<T>(&self, key: &str, read: impl FnOnce(&Path) -> io::Result<T>) -> Result<Option<T>> {
        let path = self.root.join(key);
        Ok(unless_absent(read(&path)).map_err(|error| files::unreadable(&path, &error))?)
    }

    fn writing<T>(&self, key: &str, write: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
        let path = self.root.join(key);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(&path));
        Ok(written.map_err(|error| files::unwritable(&path, &error))?)
    }

    fn removing(&self, key: &str, remove: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.root.join(key);
        unless_absent(remove(&path)).map_err(|error| files::unwritable(&path, &error))?;
        Ok(())
    }

    fn lock_file<T>(&self, key: &str, lock: impl FnOnce(&File) -> io::Result<T>) -> Result<(File, T)> {
        self.writing(key, |path| {
            let file = File::options().read(true).append(true).create(true).open(path)?;
            lock(&file).map(|outcome| (file, outcome))
        })
    }
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl Store for Folder {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.reading(key, |path| fs::read(path))
    }

    fn write(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        let scratch = self.scratch()?;
        let draft = scratch.path().join("draft");
        self.writing(key, |path| fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path)))
    }

    fn fetch(&self, key: &str) -> Result<Option<LocalFile>> {
        self.reading(key, |path| fs::metadata(path).map(|_| LocalFile { path: path.to_owned(), _download: None }))
    }

    fn put(&self, key: &str, file: &Path) -> Result<()> {
        self.writing(key, |path| fs::rename(file, path))
    }

    fn exists(&self, key: &str) -> Result<bool> {
        Ok(self.fetch(key)?.is_some())
    }

    fn list(&self, folder: &str) -> Result<Listing> {
        let listing = self.reading(folder, |path| {
            let mut listing = Listing::default();
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                match unless_absent(fs::metadata(entry.path()))? {
                    Some(found) if found.is_dir() => listing.folders.push(name),
                    Some(found) => drop(listing.files.insert(name, found.modified()?.try_into().unwrap_or_default())),
                    None => {}
                }
            }
            Ok(listing)
        });
        Ok(listing?.unwrap_or_default())
    }

    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>> {
        let mut tags = BTreeMap::new();
        for name in self.list(folder)?.files.into_keys() {
            tags.extend(self.reading(&format!("{folder}/{name}"), digest)?.map(|digest| (name, digest)));
        }
        Ok(tags)
    }

    fn mirror(&self, from: &str, names: &[String], to: &str) -> Result<()> {
        let from = self.root.join(from);
        if holds_links(&self.root.join(to), &from, names).unwrap_or(false) {
            return Ok(());
        }
        let scratch = self.scratch()?;
        let draft = scratch.path().join("draft");
        self.writing(to, |to| {
            fs::create_dir(&draft)?;
            for name in names {
                let (original, copy) = (from.join(name), draft.join(name));
                fs::hard_link(&original, &copy).or_else(|_| fs::copy(&original, &copy).map(drop))?;
                File::open(&copy)?.sync_data()?;
            }
            fs::rename(&draft, to).or_else(|_| exchange(&draft, to)).or_else(|_| replace_files(&draft, names, to))
        })
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.removing(key, |path| fs::remove_file(path))
    }

    fn delete_folder(&self, folder: &str) -> Result<()> {
        self.removing(folder, |path| fs::remove_dir_all(path))
    }

    fn scratch(&self) -> Result<TempDir> {
        self.writing(&format!("{SCRATCH}/new"), |_| TempDir::new_in(self.root.join(SCRATCH)))
    }

    fn lock(&self) -> Result<Box<dyn Lock + '_>> {
        Ok(Box::new(self.lock_file(PUBLISHING, File::lock)?.0))
    }

    fn attend(&self) -> Result<Presence> {
        Ok(Presence { _locked: Some(self.lock_file(RUNNING, File::lock_shared)?.0) })
    }

    fn exclude_runs(&self) -> Result<Option<Presence>> {
        let (file, alone) = self.lock_file(RUNNING, |file| match file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        })?;
        Ok(alone.then_some(Presence { _locked: Some(file) }))
    }
}

impl Lock for File {
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

fn holds_links(folder: &Path, originals: &Path, names: &[String]) -> io::Result<bool> {
    let inode = |path: PathBuf| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let is_link =
        |name: &String| inode(folder.join(name)).is_some_and(|link| Some(link) == inode(originals.join(name)));
    Ok(fs::read_dir(folder)?.count() == names.len() && names.iter().all(is_link))
}

/// Swaps two folders in one step, so that a build never finds a profile beside another night's order.
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    let (one, other) = (CString::new(one.as_os_str().as_bytes())?, CString::new(other.as_os_str().as_bytes())?);
    // SAFETY: both paths end in NUL and outlive the call.
    #[cfg(target_os = "linux")]
    let status =
        unsafe { libc::renameat2(libc::AT_FDCWD, one.as_ptr(), libc::AT_FDCWD, other.as_ptr(), libc::RENAME_EXCHANGE) };
    // SAFETY: as above.
    #[cfg(target_os = "macos")]
    let status = unsafe { libc::renamex_np(one.as_ptr(), other.as_ptr(), libc::RENAME_SWAP) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// For file systems that cannot swap folders, such as NFS: each file is still whole.
fn replace_files(draft: &Path, names: &[String], to: &Path) -> io::Result<()> {
    names.iter().try_for_each(|name| fs::rename(draft.join(name), to.join(name)))?;
    for entry in fs::read_dir(to)? {
        let entry = entry?;
        if !names.iter().any(|name| entry.file_name() == name.as_str()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
