//! The text that `perf script` prints, of any size, read a megabyte at a time.

mod branch;
mod fields;
mod parse;
mod side_band;

use std::io::Read;
use std::ops::Range;

use branch::RecordReader;
use memchr::memmem;
use parse::Parser;
use rayon::prelude::*;
use side_band::MARK;

use super::addresses::Addresses;
use super::image::Image;
use super::lanes::{Lanes, Scanned};
use super::mappings::Mappings;
use super::sample::Sink;
use crate::profile::input::Input;
use crate::profile::text::{self, line_at, lines};
use crate::support::Problem;

/// Also the limit on one sample's text.
const BUFFER_SIZE: usize = 1 << 20;
const SMALLEST_PIECE: usize = 64 << 10;
const REMEDY: &str =
    "give perf.data itself, or the output of `perf script --show-mmap-events -F pid,event,ip,sym,dso,brstack`";

/// The first lines that are neither blank nor comments, with their indents.
fn first_lines(start: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(start).map(|(_, line)| line).filter(|line| !matches!(line.trim_ascii(), [] | [b'#', ..])).take(8)
}

/// Whether the text starts with a line that no other format has.
pub fn is_certain(start: &[u8]) -> bool {
    first_lines(start).next().is_some_and(|line| {
        let is_side_band = fields::words(line).any(|word| word.starts_with(MARK)) && line.contains(&b':');
        is_side_band || fields::records_start(line).is_some()
    })
}

pub fn recognises(start: &[u8]) -> bool {
    first_lines(start).any(|line| {
        let first_word = fields::words(line).next().and_then(fields::whole_hex);
        memmem::find(line, MARK).is_some()
            || fields::records_start(line).is_some()
            || fields::padded_address_start(line).is_some()
            || first_word.is_some_and(|address| address > 0xFFF)
    })
}

pub fn scan<S: Sink>(input: Input, image: &Image, lanes: Lanes<S>) -> Result<Scanned<S>, Problem> {
    let path = &input.path().to_owned();
    let mut source = input.into_reader();
    let mut fill = |buffer: &mut Vec<u8>| {
        buffer.reserve_exact(BUFFER_SIZE + 1);
        let read = source.by_ref().take(BUFFER_SIZE as u64).read_to_end(buffer);
        read.map(|length| length < BUFFER_SIZE).map_err(|error| text::damaged(path, &error))
    };
    let (mut buffer, mut next) = (Vec::new(), Vec::new());
    let mut is_last = fill(&mut buffer)?;
    let (first, first_line) = text::content_lines(&buffer).next().ok_or_else(text::no_records)?;
    text::check_line_ends(first_line)?;
    if !recognises(&buffer) {
        let problem = text::unknown_format(&buffer, first);
        return Err(if problem.line.is_some() { bad_line(&buffer, first) } else { problem });
    }
    let mut scanner = Scanner {
        image,
        readers: lanes.0.iter().map(|_| RecordReader::new()).collect(),
        lanes,
        mappings: Mappings::default(),
        is_flat: parse::is_flat(&buffer),
        progress: Progress::default(),
    };
    while !is_last {
        let end = scanner.last_boundary(&buffer)?;
        next.clear();
        next.extend_from_slice(&buffer[end..]);
        let (scanned, filled) = rayon::join(|| scanner.scan(&buffer[..end]), || fill(&mut next));
        scanned?;
        is_last = filled?;
        std::mem::swap(&mut buffer, &mut next);
    }
    scanner.scan(&buffer)?;
    scanner.finish()
}

fn bad_line(text: &[u8], offset: usize) -> Problem {
    let line = lines(&text[offset..]).next().map_or(&[][..], |(_, line)| line);
    let cause = match fields::unreadable_field(line) {
        Some(field) => format!("perf script's field `{field}` cannot be read"),
        None => format!("expected a frame, branch records or a mapping, found {}", text::excerpt(line)),
    };
    Problem::new("malformed_samples", cause, REMEDY).at_line(line_at(text, offset))
}

#[derive(Default)]
struct Progress {
    bytes: u64,
    lines: u64,
    damaged_lines: u64,
    first_damaged_line: Option<u64>,
}

