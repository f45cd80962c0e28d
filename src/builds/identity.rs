//! What an ELF file is, from its section headers and notes alone, so that one in S3 need not be downloaded.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use anyhow::Result;
use object::elf::{ELF_NOTE_GNU, FileHeader64, NT_GNU_BUILD_ID, SHT_NOBITS};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as LE, ReadCache, ReadRef};
use serde::{Deserialize, Serialize};

use crate::store::Location;
use crate::support::Deadline;

/// Two reads of this size usually reach all that is needed.
const BLOCK: u64 = 64 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// In lower-case hex.
    pub build_id: Option<String>,
    /// The file name in `.gnu_debuglink`.
    pub debug_link: Option<String>,
    /// False for a separate debug file, and for BOLT's output.
    pub has_original_code: bool,
    pub has_symbols: bool,
    pub has_dwarf: bool,
}

impl Identity {
    /// `None` for a file of another kind, or one that is cut short.
    pub fn read(location: &Location, size: u64, deadline: Deadline) -> Result<Option<Self>> {
        let mut file = Blocks { location, size, deadline, position: 0, read: BTreeMap::new(), failure: None };
        let identity = Self::parse(&ReadCache::new(&mut file));
        file.failure.map_or(Ok(identity), Err)
    }

    fn parse<'a>(data: impl ReadRef<'a>) -> Option<Self> {
        let sections = FileHeader64::<LE>::parse(data).ok()?.sections(LE, data).ok()?;
        let section = |name: &str| {
            let (_, section) = sections.section_by_name(LE, name.as_bytes())?;
            (section.sh_type(LE) != SHT_NOBITS).then_some(section)
        };
        let notes = sections.iter().filter(|section| section.sh_size(LE) <= BLOCK);
        let mut notes = notes.filter_map(|section| section.notes(LE, data).ok()?).flatten().flatten();
        let build_id = notes.find(|note| note.name() == ELF_NOTE_GNU && note.n_type(LE) == NT_GNU_BUILD_ID);
        let link = section(".gnu_debuglink").and_then(|link| link.data(LE, data).ok()?.split(|byte| *byte == 0).next());
        Some(Self {
            build_id: build_id.map(|note| note.desc().iter().map(|byte| format!("{byte:02x}")).collect()),
            debug_link: link.map(|name| String::from_utf8_lossy(name).into_owned()),
            has_original_code: section(".text").is_some() && section(".note.bolt_info").is_none(),
            has_symbols: section(".symtab").is_some(),
            has_dwarf: section(".debug_info").is_some(),
        })
    }
}

/// A file that is read a block at a time, each block once.
struct Blocks<'a> {
    location: &'a Location,
    size: u64,
    deadline: Deadline,
    position: u64,
    read: BTreeMap<u64, Vec<u8>>,
    /// The ELF parser would take this for a fault in the file.
    failure: Option<anyhow::Error>,
}

impl Read for Blocks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size || self.failure.is_some() {
            return Ok(0);
        }
        let start = self.position / BLOCK * BLOCK;
        if let Entry::Vacant(unread) = self.read.entry(start) {
            match self.location.read_range(start..self.size.min(start + BLOCK), self.deadline) {
                Ok(bytes) => unread.insert(bytes),
                Err(error) => {
                    self.failure = Some(error);
                    return Ok(0);
                }
            };
        }
        let mut block = Cursor::new(&self.read[&start]);
        block.set_position(self.position - start);
        let count = block.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blocks<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
