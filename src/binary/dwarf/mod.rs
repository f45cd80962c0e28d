//! Source lines and inline chains, read one compilation unit at a time and only where they are asked for.

mod files;
mod line_table;
mod scopes;
mod split;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use gimli::{DebugInfoOffset, EndianSlice, LittleEndian, SectionId};
use line_table::LineTable;
use rustc_hash::FxHashSet;
use scopes::Subprograms;
use split::SplitFiles;

use super::elf::Elf;
use super::functions::Function;

/// Where a stretch of machine code came from in the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineRow {
    /// From the start of the function. The row lasts until the next one.
    pub offset: u32,
    /// A row of [`Lines::frames`].
    pub frame: u32,
    /// A hash of the file's last path component.
    pub file: u64,
    /// 0 for code that the compiler ascribes to no line.
    pub line: u32,
    pub column: u32,
    /// Tells apart blocks of one line, as DWARF has it: LLVM packs three numbers into it.
    pub discriminator: u32,
}

/// The function itself (row 0) or a call inlined into it. A parent comes before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InlineFrame {
    pub parent: Option<u32>,
    /// The linkage name if the debug data has one, else the plain name.
    pub name: Arc<str>,
    /// [`plain_name_hash`] of its name, which every compiler and debug level agrees on.
    pub plain_name: u64,
    /// The line that declares it, or 0: line tables alone do not say.
    pub first_line: u32,
    /// Where in the parent the call stood, in the terms of a [`LineRow`].
    pub call_file: u64,
    pub call_line: u32,
    pub call_column: u32,
    pub call_discriminator: u32,
}

/// A function's source lines, and the inlined calls that they lie in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    pub frames: Vec<InlineFrame>,
    pub rows: Vec<LineRow>,
}

/// A hash of a function's name without its scopes, which leaves out any template arguments.
pub fn plain_name_hash(name: &[u8]) -> u64 {
    let shortest = if name.starts_with(b"operator") { "operator<".len().min(name.len()) } else { 0 };
    let length = memchr::memchr(b'<', &name[shortest..]).map_or(name.len(), |bracket| shortest + bracket);
    xxhash_rust::xxh3::xxh3_64(&name[..length])
}

type Reader<'a> = EndianSlice<'a, LittleEndian>;
type Dwarf<'a> = gimli::Dwarf<Reader<'a>>;
type Unit<'a> = gimli::Unit<Reader<'a>>;

const SECTIONS: [SectionId; 10] = [
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugAranges,
    SectionId::DebugInfo,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugRanges,
    SectionId::DebugRngLists,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
];

/// Parsed units borrow from the sections, and are kept beside them.
pub struct DebugData {
    units: Units<'static>,
    /// These two are declared after what borrows from them, so that they are dropped last.
    split_files: SplitFiles,
    _sections: (Arc<Elf>, Vec<Vec<u8>>),
}

struct Units<'a> {
    dwarf: Dwarf<'a>,
    /// In the order of the section.
    rows: Vec<LazyUnit<'a>>,
    /// Sorted, with rows.
    by_address: Vec<(Range<u64>, usize)>,
}

struct LazyUnit<'a> {
    offset: usize,
    header: gimli::UnitHeader<Reader<'a>>,
    unit: OnceLock<Option<Box<Unit<'a>>>>,
    lines: OnceLock<LineTable>,
    subprograms: OnceLock<Subprograms>,
    /// For a skeleton, the unit that it stands for.
    split: OnceLock<Option<Box<Units<'a>>>>,
}

impl DebugData {
    pub fn read(elf: &Arc<Elf>) -> Option<Self> {
        elf.section(".debug_info")?;
        let mut inflated = Vec::new();
        let dwarf = gimli::Dwarf::load(|id| {
            let contents = SECTIONS.contains(&id).then(|| elf.inflated(id.name())).flatten().unwrap_or_default();
            // SAFETY: the mapping and the buffers go into `_sections`, and no method of `DebugData` hands out anything
            // that borrows from them.
            Ok::<_, ()>(unsafe { split::lend(contents, &mut inflated) })
        });
        let split_files = SplitFiles::beside(&elf.path);
        Some(Self { units: Units::index(dwarf.ok()?), split_files, _sections: (elf.clone(), inflated) })
    }

    pub fn lines(&self, function: &Function) -> Option<Lines> {
        let (lazy, unit) = self.units.at(function.address)?;
        let table = self.units.line_table(lazy, unit);
        let places = table.rows(function.addresses())?;
        let split = lazy.split.get_or_init(|| self.split_files.unit(&self.units.dwarf, unit).map(Box::new));
        let (units, lazy) = split.as_deref().map_or((&self.units, lazy), |split| (split, &split.rows[0]));
        let (frames, changes) = scopes::inline_frames(units, lazy, units.parse(lazy)?, table, function);
        Some(Lines { frames, rows: merge(&places, &changes) })
    }

    pub fn unit_name(&self, function: &Function) -> Option<String> {
        Some(self.units.at(function.address)?.1.name?.to_string_lossy().into_owned())
    }