struct Scanner<'a, 'l, S> {
    image: &'a Image<'a>,
    lanes: Lanes<'l, S>,
    readers: Vec<RecordReader>,
    mappings: Mappings,
    is_flat: bool,
    progress: Progress,
}

impl<S: Sink> Scanner<'_, '_, S> {
    fn ends_sample(&self, line: &[u8]) -> bool {
        self.is_flat || parse::ends_sample(line)
    }

    /// The end of the last whole sample.
    fn last_boundary(&self, text: &[u8]) -> Result<usize, Problem> {
        let ends = memchr::memrchr_iter(b'\n', text);
        let mut whole_lines = ends.clone().zip(ends.skip(1)).map(|(end, before)| (end, &text[before + 1..end]));
        let last = whole_lines.find(|(_, line)| self.ends_sample(line) || memmem::find(line, MARK).is_some());
        last.map(|(end, _)| end + 1).ok_or_else(|| {
            let cause = format!("a sample is longer than {} MiB", BUFFER_SIZE >> 20);
            Problem::new("malformed_samples", cause, REMEDY).at_line(self.progress.lines + 1)
        })
    }

    /// A mapping applies to the samples after it, so only the text between two such lines is read in parallel.
    fn scan(&mut self, text: &[u8]) -> Result<(), Problem> {
        let mut start = 0;
        let events = memmem::Finder::new(MARK);
        while start < text.len() {
            let mark = events.find(&text[start..]).map(|at| start + at);
            let line_start = |mark| memchr::memrchr(b'\n', &text[..mark]).map_or(0, |end| end + 1);
            let event = mark.map_or(text.len(), line_start);
            let line = lines(&text[event..]).next().map_or(&[][..], |(_, line)| line);
            let read = self
                .samples(text, start..event)
                .and_then(|()| side_band::apply(line, &mut self.mappings, self.image).ok_or(event));
            read.map_err(|at| bad_line(text, at).at_line(self.progress.lines + line_at(text, at)))?;
            start = event + line.len() + 1;
        }
        self.progress.bytes += text.len() as u64;
        self.progress.lines += line_at(text, text.len()) - 1;
        Ok(())
    }

    fn pieces(&self, text: &[u8], whole: Range<usize>) -> Vec<Range<usize>> {
        let size = whole.len().div_ceil(self.readers.len()).max(SMALLEST_PIECE);
        let mut pieces = Vec::new();
        let mut start = whole.start;
        while start < whole.end {
            let rest = text.get(start + size..whole.end).unwrap_or_default();
            let last_line = lines(rest).skip(1).find(|(_, line)| self.ends_sample(line));
            let end = last_line.map_or(whole.end, |(at, line)| whole.end.min(start + size + at + line.len() + 1));
            pieces.push(start..end);
            start = end;
        }
        pieces
    }

    fn samples(&mut self, text: &[u8], whole: Range<usize>) -> Result<(), usize> {
        let pieces = self.pieces(text, whole);
        let read: Vec<_> = (self.lanes.0.par_iter_mut().zip(&mut self.readers).zip(&pieces))
            .map(|((lane, reader), piece)| {
                lane.seek(self.progress.bytes + piece.start as u64);
                Parser::new(Addresses::new(&self.mappings, self.image), lane, reader, self.is_flat)
                    .read(&text[piece.clone()])
            })
            .collect();
        let progress = &mut self.progress;
        for (damage, piece) in read.into_iter().zip(pieces) {
            let damage = damage.map_err(|at| piece.start + at)?;
            progress.damaged_lines += damage.lines;
            if let (None, Some(at)) = (progress.first_damaged_line, damage.first) {
                progress.first_damaged_line = Some(progress.lines + line_at(text, piece.start + at));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Scanned<S>, Problem> {
        let mut scanned = self.lanes.finish(&self.mappings, self.image)?;
        if let Progress { damaged_lines, first_damaged_line: Some(line), .. } = self.progress {
            let cause = format!(
                "a branch record is damaged, so the rest of its line is left out (lines like it: {damaged_lines})"
            );
            scanned
                .warnings
                .push(Problem::new("damaged_branch_record", cause, "check that the file is whole").at_line(line));
        }
        Ok(scanned)
    }
}
