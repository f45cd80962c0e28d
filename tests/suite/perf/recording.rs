//! Writes perf.data for the `tails` fixture, by the layout in `perf_event.h` and `perf.data-file-format.txt`.

use crate::stacks::program::{BASE, Program};

const IP: u64 = 1;
const TID: u64 = 1 << 1;
const TIME: u64 = 1 << 2;
const READ: u64 = 1 << 4;
const CALLCHAIN: u64 = 1 << 5;
const PERIOD: u64 = 1 << 8;
const BRANCH_STACK: u64 = 1 << 11;
const IDENTIFIER: u64 = 1 << 16;
const USER_FRAMES: u64 = -512i64 as u64;
pub const PREDICTED: u64 = 2;

/// Set the public fields before adding records.
pub struct Recording<'a> {
    program: &'a Program,
    pub events: Vec<&'static str>,
    /// `branch_sample_type`, or 0 for no branch stacks.
    pub branch_types: u64,
    /// Whether samples carry a group's counters, as with `:S`.
    pub has_counters: bool,
    /// The file that the build id table lists, and its id.
    pub listed: Option<(&'static str, Vec<u8>)>,
    /// Of the next record, which then moves it on.
    pub time: u64,
    pub event: u64,
    pub records: Vec<u8>,
}

fn words(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn pair(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn padded(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(bytes.len() / 8 * 8 + 8, 0);
    bytes
}

pub fn record(kind: u32, misc: u16, body: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes()[..], &misc.to_le_bytes(), &(8 + body.len() as u16).to_le_bytes(), body].concat()
}

impl<'a> Recording<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (events, records) = (vec!["cycles:u"], Vec::new());
        Self { program, events, branch_types: 1 | 8, has_counters: false, listed: None, time: 1000, event: 0, records }
    }

    fn tick(&mut self) -> u64 {
        self.time += 10;
        self.time - 10
    }

    fn side_band(&mut self, kind: u32, misc: u16, process: u32, body: &[u8]) -> &mut Self {
        let tail = words(&[pair(process, process), self.tick(), 100]);
        self.records.extend(record(kind, misc, &[body, &tail].concat()));
        self
    }

    pub fn exec(&mut self, process: u32) -> &mut Self {
        self.side_band(3, 1 << 13, process, &[words(&[pair(process, process)]), padded("tails")].concat())
    }

    pub fn fork(&mut self, parent: u32, child: u32) -> &mut Self {
        self.side_band(7, 0, parent, &words(&[pair(child, parent), pair(child, parent), self.time]))
    }

    pub fn map(&mut self, process: u32, base: u64, path: &str) -> &mut Self {
        let fields = [pair(process, process), base + self.program.shift(), 0x1000, 0, pair(8, 1), 7, 0, pair(5, 2)];
        self.side_band(10, 2, process, &[words(&fields), padded(path)].concat())
    }

    pub fn end_round(&mut self) -> &mut Self {
        self.records.extend(record(68, 0, &[]));
        self
    }

    /// Takes a sample as [`Program::text`] does. A branch may end in `@FLAGS`, in hex.
    pub fn sample(&mut self, process: u32, base: u64, sample: &str) -> &mut Self {
        let (stack, branches) = sample.split_once('|').unwrap_or((sample, ""));
        let frames = stack.split_whitespace().rev().enumerate();
        let frames =
            Vec::from_iter(frames.map(|(row, place)| self.program.at_run_time(place, usize::from(row > 0), base)));
        let mut fields = vec![100 + self.event, frames[0], pair(process, process + 1), self.tick(), 1];
        if self.has_counters {
            fields.extend([2, 5, 11, 100, 0, 12, 101, 0]);
        }
        fields.extend([1 + frames.len() as u64, USER_FRAMES].iter().chain(&frames));
        if self.branch_types != 0 {
            fields.push(branches.split_whitespace().count() as u64);
            if self.branch_types & 1 << 17 != 0 {
                fields.push(u64::MAX);
            }
            for branch in branches.split_whitespace().rev() {
                let (ends, flags) = branch
                    .split_once('@')
                    .map_or((branch, PREDICTED), |it| (it.0, u64::from_str_radix(it.1, 16).unwrap()));
                fields.extend(ends.split('>').map(|place| self.program.at_run_time(place, 0, base)).chain([flags]));
            }
        }
        self.records.extend(record(9, 2, &words(&fields)));
        self
    }

    /// One process that runs these samples.
    pub fn run(&mut self, samples: &[&str]) -> &mut Self {
        self.exec(7).map(7, BASE, "/opt/app/tails");
        for sample in samples {
            self.sample(7, BASE, sample);
        }
        self
    }

    /// As `perf record -z` does: one stream, cut into records anywhere.
    pub fn compress(&mut self, states_sizes: bool) -> &mut Self {
        let stream = zstd::encode_all(&std::mem::take(&mut self.records)[..], 1).unwrap();
        for piece in stream.chunks(61) {
            let sized = [&words(&[piece.len() as u64]), piece, &[0; 3]].concat();
            self.records.extend(if states_sizes { record(83, 0, &sized) } else { record(81, 0, piece) });
        }
        self
    }

    fn attribute(&self, event: usize) -> Vec<u8> {
        let counters = if self.has_counters { READ } else { 0 };
        let branches = if self.branch_types != 0 { BRANCH_STACK } else { 0 };
        let format = IDENTIFIER | IP | TID | TIME | PERIOD | counters | CALLCHAIN | branches;
        let (read_format, flags) = (0b11101, 1 << 5 | 1 << 8 | 1 << 9 | 1 << 18 | 1 << 23);
        words(&[pair(0, 112), event as u64, 1, format, read_format, flags, 0, 0, 0, self.branch_types, 0, 0, 0, 0])
    }

    fn descriptions(&self) -> Vec<u8> {
        let mut bytes = words(&[pair(self.events.len() as u32, 112)]);
        for (event, name) in self.events.iter().enumerate() {
            let name = padded(name);
            bytes.extend(
                [self.attribute(event), words(&[pair(1, name.len() as u32)]), name, words(&[100 + event as u64])]
                    .concat(),
            );
        }
        bytes
    }

    pub fn file(&self) -> Vec<u8> {
        let count = self.events.len() as u64;
        let (attributes, data, size) = (104 + 8 * count, 104 + 136 * count, self.records.len() as u64);
        let mut bytes = [
            &b"PERFILE2"[..],
            &words(&[104, 128, attributes, 128 * count, data, size, 0, 0, 1 << 2 | 1 << 12, 0, 0, 0]),
        ]
        .concat();
        bytes.extend(words(&Vec::from_iter(100..100 + count)));
        for event in 0..self.events.len() {
            bytes.extend([self.attribute(event), words(&[104 + 8 * event as u64, 8])].concat());
        }
        let entry = |(path, id): &(&str, Vec<u8>)| record(0, 2, &[&[0xFF; 4][..], id, &[0; 4], &padded(path)].concat());
        let (build_ids, descriptions) = (self.listed.as_ref().map(entry).unwrap_or_default(), self.descriptions());
        let (first, second) = (data + size + 32, data + size + 32 + build_ids.len() as u64);
        let table = words(&[first, build_ids.len() as u64, second, descriptions.len() as u64]);
        [bytes, self.records.clone(), table, build_ids, descriptions].concat()
    }

    pub fn pipe(&self) -> Vec<u8> {
        let mut bytes = [&b"PERFILE2"[..], &words(&[16])].concat();
        for event in 0..self.events.len() {
            bytes.extend(record(64, 0, &[self.attribute(event), words(&[100 + event as u64])].concat()));
        }
        [bytes, record(80, 0, &[words(&[12]), self.descriptions()].concat()), self.records.clone()].concat()
    }
}
