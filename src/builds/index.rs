//! The ELF files under a folder or an S3 prefix, by build id. Only files that changed since the last run are read.

use std::collections::BTreeMap;
use std::{fs, panic, thread};

use anyhow::Result;

use super::cache::Cache;
use super::identity::Identity;
use crate::store::{Location, Stamp};
use crate::support::{Deadline, files};

/// These wait for the disk or the network more than they compute.
const READERS: usize = 16;

/// For each file's key, its version and what it was found to be.
type Known = BTreeMap<String, (String, Option<Identity>)>;

pub(super) struct Index(BTreeMap<String, Vec<(Location, Identity)>>);

impl Index {
    pub fn of(folder: &Location, cache: &Cache, deadline: Deadline) -> Result<Self> {
        if let Location::Local(path) = folder {
            fs::read_dir(path).map_err(|error| files::unreadable(path, &error))?;
        }
        // Without a cache this is only slower.
        let saved = cache.folder(&folder.canonical().to_string()).ok().map(|folder| folder.join("index.json"));
        let earlier = saved.as_ref().and_then(|path| serde_json::from_slice::<Known>(&fs::read(path).ok()?).ok());
        let (mut earlier, mut known, mut changed) = (earlier.unwrap_or_default(), Known::new(), Vec::new());
        for (key, stamp) in folder.open_store(deadline)?.walk()? {
            match earlier.remove(&key) {
                Some(entry) if entry.0 == stamp.version => drop(known.insert(key, entry)),
                _ => changed.push((key, stamp)),
            }
        }
        let outcome = identify(folder, &changed, deadline, &mut known);
        if let Some(path) = saved
            && !(changed.is_empty() && earlier.is_empty())
        {
            drop(files::write_whole(&path, |out| Ok(serde_json::to_writer(out, &known)?)));
        }
        outcome?;

        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for (key, (_, identity)) in known {
            if let Some(identity) = identity
                && let Some(id) = identity.build_id.clone()
            {
                by_id.entry(id).or_default().push((folder.join(&key), identity));
            }
        }
        Ok(Self(by_id))
    }

    /// In the order of their paths.
    pub fn files(&self, build_id: &str) -> &[(Location, Identity)] {
        self.0.get(build_id).map_or(&[], Vec::as_slice)
    }
}

/// Adds to `known` even if it fails, so that the next run need not start over.
fn identify(folder: &Location, files: &[(String, Stamp)], deadline: Deadline, known: &mut Known) -> Result<()> {
    let read = |files: &[(String, Stamp)]| {
        let mut found = Known::new();
        for (key, stamp) in files {
            match Identity::read(&folder.join(key), stamp.size, deadline) {
                Ok(identity) => drop(found.insert(key.clone(), (stamp.version.clone(), identity))),
                // A folder of builds may hold private files too, and others may be deleting from it.
                Err(_) if matches!(folder, Location::Local(_)) => {}
                Err(error) => return (found, Err(error)),
            }
        }
        (found, Ok(()))
    };
    thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(READERS).max(1));
        let readers: Vec<_> = shares.map(|share| scope.spawn(move || read(share))).collect();
        let mut outcome = Ok(());
        for reader in readers {
            let (found, ended) = reader.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            known.extend(found);
            outcome = outcome.and(ended);
        }
        outcome
    })
}
