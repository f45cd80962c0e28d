//! Which build a profile says that it was recorded on.

use std::path::Path;

use super::input::Input;
use super::perf;

/// In lower-case hex, from the start of the file alone. YAML has one if the binary did. perf.data has one for each
/// file, of which that with the name `program` is meant.
pub fn recorded_build_id(path: &Path, program: &str) -> Option<String> {
    const KEY: &str = "binary-build-id";
    // A pipe can be read only once.
    if !path.is_file() {
        return None;
    }
    let input = Input::open(path).ok()?;
    if perf::is_data(input.start()) {
        return perf::build_id_of(input, program.as_bytes());
    }
    let start = String::from_utf8_lossy(input.start());
    let value = start.split_once(KEY)?.1.trim_start_matches(['\'', '"', ' ']).strip_prefix(':')?;
    let id = value
        .trim_start()
        .trim_start_matches(['\'', '"'])
        .split(['\'', '"', ' ', '\t', ',', '}', '\r', '\n'])
        .next()?;
    (!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_ascii_lowercase())
}
