//! BOLT's YAML profile: a quick reader for the layout that BOLT writes, a general one for the rest, and a writer.

mod check;
mod general;
mod quick;
mod scanner;
mod write;

pub use write::write;

use super::Loaded;
use super::numbers::leading_number;
use super::text::line_at;
use crate::support::Problem;

const REGENERATE: &str = "correct the line, or write the profile again with perf2bolt or llvm-bolt -w";

pub(crate) fn recognises(first_line: &[u8]) -> bool {
    let starts: [&[u8]; 6] = [b"---", b"%YAML", b"{", b"header", b"functions", b"pseudo_probe_desc"];
    let unquoted = first_line.strip_prefix(b"\"").or(first_line.strip_prefix(b"'")).unwrap_or(first_line);
    starts.iter().any(|start| unquoted.starts_with(start))
}

/// Parses BOLT YAML as it is, without a binary.
pub fn read(text: &[u8]) -> Result<Loaded, Problem> {
    let layout = quick::Layout::of(text);
    // BOLT's tools always end with `...`. A file that is cut between two functions has no other sign of it.
    if layout.is_some() && !is_closed(text) {
        let remedy = "copy or write the file again; if it is whole, end it with a line `...`";
        let problem = Problem::new("truncated_profile", "the profile is cut short: it has no closing `...`", remedy);
        return Err(problem.at_line(line_at(text, text.len() - 1)));
    }
    let profile = match layout.ok_or(0).and_then(|layout| layout.read()) {
        Ok(profile) => profile,
        Err(departure) => {
            general::check_size(text).map_err(|problem| problem.at_line(line_at(text, departure)))?;
            general::read(text)?
        }
    };
    check::validate(profile, text)
}

/// What [`read`] gives, but through serde_yaml alone: the oracle for the quick reader.
pub fn read_generally(text: &[u8]) -> Result<Loaded, Problem> {
    general::check_size(text)?;
    check::validate(general::read(text)?, text)
}

fn is_closed(text: &[u8]) -> bool {
    let mut lines = text.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| !matches!(line, [] | [b'#', ..])).is_some_and(|line| line.starts_with(b"..."))
}

/// An integer as LLVM reads it, for which a leading 0 means octal, and what follows it.
#[inline(always)]
fn leading_integer(text: &[u8]) -> Option<(u64, &[u8])> {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => leading_number::<16>(digits),
        [b'0', b'o', digits @ ..] => leading_number::<8>(digits),
        [b'0', b'0'..=b'9', ..] => leading_number::<8>(text),
        _ => leading_number::<10>(text),
    }
}
