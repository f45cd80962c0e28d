//! What an ELF file states outright: sections, symbols, relocations and unwind data.

mod debug_file;
mod relocations;
mod symbols;
mod unwind;

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use debug_file::{find_debug_file, mini_debug_info};
use memmap2::Mmap;
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian as LE, Object, ObjectSection, Pod, elf};
pub use relocations::{DynamicRelocations, Relocation, RelocationKind, Relocations, StaticRelocations};
pub use symbols::{Symbol, SymbolKind, SymbolTable, Symbols};
pub use unwind::{CallRange, DebugFrames, Frame, FrameRule, call_ranges, frame_rule, frames};

use crate::support::Problem;
use crate::support::files;

/// The instruction sets that can be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    AArch64,
}

/// A part of the file that the loader maps as code.
struct Segment {
    address: u64,
    file_offset: u64,
    file_size: u64,
}

pub struct Section {
    pub name: String,
    pub address: u64,
    pub size: u64,
    kind: elf::SectionType,
    flags: elf::SectionFlags,
    link: u32,
    info: u32,
    /// Empty for `.bss`, and for the code in a debug file.
    contents: Range<usize>,
}

impl Section {
    pub fn end(&self) -> u64 {
        self.address + self.size
    }

    pub fn is_loaded(&self) -> bool {
        self.flags & elf::SHF_ALLOC == elf::SHF_ALLOC
    }

    pub fn is_code(&self) -> bool {
        self.flags & elf::SHF_EXECINSTR == elf::SHF_EXECINSTR
    }

    pub fn is_writable(&self) -> bool {
        self.flags & elf::SHF_WRITE == elf::SHF_WRITE
    }

    pub fn has_contents(&self) -> bool {
        !self.contents.is_empty()
    }
}

/// A mapped file whose sections are known to lie inside it.
pub struct Elf {
    pub path: PathBuf,
    pub architecture: Architecture,
    pub is_position_independent: bool,
    pub build_id: Option<String>,
    pub sections: Vec<Section>,
    segments: Vec<Segment>,
    bytes: Mmap,
    /// The addresses of the loaded sections, in order, with their rows.
    loaded: Vec<(Range<u64>, usize)>,
}

