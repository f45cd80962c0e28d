//! Turns lines into samples.

use memchr::memmem;

use super::branch::RecordReader;
use super::fields::{self, hex, is_source, is_trailing, records_start, words};
use super::side_band::MARK;
use crate::profile::numbers::number;
use crate::profile::perf::addresses::Addresses;
use crate::profile::perf::image::is_anonymous;
use crate::profile::perf::lanes::Lane;
use crate::profile::perf::sample::{Frame, Sample, Sink};
use crate::profile::text::lines;

/// AMD's processors also record branches that were only speculated.
const WRONG_PATH: &[u8] = b"SPEC_WRONG_PATH";
const INLINED: &[u8] = b" (inlined)";

/// Whether no sample goes on past this line.
pub fn ends_sample(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || records_start(line).is_some() || is_trailing(line.trim_ascii_start())
}

/// Whether each line is a sample by itself, as in a recording with neither stacks nor branch records.
pub fn is_flat(start: &[u8]) -> bool {
    let is_sample = |line: &[u8]| !line.starts_with(b"#") && memmem::find(line, MARK).is_none();
    let mut samples = lines(start.trim_ascii_end()).map(|(_, line)| line).filter(|line| is_sample(line));
    let first = samples.find(|line| !line.trim_ascii().is_empty());
    first.into_iter().chain(samples).take(1000).all(|line| !line.starts_with(b"\t") && !ends_sample(line))
}

/// The damaged lines of branch records in a stretch of text.
#[derive(Default)]
pub struct Damage {
    pub lines: u64,
    /// From the start of the stretch.
    pub first: Option<usize>,
}

pub struct Parser<'a, 'l, S> {
    addresses: Addresses<'a>,
    lane: &'a mut Lane<'l, S>,
    records: &'a mut RecordReader,
    is_flat: bool,
    sample: Sample,
    event: &'a [u8],
    /// The symbol of the last frame, if that is an inlined call whose outer function has not been named.
    inlined: Option<&'a [u8]>,
    /// What the last frame's line has behind its address.
    last_symbol: &'a [u8],
    damage: Damage,
}

impl<'a, 'l, S: Sink> Parser<'a, 'l, S> {
    pub fn new(
        addresses: Addresses<'a>,
        lane: &'a mut Lane<'l, S>,
        records: &'a mut RecordReader,
        is_flat: bool,
    ) -> Self {
        let (sample, damage) = (Sample::new(), Damage::default());
        Self { addresses, lane, records, is_flat, sample, event: b"", inlined: None, last_symbol: b"", damage }
    }

    /// Reads whole samples, and fails with the offset of a line that is no part of one.
    pub fn read(mut self, text: &'a [u8]) -> Result<Damage, usize> {
        for (at, line) in lines(text) {
            self.line(line, at, text.get(at + line.len() + 1).copied()).ok_or(at)?;
        }
        self.end_sample(false);
        Ok(self.damage)
    }

    /// `next` is the first byte of the next line.
    fn line(&mut self, line: &'a [u8], at: usize, next: Option<u8>) -> Option<()> {
        let content = line.trim_ascii();
        if content.is_empty() || is_trailing(content) && records_start(line).is_none() {
            self.end_sample(false);
        } else if content.starts_with(b"#") {
        } else if line.starts_with(b"\t") {
            return self.frame(content);
        } else if let Some(start) = records_start(line) {
            let heading = &line[..start];
            if !is_source(heading) {
                self.heading(heading, self.sample.frames.is_empty());
            }
            if self.branches(&line[start..]).is_none() {
                self.note_damage(at);
            }
            self.end_sample(true);
        } else if is_source(line) {
            if content.ends_with(INLINED) {
                self.inlined = Some(self.last_symbol);
            }
        } else if let Some(count) = number::<10>(line.trim_ascii_end()).filter(|&count| !self.is_process(count, line)) {
            self.end_sample(false);
            self.sample.count = count;
        } else if content.starts_with(b"0x") && content.contains(&b'/') && !self.is_flat {
            // What is left of a line of branch records in a truncated file.
            self.note_damage(at);
        } else if fields::unreadable_field(line).is_some() {
            return None;
        } else if self.is_flat {
            self.heading(line, true);
            self.sample.frames.first()?;
            self.end_sample(false);
        } else if next == Some(b'\t') || content.ends_with(b":") {
            self.end_sample(false);
            self.heading(line, false);
        } else if self.process_in(line).is_some() || self.frame(content).is_none() {
            // A sample with an empty stack, or of an event without stacks among others that have them.
            self.end_sample(false);
            let has_address = fields::padded_address_start(line).is_some();
            self.heading(line, has_address);
            if !has_address {
                self.process_in(line)?;
            }
        }
        Some(())
    }

    fn note_damage(&mut self, at: usize) {
        self.damage.lines += 1;
        self.damage.first.get_or_insert(at);
    }

