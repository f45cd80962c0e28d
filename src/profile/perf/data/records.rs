//! The stream of records, decompressed and in rounds: perf empties every processor's buffer once in each.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use gimli::{LittleEndian, Reader as _};
use linux_perf_data::linux_perf_event_reader::{RawData, RawEventRecord, RecordType};
use zstd::stream::raw::{Decoder, Operation};

use super::header::{Bytes, Header, RECORD_HEADER_SIZE, Source, damaged, left_to_perf, record_header};
use crate::profile::text;
use crate::support::Problem;

/// Shorter rounds are joined, which keeps their promise of order and gives the threads enough to do.
const SMALLEST_ROUND: usize = 2 << 20;
/// For files that mark no rounds. perf's buffers for 128 processors come to as much.
const LARGEST_ROUND: usize = 64 << 20;
const EXPANSION_STEP: usize = 128 << 10;

/// The types of record that matter here, beside those that the crate names.
const DEFERRED_CALL_CHAIN: u32 = 22;
const TRACING_DATA: u32 = 66;
const FINISHED_ROUND: u32 = 68;
const TRACE_INFO: u32 = 70;
const COMPRESSED: u32 = 81;
const COMPRESSED_WITH_SIZE: u32 = 83;
const KEPT: [RecordType; 5] =
    [RecordType::SAMPLE, RecordType::MMAP, RecordType::MMAP2, RecordType::FORK, RecordType::COMM];

pub struct Record<'a> {
    pub kind: RecordType,
    pub misc: u16,
    /// A row of [`Header::events`].
    pub event: usize,
    pub body: &'a [u8],
    time: u64,
}

impl<'a> Record<'a> {
    pub fn raw(&self, header: &Header) -> RawEventRecord<'a> {
        RawEventRecord::new(self.kind, self.misc, RawData::from(self.body), header.events[self.event].layout)
    }
}

/// A record, by its place in a round's bytes.
pub struct Entry {
    kind: RecordType,
    misc: u16,
    event: u32,
    body: Range<u32>,
    time: u64,
}

#[derive(Default)]
pub struct Round {
    bytes: Vec<u8>,
    /// By time.
    entries: Vec<Entry>,
}

impl Round {
    pub fn newest(&self) -> u64 {
        self.entries.last().map_or(0, |entry| entry.time)
    }

    pub fn take_until(&mut self, time: u64) -> Vec<Entry> {
        let count = self.entries.partition_point(|entry| entry.time <= time);
        self.entries.drain(..count).collect()
    }

    pub fn records(&self) -> Vec<Record<'_>> {
        self.entries.iter().map(|entry| self.record(entry)).collect()
    }

    /// Its own records and those that were taken from a newer round, by time.
    pub fn merged_with<'a>(&'a self, newer: &'a Self, taken: &[Entry]) -> Vec<Record<'a>> {
        let mut records = self.records();
        records.extend(taken.iter().map(|entry| newer.record(entry)));
        records.sort_by_key(|record| record.time);
        records
    }

    fn record(&self, &Entry { kind, misc, event, ref body, time }: &Entry) -> Record<'_> {
        Record { kind, misc, event: event as usize, body: &self.bytes[body.start as usize..body.end as usize], time }
    }
}