impl Elf {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::parse(path, files::map(path)?).map_err(|problem| problem.in_file(path))
    }

    /// Takes the pages read so far out of this process's memory. They come back from the page cache if read again.
    pub fn release_pages(&self) {
        // SAFETY: the mapping is of a file and read-only, so no content is lost or changed.
        drop(unsafe { self.bytes.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) });
    }

    fn parse(path: &Path, bytes: Mmap) -> Result<Self, Problem> {
        let architecture = identify(&bytes)?;
        let file = ElfFile64::<LE>::parse(&*bytes).map_err(damaged)?;
        let file_type = file.elf_header().e_type(LE);
        if ![elf::ET_EXEC, elf::ET_DYN].contains(&file_type) {
            let what = if file_type == elf::ET_REL { "an object file" } else { "neither a program nor a library" };
            return Err(unsupported(format!("is {what}"), "give the linked executable or shared library"));
        }

        let table = file.elf_section_table();
        let mut sections = Vec::new();
        for header in table.iter() {
            let name = String::from_utf8_lossy(table.section_name(LE, header).map_err(damaged)?).into_owned();
            let (address, size) = (header.sh_addr(LE), header.sh_size(LE));
            let (start, length) = header.file_range(LE).filter(|&(_, length)| length > 0).unwrap_or((0, 0));
            if start.saturating_add(length) > bytes.len() as u64 || address.checked_add(size).is_none() {
                return Err(damaged(format!("section {} runs past its end", name.escape_debug())));
            }
            let (kind, flags) = (header.sh_type(LE), header.sh_flags(LE));
            let (link, info) = (header.sh_link(LE), header.sh_info(LE));
            let contents = start as usize..(start + length) as usize;
            sections.push(Section { name, address, size, kind, flags, link, info, contents });
        }
        // Thread-local zeros share their addresses with the section after them.
        let takes_room = |s: &Section| s.size > 0 && (s.has_contents() || s.flags & elf::SHF_TLS != elf::SHF_TLS);
        let loaded = sections.iter().enumerate().filter(|(_, section)| section.is_loaded() && takes_room(section));
        let mut loaded: Vec<_> = loaded.map(|(row, section)| (section.address..section.end(), row)).collect();
        loaded.sort_by_key(|(addresses, _)| addresses.start);

        let segments = file.elf_program_headers().iter().filter(|header| header.p_type(LE) == elf::PT_LOAD);
        let segments = segments.filter(|header| header.p_flags(LE) & elf::PF_X == elf::PF_X).map(|header| Segment {
            address: header.p_vaddr(LE),
            file_offset: header.p_offset(LE),
            file_size: header.p_filesz(LE),
        });
        let hex = |id: &[u8]| id.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self {
            path: path.to_owned(),
            architecture,
            is_position_independent: file_type == elf::ET_DYN,
            build_id: file.build_id().ok().flatten().map(hex),
            segments: segments.collect(),
            sections,
            loaded,
            bytes,
        })
    }

    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.name == name)
    }

    pub fn section_at(&self, address: u64) -> Option<&Section> {
        let row = self.loaded.partition_point(|(addresses, _)| addresses.start <= address).checked_sub(1)?;
        let (addresses, section) = &self.loaded[row];
        addresses.contains(&address).then(|| &self.sections[*section])
    }

    /// The address of the code at this offset in the file.
    pub fn address_of_file_offset(&self, offset: u64) -> Option<u64> {
        self.segments.iter().find_map(|segment| {
            let distance = offset.checked_sub(segment.file_offset).filter(|&distance| distance < segment.file_size)?;
            segment.address.checked_add(distance)
        })
    }

    /// What turns a file offset into an address, in the first code that lies among these offsets.
    pub fn shift_within(&self, offsets: Range<u64>) -> Option<u64> {
        let segment = self.segments.iter().find(|segment| {
            segment.file_offset < offsets.end && offsets.start < segment.file_offset.saturating_add(segment.file_size)
        })?;
        Some(segment.address.wrapping_sub(segment.file_offset))
    }

    pub fn contents(&self, section: &Section) -> &[u8] {
        &self.bytes[section.contents.clone()]
    }

    /// The bytes from this address to the end of their section.
    pub fn bytes_at(&self, address: u64) -> Option<&[u8]> {
        let section = self.section_at(address)?;
        self.contents(section).get((address - section.address) as usize..)
    }

    pub fn pointer_at(&self, address: u64) -> Option<u64> {
        self.bytes_at(address)?.first_chunk().copied().map(u64::from_le_bytes)
    }

    /// A section's contents, inflated if they are compressed.
    pub fn inflated(&self, name: &str) -> Option<Cow<'_, [u8]>> {
        inflated(&self.bytes, name)
    }

    fn records<T: Pod>(&self, section: &Section) -> &[T] {
        let bytes = self.contents(section);
        object::pod::slice_from_bytes(bytes, bytes.len() / size_of::<T>()).map_or(&[], |(records, _)| records)
    }
}

/// The contents of a section of any ELF file, inflated if they are compressed.
pub fn inflated<'a>(file: &'a [u8], name: &str) -> Option<Cow<'a, [u8]>> {
    /// About the most that deflate can do. A header that claims more is damaged, and must not size a buffer.
    const MAX_RATIO: u64 = 1024;
    let stored = ElfFile64::<LE>::parse(file).ok()?.section_by_name(name)?.compressed_data().ok()?;
    (stored.uncompressed_size / MAX_RATIO <= stored.data.len() as u64).then(|| stored.decompress().ok())?
}

fn identify(bytes: &[u8]) -> Result<Architecture, Problem> {
    if !bytes.starts_with(&elf::ELFMAG) {
        let cause = if bytes.is_empty() { "is empty" } else { "is not an ELF file" };
        return Err(Problem::new("not_elf", cause, "give the linked executable or shared library"));
    }
    let header: &[u8; 20] = bytes.first_chunk().ok_or_else(|| damaged("it ends inside its header"))?;
    let remedy = "give a binary for x86-64 or little-endian AArch64";
    match (header[4], header[5], elf::Machine(u16::from_le_bytes([header[18], header[19]]))) {
        (2, 1, elf::EM_X86_64) => Ok(Architecture::X86_64),
        (2, 1, elf::EM_AARCH64) => Ok(Architecture::AArch64),
        (2, 1, machine) => {
            Err(unsupported(format!("is for another architecture, number {} in ELF", machine.0), remedy))
        }
        (2, ..) => Err(unsupported("is a big-endian ELF file", remedy)),
        _ => Err(unsupported("is not a 64-bit ELF file", remedy)),
    }
}

pub fn unsupported(cause: impl Into<String>, remedy: &str) -> Problem {
    Problem::new("unsupported_binary", cause, remedy)
}

pub fn damaged(detail: impl std::fmt::Display) -> Problem {
    Problem::new("damaged_binary", format!("is truncated or damaged: {detail}"), "copy it again from the build")
}
