//! Where each process had the binary mapped.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::Frame;
use crate::profile::numbers::leading_number;
use crate::support::Problem;

/// The file whose samples are wanted.
pub(crate) struct Image<'a> {
    pub path: &'a Path,
    build_id: Option<String>,
    /// Its file name, and that of the file that it links to.
    names: Vec<Vec<u8>>,
    address_of_offset: Box<dyn Fn(u64) -> Option<u64> + Sync + 'a>,
}

impl<'a> Image<'a> {
    pub fn new(
        path: &'a Path,
        build_id: Option<String>,
        address_of_offset: impl Fn(u64) -> Option<u64> + Sync + 'a,
    ) -> Self {
        let paths = [Some(path.to_owned()), path.canonicalize().ok()];
        let names = paths.iter().flatten().filter_map(|path| Some(path.file_name()?.as_bytes().to_vec())).collect();
        Self { path, build_id, names, address_of_offset: Box::new(address_of_offset) }
    }

    pub(super) fn has_path(&self, path: &[u8]) -> bool {
        self.names.iter().any(|name| name == file_name(path))
    }
}

fn file_name(path: &[u8]) -> &[u8] {
    let path = path.strip_suffix(b" (deleted)").unwrap_or(path);
    &path[memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)..]
}

#[derive(Clone, Copy)]
struct Mapping {
    end: u64,
    /// What turns an address into a file offset, if the file is ours.
    to_offset: Option<u64>,
}

/// Mappings by their start. A later one replaces those that it overlaps.
#[derive(Default)]
struct Space(BTreeMap<u64, Mapping>);

impl Space {
    fn insert(&mut self, start: u64, mapping: Mapping) {
        while let Some((&old_start, &old)) = self.0.range(..mapping.end).next_back().filter(|(_, old)| old.end > start)
        {
            self.0.remove(&old_start);
            if old.end > mapping.end {
                self.0.insert(mapping.end, old);
            }
            if old_start < start {
                self.0.insert(old_start, Mapping { end: start, ..old });
            }
        }
        self.0.insert(start, mapping);
    }

    fn find(&self, address: u64) -> Option<(u64, Mapping)> {
        self.0
            .range(..=address)
            .next_back()
            .filter(|(_, found)| address < found.end)
            .map(|(&start, &found)| (start, found))
    }
}

#[derive(Default)]
pub struct Mappings {
    by_process: FxHashMap<u64, Space>,
    /// For samples without a process id, and for a forked child, which has no mapping lines of its own.
    any_process: Space,
    has_ours: bool,
    /// The first few other files, for the message if none is ours.
    others: BTreeSet<String>,
}

impl Mappings {
    /// Takes a line such as `PERF_RECORD_MMAP2 7/7: [0x1000(0x2000) @ 0 00:00 0 0]: r-xp /bin/app`, and skips other events.
    pub fn record(&mut self, line: &[u8], image: &Image) -> Option<()> {
        let Some(rest) = after(line, b"PERF_RECORD_MMAP") else { return Some(()) };
        let rest = after(rest, b" ")?.trim_ascii_start();
        let process = leading_number::<10>(rest).map(|(process, _)| process);
        let (start, rest) = hex(after(rest, b"[")?)?;
        let (size, rest) = hex(after(rest, b"(")?)?;
        let (offset, rest) = hex(after(rest, b"@ ")?)?;
        let (identity, rest) = rest.split_at(memmem::find(rest, b"]: ")?);
        let rest = rest[3..].trim_ascii();
        let (protection, path) = (&rest[..memchr::memchr(b' ', rest)?], after(rest, b" ")?);
        if !protection.contains(&b'x') || size == 0 {
            return Some(());
        }
        let is_ours = match (after(identity, b"<").and_then(|id| id.strip_suffix(b">")), &image.build_id) {
            // perf pads or cuts an id to 20 bytes.
            (Some(id), Some(ours)) if !id.is_empty() => {
                id.starts_with(ours.as_bytes()) || ours.as_bytes().starts_with(id)
            }
            _ => image.has_path(path),
        };
        let mapping = Mapping { end: start.checked_add(size)?, to_offset: is_ours.then(|| offset.wrapping_sub(start)) };
        self.has_ours |= is_ours;
        if !is_ours && self.others.len() < 5 {
            let build = if image.has_path(path) { " of another build id" } else { "" };
            self.others.insert(format!("`{}`{build}", String::from_utf8_lossy(file_name(path))));
        }
        self.any_process.insert(start, mapping);
        if let Some(process) = process {
            self.by_process.entry(process).or_default().insert(start, mapping);
        }
        Some(())
    }

