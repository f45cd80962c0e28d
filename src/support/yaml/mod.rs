//! What every YAML file that people type needs beyond serde_yaml: limits, and lines for messages.

mod limits;
mod lines;

pub use limits::check;
pub use lines::Lines;

/// `None` unless it is UTF-8.
pub fn text(bytes: &[u8]) -> Option<&str> {
    Some(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}'))
}
