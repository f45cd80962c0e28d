//! Wall time and peak memory by phase, for `--timings`.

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
        let (milliseconds, megabytes) = (1e3 * start.elapsed().as_secs_f64(), peak_memory_bytes().unwrap_or(0) >> 20);
        _ = writeln!(std::io::stderr(), "{milliseconds:9.1} ms {megabytes:6} MB  {name}");
    }
    done
}

/// Of this process.
pub fn peak_memory_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? << 10)
}
