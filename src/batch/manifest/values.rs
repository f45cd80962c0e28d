//! Values that are spelt alike in a manifest and on the command line.

use std::time::Duration;

use jiff::SignedDuration;

pub(crate) fn timeout(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse::<SignedDuration>().ok().filter(SignedDuration::is_positive);
    duration.map(|duration| duration.unsigned_abs()).ok_or("expected a time with its unit, such as 30s, 10m or 1h30m")
}

pub(crate) fn max_loss(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, such as 0.1 for 10%")
}
