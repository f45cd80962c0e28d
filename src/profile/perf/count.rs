//! Counts samples by address, as perf2bolt does.

use super::addresses::Addresses;
use super::sample::{Branch, Frame, Sample, Sink, unnamed_files};
use crate::profile::Kind;
use crate::profile::traces::{FOREIGN, Origin, Traces};
use crate::support::Problem;

#[derive(Default)]
pub struct Counter {
    branches: Traces,
    samples: Traces,
    /// In a large program at a fixed address, many a file offset is an address too. Those samples, read either way.
    as_addresses: Traces,
    as_offsets: Traces,
    /// Whether some frame of a named file is no address, which shows that perf printed all as offsets.
    has_offsets: bool,
    /// Whether a sample is printed as an offset in a file that the text does not name.
    has_unnamed_files: bool,
}

impl Sink for Counter {
    const READS_STACKS: bool = false;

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
            let is_offset =
                |frame: &Frame| frame.is_ours.is_some() && !frame.is_in_kernel() && !addresses.is_mapped(frame.printed);
            self.has_offsets = self.has_offsets || sample.frames.iter().any(is_offset);
            match (leaf.at_run_time(addresses), leaf.in_file(addresses)) {
                (None, None) => return false,
                (None, Some(_)) if leaf.is_ours.is_none() => self.has_unnamed_files = true,
                (Some(address), Some(from_offset)) => {
                    self.as_addresses.count_sample(address, sample.count);
                    self.as_offsets.count_sample(from_offset, sample.count);
                }
                (Some(address), None) | (None, Some(address)) => self.samples.count_sample(address, sample.count),
            }
            is_ours = true;
        }
        is_ours
    }
}

pub fn total(counters: Vec<Counter>, event: &str) -> Result<Traces, Problem> {
    let has_branches = counters.iter().any(|counter| !counter.branches.is_empty());
    if !has_branches && counters.iter().any(|counter| counter.has_unnamed_files) {
        return Err(unnamed_files());
    }
    let has_offsets = counters.iter().any(|counter| counter.has_offsets);
    let mut total = Traces::default();
    for counter in counters {
        if has_branches {
            total.add(counter.branches)?;
        } else {
            total.add(counter.samples)?;
            total.add(if has_offsets { counter.as_offsets } else { counter.as_addresses })?;
        }
    }
    if !has_branches {
        // llvm-bolt takes a comma for a second event.
        (total.kind, total.events) = (Kind::Samples, event.replace([',', ' '], "_"));
    }
    Ok(total)
}
