//! Where each process had the binary mapped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::image::{Image, KERNEL, file_name, is_anonymous};
use crate::support::Problem;

pub fn is_kernel_address(address: u64) -> bool {
    address >> 63 == 1
}

/// Executable memory, as a recording announces it.
pub struct Mapped<'a> {
    /// `None` for the kernel.
    pub process: Option<u64>,
    pub start: u64,
    pub size: u64,
    pub offset: u64,
    pub path: &'a [u8],
    /// In hex; empty if it is not known.
    pub build_id: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Adding this to an address gives the offset in our file.
    Ours {
        to_offset: u64,
    },
    /// Adding this gives the link-time address, wherever the kernel was loaded.
    OurKernel {
        to_linked: u64,
    },
    /// Ours wherever the process's copy of our code would lie.
    Anonymous,
    Other,
}

#[derive(Clone, Copy)]
pub struct Mapping {
    pub end: u64,
    pub content: Content,
    pub process: Option<u64>,
    /// Whether the binary and another file lie here, in different processes.
    pub is_contested: bool,
}

#[derive(Clone, Default)]
pub struct Space {
    /// By their start. A later one replaces those that it overlaps.
    pub mappings: BTreeMap<u64, Mapping>,
    /// What turns the binary's addresses into link-time ones.
    pub to_linked: Option<u64>,
}

impl Space {
    fn insert(&mut self, start: u64, mut mapping: Mapping) {
        let overlaps = |(_, old): &(&u64, &Mapping)| old.end > start;
        while let Some((&old_start, &old)) = self.mappings.range(..mapping.end).next_back().filter(overlaps) {
            self.mappings.remove(&old_start);
            if old.end > mapping.end {
                self.mappings.insert(mapping.end, old);
            }
            if old_start < start {
                self.mappings.insert(old_start, Mapping { end: start, ..old });
            }
            let differ = (old.content == Content::Other) != (mapping.content == Content::Other);
            mapping.is_contested |= old.is_contested || differ && old.process != mapping.process;
        }
        self.mappings.insert(start, mapping);
    }

    pub fn find(&self, address: u64) -> Option<(u64, Mapping)> {
        let (&start, &found) = self.mappings.range(..=address).next_back()?;
        (address < found.end).then_some((start, found))
    }
}

#[derive(Default)]
pub struct Mappings {
    /// A forked child shares its parent's until either maps something.
    pub by_process: FxHashMap<u64, Arc<Space>>,
    /// For the kernel, for samples without a process id, and for a child whose fork is not on record.
    pub any_process: Space,
    /// perf.data has every fork, and its frames are addresses.
    pub is_perf_data: bool,
    pub has_ours: bool,
    /// Whether a sample without a process id fell where two programs lie.
    pub has_contested_sample: AtomicBool,
    /// The first few other files, for the message if none is ours.
    others: BTreeSet<String>,
    has_bolted_copy: bool,
}

impl Mappings {
    pub fn of_perf_data() -> Self {
        Self { is_perf_data: true, ..Self::default() }
    }

    pub fn map(&mut self, mapped: &Mapped, image: &Image) {
        let Mapped { process, start, size, offset, path, build_id } = *mapped;
        let end = start.saturating_add(size);
        if end == start {
            return;
        }
        let is_ours = image.has_build_id(build_id).unwrap_or_else(|| image.has_path(path));
        let mut to_linked = None;
        let content = match path.strip_prefix(KERNEL) {
            // The offset is where that symbol lay.
            Some(symbol) if is_ours => match image.map.address_of_symbol(symbol) {
                Some(linked) => {
                    Content::OurKernel { to_linked: linked.wrapping_sub(if offset > 0 { offset } else { start }) }
                }
                None => Content::Other,
            },
            None if is_ours => {
                let (to_offset, shift) =
                    (offset.wrapping_sub(start), image.map.shift_within(offset..offset.saturating_add(size)));
                to_linked = shift.map(|shift| shift.wrapping_add(to_offset));
                Content::Ours { to_offset }
            }
            None if is_anonymous(path) => Content::Anonymous,
            _ => Content::Other,
        };
        self.has_ours |= is_ours;
        if !is_ours {
            self.has_bolted_copy |= image.is_input_of(build_id);
            if self.others.len() < 5 || image.has_path(path) && self.others.len() < 6 {
                let build = if image.has_path(path) { " of another build id" } else { "" };
                self.others.insert(format!("`{}`{build}", String::from_utf8_lossy(file_name(path))));
            }
        }
        let mapping = Mapping { end, content, process, is_contested: false };
        self.any_process.insert(start, mapping);
        if let Some(process) = process {
            let space = Arc::make_mut(self.by_process.entry(process).or_default());
            space.insert(start, mapping);
            space.to_linked = to_linked.or(space.to_linked);
        }
    }

    pub fn fork(&mut self, parent: u64, child: u64) {
        if parent != child {
            let inherited = self.by_process.get(&parent).cloned().unwrap_or_default();
            self.by_process.insert(child, inherited);
        }
    }

    pub fn exec(&mut self, process: u64) {
        self.by_process.insert(process, Arc::default());
    }

    pub fn has_process(&self, process: u64) -> bool {
        self.by_process.contains_key(&process)
    }

    pub fn is_empty(&self) -> bool {
        self.any_process.mappings.is_empty()
    }

    pub fn warning(&self) -> Option<Problem> {
        let cause =
            "the binary and another program were mapped at one address, and its samples do not say whose they are";
        let remedy = "give perf.data itself, or add `pid` to the fields of perf script";
        self.has_contested_sample.load(Ordering::Relaxed).then(|| Problem::new("overlapping_mappings", cause, remedy))
    }

    /// Why no sample is in the binary.
    pub fn explain(&self, image: &Image) -> Problem {
        let (reason, remedy) = if self.is_empty() {
            (
                "the text has no mapping lines".into(),
                "give perf.data itself, or run perf script with --show-mmap-events",
            )
        } else if self.has_ours {
            let remedy = "give the binary that was running, and check what was recorded";
            ("it is mapped, but no address is in its code".into(), remedy)
        } else if self.has_bolted_copy {
            ("what ran is BOLT's output".into(), "give that as the bolted binary")
        } else {
            let others = Vec::from_iter(self.others.iter().map(String::as_str)).join(", ");
            let remedy = "give the binary that was running, under the file name that it had";
            (format!("the mapped files include {others}"), remedy)
        };
        let cause = format!("no sample fits a mapping of {}: {reason}", image.map.path().display());
        Problem::new("no_mapping", cause, remedy)
    }
}
