//! A client of one debuginfod server, which has `/buildid/ID/executable` and `/buildid/ID/debuginfo`.

use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode, Url};
use tempfile::NamedTempFile;

use super::cache::Cache;
use super::identity::Identity;
use crate::store::{Location, network};
use crate::support::{Deadline, Problem, files};

/// A server may have to unpack an archive before it can answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(90);
const LONGEST_CONNECT: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 5;

pub(super) struct Server {
    url: Url,
    client: Client,
    /// Set once the server has failed to answer, so that no other target waits for it.
    outage: OnceLock<Problem>,
}

impl Server {
    pub fn new(url: &Url) -> Result<Self> {
        let origin = url.origin();
        // Only the server that the user named is contacted.
        let redirects = Policy::custom(move |to| {
            if to.url().origin() == origin && to.previous().len() <= MOST_REDIRECTS { to.follow() } else { to.stop() }
        });
        let client =
            Client::builder().redirect(redirects).connect_timeout(LONGEST_CONNECT).read_timeout(LONGEST_SILENCE);
        Ok(Self { url: url.clone(), client: client.build()?, outage: OnceLock::new() })
    }

    /// Downloads the file unless the cache has it. `None` if the server has none.
    pub fn file(
        &self,
        id: &str,
        kind: &str,
        cache: &Cache,
        deadline: Deadline,
    ) -> Result<Option<(Location, Identity)>> {
        let url = format!("{}/buildid/{id}/{kind}", self.url.as_str().trim_end_matches('/'));
        let folder = cache.folder(&url)?;
        let path = folder.join(kind);
        if !path.exists() {
            let mut draft = NamedTempFile::new_in(&folder).map_err(|error| files::unwritable(&path, &error))?;
            if !self.download(&url, &mut draft, deadline)? {
                return Ok(None);
            }
            identity_of(draft.path(), id)?
                .ok_or_else(|| fault(&url, "the server sent another file than this build"))?;
            draft.persist(&path).map_err(|error| files::unwritable(&path, &error.error))?;
        }
        Ok(identity_of(&path, id)?.map(|identity| (Location::Local(path), identity)))
    }

    fn download(&self, url: &str, file: &mut NamedTempFile, deadline: Deadline) -> Result<bool> {
        if let Some(outage) = self.outage.get() {
            return Err(outage.clone().into());
        }
        let broken = |error: reqwest::Error| fault(url, &format!("{:#}", anyhow::Error::from(error.without_url())));
        let late = || Problem { input: Some(url.to_owned()), ..deadline.missed("was not delivered") };
        let answer = network::wait(deadline, async { self.client.get(url).send().await });
        let mut response =
            answer.ok_or_else(late).and_then(|answer| answer.map_err(broken)).inspect_err(|problem| {
                let cause = format!("the server does not answer: {}", problem.cause);
                self.outage.get_or_init(|| fault(self.url.as_str(), &cause));
            })?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(false),
            status if status.is_redirection() => return Err(fault(url, "the server redirects to another one").into()),
            status => return Err(fault(url, &format!("the server answers {status}")).into()),
        }
        while let Some(piece) = network::wait(deadline, response.chunk()).ok_or_else(late)?.map_err(broken)? {
            file.write_all(&piece).map_err(|error| files::unwritable(file.path(), &error))?;
        }
        Ok(true)
    }
}

fn identity_of(path: &Path, id: &str) -> Result<Option<Identity>> {
    let (file, deadline) = (Location::Local(path.to_owned()), Deadline::never());
    let identity = Identity::read(&file, file.stamp(deadline)?.size, deadline)?;
    Ok(identity.filter(|identity| identity.build_id.as_deref() == Some(id)))
}

fn fault(url: &str, cause: &str) -> Problem {
    let remedy = "check the server, and its URL in `builds` or --builds";
    Problem { input: Some(url.to_owned()), ..Problem::new("debuginfod", cause, remedy) }
}
