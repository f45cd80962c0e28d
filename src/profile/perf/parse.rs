//! Turns lines into samples.

use memchr::memmem;

use super::branch::{Record, RecordReader};
use super::mappings::hex;
use super::stream::Sink;
use super::{Addresses, Branch, FOREIGN, Frame, Sample, is_kernel_address};
use crate::profile::numbers::number;
use crate::profile::text::lines;

pub const EVENT_MARK: &[u8] = b"PERF_RECORD_";

pub fn is_perf_line(line: &[u8]) -> bool {
    let is_address = || words(line).next().and_then(whole_hex).is_some_and(|address| address > 0xFFF);
    memmem::find(line, EVENT_MARK).is_some() || records_start(line).is_some() || is_address()
}

/// Where the line's branch records start. A frame, which perf indents with a tab, has none.
fn records_start(line: &[u8]) -> Option<usize> {
    let mut slashes = memchr::memchr_iter(b'/', line).filter(|_| !line.starts_with(b"\t"));
    let slash = slashes.find(|&slash| line[slash..].starts_with(b"/0x"))?;
    Some(memchr::memrchr(b' ', &line[..slash]).map_or(0, |space| space + 1))
}

/// Whether no sample goes on past this line.
pub fn ends_sample(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || records_start(line).is_some()
}

/// Whether each line is a sample by itself, as in a recording with neither stacks nor branch records.
pub fn is_flat(start: &[u8]) -> bool {
    let is_sample = |line: &[u8]| !line.starts_with(b"#") && memmem::find(line, EVENT_MARK).is_none();
    let mut samples = lines(start.trim_ascii_end()).map(|(_, line)| line).filter(|line| is_sample(line));
    let first = samples.find(|line| !line.trim_ascii().is_empty());
    first.into_iter().chain(samples).take(1000).all(|line| !line.starts_with(b"\t") && !ends_sample(line))
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn whole_hex(word: &[u8]) -> Option<u64> {
    hex(word).and_then(|(value, rest)| rest.is_empty().then_some(value))
}

/// What a stretch of text held. Offsets count from its start.
#[derive(Default)]
pub struct Tally {
    pub samples: u64,
    pub samples_in_binary: u64,
    pub bad_records: u64,
    pub first_bad_record: Option<usize>,
}

pub struct Parser<'a, S> {
    addresses: Addresses<'a>,
    sink: &'a mut S,
    records: &'a mut RecordReader,
    is_flat: bool,
    sample: Sample,
    tally: Tally,
}

impl<'a, S: Sink> Parser<'a, S> {
    pub fn new(addresses: Addresses<'a>, sink: &'a mut S, records: &'a mut RecordReader, is_flat: bool) -> Self {
        Self {
            addresses,
            sink,
            records,
            is_flat,
            sample: Sample { count: 1, ..Sample::default() },
            tally: Tally::default(),
        }
    }

    /// Reads whole samples, and fails with the offset of a line that is no part of one.
    pub fn read(mut self, text: &[u8]) -> Result<Tally, usize> {
        for (at, line) in lines(text) {
            let precedes_stack = text.get(at + line.len() + 1) == Some(&b'\t');
            self.line(line, at, precedes_stack).ok_or(at)?;
        }
        self.end_sample(false);
        Ok(self.tally)
    }