    /// perf ends a process id with a space. A count that multiplies a sample has none.
    fn is_process(&self, number: u64, line: &[u8]) -> bool {
        line.contains(&b' ') && (self.addresses.mappings.has_process(number) || !self.is_flat)
    }

    fn end_sample(&mut self, has_records: bool) {
        self.close_inlined();
        if has_records || !self.sample.frames.is_empty() {
            self.lane.take(self.event, &self.sample, &mut self.addresses);
            self.sample.clear();
            self.event = b"";
            self.addresses.switch_to(None);
        }
    }

    /// `ADDRESS [SYMBOL] [(FILE)]`. perf repeats an address for each function that is inlined at it.
    fn frame(&mut self, text: &'a [u8]) -> Option<()> {
        let (printed, rest) = hex(text).filter(|(_, rest)| matches!(rest, [] | [b' ' | b'\r', ..]))?;
        if self.inlined.is_some() && self.sample.frames.last().is_some_and(|last| last.printed == printed) {
            self.inlined = None;
            self.sample.frames.pop();
        }
        self.close_inlined();
        (self.inlined, self.last_symbol) = (rest.strip_suffix(INLINED), rest);
        let file = fields::file(rest).filter(|&path| path != b"[unknown]" && !is_anonymous(path));
        let is_ours = file.map(|path| self.addresses.image.has_path(path));
        self.sample.frames.push(Frame { printed, is_ours });
        Some(())
    }

    /// Where a function's symbol is not its name in DWARF, as with GCC's clones, perf calls even the outermost frame
    /// inlined and names no file. The name then tells whether an offset is in the binary.
    fn close_inlined(&mut self) {
        let (Some(symbol), Some(frame)) = (self.inlined.take(), self.sample.frames.last_mut()) else { return };
        let path = symbol.split(|byte| b"+(<".contains(byte)).next().unwrap_or_default().trim_ascii();
        let name = path.rsplit(|&byte| byte == b':').next().unwrap_or_default();
        if !name.is_empty() && frame.at_run_time(&mut self.addresses).is_none() {
            let map = self.addresses.image.map;
            let function = map.address_of_file_offset(frame.printed).and_then(|address| map.function_name_at(address));
            frame.is_ours = Some(function.is_some_and(|function| memmem::find(function.as_bytes(), name).is_some()));
        }
    }

    fn process_in(&self, heading: &[u8]) -> Option<u64> {
        words(heading).take(4).filter_map(process).find(|&process| self.addresses.mappings.has_process(process))
    }

    /// `[COMMAND] [PID[/TID]] [... EVENT:] [ADDRESS ...]`, of which any field may be left out.
    fn heading(&mut self, text: &'a [u8], may_have_address: bool) {
        let known_process = self.process_in(text);
        if known_process.is_some() {
            self.addresses.switch_to(known_process);
        }
        let start = if may_have_address { fields::address_start(text) } else { None };
        let event = fields::event(&text[..start.unwrap_or(text.len())]);
        if !event.is_empty() {
            self.event = event;
        }
        if let Some(rest) = start.map(|start| text[start..].trim_ascii())
            && (known_process.is_none() || process(rest) != known_process)
        {
            self.frame(rest);
        }
    }

    /// Newest first. A bad record ends the line.
    fn branches(&mut self, mut text: &[u8]) -> Option<()> {
        let has_wrong_path = memmem::find(text, WRONG_PATH).is_some();
        self.close_inlined();
        // With `--call-graph lbr`, the records are the calls of the stack, and not what ran last.
        let user_frames = self.sample.frames.iter().position(|frame| !frame.is_in_kernel());
        let mut next_caller = user_frames.map(|leaf| leaf + 1);
        while !text.is_empty() {
            let Some((record, rest)) = self.records.read(text) else {
                let is_other_field =
                    !text.starts_with(b"0") && (is_trailing(text) || fields::unreadable_field(text).is_some());
                if is_other_field {
                    break;
                }
                return None;
            };
            if !has_wrong_path || !text[..text.len() - rest.len()].trim_ascii_end().ends_with(WRONG_PATH) {
                self.sample.push_branch(record, &mut self.addresses);
            }
            // A frame may be printed as a file offset, which has only its place in a page in common with an address.
            let is_caller =
                |&row: &usize| self.sample.frames.get(row).is_some_and(|it| (it.printed ^ record.from) & 0xFFF == 0);
            next_caller = next_caller.filter(is_caller).map(|row| row + 1);
            text = rest;
        }
        if next_caller == Some(self.sample.frames.len()) {
            self.sample.holds_calls = true;
            self.sample.branches.clear();
        }
        Some(())
    }
}

fn process(word: &[u8]) -> Option<u64> {
    number::<10>(word.split(|&byte| byte == b'/').next()?)
}
