//! The lines of a profile, and what can be wrong with them.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::support::Problem;

/// The problem with a file that starts so, and whose first line with content is at `offset`.
pub fn unknown_format(start: &[u8], offset: usize) -> Problem {
    let problem = |cause: &str, remedy| Problem::new("unknown_profile_format", cause, remedy);
    match start {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => problem("the file is UTF-16", "save it as UTF-8"),
        _ if start.starts_with(b"2ELIFREP") => problem(
            "this is perf.data of a big-endian machine",
            "give a recording from x86-64 or little-endian AArch64",
        ),
        _ if start.starts_with(b"\x7FELF") => {
            problem("this is an ELF file, not a profile", "check the order of the paths")
        }
        _ => {
            let cause = format!("not a profile: it starts with {}", excerpt(&start[offset..]));
            problem(
                &cause,
                "give BOLT's YAML, fdata or pre-aggregated text, perf.data or its text, or a sample profile",
            )
            .at_line(line_at(start, offset))
        }
    }
}

pub fn damaged(path: &Path, error: &io::Error) -> Problem {
    Problem::new("truncated_profile", format!("cannot be read to its end: {error}"), COPY_AGAIN).in_file(path)
}

const COPY_AGAIN: &str = "copy or write the file again";

/// The problem with the line at `offset`, which should have been `expected`.
pub fn bad_record(text: &[u8], offset: usize, expected: &str) -> Problem {
    let problem = if text[offset..].contains(&b'\n') {
        let cause = format!("expected {expected}, found {}", excerpt(&text[offset..]));
        Problem::new("malformed_profile", cause, "correct the line, or write the file again")
    } else {
        cut_off()
    };
    problem.at_line(line_at(text, offset))
}

pub fn cut_off() -> Problem {
    Problem::new("truncated_profile", "the file ends in the middle of a record", COPY_AGAIN)
}

/// The start of the first line, quoted for a message.
pub fn excerpt(text: &[u8]) -> String {
    let line = lines(&text[..text.len().min(100)]).next().map_or(text, |(_, line)| line.trim_ascii());
    format!("{:?}", String::from_utf8_lossy(line))
}

/// A warning if the last line has no end, since its count may then have lost digits.
pub fn unfinished(text: &[u8]) -> Option<Problem> {
    let cause = "the last line has no newline, so the file may be truncated";
    let problem = || Problem::new("truncated_profile", cause, format!("if it is, {COPY_AGAIN}; if not, add one"));
    text.last().is_some_and(u8::is_ascii_digit).then(|| problem().at_line(line_at(text, text.len())))
}

/// Only YAML lets a carriage return end a line.
pub fn check_line_ends(first_line: &[u8]) -> Result<(), Problem> {
    let cause = "its lines end in a carriage return alone";
    let problem = || Problem::new("malformed_profile", cause, "save it with LF or CRLF line endings").at_line(1);
    if first_line.is_ascii() && first_line.contains(&b'\r') { Err(problem()) } else { Ok(()) }
}

pub fn no_records() -> Problem {
    Problem::new("empty_profile", "the file has no records", "check that the program ran while it was profiled")
}

/// The line, from 1, that holds this byte.
pub fn line_at(text: &[u8], offset: usize) -> u64 {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() as u64 + 1
}

/// Each line's offset and its text without the newline.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let line = (start, &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]);
        start += line.1.len() + 1;
        Some(line)
    })
}

/// Like [`lines`], but trimmed, and without blank lines and comments.
pub fn content_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    lines(text).map(|(at, line)| (at, line.trim_ascii())).filter(|(_, line)| !matches!(line, [] | [b'#', ..]))
}

/// Cuts `text` into pieces of about `size` bytes, each starting after the first byte of a `boundary`.
pub fn pieces(text: &[u8], size: usize, boundary: &[u8]) -> Vec<std::ops::Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let found = text.get(start + size..).and_then(|rest| memchr::memmem::find(rest, boundary));
        let end = found.map_or(text.len(), |at| start + size + at + 1);
        pieces.push(start..end);
        start = end;
    }
    pieces
}

/// Formats items in parallel and writes them in order, holding only a part of the text at a time.
pub fn write_in_order<T: Sync>(
    out: &mut dyn io::Write,
    items: &[T],
    items_per_task: usize,
    format: impl Fn(&mut Vec<u8>, &T) + Sync,
) -> io::Result<()> {
    let format_wave = |wave: &[T]| -> Vec<Vec<u8>> {
        let texts = wave.par_chunks(items_per_task).map(|task| {
            let mut text = Vec::with_capacity(1 << 16);
            for item in task {
                format(&mut text, item);
            }
            text
        });
        texts.collect()
    };
    let mut ready = Vec::new();
    for wave in items.chunks(items_per_task * 2 * rayon::current_num_threads()).map(Some).chain([None]) {
        // Other threads format the next wave while this one writes.
        let texts = std::mem::take(&mut ready);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| ready = wave.map(format_wave).unwrap_or_default());
            texts.iter().try_for_each(|text: &Vec<u8>| out.write_all(text))
        })?;
    }
    Ok(())
}