    fn line(&mut self, line: &[u8], at: usize, precedes_stack: bool) -> Option<()> {
        let content = line.trim_ascii();
        if content.is_empty() {
            self.end_sample(false);
        } else if content.starts_with(b"#") {
        } else if line.starts_with(b"\t") {
            return self.frame(content);
        } else if let Some(start) = records_start(line) {
            self.heading(&line[..start], self.sample.frames.is_empty());
            if self.branches(&line[start..]).is_none() {
                self.tally.bad_records += 1;
                self.tally.first_bad_record.get_or_insert(at);
            }
            self.end_sample(true);
        } else if let Some(count) = number::<10>(line.trim_ascii_end()).filter(|&count| !self.is_process(count, line)) {
            self.end_sample(false);
            self.sample.count = count;
        } else if self.is_flat {
            self.heading(content, true);
            self.sample.frames.first()?;
            self.end_sample(false);
        } else if precedes_stack || content.ends_with(b":") {
            self.end_sample(false);
            self.heading(content, false);
        } else if content.starts_with(b"0x") && content.contains(&b'/') {
            // What is left of a line of branch records in a truncated file.
            self.tally.bad_records += 1;
            self.tally.first_bad_record.get_or_insert(at);
        } else {
            return self.frame(content);
        }
        Some(())
    }

    /// perf ends a process id with a space. A count that multiplies a sample has none.
    fn is_process(&self, number: u64, line: &[u8]) -> bool {
        line.contains(&b' ') && (self.addresses.mappings().has_process(number) || !self.is_flat)
    }

    fn end_sample(&mut self, has_records: bool) {
        if has_records || !self.sample.frames.is_empty() {
            self.tally.samples += 1;
            self.tally.samples_in_binary += u64::from(self.sink.take(&self.sample, &mut self.addresses));
            self.sample.count = 1;
            self.sample.frames.clear();
            self.sample.branches.clear();
            self.addresses.switch_to(None);
        }
    }

    /// `ADDRESS [SYMBOL] [(FILE)]`
    fn frame(&mut self, text: &[u8]) -> Option<()> {
        let (printed, rest) = hex(text).filter(|(_, rest)| rest.first().is_none_or(u8::is_ascii_whitespace))?;
        // perf repeats an address for each function inlined at it.
        if !rest.ends_with(b" (inlined)") {
            let path = rest.strip_suffix(b")").and_then(|rest| {
                Some(&rest[memmem::rfind(rest, b" (/").or_else(|| memmem::rfind(rest, b" (["))? + 2..])
            });
            self.sample.frames.push(Frame { printed, is_ours: path.map(|path| self.addresses.image.has_path(path)) });
        }
        Some(())
    }

    /// `[COMMAND] [PID[/TID]] [... EVENT:] [ADDRESS ...]`, of which any field may be left out.
    fn heading(&mut self, text: &[u8], may_have_address: bool) {
        let process = |word: &[u8]| number::<10>(word.split(|&byte| byte == b'/').next()?);
        let mappings = self.addresses.mappings();
        let known_process = words(text).take(4).filter_map(process).find(|&process| mappings.has_process(process));
        if known_process.is_some() {
            self.addresses.switch_to(known_process);
        }
        if may_have_address {
            let mut rest = match memmem::rfind(text, b": ") {
                Some(colon) => text[colon + 2..].trim_ascii(),
                None => text.trim_ascii(),
            };
            // The address is the last of the numbers that the rest starts with.
            while let (Some(first), Some(_)) = (words(rest).next(), words(rest).nth(1).and_then(whole_hex)) {
                rest = rest[first.len()..].trim_ascii_start();
            }
            if known_process.is_none() || process(rest) != known_process {
                self.frame(rest);
            }
        }
    }

    /// Newest first. A bad record ends the line.
    fn branches(&mut self, mut text: &[u8]) -> Option<()> {
        while !text.is_empty() {
            let (Record { from, to, is_mispredicted, is_taken }, rest) = self.records.read(text)?;
            text = rest;
            let (linked_from, linked_to) = (self.addresses.translate(from), self.addresses.translate(to));
            // An interrupt comes back to where it struck, as if no branch were taken.
            let is_interrupt =
                is_kernel_address(from) != is_kernel_address(to) || is_kernel_address(from) && linked_from.is_none();
            if is_taken && !is_interrupt {
                let (from, to) = (linked_from.unwrap_or(FOREIGN), linked_to.unwrap_or(FOREIGN));
                self.sample.branches.push(Branch { from, to, is_mispredicted });
            }
        }
        Some(())
    }
}
