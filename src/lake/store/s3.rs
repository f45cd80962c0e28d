//! A store under an `s3://` prefix, set up by the usual `AWS_*` variables. The client retries by itself.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use anyhow::Result;
use jiff::Timestamp;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path as Key;
use object_store::{Error, GetOptions, ListResult, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, PutResult};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::lease::Lease;
use super::{Listing, LocalFile, Lock, Presence, Store};
use crate::support::Problem;
use crate::support::files;

/// Files move in pieces of this size, which bounds the memory that they take.
const PIECE: u64 = 16 << 20;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime needs only an epoll handle")
});

/// One client for each bucket, so that connections and temporary credentials are shared.
static CLIENTS: Mutex<BTreeMap<String, AmazonS3>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub(super) struct Bucket {
    client: AmazonS3,
    name: String,
    prefix: String,
}

impl Bucket {
    pub fn open(name: &str, prefix: &str) -> Result<Self> {
        let mut clients = CLIENTS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !clients.contains_key(name) {
            let client = AmazonS3Builder::from_env().with_bucket_name(name).build();
            clients.insert(name.to_owned(), client.map_err(|error| problem(format!("s3://{name}"), &error))?);
        }
        Ok(Self { client: clients[name].clone(), name: name.to_owned(), prefix: prefix.to_owned() })
    }

    fn key(&self, key: &str) -> Result<Key, Error> {
        Ok(Key::parse(format!("{}/{key}", self.prefix))?)
    }

    fn call<T>(&self, key: &str, request: impl AsyncFnOnce(&Key) -> Result<T, Error>) -> Result<T> {
        let answer = RUNTIME.block_on(async { request(&self.key(key)?).await });
        let url = || [&self.name, &self.prefix, key].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        Ok(answer.map_err(|error| problem(format!("s3://{}", url().join("/")), &error))?)
    }

    pub fn head(&self, key: &str) -> Result<Option<ObjectMeta>> {
        self.call(key, async |key| unless_absent(self.client.head(key).await))
    }

    /// `None` if the condition in `mode` does not hold.
    pub fn put_if(&self, key: &str, text: String, mode: PutMode) -> Result<Option<PutResult>> {
        self.call(key, async |key| match self.client.put_opts(key, text.into(), mode.into()).await {
            Err(Error::AlreadyExists { .. } | Error::Precondition { .. }) => Ok(None),
            other => other.map(Some),
        })
    }

    fn entries(&self, folder: &str) -> Result<ListResult> {
        self.call(folder, async |folder| self.client.list_with_delimiter(Some(folder)).await)
    }

    fn put_in_pieces(&self, key: &str, mut file: File) -> Result<()> {
        let mut upload = self.call(key, async |key| self.client.put_multipart(key).await)?;
        let mut send = || loop {
            let mut piece = Vec::new();
            if Read::take(&mut file, PIECE).read_to_end(&mut piece)? == 0 {
                return self.call(key, async |_| upload.complete().await.map(drop));
            }
            self.call(key, async |_| upload.put_part(piece.into()).await)?;
        };
        send().inspect_err(|_| drop(RUNTIME.block_on(upload.abort())))
    }
}

fn unless_absent<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::NotFound { .. }) => Ok(None),
        other => other.map(Some),
    }
}

pub(super) fn tag(object: &ObjectMeta) -> String {
    format!("{} {}", object.size, object.e_tag.clone().unwrap_or_else(|| object.last_modified.to_string()))
}

fn last_part(key: &Key) -> String {
    key.filename().unwrap_or_default().to_owned()
}

fn problem(url: String, error: &Error) -> Problem {
    // A refusal's body quotes the key id, and may quote the signed request with its session token.
    let error = error.to_string();
    let mut cause = error.split(['<', '\n']).next().unwrap_or_default().trim_end_matches([':', ' ']).to_owned();
    if let Some((code, _)) = error.split_once("<Code>").and_then(|(_, rest)| rest.split_once('<')) {
        cause += &format!(" ({code})");
    }
    for (variable, value) in std::env::vars_os() {
        let (variable, value) = (variable.to_string_lossy(), value.to_string_lossy());
        let is_credential = ["ACCESS_KEY", "TOKEN"].iter().any(|word| variable.contains(word));
        let password = value.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@')).map(|(user, _)| user);
        let secret = if is_credential { Some(&*value) } else { password };
        if let Some(secret) = secret.filter(|secret| variable.starts_with("AWS_") && !secret.is_empty()) {
            cause = cause.replace(secret, "***");
        }
    }
    let remedy = "check the URL, and AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and AWS_ENDPOINT_URL";
    Problem { input: Some(url), ..Problem::new("object_store", cause, remedy) }
}

impl Store for Bucket {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.call(key, async |key| match unless_absent(self.client.get(key).await)? {
            Some(object) => Ok(Some(object.bytes().await?.into())),
            None => Ok(None),
        })
    }

    fn write(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        self.call(key, async |key| self.client.put(key, bytes.into()).await.map(drop))
    }

    fn fetch(&self, key: &str) -> Result<Option<LocalFile>> {
        let Some(object) = self.head(key)? else { return Ok(None) };
        let folder = self.scratch()?;
        let path = folder.path().join(last_part(&object.location));
        let unwritable = |error| files::unwritable(&path, &error);
        let mut file = File::create(&path).map_err(unwritable)?;
        for start in (0..object.size).step_by(PIECE as usize) {
            let range = start..object.size.min(start + PIECE);
            let options = GetOptions::new().with_range(Some(range)).with_if_match(object.e_tag.clone());
            let piece = self.call(key, async |key| self.client.get_opts(key, options).await?.bytes().await)?;
            file.write_all(&piece).map_err(unwritable)?;
        }
        Ok(Some(LocalFile { path, _download: Some(folder) }))
    }

    fn put(&self, key: &str, path: &Path) -> Result<()> {
        let file = File::open(path)?;
        if file.metadata()?.len() > PIECE {
            self.put_in_pieces(key, file)
        } else {
            self.write(key, std::fs::read(path)?)
        }
    }

    fn exists(&self, key: &str) -> Result<bool> {
        Ok(self.head(key)?.is_some())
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

    fn tags(&self, folder: &str) -> Result<BTreeMap<String, String>> {
        Ok(self.entries(folder)?.objects.iter().map(|object| (last_part(&object.location), tag(object))).collect())
    }

    fn mirror(&self, from: &str, names: &[String], to: &str) -> Result<()> {
        let (wanted, mut present) = (self.tags(from)?, self.tags(to)?);
        for name in names {
            if present.remove(name).is_none_or(|tag| wanted.get(name) != Some(&tag)) {
                let original = format!("{from}/{name}");
                self.call(&format!("{to}/{name}"), async |copy| self.client.copy(&self.key(&original)?, copy).await)?;
            }
        }
        present.keys().try_for_each(|name| self.delete(&format!("{to}/{name}")))
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.call(key, async |key| unless_absent(self.client.delete(key).await).map(drop))
    }

    fn delete_folder(&self, folder: &str) -> Result<()> {
        let listing = self.list(folder)?;
        listing.folders.iter().try_for_each(|name| self.delete_folder(&format!("{folder}/{name}")))?;
        listing.files.keys().try_for_each(|name| self.delete(&format!("{folder}/{name}")))
    }

    fn scratch(&self) -> Result<TempDir> {
        Ok(TempDir::with_prefix("profmatch-").map_err(|error| files::unwritable(&std::env::temp_dir(), &error))?)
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
