//! The connection to one bucket, set up by the usual `AWS_*` variables: its retries, its region and its outages.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};
use object_store::{BackoffConfig, ClientOptions, Error, ObjectStoreExt, RetryConfig};

use crate::store::network;
use crate::support::{Deadline, Memo, Problem, lock};

/// No retry starts later than this after a request's first attempt.
const RETRY_PERIOD: Duration = Duration::from_secs(60);
const LONGEST_BACKOFF: Duration = Duration::from_secs(2);
/// How long a bucket may take to show that it is up.
const PROBE_PERIOD: Duration = Duration::from_secs(4);
/// How long requests to a bucket that is down fail without being sent.
const OUTAGE_PERIOD: Duration = Duration::from_secs(60);

/// One for each bucket, so that connections, temporary credentials and news of an outage are shared.
static CLIENTS: LazyLock<Memo<String, Client>> = LazyLock::new(Memo::default);

/// A host that has taken no connection for this long gets no retries, however many buckets it has.
const REFUSAL_PERIOD: Duration = Duration::from_secs(8);

/// The hosts that have taken no connection since some moment.
static REFUSING: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

type Region = Option<String>;

pub(super) struct Client {
    pub bucket: String,
    /// Where the server has said that the bucket is.
    home: Arc<Mutex<Region>>,
    by_region: Memo<Region, AmazonS3>,
    /// When the bucket was last found to be down, and how that showed.
    outage: Mutex<Option<(Instant, Problem)>>,
}

impl Client {
    pub fn of(bucket: &str) -> Result<Arc<Self>> {
        let (home, by_region, outage) = Default::default();
        CLIENTS.get(&bucket.to_owned(), || Ok(Self { bucket: bucket.to_owned(), home, by_region, outage }))
    }

    /// A problem that comes back names no input.
    pub fn call<T>(
        &self,
        deadline: Deadline,
        mut request: impl AsyncFnMut(&AmazonS3) -> Result<T, Error>,
    ) -> Result<T> {
        self.check_is_up()?;
        let region = lock(&self.home).clone();
        let mut answer = network::wait(deadline, request(&*self.in_region(&region)?));
        let home = lock(&self.home).clone();
        if matches!(answer, Some(Err(_))) && home != region {
            answer = network::wait(deadline, request(&*self.in_region(&home)?));
        }
        let problem = match answer {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error @ Error::Generic { .. })) => describe(&error),
            Some(Err(refusal)) => return Err(describe(&refusal).into()),
            None => deadline.missed("was not delivered"),
        };
        let mut outage = lock(&self.outage);
        if outage.is_none() && !self.answers()? {
            let cause = format!("the bucket does not answer: {}", problem.cause);
            *outage = Some((Instant::now(), Problem::new("object_store", cause, REMEDY)));
        }
        Err(problem.into())
    }

    fn check_is_up(&self) -> Result<()> {
        let mut outage = lock(&self.outage);
        let Some((found, problem)) = outage.as_mut() else { return Ok(()) };
        if found.elapsed() > OUTAGE_PERIOD {
            if self.answers()? {
                *outage = None;
                return Ok(());
            }
            *found = Instant::now();
        }
        Err(problem.clone().into())
    }

    /// Tells an outage from trouble with one object. Even a refusal is an answer.
    fn answers(&self) -> Result<bool> {
        let s3 = self.in_region(&lock(&self.home).clone())?;
        let answer = network::wait(Deadline::after(PROBE_PERIOD), s3.head(&"profmatch-probe".into()));
        Ok(!matches!(answer, None | Some(Err(Error::Generic { .. }))))
    }

    fn in_region(&self, region: &Region) -> Result<Arc<AmazonS3>> {
        self.by_region.get(region, || {
            let backoff = BackoffConfig { max_backoff: LONGEST_BACKOFF, ..BackoffConfig::default() };
            let mut builder = AmazonS3Builder::from_env()
                .with_bucket_name(&self.bucket)
                .with_retry(RetryConfig { backoff, retry_timeout: RETRY_PERIOD, ..RetryConfig::default() })
                .with_http_connector(Connector { home: self.home.clone() });
            if let Some(region) = region {
                builder = builder.with_region(region);
            }
            Ok(builder.build().map_err(|error| describe(&error))?)
        })
    }
}

#[derive(Debug)]
struct Connector {
    home: Arc<Mutex<Region>>,
}

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> Result<HttpClient, Error> {
        Ok(HttpClient::new(Transport { inner: ReqwestConnector::default().connect(options)?, home: self.home.clone() }))
    }
}

#[derive(Debug)]
struct Transport {
    inner: HttpClient,
    home: Arc<Mutex<Region>>,
}

#[async_trait::async_trait]
impl HttpService for Transport {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let host = request.uri().authority().map(ToString::to_string).unwrap_or_default();
        let is_gone = || lock(&REFUSING).entry(host.clone()).or_insert_with(Instant::now).elapsed() > REFUSAL_PERIOD;
        let response = self.inner.execute(request).await.map_err(|error| match error.kind() {
            // object_store repeats a cut-off delete or conditional put only under this kind. Ours are safe to repeat.
            HttpErrorKind::Interrupted | HttpErrorKind::Timeout => HttpError::new(HttpErrorKind::Request, error),
            HttpErrorKind::Connect if is_gone() => HttpError::new(HttpErrorKind::Unknown, error),
            _ => error,
        })?;
        lock(&REFUSING).remove(&host);
        let region = response.headers().get("x-amz-bucket-region").and_then(|region| region.to_str().ok());
        if let Some(region) = region
            && matches!(response.status().as_u16(), 301 | 400)
            // It becomes part of a host's name.
            && region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            *lock(&self.home) = Some(region.to_owned());
        }
        Ok(response)
    }
}

const REMEDY: &str = "check the URL, and AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and AWS_ENDPOINT_URL";

fn describe(error: &Error) -> Problem {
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
    Problem::new("object_store", cause, REMEDY)
}
