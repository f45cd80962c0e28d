//! The text that `perf script` prints: call stacks, branch records, and the mappings that give their addresses a meaning.

mod branch;
mod mappings;
mod parse;
mod stream;

use std::path::Path;

pub(crate) use mappings::{Addresses, Image};
pub(crate) use stream::{Sink, scan};

pub(crate) use super::traces::FOREIGN;
use super::traces::{Origin, Traces};
use super::{Kind, text};
use crate::support::Problem;

/// One sample. Its branches have link-time addresses, but its frames are as printed, since it takes the code to tell
/// perf's file offsets from addresses.
#[derive(Default)]
pub(crate) struct Sample {
    pub count: u64,
    /// The sampled instruction, then return addresses.
    pub frames: Vec<Frame>,
    /// Taken branches, newest first.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub printed: u64,
    /// Whether it is in the binary, if the text names its file.
    pub is_ours: Option<bool>,
}

impl Frame {
    pub fn is_in_kernel(self) -> bool {
        is_kernel_address(self.printed)
    }
}

fn is_kernel_address(address: u64) -> bool {
    address >> 63 == 1
}

#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub from: u64,
    pub to: u64,
    pub is_mispredicted: bool,
}

pub(super) fn recognises(start: &[u8]) -> bool {
    text::content_lines(start).take(8).any(|(_, line)| parse::is_perf_line(line))
}

#[derive(Default)]
struct Counter {
    branches: Traces,
    samples: Traces,
    /// Samples printed as an offset in a file that the text does not name.
    in_unnamed_files: u64,
}

impl Sink for Counter {
    fn take(&mut self, sample: &Sample, addresses: &mut Addresses) -> bool {
        let mut end = None;
        let mut is_ours = false;
        for &Branch { from, to, is_mispredicted } in &sample.branches {
            if from != FOREIGN || to != FOREIGN {
                let mispredictions = if is_mispredicted { sample.count } else { 0 };
                self.branches.count(Origin::Branch(from), to, end, sample.count, mispredictions);
                is_ours = true;
            }
            end = Some(from);
        }
        if let (Some(&leaf), []) = (sample.frames.first(), &sample.branches[..]) {
            match (addresses.at_run_time(leaf), addresses.in_file(leaf)) {
                (None, None) => return false,
                (None, Some(_)) if leaf.is_ours.is_none() => self.in_unnamed_files += 1,
                (Some(address), _) | (None, Some(address)) => self.samples.count_sample(address, sample.count),
            }
            is_ours = true;
        }
        is_ours
    }
}

/// The file's branch records, or its sampled instructions if it has none.
pub(super) fn traces(path: &Path, image: &Image) -> Result<(Traces, Vec<Problem>), Problem> {
    let (counters, warnings) = scan(path, image, Counter::default)?;
    let has_branches = counters.iter().any(|counter| !counter.branches.is_empty());
    if !has_branches && counters.iter().any(|counter| counter.in_unnamed_files > 0) {
        let cause =
            "its stacks hold offsets in files that it does not name, so other files' samples could pass for ours";
        let remedy = "run perf script with -G to leave the stacks out, or add `sym,dso` to its fields";
        return Err(Problem::new("malformed_samples", cause, remedy).in_file(path));
    }
    let mut total = Traces::default();
    for counter in counters {
        total.add(if has_branches { counter.branches } else { counter.samples })?;
    }
    total.kind = if has_branches { Kind::Branches } else { Kind::Samples };
    Ok((total, warnings))
}
