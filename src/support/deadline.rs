//! The moment by which some work must end.

use std::time::{Duration, Instant};

use super::Problem;

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    started: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { started: Instant::now(), allowed }
    }

    pub fn never() -> Self {
        Self::after(Duration::MAX)
    }

    pub fn left(self) -> Duration {
        self.allowed.saturating_sub(self.started.elapsed())
    }

    /// `what` begins the sentence.
    pub fn missed(self, what: &str) -> Problem {
        let remedy = "run it again; if it only needs longer, raise `timeout` or --timeout";
        Problem::new("timeout", format!("{what} within the timeout of {:?}", self.allowed), remedy)
    }
}
