//! Feeds a file of any size to one sink per thread, a megabyte at a time.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use rayon::prelude::*;

use super::branch::RecordReader;
use super::mappings::Mappings;
use super::parse::{self, EVENT_MARK, Parser};
use super::{Addresses, Image, Sample};
use crate::profile::text::{self, line_at, lines};
use crate::support::Problem;

/// Also the limit on one sample's text.
const BUFFER_SIZE: usize = 1 << 20;
const SMALLEST_PIECE: usize = 64 << 10;
const REMEDY: &str = "give the output of `perf script --show-mmap-events -F ip,brstack`";

pub(crate) trait Sink: Send {
    /// Whether any part of the sample is in the binary.
    fn take(&mut self, sample: &Sample, addresses: &mut Addresses) -> bool;

    /// The samples that follow are consecutive, and start at this byte of the file.
    fn seek(&mut self, _position: u64) {}
}

/// Gives each sample to one of the sinks, and returns those with any warnings.
pub(crate) fn scan<S: Sink>(
    path: &Path,
    image: &Image,
    new_sink: impl Fn() -> S,
) -> Result<(Vec<S>, Vec<Problem>), Problem> {
    let mut source = text::stream(path)?;
    let mut fill = |buffer: &mut Vec<u8>| {
        buffer.reserve_exact(BUFFER_SIZE + 1);
        let read = source.by_ref().take(BUFFER_SIZE as u64).read_to_end(buffer);
        read.map(|length| length < BUFFER_SIZE).map_err(|error| text::damaged(path, &error))
    };
    let (mut buffer, mut next) = (Vec::new(), Vec::new());
    let mut is_last = fill(&mut buffer)?;
    let Some((first, first_line)) = text::content_lines(&buffer).next() else {
        return Err(text::no_records().in_file(path));
    };
    text::check_line_ends(first_line).map_err(|problem| problem.in_file(path))?;
    if !super::recognises(&buffer) {
        let problem = text::unknown_format(&buffer, first);
        return Err(if problem.line.is_some() { bad_line(&buffer, first) } else { problem }.in_file(path));
    }
    let mut scanner = Scanner {
        image,
        sinks: std::iter::repeat_with(new_sink).take(rayon::current_num_threads()).collect(),
        readers: std::iter::repeat_with(RecordReader::new).take(rayon::current_num_threads()).collect(),
        mappings: Mappings::default(),
        is_flat: parse::is_flat(&buffer),
        progress: Progress::default(),
    };
    while !is_last {
        let end = scanner.last_boundary(&buffer).map_err(|problem| problem.in_file(path))?;
        next.clear();
        next.extend_from_slice(&buffer[end..]);
        let (scanned, filled) = rayon::join(|| scanner.scan(&buffer[..end]), || fill(&mut next));
        scanned.map_err(|problem| problem.in_file(path))?;
        is_last = filled?;
        std::mem::swap(&mut buffer, &mut next);
    }
    scanner.scan(&buffer).and_then(|()| scanner.finish(path)).map_err(|problem| problem.in_file(path))
}

fn bad_line(text: &[u8], offset: usize) -> Problem {
    let cause = format!("expected a frame, branch records or a mapping, found {}", text::excerpt(&text[offset..]));
    Problem::new("malformed_samples", cause, REMEDY).at_line(line_at(text, offset))
}

#[derive(Default)]
struct Progress {
    bytes: u64,
    lines: u64,
    samples: u64,
    samples_in_binary: u64,
    bad_records: u64,
    first_bad_line: Option<u64>,
}

struct Scanner<'a, S> {
    image: &'a Image<'a>,
    sinks: Vec<S>,
    readers: Vec<RecordReader>,
    mappings: Mappings,
    is_flat: bool,
    progress: Progress,
}

impl<S: Sink> Scanner<'_, S> {
    fn ends_sample(&self, line: &[u8]) -> bool {
        self.is_flat || parse::ends_sample(line)
    }

    /// The end of the last whole sample.
    fn last_boundary(&self, text: &[u8]) -> Result<usize, Problem> {
        let ends = memchr::memrchr_iter(b'\n', text);
        let mut whole_lines = ends.clone().zip(ends.skip(1)).map(|(end, before)| (end, &text[before + 1..end]));
        let last = whole_lines.find(|(_, line)| self.ends_sample(line) || memmem::find(line, EVENT_MARK).is_some());
        last.map(|(end, _)| end + 1).ok_or_else(|| {
            let cause = format!("a sample is longer than {} MiB", BUFFER_SIZE >> 20);
            Problem::new("malformed_samples", cause, REMEDY).at_line(self.progress.lines + 1)
        })
    }

    /// A mapping applies to the samples after it, so only the text between two such lines is read in parallel.
    fn scan(&mut self, text: &[u8]) -> Result<(), Problem> {
        let mut start = 0;
        let events = memmem::Finder::new(EVENT_MARK);
        while start < text.len() {
            let mark = events.find(&text[start..]).map(|at| start + at);
            let line_start = |mark| memchr::memrchr(b'\n', &text[..mark]).map_or(0, |end| end + 1);
            let event = mark.map_or(text.len(), line_start);
            let line = lines(&text[event..]).next().map_or(&[][..], |(_, line)| line);
            let read =
                self.samples(text, start..event).and_then(|()| self.mappings.record(line, self.image).ok_or(event));
            read.map_err(|at| bad_line(text, at).at_line(self.progress.lines + line_at(text, at)))?;
            start = event + line.len() + 1;
        }
        self.progress.bytes += text.len() as u64;
        self.progress.lines += line_at(text, text.len()) - 1;
        Ok(())
    }

    fn pieces(&self, text: &[u8], whole: Range<usize>) -> Vec<Range<usize>> {
        let size = whole.len().div_ceil(self.sinks.len()).max(SMALLEST_PIECE);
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
        let tallies: Vec<_> = (self.sinks.par_iter_mut().zip(&mut self.readers).zip(&pieces))
            .map(|((sink, reader), piece)| {
                sink.seek(self.progress.bytes + piece.start as u64);
                Parser::new(Addresses::new(&self.mappings, self.image), sink, reader, self.is_flat)
                    .read(&text[piece.clone()])
            })
            .collect();
        let progress = &mut self.progress;
        for (tally, piece) in tallies.into_iter().zip(pieces) {
            let tally = tally.map_err(|at| piece.start + at)?;
            progress.samples += tally.samples;
            progress.samples_in_binary += tally.samples_in_binary;
            progress.bad_records += tally.bad_records;
            if let (None, Some(at)) = (progress.first_bad_line, tally.first_bad_record) {
                progress.first_bad_line = Some(progress.lines + line_at(text, piece.start + at));
            }
        }
        Ok(())
    }

    fn finish(self, path: &Path) -> Result<(Vec<S>, Vec<Problem>), Problem> {
        let Progress { samples, samples_in_binary, bad_records, first_bad_line, .. } = self.progress;
        if samples == 0 {
            return Err(text::no_records());
        }
        if samples_in_binary == 0 {
            return Err(self.mappings.explain(self.image));
        }
        let warning = first_bad_line.map(|line| {
            let cause = format!(
                "a branch record is damaged, so the rest of its line is left out (lines like it: {bad_records})"
            );
            Problem::new("damaged_branch_record", cause, "check that the file is whole").in_file(path).at_line(line)
        });
        Ok((self.sinks, Vec::from_iter(warning)))
    }
}