    pub fn has_process(&self, process: u64) -> bool {
        self.by_process.contains_key(&process)
    }

    fn is_empty(&self) -> bool {
        self.any_process.0.is_empty()
    }

    /// Why no sample is in the binary.
    pub fn explain(&self, image: &Image) -> Problem {
        let (reason, remedy) = if self.is_empty() {
            ("the text has no mapping lines".into(), "run perf script with --show-mmap-events")
        } else if self.has_ours {
            (
                "it is mapped, but no address is in its code".into(),
                "give the binary that was running, and check what was recorded",
            )
        } else {
            let others = Vec::from_iter(self.others.iter().map(String::as_str)).join(", ");
            (
                format!("the mapped files include {others}"),
                "give the binary that was running, under the file name that it had",
            )
        };
        Problem::new("no_mapping", format!("no sample fits a mapping of {}: {reason}", image.path.display()), remedy)
    }
}

fn after<'a>(text: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    memmem::find(text, mark).map(|at| &text[at + mark.len()..])
}

#[inline(always)]
pub fn hex(text: &[u8]) -> Option<(u64, &[u8])> {
    leading_number::<16>(text.strip_prefix(b"0x").unwrap_or(text))
}

/// Gives link-time addresses for what one process's samples hold.
pub(crate) struct Addresses<'a> {
    mappings: &'a Mappings,
    pub(super) image: &'a Image<'a>,
    process: Option<u64>,
    /// The binary's mapping that was last used, and what turns its addresses into link-time ones.
    recent: (Range<u64>, u64),
}

impl<'a> Addresses<'a> {
    pub(super) fn new(mappings: &'a Mappings, image: &'a Image) -> Self {
        Self { mappings, image, process: None, recent: (0..0, 0) }
    }

    pub(super) fn mappings(&self) -> &'a Mappings {
        self.mappings
    }

    pub(super) fn switch_to(&mut self, process: Option<u64>) {
        if std::mem::replace(&mut self.process, process) != process {
            self.recent.0 = 0..0;
        }
    }

    #[inline]
    pub(super) fn translate(&mut self, address: u64) -> Option<u64> {
        if self.recent.0.contains(&address) { Some(address.wrapping_add(self.recent.1)) } else { self.look_up(address) }
    }

    fn look_up(&mut self, address: u64) -> Option<u64> {
        // Without mapping lines, addresses can only be link-time ones.
        if self.mappings.is_empty() {
            return Some(address);
        }
        let own = self.process.and_then(|process| self.mappings.by_process.get(&process)?.find(address));
        let (start, mapping) = own.or_else(|| self.mappings.any_process.find(address))?;
        let linked = (self.image.address_of_offset)(address.wrapping_add(mapping.to_offset?))?;
        // Any part of another process's mapping may be covered by one of this process's own.
        if own.is_some() || self.process.is_none() {
            self.recent = (start..mapping.end, linked.wrapping_sub(address));
        }
        Some(linked)
    }

    /// Reads a frame as an address in the running process.
    #[inline]
    pub fn at_run_time(&mut self, frame: Frame) -> Option<u64> {
        self.translate(frame.printed).filter(|_| frame.is_ours != Some(false))
    }

    /// Reads a frame as an offset in the file, which is how perf prints the frames of a stack.
    pub fn in_file(&self, frame: Frame) -> Option<u64> {
        let may_be_ours = frame.is_ours.unwrap_or(self.mappings.has_ours || self.mappings.is_empty());
        (self.image.address_of_offset)(frame.printed).filter(|_| may_be_ours)
    }
}
