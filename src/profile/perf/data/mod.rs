//! perf's own file, as `perf record` writes it to a file or a pipe, with or without `-z`.
//!
//! linux-perf-data reads the descriptions of events and files, and the records between samples. The stream of records
//! is cut up here, since that crate holds a whole file in memory if it has no rounds, and takes a pipe that breaks off
//! for a whole one. It also skips branch stacks, so samples are read here too.

mod header;
mod records;
mod sample;
mod side_band;

use header::Header;
use linux_perf_data::linux_perf_event_reader::RecordType;
use rayon::prelude::*;
use records::{Record, Round, Rounds};
use side_band::Change;

use super::addresses::Addresses;
use super::image::{Image, file_name};
use super::lanes::{Lanes, Scanned};
use super::mappings::{Mapped, Mappings};
use super::sample::{Sample, Sink};
use crate::profile::input::Input;
use crate::support::Problem;

/// Fewer samples than this are not worth another thread.
const SMALLEST_PIECE: usize = 256;

pub fn recognises(start: &[u8]) -> bool {
    start.starts_with(b"PERFILE2")
}

pub fn scan<S: Sink>(input: Input, image: &Image, lanes: Lanes<S>) -> Result<Scanned<S>, Problem> {
    let (header, source) = header::open(input)?;
    if S::READS_STACKS && header.events.iter().any(|event| event.copies_stacks()) {
        return Err(header::left_to_perf("stacks that are yet to be unwound", "-F pid,event,ip,sym,dso"));
    }
    let mut rounds = Rounds::new(source, &header);
    let mut scanner = Scanner { header: &header, image, lanes, mappings: Mappings::of_perf_data(), position: 0 };
    let (mut older, mut newer) = (Round::default(), rounds.next()?);
    while let Some(mut round) = newer {
        // Each processor's buffer is in order. All that is older than the last round's newest record has now been read.
        let ready = round.take_until(older.newest());
        let records = older.merged_with(&round, &ready);
        let (scanned, next) = rayon::join(|| scanner.scan(&records), || rounds.next());
        scanned?;
        (older, newer) = (round, next?);
    }
    if S::READS_STACKS && rounds.has_deferred_stacks {
        return Err(header::left_to_perf(
            "stacks that were recorded apart from their samples",
            "-F pid,event,ip,sym,dso",
        ));
    }
    scanner.scan(&older.records())?;
    scanner.lanes.finish(&scanner.mappings, image)
}

/// The build id of the first file of this name that is mapped early in the recording, or else is listed in its header.
pub fn build_id_of(input: Input, name: &[u8]) -> Option<String> {
    let (header, source) = header::open(input).ok()?;
    let first = Rounds::new(source, &header).next().ok()??;
    for record in first.records().iter().filter(|record| record.kind != RecordType::SAMPLE) {
        if let Some(Change::Map { path, build_id, .. }) = side_band::read(record, &header)
            && file_name(&path) == name
            && !build_id.is_empty()
        {
            return Some(build_id);
        }
    }
    header.build_ids.iter().filter(|(path, _)| file_name(path) == name).min().map(|(_, id)| id.clone())
}

struct Scanner<'a, 'l, S> {
    header: &'a Header,
    image: &'a Image<'a>,
    lanes: Lanes<'l, S>,
    mappings: Mappings,
    /// How many samples have been read.
    position: u64,
}

impl<S: Sink> Scanner<'_, '_, S> {
    /// A mapping applies to the samples after it, so only those between two are read in parallel.
    fn scan(&mut self, records: &[Record]) -> Result<(), Problem> {
        let is_sample = |record: &Record| record.kind == RecordType::SAMPLE;
        for run in records.chunk_by(|one, next| is_sample(one) && is_sample(next)) {
            let read = if is_sample(&run[0]) { self.samples(run) } else { self.side_band(&run[0]) };
            read.ok_or_else(|| header::damaged("a record is shorter than its fields"))?;
        }
        Ok(())
    }

    fn samples(&mut self, records: &[Record]) -> Option<()> {
        let size = records.len().div_ceil(self.lanes.0.len()).max(SMALLEST_PIECE);
        let pieces = self.lanes.0.par_iter_mut().zip(records.par_chunks(size)).enumerate();
        pieces.try_for_each(|(piece, (lane, records))| {
            let (mut sample, mut addresses) = (Sample::new(), Addresses::new(&self.mappings, self.image));
            lane.seek(self.position + (piece * size) as u64);
            for record in records {
                let event = &self.header.events[record.event];
                sample::read(record.body, event, S::READS_STACKS, &mut sample, &mut addresses)?;
                lane.take(event.name.as_bytes(), &sample, &mut addresses);
            }
            Some(())
        })?;
        self.position += records.len() as u64;
        Some(())
    }

    fn side_band(&mut self, record: &Record) -> Option<()> {
        match side_band::read(record, self.header)? {
            Change::Map { process, start, size, offset, path, build_id } => {
                let mapped = Mapped { process, start, size, offset, path: &path, build_id: build_id.as_bytes() };
                self.mappings.map(&mapped, self.image);
            }
            Change::Fork { parent, child } => self.mappings.fork(parent, child),
            Change::Exec { process } => self.mappings.exec(process),
            Change::None => {}
        }
        Some(())
    }
}
