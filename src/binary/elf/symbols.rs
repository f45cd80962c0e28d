//! The symbol table, in the order in which llvm-bolt visits it.

use std::ops::Range;
use std::sync::Arc;

use object::read::elf::Sym;
use object::{LittleEndian as LE, elf};

use super::{Elf, Section, damaged};
use crate::support::Problem;

/// Symbols may share the bytes of their names, so the size of the file is no bound. DuckDB's come to 7 MiB.
const MAX_NAME_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolKind {
    Function,
    /// One without a type, such as a label in assembly.
    Label,
    Other,
    Section,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub address: u64,
    pub size: u64,
    pub kind: SymbolKind,
    pub is_global: bool,
    /// Which of the symbol tables has it.
    table: u8,
    /// In that table.
    pub row: u32,
    /// The row of the `STT_FILE` symbol before a local one.
    pub file: Option<u32>,
    /// Where its section ends, if that holds code.
    pub code_end: Option<u64>,
    /// In the string table; for a section symbol, this starts at the section's row.
    name: Range<u32>,
    /// The highest end of this symbol and those before it.
    reach: u64,
}

/// The symbols of loaded sections by address. At one address functions come first, then the table's order holds.
pub struct Symbols {
    tables: Vec<SymbolTable>,
    pub sorted: Vec<Symbol>,
    /// Those of `sorted`, which are quicker to search on their own.
    addresses: Vec<u64>,
    /// The stretches of code sections that mapping symbols mark as data.
    pub data_in_code: Vec<Range<u64>>,
}

impl Symbols {
    /// `marks_data` tells of a mapping symbol's name whether data follows, and is `None` for other names.
    pub fn read(tables: Vec<SymbolTable>, marks_data: impl Fn(&[u8]) -> Option<bool>) -> Result<Self, Problem> {
        let (mut sorted, mut markers) = (Vec::with_capacity(tables[0].records().len()), Vec::new());
        let (mut file, mut name_bytes) = (None, 0);
        let rows = tables.iter().zip(0..).flat_map(|(table, number)| {
            table.records().iter().enumerate().map(move |(row, record)| (table, number, row, record))
        });
        for (table, number, row, record) in rows {
            let name = table.name(record);
            name_bytes += name.len();
            if name_bytes > MAX_NAME_BYTES {
                return Err(damaged("its symbols' names come to more than 1 GiB").in_file(&table.elf.path));
            }
            // clang's link-time optimisation names this file in some builds and not in others.
            if record.st_type() == elf::STT_FILE && name != b"ld-temp.o" {
                file = (!name.is_empty()).then_some(row as u32);
            }
            let Some(section) = table.section(record) else { continue };
            let (address, size) = (record.st_value(LE), record.st_size(LE));
            if address == 0 || address < section.address || address.saturating_add(size) > section.end() {
                continue;
            }
            let code_end = section.is_code().then(|| section.end());
            let kind = kind(record);
            if let (SymbolKind::Label, 0, Some(is_data)) = (kind, size, marks_data(name)) {
                markers.extend(code_end.map(|end| (address, is_data, end)));
                continue;
            }
            let start = if kind == SymbolKind::Section { record.st_shndx(LE).0.into() } else { record.st_name(LE) };
            let (name, is_global) = (start..start.saturating_add(name.len() as u32), !record.is_local());
            let file = if is_global || number > 0 { None } else { file };
            sorted.push(Symbol {
                address,
                size,
                kind,
                is_global,
                table: number,
                row: row as u32,
                file,
                code_end,
                name,
                reach: 0,
            });
        }

        let rank = |kind| if kind == SymbolKind::Label { SymbolKind::Other } else { kind };
        sorted.sort_by_cached_key(|symbol| (symbol.address, rank(symbol.kind)));
        let mut reach = 0;
        for symbol in &mut sorted {
            reach = reach.max(symbol.address + symbol.size);
            symbol.reach = reach;
        }
        let addresses = sorted.iter().map(|symbol| symbol.address).collect();
        Ok(Self { tables, sorted, addresses, data_in_code: marked_data(markers) })
    }

