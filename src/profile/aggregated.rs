//! The pre-aggregated text that `perf2bolt -pa` reads.

use super::input::Input;
use super::numbers::number;
use super::perf::Image;
use super::text::{self, content_lines};
use super::traces::{FOREIGN, Origin, Traces};
use super::{Kind, sum};
use crate::names;
use crate::support::Problem;

const EXPECTED: &str = "a pre-aggregated record, such as `T FROM TO END COUNT` or `B FROM TO COUNT MISPREDICTIONS`";
/// What perf2bolt writes for a trace's missing end or source, and for a source that it only knows the kind of.
const ABSENT: u64 = -1i64 as u64;
const FROM_OUTSIDE: u64 = -2i64 as u64;
const RETURN_FROM_OUTSIDE: u64 = -3i64 as u64;

pub fn recognises(first_line: &[u8]) -> bool {
    matches!(first_line, [b'B' | b'F' | b'f' | b'r' | b'T' | b'R' | b'E' | b'S', b' ', ..])
}

pub fn read(input: Input, image: &Image, warnings: &mut Vec<Problem>) -> Result<Traces, Problem> {
    let text = &*input.into_text()?;
    let mut traces = Traces::default();
    let mut kind = None;
    for (at, line) in content_lines(text) {
        let fields: smallvec::SmallVec<[_; 6]> =
            line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).collect();
        if let [b"E", event] = fields[..] {
            sum::join_events(&mut traces.events, names::from_bytes(event).into_owned())
        } else {
            let found = add(&mut traces, &fields, image).ok_or_else(|| text::bad_record(text, at, EXPECTED))?;
            sum::check_kinds(*kind.get_or_insert(found), found)
        }
        .map_err(|problem| problem.at_line(text::line_at(text, at)))?;
    }
    traces.kind = kind.ok_or_else(text::no_records)?;
    warnings.extend(text::unfinished(text));
    Ok(traces)
}

fn add(traces: &mut Traces, fields: &[&[u8]], image: &Image) -> Option<Kind> {
    let count = number::<10>;
    let address = |field| address(field, image);
    let source = |field, origin: fn(u64) -> Origin| match signed(field) {
        Some(ABSENT) => Some(Origin::Unstated),
        Some(FROM_OUTSIDE) => Some(Origin::Outside),
        Some(RETURN_FROM_OUTSIDE) => Some(Origin::Return(FOREIGN)),
        _ => address(field).map(origin),
    };
    let (origin, start, end, counts) = match *fields {
        [b"S", at, samples] => {
            traces.count_sample(address(at)?, count(samples)?);
            return Some(Kind::Samples);
        }
        [b"B", from, to, _, _] => (source(from, Origin::Branch)?, to, None, &fields[3..]),
        [b"T", from, to, end, ref counts @ ..] => (source(from, Origin::Branch)?, to, Some(end), counts),
        [b"R", from, to, end, ref counts @ ..] => (source(from, Origin::Return)?, to, Some(end), counts),
        [b"F", start, end, _] => (Origin::Unstated, start, Some(end), &fields[3..]),
        [b"f", start, end, _] => (Origin::Outside, start, Some(end), &fields[3..]),
        [b"r", start, end, _] => (Origin::Return(FOREIGN), start, Some(end), &fields[3..]),
        _ => return None,
    };
    let (count, mispredictions) = match *counts {
        [taken] => (count(taken)?, 0),
        [taken, missed] => (count(taken)?, count(missed)?),
        _ => return None,
    };
    let end = match end {
        Some(end) if signed(end) != Some(ABSENT) => Some(address(end)?),
        _ => None,
    };
    traces.count(origin, address(start)?, end, count, mispredictions);
    Some(Kind::Branches)
}

fn signed(field: &[u8]) -> Option<u64> {
    match field.strip_prefix(b"-") {
        Some(digits) => number::<16>(digits).map(u64::wrapping_neg),
        None => number::<16>(field),
    }
}

/// `ADDRESS`, `BUILD-ID:ADDRESS`, or `X:ADDRESS` in some other file.
fn address(field: &[u8], image: &Image) -> Option<u64> {
    let Some(colon) = memchr::memchr(b':', field) else { return number::<16>(field) };
    let (file, address) = (&field[..colon], number::<16>(&field[colon + 1..])?);
    Some(if file == b"X" || image.has_build_id(file) == Some(false) { FOREIGN } else { address })
}
