//! Wall time by phase, for `--timings`.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn enable() {
    IS_ON.store(true, Ordering::Relaxed);
}

/// Does the work, and prints how long it took if timings are on.
pub fn phase<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (start, done) = (Instant::now(), work());
    if IS_ON.load(Ordering::Relaxed) {
        _ = writeln!(std::io::stderr(), "{:9.1} ms  {name}", 1e3 * start.elapsed().as_secs_f64());
    }
    done
}
