//! The records between samples that say what is mapped where.

use std::borrow::Cow;

use linux_perf_data::linux_perf_event_reader::constants::PERF_RECORD_MISC_MMAP_BUILD_ID;
use linux_perf_data::linux_perf_event_reader::{EventRecord, Mmap2FileId, RecordType};

use super::header::{Header, hex};
use super::records::Record;
use crate::profile::perf::image::KERNEL;

const EXECUTABLE: u32 = 4;
const BUILD_ID_SIZE_AT: usize = 32;

pub enum Change<'a> {
    /// Of code. The build id is empty if neither the record nor the header has it.
    Map {
        process: Option<u64>,
        start: u64,
        size: u64,
        offset: u64,
        path: Cow<'a, [u8]>,
        build_id: String,
    },
    Fork {
        parent: u64,
        child: u64,
    },
    Exec {
        process: u64,
    },
    None,
}

/// `None` if the record is damaged.
pub fn read<'a>(record: &Record<'a>, header: &Header) -> Option<Change<'a>> {
    // The crate panics at a longer id.
    let has_build_id = record.kind == RecordType::MMAP2 && record.misc & PERF_RECORD_MISC_MMAP_BUILD_ID != 0;
    if has_build_id && *record.body.get(BUILD_ID_SIZE_AT)? > 20 {
        return None;
    }
    let (process, start, size, offset, path, own_id) = match record.raw(header).parse().ok()? {
        EventRecord::Mmap(map) if map.is_executable => {
            (map.pid, map.address, map.length, map.page_offset, map.path, None)
        }
        EventRecord::Mmap2(map) if map.protection & EXECUTABLE != 0 => {
            let id = if let Mmap2FileId::BuildId(id) = &map.file_id { Some(hex(id)) } else { None };
            (map.pid, map.address, map.length, map.page_offset, map.path, id)
        }
        EventRecord::Fork(fork) => return Some(Change::Fork { parent: fork.ppid as u64, child: fork.pid as u64 }),
        EventRecord::Comm(comm) if comm.is_execve => return Some(Change::Exec { process: comm.pid as u64 }),
        _ => return Some(Change::None),
    };
    let path = path.as_slice();
    let listed = || header.build_ids.get(if path.starts_with(KERNEL) { KERNEL } else { &path }).cloned();
    let build_id = own_id.or_else(listed).unwrap_or_default();
    Some(Change::Map { process: process.try_into().ok(), start, size, offset, path, build_id })
}
