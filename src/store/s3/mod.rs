//! A store under an `s3://` prefix.

mod bucket;
mod client;
mod lease;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
pub(super) use bucket::Bucket;
use jiff::Timestamp;
use object_store::path::Path as Key;
use object_store::{ObjectMeta, ObjectStoreExt, PutMode, PutPayload};
use tempfile::TempDir;

use self::lease::Lease;
use super::{Listing, LocalFile, Lock, Presence, Seal, Stamp, Store};
use crate::support::files;

/// Files move in pieces of this size, which bounds the memory that they take.
const PIECE: u64 = 16 << 20;

pub(super) fn stamp(object: &ObjectMeta) -> Stamp {
    let content = object.e_tag.clone().unwrap_or_else(|| object.last_modified.to_string());
    Stamp { size: object.size, version: format!("{} {content}", object.size) }
}

fn last_part(key: &Key) -> String {
    key.filename().unwrap_or_default().to_owned()
}

fn put_in_pieces(bucket: &Bucket, key: &str, mut file: File) -> Result<()> {
    let mut upload = bucket.call(key, async |s3, key| s3.put_multipart(key).await)?;
    let mut send = || loop {
        let mut piece = Vec::new();
        if Read::take(&mut file, PIECE).read_to_end(&mut piece)? == 0 {
            return bucket.call(key, async |_, _| upload.complete().await.map(drop));
        }
        let piece = PutPayload::from(piece);
        bucket.call(key, async |_, _| upload.put_part(piece.clone()).await)?;
    };
    send().inspect_err(|_| drop(bucket.call(key, async |_, _| upload.abort().await)))
}

impl Store for Bucket {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.get(key)?.map(|(bytes, _)| bytes))
    }

    fn write(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        self.put_if(key, bytes.into(), PutMode::Overwrite).map(drop)
    }

    fn fetch(&self, key: &str) -> Result<Option<LocalFile>> {
        let Some(object) = self.head(key)? else { return Ok(None) };
        let folder = self.scratch()?;
        let path = folder.path().join(last_part(&object.location));
        let unwritable = |error| files::unwritable(&path, &error);
        let mut file = File::create(&path).map_err(unwritable)?;
        for start in (0..object.size).step_by(PIECE as usize) {
            let piece = self.get_range(key, start..object.size.min(start + PIECE), object.e_tag.clone())?;
            file.write_all(&piece).map_err(unwritable)?;
        }
        Ok(Some(LocalFile { path, _download: Some(folder) }))
    }

    fn put(&self, key: &str, path: &Path) -> Result<()> {
        let file = File::open(path)?;
        if file.metadata()?.len() > PIECE { put_in_pieces(self, key, file) } else { self.write(key, fs::read(path)?) }
    }

    fn sync(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn list(&self, folder: &str) -> Result<Listing> {
        let entries = self.entries(folder)?;
        let written =
            |object: &ObjectMeta| Timestamp::from_second(object.last_modified.timestamp()).unwrap_or_default();
        Ok(Listing {
            files: entries.objects.iter().map(|object| (last_part(&object.location), written(object))).collect(),
            folders: entries.common_prefixes.iter().map(last_part).collect(),
        })
    }

    fn walk(&self) -> Result<Vec<(String, Stamp)>> {
        let root = self.key("")?;
        let below = |object: &ObjectMeta| Some(Key::from_iter(object.location.prefix_match(&root)?).to_string());
        // In a flat listing, only its size tells a folder's marker from a file.
        let files = self.objects()?.into_iter().filter(|object| object.size > 0);
        Ok(files.filter_map(|object| Some((below(&object)?, stamp(&object)))).collect())
    }

    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>> {
        Ok(self.entries(folder)?.objects.iter().map(|it| (last_part(&it.location), stamp(it).version)).collect())
    }

    fn mirror(&self, from: &str, names: &[String], seal: &Seal, to: &str) -> Result<()> {
        let (wanted, mut present) = (self.tags(from)?, self.tags(to)?);
        present.remove(seal.name);
        let differs = |name: &&String| present.remove(*name).is_none_or(|tag| wanted.get(*name) != Some(&tag));
        let copied: Vec<_> = names.iter().filter(differs).collect();
        let seal_key = format!("{to}/{}", seal.name);
        if !copied.is_empty() || !present.is_empty() {
            self.delete(&seal_key)?;
        }
        for name in copied {
            let original = format!("{from}/{name}");
            self.call(&format!("{to}/{name}"), async |s3, copy| s3.copy(&self.key(&original)?, copy).await)?;
        }
        present.keys().try_for_each(|name| self.delete(&format!("{to}/{name}")))?;
        self.write(&seal_key, seal.bytes.clone())
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.remove(key)
    }

    fn delete_folder(&self, folder: &str) -> Result<()> {
        let listing = self.list(folder)?;
        listing.folders.iter().try_for_each(|name| self.delete_folder(&format!("{folder}/{name}")))?;
        listing.files.keys().try_for_each(|name| self.delete(&format!("{folder}/{name}")))
    }

    fn scratch(&self) -> Result<TempDir> {
        super::temporary_folder()
    }

    fn lock(&self) -> Result<Box<dyn Lock + '_>> {
        Ok(Box::new(Lease::acquire(self.clone())?))
    }

    fn attend(&self) -> Result<Presence> {
        Ok(Presence { _locked: None })
    }

    fn exclude_runs(&self) -> Result<Option<Presence>> {
        Ok(None)
    }
}
