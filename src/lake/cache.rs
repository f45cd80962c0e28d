//! Workers' results, each in a folder named by the digest of all that went into it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Lake;

pub(super) const CACHE: &str = "_work/cache";
const INDEX: &str = "index.json";

/// Written after the files that it lists, so a folder without it is unfinished.
#[derive(Serialize, Deserialize)]
struct Index<Summary> {
    tags: BTreeMap<String, String>,
    summary: Summary,
}

pub(super) fn result_folder(key: &str) -> String {
    format!("{CACHE}/{key}")
}

impl Lake {
    /// The summary of a kept result, if all its files are still as they were written.
    pub(crate) fn cached<Summary: DeserializeOwned>(&self, key: &str) -> Result<Option<Summary>> {
        let folder = result_folder(key);
        let Some(index) = self.read_json::<Index<Summary>>(&format!("{folder}/{INDEX}"))? else { return Ok(None) };
        let tags = self.store.tags(&folder)?;
        Ok(index.tags.iter().all(|(name, tag)| tags.get(name) == Some(tag)).then_some(index.summary))
    }

    pub(super) fn is_intact(&self, key: &str) -> Result<bool> {
        Ok(self.cached::<IgnoredAny>(key)?.is_some())
    }

    /// Moves the files of a worker's folder into the cache.
    pub(crate) fn keep(&self, key: &str, files: &Path, summary: &impl Serialize) -> Result<()> {
        let folder = result_folder(key);
        let names = fs::read_dir(files)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let names = names.collect::<Result<Vec<_>>>()?;
        names.iter().try_for_each(|name| self.store.put(&format!("{folder}/{name}"), &files.join(name)))?;
        let mut tags = self.store.tags(&folder)?;
        tags.retain(|name, _| names.contains(name));
        self.write_json(&format!("{folder}/{INDEX}"), &Index { tags, summary })
    }

    /// A small value that was worked out from a kept result, and is swept away with it.
    pub(crate) fn cached_note<Note: DeserializeOwned>(&self, key: &str, name: &str) -> Result<Option<Note>> {
        self.read_json(&format!("{}/{name}.json", result_folder(key)))
    }

    pub(crate) fn keep_note(&self, key: &str, name: &str, note: &impl Serialize) -> Result<()> {
        self.write_json(&format!("{}/{name}.json", result_folder(key)), note)
    }
}
