//! A store in a folder. Files appear by renaming, and locks die with their process.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Listing, LocalFile, Lock, Presence, SCRATCH, Seal, Stamp, Store, digest};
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
        self.writing(key, |path| {
            write_synced(&draft, &bytes)?;
            fs::rename(&draft, path)?;
            sync_parent(path)
        })
    }

    fn fetch(&self, key: &str) -> Result<Option<LocalFile>> {
        self.reading(key, |path| fs::metadata(path).map(|_| LocalFile { path: path.to_owned(), _download: None }))
    }

    fn put(&self, key: &str, file: &Path) -> Result<()> {
        self.writing(key, |path| fs::rename(file, path))
    }

    fn sync(&self, folder: &str) -> Result<()> {
        self.writing(folder, |path| File::open(path)?.sync_all().and_then(|()| sync_parent(path)))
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

    fn walk(&self) -> Result<Vec<(String, Stamp)>> {
        self.reading("", |root| fs::read_dir(root).map(drop))?;
        // Below the root, what cannot be entered is passed over: a loop of links, a broken link, a private folder.
        let entries = WalkDir::new(&self.root).follow_links(true).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            let (key, file) = (entry.path().strip_prefix(&self.root).ok()?.to_str()?, entry.metadata().ok()?);
            // Reproducible builds fix a file's modification time, but cannot fix this one.
            let version = format!("{} {}.{}", file.len(), file.ctime(), file.ctime_nsec());
            Some((key.to_owned(), Stamp { size: file.len(), version }))
        });
        Ok(files.collect())
    }

    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>> {
        let mut tags = BTreeMap::new();
        for name in self.list(folder)?.files.into_keys() {
            tags.extend(self.reading(&format!("{folder}/{name}"), digest)?.map(|digest| (name, digest)));
        }
        Ok(tags)
    }

    fn mirror(&self, from: &str, names: &[String], seal: &Seal, to: &str) -> Result<()> {
        let from = self.root.join(from);
        if holds_copies(&self.root.join(to), &from, names, seal).unwrap_or(false) {
            let key = format!("{to}/{}", seal.name);
            let is_sealed = self.read(&key)?.is_some_and(|bytes| bytes == seal.bytes);
            return if is_sealed { Ok(()) } else { self.write(&key, seal.bytes.clone()) };
        }
        let scratch = self.scratch()?;
        let draft = scratch.path().join("draft");
        self.writing(to, |to| {
            fs::create_dir(&draft)?;
            for name in names {
                fs::copy(from.join(name), draft.join(name))?;
                File::open(draft.join(name))?.sync_data()?;
            }
            write_synced(&draft.join(seal.name), &seal.bytes)?;
            File::open(&draft)?.sync_all()?;
            // Swapping in one step, a build never finds a profile beside another night's order.
            fs::rename(&draft, to)
                .or_else(|_| renameat_with(CWD, &draft, CWD, to, RenameFlags::EXCHANGE))
                .or_else(|_| replace_files(&draft, names, seal, to))?;
            sync_parent(to)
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

fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_data()
}

fn sync_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}

/// A file with a second name is no copy: writing to one would change the other.
fn holds_copies(folder: &Path, originals: &Path, names: &[String], seal: &Seal) -> io::Result<bool> {
    for name in names {
        let (copy, original) = (folder.join(name), originals.join(name));
        let file = fs::symlink_metadata(&copy)?;
        if file.nlink() > 1 || file.len() != fs::metadata(&original)?.len() || digest(&copy)? != digest(&original)? {
            return Ok(false);
        }
    }
    Ok(folder.join(seal.name).exists() && fs::read_dir(folder)?.count() == names.len() + 1)
}

/// For file systems that cannot swap folders, such as NFS: each file is still whole.
fn replace_files(draft: &Path, names: &[String], seal: &Seal, to: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(to.join(seal.name)))?;
    names.iter().try_for_each(|name| fs::rename(draft.join(name), to.join(name)))?;
    for entry in fs::read_dir(to)? {
        let entry = entry?;
        if !names.iter().any(|name| entry.file_name() == name.as_str()) {
            fs::remove_file(entry.path())?;
        }
    }
    fs::rename(draft.join(seal.name), to.join(seal.name))
}
