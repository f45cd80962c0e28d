//! The runtime that all requests share.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

use crate::support::Deadline;

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().expect("a runtime needs only an epoll handle"));

/// Waits for a request. `None` if the deadline passes first.
pub(crate) fn wait<T>(deadline: Deadline, request: impl Future<Output = T>) -> Option<T> {
    RUNTIME.block_on(async { tokio::time::timeout(deadline.left(), request).await.ok() })
}
