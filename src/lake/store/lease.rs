//! The right to publish in S3, which has no locks: an object that its holder keeps rewriting by conditional puts.

use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use object_store::{PutMode, UpdateVersion};

use super::s3::Bucket;
use super::{Lock, Store};
use crate::support::Problem;

const KEY: &str = "_work/publishing.lease";
const RENEWAL: Duration = Duration::from_secs(2);
/// A lease that a waiter has seen unchanged for this long has lost its holder. No two clocks are compared.
const EXPIRY: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(250);

pub(super) struct Lease {
    bucket: Bucket,
    renewed: Arc<Mutex<Instant>>,
    /// Dropping the sender stops the thread.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    pub fn acquire(bucket: Bucket) -> Result<Self> {
        let mut version = wait_for_turn(&bucket)?;
        let renewed = Arc::new(Mutex::new(Instant::now()));
        let (stop, stopped) = mpsc::channel();
        let (thread_bucket, thread_renewed) = (bucket.clone(), renewed.clone());
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                let asked = Instant::now();
                let Ok(Some(next)) = claim(&thread_bucket, PutMode::Update(version)) else { return };
                version = next;
                *thread_renewed.lock().unwrap_or_else(PoisonError::into_inner) = asked;
            }
        });
        Ok(Self { bucket, renewed, renewer: Some((stop, thread)) })
    }
}

/// Each claim has new content, and so a new ETag.
fn claim(bucket: &Bucket, mode: PutMode) -> Result<Option<UpdateVersion>> {
    let nonce = format!("{:016x}\n", RandomState::new().hash_one(Instant::now()));
    Ok(bucket.put_if(KEY, nonce, mode)?.map(UpdateVersion::from))
}

fn wait_for_turn(bucket: &Bucket) -> Result<UpdateVersion> {
    let (mut last_seen, mut since) = (None, Instant::now());
    loop {
        let mode = match bucket.head(KEY)? {
            None => Some(PutMode::Create),
            Some(held) if held.e_tag != last_seen => {
                (last_seen, since) = (held.e_tag, Instant::now());
                None
            }
            Some(held) => (since.elapsed() > EXPIRY)
                .then_some(PutMode::Update(UpdateVersion { e_tag: held.e_tag, version: held.version })),
        };
        if let Some(version) = mode.map(|mode| claim(bucket, mode)).transpose()?.flatten() {
            return Ok(version);
        }
        thread::sleep(POLL);
    }
}

impl Lock for Lease {
    fn check(&self) -> Result<()> {
        let age = self.renewed.lock().unwrap_or_else(PoisonError::into_inner).elapsed();
        let cause = "the lease on the lake could not be renewed, so publishing stopped";
        ensure!(age < EXPIRY / 2, Problem::new("lease_lost", cause, "run `profmatch publish` for this date"));
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.renewer.take() {
            drop(stop);
            if thread.join().is_ok() && self.check().is_ok() {
                // If this fails, the lease expires by itself.
                drop(self.bucket.delete(KEY));
            }
        }
    }
}
