//! Writes samples for the fixture, naming an instruction as `FUNCTION:N`, the Nth of its function from 0.

use std::path::{Path, PathBuf};

use profmatch::binary::{Binary, OpenOptions};
use profmatch::stacks::{self, Evidence, Labels, Options, Stacks};
use profmatch::support::Problem;

use crate::support::repo;

pub const BASE: u64 = 0x5555_5555_4000;
const LIBRARY: u64 = 0x7FFF_F7DF_D24A;

pub struct Program {
    pub binary: Binary,
}

pub fn path() -> PathBuf {
    repo("tests/fixtures/stacks/tails")
}

impl Program {
    pub fn open() -> Self {
        Self::at(&path())
    }

    pub fn at(path: &Path) -> Self {
        Self { binary: Binary::open(path, &OpenOptions::default()).unwrap() }
    }

    /// The link-time address of an instruction, or of the one `skip` further on.
    pub fn address(&self, place: &str, skip: usize) -> u64 {
        let (name, row) = place.split_once(':').unwrap_or((place, "0"));
        let id = self.binary.find(name).or_else(|| self.binary.find(&format!("{name}/1"))).unwrap();
        let instruction = self.binary.cfg(id).unwrap().instructions[row.parse::<usize>().unwrap() + skip];
        self.binary.function(id).address + u64::from(instruction.offset)
    }

    /// How far the code's addresses lie above its file offsets.
    pub fn shift(&self) -> u64 {
        (0..0x1000).find_map(|offset| Some(self.binary.address_of_file_offset(offset)? - offset)).unwrap()
    }

    pub fn mapping(&self, process: u32, base: u64) -> String {
        let start = base.wrapping_add(self.shift());
        format!("PERF_RECORD_MMAP2 {process}/{process}: [{start:#x}(0x1000) @ 0 00:00 0 0]: r-xp /opt/app/tails\n")
    }

    pub fn at_run_time(&self, place: &str, skip: usize, base: u64) -> u64 {
        if place == "libc" { LIBRARY } else { base.wrapping_add(self.address(place, skip)) }
    }

    /// `stack` goes from the root's call to the sampled instruction.
    pub fn frames(&self, stack: &str, base: u64) -> String {
        let frames = stack.split_whitespace().rev().enumerate();
        frames.map(|(row, place)| format!("\t{:16x}\n", self.at_run_time(place, usize::from(row > 0), base))).collect()
    }

    /// `branches` are `FROM>TO`, oldest first.
    pub fn records(&self, branches: &str, base: u64) -> String {
        let record = |branch: &str| {
            let (from, to) = branch.split_once('>').unwrap();
            format!(" {:#x}/{:#x}/P/-/-/0 ", self.at_run_time(from, 0, base), self.at_run_time(to, 0, base))
        };
        branches.split_whitespace().rev().map(record).collect::<String>() + "\n"
    }

    /// Each sample is a stack, then after `|` its branches.
    pub fn text(&self, samples: &[&str]) -> String {
        let sample = |sample: &&str| {
            let (stack, branches) = sample.split_once('|').unwrap_or((sample, ""));
            format!("\n{}{}", self.frames(stack, BASE), self.records(branches, BASE))
        };
        self.mapping(7, BASE) + &samples.iter().map(sample).collect::<String>()
    }

    pub fn recover(&self, text: impl AsRef<[u8]>, options: &Options) -> Result<Stacks, Problem> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        stacks::recover(&self.binary, file.path(), options).map_err(|error| error.downcast().unwrap())
    }

    /// The names in each sample's stack.
    pub fn names(&self, text: impl AsRef<[u8]>, evidence: Option<&[Evidence]>) -> Vec<String> {
        let mut options = Options { keep_order: true, ..Options::default() };
        options.evidence = evidence.map_or(options.evidence, <[Evidence]>::to_vec);
        let stacks = self.recover(text, &options).unwrap();
        let labels = Labels::new(&stacks, &self.binary, false);
        let names = |&row: &u32| {
            Vec::from_iter(labels.of(&stacks.stacks[row as usize].frames).map(|label| &*label.name)).join(" ")
        };
        stacks.order.iter().map(names).collect()
    }
}