    /// Where the function is declared, or else where its own first line is.
    pub fn source_file(&self, function: &Function) -> Option<String> {
        let (lazy, unit) = self.units.at(function.address)?;
        let (unit, file) = match scopes::declaration(&self.units, lazy, unit, function) {
            Some(declared) => declared,
            None => (unit, self.units.line_table(lazy, unit).first_file(function.addresses())?),
        };
        files::path(&self.units.dwarf, unit, file)
    }
}

impl<'a> LazyUnit<'a> {
    fn new(header: gimli::UnitHeader<Reader<'a>>) -> Self {
        let (unit, lines, subprograms, split) = Default::default();
        Self { offset: header.offset().0, header, unit, lines, subprograms, split }
    }
}

impl<'a> Units<'a> {
    fn of_one(dwarf: Dwarf<'a>, unit: Unit<'a>) -> Self {
        let header = unit.header;
        let rows = vec![LazyUnit { unit: Some(Box::new(unit)).into(), ..LazyUnit::new(header) }];
        Self { dwarf, rows, by_address: Vec::new() }
    }

    fn index(dwarf: Dwarf<'a>) -> Self {
        let mut rows = Vec::new();
        let mut headers = dwarf.units();
        while let Ok(Some(header)) = headers.next() {
            rows.push(LazyUnit::new(header));
        }
        let mut units = Self { dwarf, rows, by_address: Vec::new() };

        // The address table spares parsing every unit, but clang leaves its own units out of it.
        let (mut by_address, mut listed) = (Vec::new(), FxHashSet::default());
        let mut sets = units.dwarf.debug_aranges.headers();
        while let Ok(Some(set)) = sets.next() {
            let Ok(row) = units.rows.binary_search_by_key(&set.debug_info_offset().0, |lazy| lazy.offset) else {
                continue;
            };
            let mut entries = set.entries();
            while let Ok(Some(entry)) = entries.next() {
                by_address.push((entry.range().begin..entry.range().end, row));
                listed.insert(row);
            }
        }
        for (row, lazy) in units.rows.iter().enumerate().filter(|(row, _)| !listed.contains(row)) {
            let Some(Ok(mut ranges)) = units.parse(lazy).map(|unit| units.dwarf.unit_ranges(unit)) else { continue };
            while let Ok(Some(range)) = ranges.next() {
                by_address.push((range.begin..range.end, row));
            }
        }
        units.by_address = by_start(by_address);
        units
    }

    fn parse<'s>(&self, lazy: &'s LazyUnit<'a>) -> Option<&'s Unit<'a>> {
        lazy.unit.get_or_init(|| self.dwarf.unit(lazy.header).ok().map(Box::new)).as_deref()
    }

    fn at(&self, address: u64) -> Option<(&LazyUnit<'a>, &Unit<'a>)> {
        let lazy = &self.rows[covering(&self.by_address, address)?.1];
        Some((lazy, self.parse(lazy)?))
    }

    /// The unit that holds the entry at this offset of the section.
    fn holding(&self, offset: DebugInfoOffset) -> Option<&Unit<'a>> {
        self.parse(self.rows[..self.rows.partition_point(|lazy| lazy.offset <= offset.0)].last()?)
    }

    fn line_table<'s>(&self, lazy: &'s LazyUnit<'a>, unit: &Unit<'a>) -> &'s LineTable {
        lazy.lines.get_or_init(|| LineTable::read(&self.dwarf, unit))
    }
}

/// Sorts ranges for [`covering`]. The linker leaves those of discarded code at address 0, and those of folded code
/// on top of each other; the first stays.
fn by_start<T>(mut ranges: Vec<(Range<u64>, T)>) -> Vec<(Range<u64>, T)> {
    ranges.retain(|(range, _)| range.start > 1 && !range.is_empty());
    ranges.sort_by_key(|(range, _)| range.start);
    ranges.dedup_by(|later, earlier| later.0.end <= earlier.0.end);
    ranges
}

fn covering<T>(sorted: &[(Range<u64>, T)], address: u64) -> Option<&(Range<u64>, T)> {
    let started = &sorted[..sorted.partition_point(|(range, _)| range.start <= address)];
    started.last().filter(|(range, _)| range.contains(&address))
}

/// Cuts the rows wherever the frame changes. `changes` has offsets and frames.
fn merge(places: &[LineRow], changes: &[(u32, u32)]) -> Vec<LineRow> {
    let mut rows = Vec::with_capacity(places.len() + changes.len());
    let (mut changes, mut frame) = (changes.iter().peekable(), 0);
    for (index, place) in places.iter().enumerate() {
        while let Some(&(_, inner)) = changes.next_if(|(offset, _)| *offset <= place.offset) {
            frame = inner;
        }
        rows.push(LineRow { frame, ..*place });
        let end = places.get(index + 1).map_or(u32::MAX, |next| next.offset);
        while let Some(&(offset, inner)) = changes.next_if(|(offset, _)| *offset < end) {
            frame = inner;
            rows.push(LineRow { offset, frame, ..*place });
        }
    }
    rows.dedup_by(|later, earlier| LineRow { offset: earlier.offset, ..*later } == *earlier);
    rows
}