pub struct Rounds<'a> {
    source: Source,
    header: &'a Header,
    expander: Option<Expander>,
    /// The latest time so far, which a record without one takes.
    time: u64,
    /// Whether a stack's user part comes in a record of its own, as from Linux 6.19 it may.
    pub has_deferred_stacks: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(source: Source, header: &'a Header) -> Self {
        Self { source, header, expander: None, time: 0, has_deferred_stacks: false }
    }

    /// `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<Round>, Problem> {
        let mut round = Round::default();
        while round.bytes.len() + round.entries.len() * size_of::<Entry>() < LARGEST_ROUND {
            let start = round.bytes.len();
            let Some((kind, misc)) = self.append_record(&mut round.bytes)? else { break };
            let body = &round.bytes[start..];
            if KEPT.contains(&RecordType(kind)) {
                let (event, time) =
                    self.event_and_time(Record { kind: RecordType(kind), misc, event: 0, body, time: 0 });
                let body = start as u32..round.bytes.len() as u32;
                round.entries.push(Entry { kind: RecordType(kind), misc, event: event as u32, body, time });
                continue;
            }
            self.take_other(kind, body)?;
            round.bytes.truncate(start);
            if kind == FINISHED_ROUND && start >= SMALLEST_ROUND {
                break;
            }
        }
        round.entries.sort_by_key(|entry| entry.time);
        Ok((!round.entries.is_empty()).then_some(round))
    }

    fn event_and_time(&mut self, mut record: Record) -> (usize, u64) {
        // perf puts the id at the same place for all events.
        if self.header.events.len() > 1 {
            let row = record.raw(self.header).id().and_then(|id| self.header.event_rows.get(&id));
            record.event = row.copied().unwrap_or(0);
        }
        let time = record.raw(self.header).timestamp().filter(|&time| time > 0).unwrap_or(self.time);
        self.time = self.time.max(time);
        (record.event, time)
    }

    fn take_other(&mut self, kind: u32, body: &[u8]) -> Result<(), Problem> {
        let mut fields = Bytes::new(body, LittleEndian);
        match kind {
            COMPRESSED => self.expand(body)?,
            COMPRESSED_WITH_SIZE => {
                let size = fields.read_u64().map_err(damaged)?;
                self.expand(fields.split(size as usize).map_err(damaged)?.slice())?;
            }
            TRACING_DATA => {
                let size = fields.read_u32().map_err(damaged)?;
                io::copy(&mut self.source.by_ref().take(size.into()), &mut io::sink()).map_err(damaged)?;
            }
            TRACE_INFO => {
                const ARM_SPE: u32 = 4;
                return Err(match fields.read_u32() {
                    Ok(ARM_SPE) => left_to_perf("Arm SPE packets", "--itrace=bl -F pid,brstack"),
                    _ => left_to_perf("a processor trace", "--itrace=i100usl -F pid,ip,brstack"),
                });
            }
            DEFERRED_CALL_CHAIN => self.has_deferred_stacks = true,
            _ => {}
        }
        Ok(())
    }

    fn expand(&mut self, compressed: &[u8]) -> Result<(), Problem> {
        let expander = match &mut self.expander {
            Some(expander) => expander,
            None => self.expander.insert(Expander::new().map_err(damaged)?),
        };
        expander.compressed.extend_from_slice(compressed);
        Ok(())
    }

    /// Appends the next record's body, and returns its type and flags.
    fn append_record(&mut self, bytes: &mut Vec<u8>) -> Result<Option<(u32, u16)>, Problem> {
        if let Some(expander) = &mut self.expander
            && let Some(found) = expander.append_record(bytes)?
        {
            return Ok(Some(found));
        }
        if self.source.fill_buf().map_err(damaged)?.is_empty() {
            let is_cut = self.expander.as_ref().is_some_and(|expander| expander.used < expander.expanded.len());
            return if is_cut { Err(text::cut_off()) } else { Ok(None) };
        }
        let mut header = [0; RECORD_HEADER_SIZE];
        self.source.read_exact(&mut header).map_err(|_| text::cut_off())?;
        let ((kind, misc, size), start) = (record_header(header)?, bytes.len());
        bytes.resize(start + size, 0);
        self.source.read_exact(&mut bytes[start..]).map_err(|_| text::cut_off())?;
        Ok(Some((kind, misc)))
    }
}

/// The compressed records of a file are pieces of one stream, in which a record may start in one and end in the next.
struct Expander {
    decoder: Decoder<'static>,
    compressed: Vec<u8>,
    step: Vec<u8>,
    expanded: Vec<u8>,
    /// How much of `expanded` has been handed out.
    used: usize,
    /// Whether the last step was full.
    may_have_more: bool,
}

impl Expander {
    fn new() -> io::Result<Self> {
        let step = vec![0; EXPANSION_STEP];
        Ok(Self {
            decoder: Decoder::new()?,
            compressed: Vec::new(),
            step,
            expanded: Vec::new(),
            used: 0,
            may_have_more: false,
        })
    }

    /// `None` if the next record needs another piece.
    fn append_record(&mut self, bytes: &mut Vec<u8>) -> Result<Option<(u32, u16)>, Problem> {
        loop {
            if let Some((&header, rest)) = self.expanded[self.used..].split_first_chunk() {
                let (kind, misc, size) = record_header(header)?;
                if matches!(kind, COMPRESSED | COMPRESSED_WITH_SIZE) {
                    return Err(damaged("a compressed record holds another"));
                }
                if let Some(body) = rest.get(..size) {
                    bytes.extend_from_slice(body);
                    self.used += RECORD_HEADER_SIZE + size;
                    return Ok(Some((kind, misc)));
                }
            }
            // zstd gives up on a caller that keeps asking without anything to offer.
            if self.compressed.is_empty() && !self.may_have_more {
                return Ok(None);
            }
            let status = self.decoder.run_on_buffers(&self.compressed, &mut self.step).map_err(damaged)?;
            self.compressed.drain(..status.bytes_read);
            self.expanded.drain(..std::mem::take(&mut self.used));
            self.expanded.extend_from_slice(&self.step[..status.bytes_written]);
            self.may_have_more = status.bytes_written == self.step.len();
        }
    }
}