    pub fn name(&self, symbol: &Symbol) -> &[u8] {
        let table = &self.tables[usize::from(symbol.table)];
        match symbol.kind {
            SymbolKind::Section => table.elf.sections[symbol.name.start as usize].name.as_bytes(),
            _ => table.strings().get(symbol.name.start as usize..symbol.name.end as usize).unwrap_or_default(),
        }
    }

    pub fn file_name(&self, symbol: &Symbol) -> Option<&[u8]> {
        Some(self.tables[0].name(&self.tables[0].records()[symbol.file? as usize]))
    }

    /// The symbols from this address on.
    pub fn from(&self, address: u64) -> &[Symbol] {
        &self.sorted[self.addresses.partition_point(|&start| start < address)..]
    }

    /// The innermost symbol that covers this address. One without a size covers only its own.
    pub fn containing(&self, address: u64) -> Option<&Symbol> {
        /// Bounds the search where one symbol spans a great many others.
        const MAX_NESTED: usize = 64;
        let before = &self.sorted[..self.addresses.partition_point(|&start| start <= address)];
        let nearby = before.iter().rev().take(MAX_NESTED).take_while(|symbol| symbol.reach >= address);
        let mut covering = nearby.filter(|symbol| address - symbol.address < symbol.size.max(1));
        let last = covering.next()?;
        Some(covering.take_while(|symbol| symbol.address == last.address).last().unwrap_or(last))
    }
}

fn kind(record: &elf::Sym64<LE>) -> SymbolKind {
    match record.st_type() {
        elf::STT_FUNC => SymbolKind::Function,
        elf::STT_NOTYPE => SymbolKind::Label,
        elf::STT_SECTION => SymbolKind::Section,
        _ => SymbolKind::Other,
    }
}

fn marked_data(mut markers: Vec<(u64, bool, u64)>) -> Vec<Range<u64>> {
    // Where markers coincide, the data is empty: sorted last, the marker of code wins.
    markers.sort_unstable_by_key(|&(address, is_data, _)| (address, !is_data));
    let nexts = markers.iter().skip(1).map(|marker| marker.0).chain([u64::MAX]);
    let data = markers.iter().zip(nexts).filter(|((_, is_data, _), _)| *is_data);
    data.map(|(&(start, _, section_end), next)| start..next.min(section_end)).filter(|data| !data.is_empty()).collect()
}

/// A symbol table as it stands in the file; empty if there is none.
pub struct SymbolTable {
    pub elf: Arc<Elf>,
    section: Option<usize>,
}

impl SymbolTable {
    pub fn new(elf: &Arc<Elf>, section: Option<usize>) -> Self {
        Self { elf: elf.clone(), section: section.filter(|&row| row < elf.sections.len()) }
    }

    /// `.symtab`
    pub fn full(elf: &Arc<Elf>) -> Self {
        Self::new(elf, elf.sections.iter().position(|section| section.kind == elf::SHT_SYMTAB))
    }

    /// `.dynsym`
    pub fn dynamic(elf: &Arc<Elf>) -> Self {
        Self::new(elf, elf.sections.iter().position(|section| section.kind == elf::SHT_DYNSYM))
    }

    pub fn records(&self) -> &[elf::Sym64<LE>] {
        self.section.map_or(&[], |row| self.elf.records(&self.elf.sections[row]))
    }

    fn strings(&self) -> &[u8] {
        let strings = self.section.and_then(|row| self.elf.sections.get(self.elf.sections[row].link as usize));
        strings.map_or(&[], |strings| self.elf.contents(strings))
    }

    pub fn name(&self, record: &elf::Sym64<LE>) -> &[u8] {
        let rest = self.strings().get(record.st_name(LE) as usize..).unwrap_or_default();
        &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
    }

    /// The loaded section that defines this symbol.
    fn section(&self, record: &elf::Sym64<LE>) -> Option<&Section> {
        let row = Some(record.st_shndx(LE).0).filter(|&row| row < elf::SHN_LORESERVE)?;
        self.elf.sections.get(usize::from(row)).filter(|section| section.is_loaded())
    }
}
