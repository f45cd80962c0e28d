//! Reads fdata as perf2bolt, merge-fdata and BOLT's instrumentation write it.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::repeats::{self, KnownLines, Tally};
use crate::names;
use crate::profile::numbers::{leading_number, number};
use crate::profile::records::{Collector, Place, Record, Records};
use crate::profile::text::{self, content_lines, line_at, pieces};
use crate::profile::{Kind, sum};
use crate::support::Problem;

const PIECE_SIZE: usize = 1 << 20;
const SAMPLES_HEADER: &[u8] = b"no_lbr";
const BOLTED_HEADER: &[u8] = b"boltedcollection";

pub fn recognises(first_line: &[u8]) -> bool {
    // A low process id and an address, as perf prints them, have no third field.
    let is_record = matches!(first_line, [b'0'..=b'5', b' ', rest @ ..] if !rest.starts_with(b" ") || rest.trim_ascii().contains(&b' '));
    is_record || first_line.starts_with(SAMPLES_HEADER) || first_line == BOLTED_HEADER
}

/// The sum of one or more files.
pub struct Fdata {
    header: Records,
    collector: Collector,
    /// The sums of the lines that are the pattern's.
    repeated: Option<(Arc<Pattern>, Tally)>,
}

/// The branch records of a few files among many, by which the others are read faster.
pub struct Pattern {
    lines: KnownLines,
    /// A record for each of those.
    collector: Collector,
}

impl Pattern {
    pub fn of(texts: &[&[u8]]) -> Self {
        let mut collector = Collector::default();
        // Memory records and odd spacing are left to the parser.
        let is_plain = |line: &[u8]| matches!(line, [b'0'..=b'2', ..]) && memchr::memmem::find(line, b"  ").is_none();
        let lines = KnownLines::of(texts, |line| {
            is_plain(line) && Fields(line).record(Kind::Branches, &mut collector).is_some()
        });
        Self { lines, collector }
    }
}

impl Fdata {
    pub fn read(text: &[u8], pattern: Option<&Arc<Pattern>>, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let mut header = Records::default();
        let mut start = text.len();
        for (at, line) in content_lines(text) {
            if let Some(events) = line.strip_prefix(SAMPLES_HEADER) {
                header.kind = Kind::Samples;
                header.events = names::from_bytes(events).split_whitespace().collect::<Vec<_>>().join(",");
            } else if line == BOLTED_HEADER {
                header.is_from_bolted = true;
            } else {
                start = at;
                break;
            }
        }
        let body = &text[start..];
        let (kind, mut repeated) = (header.kind, None);
        let collector = match pattern.filter(|_| kind == Kind::Branches) {
            Some(pattern) => {
                let mut rest = Collector::default();
                let tally = pattern.lines.tally(body, |at, line| collect(line, kind, &mut rest).map_err(|_| at));
                tally.map(|tally| repeated = Some((pattern.clone(), tally))).map(|()| rest)
            }
            None => collect_in_pieces(body, kind),
        };
        let collector = collector.map_err(|at| text::bad_record(text, start + at, expected(kind)))?;
        warnings.extend(text::unfinished(text));
        if content_lines(body).next().is_none() {
            return Err(text::no_records().at_line(line_at(text, start)));
        }
        Ok(Self { header, collector, repeated })
    }

    pub fn add(&mut self, other: Self) -> Result<(), Problem> {
        sum::check_kinds(self.header.kind, other.header.kind)?;
        sum::join_events(&mut self.header.events, other.header.events)?;
        self.header.is_from_bolted |= other.header.is_from_bolted;
        self.collector = std::mem::take(&mut self.collector).absorb(other.collector);
        match (&mut self.repeated, other.repeated) {
            (Some((_, totals)), Some((_, more))) => {
                totals
                    .iter_mut()
                    .zip(more)
                    .for_each(|(total, more)| more.into_iter().for_each(|it| repeats::add(total, it)));
            }
            (totals, more) => *totals = totals.take().or(more),
        }
        Ok(())
    }

