//! The right to publish in S3, which has no locks: an object that its holder keeps rewriting by conditional puts.

use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use object_store::{ObjectMeta, PutMode, UpdateVersion};

use super::bucket::Bucket;
use crate::store::Lock;
use crate::support::{Problem, lock};

const KEY: &str = "_work/publishing.lease";
const RENEWAL: Duration = Duration::from_secs(2);
/// A lease that a waiter has seen unchanged for this long has lost its holder. No two clocks are compared.
const EXPIRY: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(250);

pub(super) struct Lease {
    holder: Arc<Holder>,
    /// Dropping the sender stops the thread.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Holder {
    bucket: Bucket,
    name: String,
    /// The last write that is known to have succeeded, and when it was sent.
    claim: Mutex<(UpdateVersion, Instant)>,
}

impl Lease {
    pub fn acquire(bucket: Bucket) -> Result<Self> {
        let name = nonce();
        let holder = Arc::new(Holder { claim: Mutex::new(wait_for_turn(&bucket, &name)?), bucket, name });
        let ((stop, stopped), renewing) = (mpsc::channel(), holder.clone());
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                // The next turn tries again, and `check` tells the publisher if it matters.
                drop(renewing.renew_after(Duration::ZERO));
            }
        });
        Ok(Self { holder, renewer: Some((stop, thread)) })
    }
}

impl Holder {
    /// Whether the lease is still ours. However late a conditional put comes, its success proves that.
    fn renew_after(&self, age: Duration) -> Result<bool> {
        let mut last = lock(&self.claim);
        if last.1.elapsed() >= age {
            let Some(next) = claim(&self.bucket, &self.name, PutMode::Update(last.0.clone()))? else {
                return Ok(false);
            };
            *last = next;
        }
        Ok(true)
    }
}

fn nonce() -> String {
    format!("{:016x}", RandomState::new().hash_one(Instant::now()))
}

fn replacing(lease: ObjectMeta) -> PutMode {
    PutMode::Update(UpdateVersion { e_tag: lease.e_tag, version: lease.version })
}

/// `None` if another has the lease. Each claim has new content, and so a new ETag.
fn claim(bucket: &Bucket, holder: &str, mut mode: PutMode) -> Result<Option<(UpdateVersion, Instant)>> {
    for _ in 0..3 {
        let sent = Instant::now();
        if let Some(version) = bucket.put_if(KEY, format!("{holder} {}\n", nonce()).into(), mode)? {
            return Ok(Some((version, sent)));
        }
        // What broke the condition may be a write of our own whose answer was lost.
        match bucket.get(KEY)? {
            Some((content, lease)) if content.starts_with(holder.as_bytes()) => mode = replacing(lease),
            _ => break,
        }
    }
    Ok(None)
}

fn wait_for_turn(bucket: &Bucket, holder: &str) -> Result<(UpdateVersion, Instant)> {
    let (mut last_seen, mut since) = (None, Instant::now());
    loop {
        let claimed = match bucket.head(KEY)? {
            None => claim(bucket, holder, PutMode::Create)?,
            Some(held) if held.e_tag != last_seen => {
                (last_seen, since) = (held.e_tag, Instant::now());
                None
            }
            Some(held) if since.elapsed() > EXPIRY => claim(bucket, holder, replacing(held))?,
            Some(_) => None,
        };
        if let Some(claimed) = claimed {
            return Ok(claimed);
        }
        thread::sleep(POLL);
    }
}

impl Lock for Lease {
    fn check(&self) -> Result<()> {
        let cause = "the lease on the lake has passed to another process, so publishing stopped";
        let lost = Problem::new("lease_lost", cause, "run `profmatch publish` for this date");
        ensure!(self.holder.renew_after(EXPIRY / 2)?, lost);
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.renewer.take() {
            drop(stop);
            if thread.join().is_ok() && self.check().is_ok() {
                // If this fails, the lease expires by itself.
                drop(self.holder.bucket.remove(KEY));
            }
        }
    }
}
