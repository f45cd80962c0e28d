//! The pre-aggregated text that `perf2bolt -pa` reads.

use super::numbers::number;
use super::text::{self, content_lines};
use super::traces::{FOREIGN, Origin, Traces};
use super::{Kind, sum};
use crate::names;
use crate::support::Problem;

const EXPECTED: &str = "a pre-aggregated record, such as `T FROM TO END COUNT` or `B FROM TO COUNT MISPREDICTIONS`";

pub fn recognises(first_line: &[u8]) -> bool {
    matches!(first_line, [b'B' | b'F' | b'f' | b'r' | b'T' | b'R' | b'E' | b'S', b' ', ..])
}

pub fn read(text: &[u8], warnings: &mut Vec<Problem>) -> Result<Traces, Problem> {
    let mut traces = Traces::default();
    let mut kind = None;
    for (at, line) in content_lines(text) {
        let fields: smallvec::SmallVec<[_; 6]> =
            line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).collect();
        if let [b"E", event] = fields[..] {
            sum::join_events(&mut traces.events, names::from_bytes(event).into_owned())
        } else {
            let found = add(&mut traces, &fields).ok_or_else(|| text::bad_record(text, at, EXPECTED))?;
            sum::check_kinds(*kind.get_or_insert(found), found)
        }
        .map_err(|problem| problem.at_line(text::line_at(text, at)))?;
    }
    traces.kind = kind.ok_or_else(text::no_records)?;
    warnings.extend(text::unfinished(text));
    Ok(traces)
}

fn add(traces: &mut Traces, fields: &[&[u8]]) -> Option<Kind> {
    let count = number::<10>;
    let (origin, start, end, count, mispredictions) = match *fields {
        [b"S", at, samples] => {
            traces.count_sample(address(at)?, count(samples)?);
            return Some(Kind::Samples);
        }
        [b"B", from, to, taken, missed] => (Origin::Branch(address(from)?), to, None, count(taken)?, count(missed)?),
        [b"T", from, to, end, taken] => (Origin::Branch(address(from)?), to, Some(end), count(taken)?, 0),
        [b"R", from, to, end, taken] => (Origin::Return(address(from)?), to, Some(end), count(taken)?, 0),
        [b"F", start, end, runs] => (Origin::Unstated, start, Some(end), count(runs)?, 0),
        [b"f", start, end, runs] => (Origin::Outside, start, Some(end), count(runs)?, 0),
        [b"r", start, end, runs] => (Origin::Return(FOREIGN), start, Some(end), count(runs)?, 0),
        _ => return None,
    };
    let end = if let Some(end) = end { Some(address(end)?) } else { None };
    traces.count(origin, address(start)?, end, count, mispredictions);
    Some(Kind::Branches)
}

/// `ADDRESS`, `BUILD-ID:ADDRESS`, or `X:ADDRESS` in some other file.
fn address(field: &[u8]) -> Option<u64> {
    let (file, digits) = field.split_at(memchr::memchr(b':', field).map_or(0, |colon| colon + 1));
    number::<16>(digits).map(|address| if file == b"X:" { FOREIGN } else { address })
}