    pub fn into_records(mut self) -> Records {
        if let Some((pattern, tally)) = self.repeated {
            self.collector = self.collector.absorb(pattern.collector.recounted(tally));
        }
        self.collector.finish(unescape, self.header)
    }
}

fn expected(kind: Kind) -> &'static str {
    match kind {
        Kind::Branches => "a branch record, `KIND NAME OFFSET KIND NAME OFFSET MISPREDICTIONS COUNT`",
        Kind::Samples => "a sample record, `KIND NAME OFFSET COUNT`",
    }
}

fn collect_in_pieces(text: &[u8], kind: Kind) -> Result<Collector, usize> {
    let of_piece = |piece: std::ops::Range<usize>| {
        let mut collector = Collector::default();
        collect(&text[piece.clone()], kind, &mut collector).map(|()| collector).map_err(|at| piece.start + at)
    };
    let collectors: Vec<_> = pieces(text, PIECE_SIZE, b"\n").into_par_iter().map(of_piece).collect();
    collectors.into_iter().try_fold(Collector::default(), |all, piece| piece.map(|piece| all.absorb(piece)))
}

/// Fails with the offset of the first line that is not a record.
fn collect(text: &[u8], kind: Kind, collector: &mut Collector) -> Result<(), usize> {
    for (at, line) in content_lines(text) {
        // Files that were joined with `cat` repeat their header.
        let is_header = || line == BOLTED_HEADER || kind == Kind::Samples && line.starts_with(SAMPLES_HEADER);
        if Fields(line).record(kind, collector).is_none() && !is_header() {
            return Err(at);
        }
    }
    Ok(())
}

/// What is left of a line.
struct Fields<'a>(&'a [u8]);

/// A symbol, if there is one, and the offset in it.
type Location<'a> = Option<(&'a [u8], u32)>;

impl<'a> Fields<'a> {
    fn record(mut self, kind: Kind, collector: &mut Collector) -> Option<()> {
        // Memory records say nothing about control flow.
        if matches!(self.0, [b'3'..=b'5', ..]) {
            self.location(3)?;
            self.location(3)?;
            return self.last_count().map(drop);
        }
        let from = self.location(0)?;
        let (to, mispredictions) =
            if kind == Kind::Branches { (self.location(0)?, self.number::<10>()?) } else { (None, 0) };
        let count = self.last_count()?;
        let mut place =
            |at: Location| at.map_or(Place::UNKNOWN, |(name, offset)| Place { name: collector.row(name), offset });
        let source = place(from);
        let target = match (from, to) {
            (Some((from_name, _)), Some((name, offset))) if name == from_name => Place { offset, ..source },
            _ => place(to),
        };
        collector.push(Record { from: source, to: target, count, mispredictions });
        Some(())
    }

    fn location(&mut self, no_symbol: u64) -> Option<Location<'a>> {
        let kind = self.number::<10>()?.checked_sub(no_symbol).filter(|&kind| kind < 3)?;
        let mut end = 0;
        loop {
            end += memchr::memchr2(b' ', b'\\', self.0.get(end..)?)?;
            if self.0[end] == b' ' {
                break;
            }
            end += 2;
        }
        let name = &self.0[..end];
        self.0 = self.0[end..].trim_ascii_start();
        let offset = self.number::<16>()?.try_into().unwrap_or(u32::MAX);
        Some((kind > 0).then_some((name, offset)))
    }

    fn number<const RADIX: u8>(&mut self) -> Option<u64> {
        let (value, rest) = leading_number::<RADIX>(self.0)?;
        self.0 = rest.trim_ascii_start();
        (self.0.len() < rest.len()).then_some(value)
    }

    fn last_count(self) -> Option<u64> {
        number::<10>(self.0)
    }
}

fn unescape(name: &[u8]) -> Cow<'_, str> {
    if !name.contains(&b'\\') {
        return names::from_bytes(name);
    }
    let mut bytes = name.iter();
    let plain =
        std::iter::from_fn(|| bytes.next().and_then(|byte| if *byte == b'\\' { bytes.next() } else { Some(byte) }));
    Cow::Owned(names::from_bytes(&plain.copied().collect::<Vec<_>>()).into_owned())
}
