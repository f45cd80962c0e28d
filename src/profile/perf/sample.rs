//! One sample, whichever form it was read from, and who takes it.

use super::addresses::Addresses;
use super::mappings::is_kernel_address;
use crate::profile::traces::FOREIGN;
use crate::support::Problem;

pub(crate) trait Sink: Send {
    /// Whether it looks at any frame but the first.
    const READS_STACKS: bool;

    /// Whether any part of the sample is in the binary.
    fn take(&mut self, sample: &Sample, addresses: &mut Addresses) -> bool;

    /// The samples that follow are consecutive, and come after those of any lower position.
    fn seek(&mut self, _position: u64) {}
}

/// Its branches have link-time addresses, but its frames are as printed, since it takes the code to tell perf's file
/// offsets from addresses.
pub(crate) struct Sample {
    pub count: u64,
    /// The sampled instruction, then its callers.
    pub frames: Vec<Frame>,
    /// Whether the callers' frames are known to be calls, as with `--call-graph lbr`, and not return addresses.
    pub holds_calls: bool,
    /// Newest first.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub printed: u64,
    /// Whether it is in the binary, if the text tells.
    pub is_ours: Option<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub from: u64,
    pub to: u64,
    pub is_mispredicted: bool,
}

/// A branch as the processor recorded it.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub from: u64,
    pub to: u64,
    pub is_mispredicted: bool,
    pub is_taken: bool,
}

impl Sample {
    pub fn new() -> Self {
        Self { count: 1, frames: Vec::new(), holds_calls: false, branches: Vec::new() }
    }

    pub fn clear(&mut self) {
        (self.count, self.holds_calls) = (1, false);
        self.frames.clear();
        self.branches.clear();
    }

    /// Takes records newest first.
    #[inline]
    pub fn push_branch(&mut self, record: Record, addresses: &mut Addresses) {
        let Record { from, to, is_mispredicted, is_taken } = record;
        // Arm's SPE samples one branch, taken or not. Behind a newer record, the straight run covers such a step.
        if !is_taken && !self.branches.is_empty() {
            return;
        }
        let (linked_from, linked_to) = (addresses.translate(from), addresses.translate(to));
        // An interrupt comes back to where it struck, as if no branch were taken.
        if is_kernel_address(from) != is_kernel_address(to) || is_kernel_address(from) && linked_from.is_none() {
            return;
        }
        let (from, to) = (linked_from.unwrap_or(FOREIGN), linked_to.unwrap_or(FOREIGN));
        self.branches.push(Branch { from, to, is_mispredicted });
    }
}

impl Frame {
    pub fn at(address: u64) -> Self {
        Self { printed: address, is_ours: None }
    }

    pub fn is_in_kernel(self) -> bool {
        is_kernel_address(self.printed)
    }

    /// Read as an address in the running process.
    #[inline]
    pub fn at_run_time(self, addresses: &mut Addresses) -> Option<u64> {
        if self.is_ours == Some(false) { None } else { addresses.translate(self.printed) }
    }

    /// Read as an offset in the file, which is how older releases of perf print the frames of a stack.
    pub fn in_file(self, addresses: &Addresses) -> Option<u64> {
        if self.is_ours.unwrap_or_else(|| addresses.may_be_offsets()) {
            addresses.image.map.address_of_file_offset(self.printed)
        } else {
            None
        }
    }
}

/// The problem with text whose frames cannot be told apart by file.
pub(crate) fn unnamed_files() -> Problem {
    let cause = "its stacks hold offsets in files that it does not name, so other files' samples could pass for ours";
    Problem::new("malformed_samples", cause, "give perf.data itself, or add `sym,dso` to the fields of perf script")
}
