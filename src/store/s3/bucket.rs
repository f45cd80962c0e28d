//! Single requests for the objects under a prefix.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use futures_util::TryStreamExt;
use object_store::aws::AmazonS3;
use object_store::path::Path as Key;
use object_store::{
    Error, GetOptions, ListResult, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, PutPayload, UpdateVersion,
};

use super::client::Client;
use crate::support::{Deadline, Problem};

#[derive(Clone)]
pub(in crate::store) struct Bucket {
    client: Arc<Client>,
    prefix: String,
    deadline: Deadline,
}

impl Bucket {
    pub fn open(name: &str, prefix: &str, deadline: Deadline) -> Result<Self> {
        Ok(Self { client: Client::of(name)?, prefix: prefix.to_owned(), deadline })
    }

    pub(super) fn key(&self, key: &str) -> Result<Key, Error> {
        Ok(Key::parse(format!("{}/{key}", self.prefix))?)
    }

    pub(super) fn call<T>(
        &self,
        key: &str,
        mut request: impl AsyncFnMut(&AmazonS3, &Key) -> Result<T, Error>,
    ) -> Result<T> {
        let answer = self.client.call(self.deadline, async |s3| request(s3, &self.key(key)?).await);
        answer.map_err(|error| {
            let parts: Vec<_> =
                [&self.client.bucket, &self.prefix, key].into_iter().filter(|it| !it.is_empty()).collect();
            let input = Some(format!("s3://{}", parts.join("/")));
            error.downcast().map_or_else(|other| other, |problem| Problem { input, ..problem }.into())
        })
    }

    pub fn head(&self, key: &str) -> Result<Option<ObjectMeta>> {
        self.call(key, async |s3, key| unless_absent(s3.head(key).await))
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<(Vec<u8>, ObjectMeta)>> {
        self.call(key, async |s3, key| {
            let Some(object) = unless_absent(s3.get(key).await)? else { return Ok(None) };
            let meta = object.meta.clone();
            Ok(Some((object.bytes().await?.into(), meta)))
        })
    }

    /// Fails if the object no longer has the ETag.
    pub fn get_range(&self, key: &str, range: Range<u64>, e_tag: Option<String>) -> Result<Vec<u8>> {
        let options = GetOptions::new().with_range(Some(range)).with_if_match(e_tag);
        self.call(key, async |s3, key| Ok(s3.get_opts(key, options.clone()).await?.bytes().await?.into()))
    }

    /// `None` if the condition in `mode` does not hold.
    pub(super) fn put_if(&self, key: &str, bytes: PutPayload, mode: PutMode) -> Result<Option<UpdateVersion>> {
        self.call(key, async |s3, key| match s3.put_opts(key, bytes.clone(), mode.clone().into()).await {
            Err(Error::AlreadyExists { .. } | Error::Precondition { .. }) => Ok(None),
            other => Ok(Some(other?.into())),
        })
    }

    pub(super) fn remove(&self, key: &str) -> Result<()> {
        self.call(key, async |s3, key| unless_absent(s3.delete(key).await).map(drop))
    }

    pub(super) fn entries(&self, folder: &str) -> Result<ListResult> {
        self.call(folder, async |s3, folder| {
            let mut entries = s3.list_with_delimiter(Some(folder)).await?;
            // Consoles and mounts mark a folder with an empty object of its own name.
            entries.objects.retain(|object| object.location != *folder);
            Ok(entries)
        })
    }

    /// Every object at any depth.
    pub(super) fn objects(&self) -> Result<Vec<ObjectMeta>> {
        self.call("", async |s3, folder| s3.list(Some(folder)).try_collect().await)
    }
}

fn unless_absent<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::NotFound { .. }) => Ok(None),
        other => other.map(Some),
    }
}
