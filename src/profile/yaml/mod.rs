//! BOLT's YAML profile: a quick reader for the layout that BOLT writes, a general one for the rest, and a writer.

mod check;
mod general;
mod quick;
mod scanner;
mod write;

pub use write::write;

use super::Profile;
use super::numbers::leading_number;
use super::text::{content_lines, line_at};
use crate::support::Problem;

const REGENERATE: &str = "correct the line, or write the profile again with perf2bolt or llvm-bolt -w";

pub(crate) fn recognises(first_line: &[u8]) -> bool {
    let starts: [&[u8]; 6] = [b"---", b"%YAML", b"{", b"header", b"functions", b"pseudo_probe_desc"];
    let unquoted = first_line.strip_prefix(b"\"").or(first_line.strip_prefix(b"'")).unwrap_or(first_line);
    starts.iter().any(|start| unquoted.starts_with(start))
}

/// Parses BOLT YAML as it is, without a binary.
pub fn read(text: &[u8], warnings: &mut Vec<Problem>) -> Result<Profile, Problem> {
    let layout = quick::Layout::of(text);
    // BOLT's tools always end with `...`, though llvm-bolt does not ask for it.
    let is_open = layout.is_some() && content_lines(last_lines(text)).last().is_none_or(|(_, line)| line != b"...");
    if is_open && !text.ends_with(b"\n") {
        return Err(truncated(text, "ends in the middle of a line"));
    }
    let mut profile = match layout.ok_or(0).and_then(|layout| layout.read()) {
        Ok(profile) => profile,
        Err(departure) => {
            general::check_size(text).map_err(|problem| problem.at_line(line_at(text, departure)))?;
            general::read(text)?
        }
    };
    if is_open {
        if profile.functions.last().is_some_and(check::lacks_its_last_blocks) {
            return Err(truncated(text, "ends in the middle of a function"));
        }
        warnings.push(truncated(text, "may be cut short"));
    }
    check::settle(&mut profile, text)?;
    Ok(profile)
}

/// What [`read`] gives, but through serde_yaml alone: the oracle for the quick reader.
pub fn read_generally(text: &[u8]) -> Result<Profile, Problem> {
    general::check_size(text)?;
    let mut profile = general::read(text)?;
    check::settle(&mut profile, text)?;
    Ok(profile)
}

fn last_lines(text: &[u8]) -> &[u8] {
    &text[text.len().saturating_sub(4096)..]
}

fn truncated(text: &[u8], how: &str) -> Problem {
    let remedy = "copy or write the file again; if it is whole, end it with a line `...`";
    Problem::new("truncated_profile", format!("the profile {how}: it has no closing `...`"), remedy)
        .at_line(line_at(text, text.len() - 1))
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
