//! The loader's relocations, and those that `--emit-relocs` keeps.

use std::ops::Range;
use std::sync::Arc;

use object::read::elf::Sym;
use object::{LittleEndian as LE, elf};

use super::symbols::SymbolTable;
use super::{Elf, Section};

type Record = elf::Rela64<LE>;

const SIGNPOST_EVERY: usize = 8;

/// What the architectures' relocation types have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    /// Refers to symbol plus addend, so it can point into a function.
    Address,
    /// The loader adds its base to the addend. Before release 21, llvm-bolt takes no notice of these.
    Rebased,
    /// The loader calls the function at the addend.
    Resolved,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub address: u64,
    pub r_type: elf::RelocationType,
    pub addend: i64,
    /// 0 if the symbol is not defined here.
    pub symbol_address: u64,
    pub symbol_type: elf::SymbolType,
    pub is_global: bool,
    symbol: u32,
}

impl Relocation {
    fn new(record: &Record, symbols: &[elf::Sym64<LE>]) -> Self {
        let symbol = record.r_sym(LE, false);
        let definition = symbols.get(symbol as usize);
        Self {
            address: record.r_offset.get(LE),
            r_type: record.r_type(LE, false),
            addend: record.r_addend.get(LE),
            symbol_address: definition.map_or(0, |definition| definition.st_value(LE)),
            symbol_type: definition.map_or(elf::STT_NOTYPE, Sym::st_type),
            is_global: definition.is_some_and(|definition| !definition.is_local()),
            symbol,
        }
    }

    pub fn target(&self) -> u64 {
        self.symbol_address.wrapping_add_signed(self.addend)
    }
}

/// One section of relocations, in the order of their addresses.
struct Sorted {
    section: usize,
    symbols: SymbolTable,
    /// Only where the file has them in another order.
    copy: Option<Vec<Record>>,
    /// The addresses of a few records, which are quicker to search than all.
    signposts: Vec<u64>,
}

impl Sorted {
    fn new(elf: &Arc<Elf>, section: usize) -> Self {
        let records: &[Record] = elf.records(&elf.sections[section]);
        let copy = (!records.is_sorted_by_key(|record| record.r_offset.get(LE))).then(|| {
            let mut copy = records.to_vec();
            copy.sort_by_key(|record| record.r_offset.get(LE));
            copy
        });
        let posted = copy.as_deref().unwrap_or(records).iter().step_by(SIGNPOST_EVERY);
        let signposts = posted.map(|record| record.r_offset.get(LE)).collect();
        Self { section, symbols: SymbolTable::new(elf, Some(elf.sections[section].link as usize)), copy, signposts }
    }

    fn records(&self) -> &[Record] {
        let elf = &self.symbols.elf;
        self.copy.as_deref().unwrap_or_else(|| elf.records(&elf.sections[self.section]))
    }

    fn within(&self, addresses: Range<u64>) -> Relocations<'_> {
        let near = self.signposts.partition_point(|&address| address < addresses.start).saturating_sub(1);
        let records = &self.records()[near * SIGNPOST_EVERY..];
        let mut found = Relocations { records, symbols: self.symbols.records(), end: addresses.end };
        found.skip_to(addresses.start);
        found
    }
}

/// Those in a range of addresses, in order.
#[derive(Default)]
pub struct Relocations<'a> {
    records: &'a [Record],
    symbols: &'a [elf::Sym64<LE>],
    end: u64,
}

impl Relocations<'_> {
    /// The first one in `bytes`. Each call must ask for a range no lower than the last.
    #[inline]
    pub fn first_in(&mut self, bytes: Range<u64>) -> Option<Relocation> {
        self.skip_to(bytes.start);
        let record = self.records.first().filter(|record| record.r_offset.get(LE) < bytes.end.min(self.end))?;
        Some(Relocation::new(record, self.symbols))
    }

    fn skip_to(&mut self, address: u64) {
        let passed = self.records.iter().take_while(|record| record.r_offset.get(LE) < address).count();
        self.records = &self.records[passed..];
    }
}

impl Iterator for Relocations<'_> {
    type Item = Relocation;

    #[inline]
    fn next(&mut self) -> Option<Relocation> {
        let record = self.records.split_off_first().filter(|record| record.r_offset.get(LE) < self.end)?;
        Some(Relocation::new(record, self.symbols))
    }
}

fn relocation_sections(elf: &Elf) -> impl Iterator<Item = (usize, &Section)> {
    elf.sections.iter().enumerate().filter(|(_, section)| section.kind == elf::SHT_RELA)
}

pub struct DynamicRelocations(Vec<Sorted>);

impl DynamicRelocations {
    pub fn read(elf: &Arc<Elf>) -> Self {
        let loaded = relocation_sections(elf).filter(|(_, section)| section.is_loaded());
        Self(loaded.map(|(row, _)| Sorted::new(elf, row)).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = Relocation> {
        self.0.iter().flat_map(|section| section.within(0..u64::MAX))
    }

    /// The relocation at this address, and the name of its symbol, which may be empty.
    pub fn at(&self, address: u64) -> Option<(Relocation, &[u8])> {
        self.0.iter().find_map(|section| {
            let relocation = section.within(address..address.saturating_add(1)).next()?;
            let symbol = section.symbols.records().get(relocation.symbol as usize);
            Some((relocation, symbol.map_or(&[][..], |symbol| section.symbols.name(symbol))))
        })
    }
}

/// With the addresses of the section that each applies to.
pub struct StaticRelocations(Vec<(Range<u64>, Sorted)>);

impl StaticRelocations {
    /// `None` unless the code has relocations, which is what puts llvm-bolt in relocation mode.
    pub fn read(elf: &Arc<Elf>) -> Option<Self> {
        elf.section(".rela.text").filter(|section| !section.is_loaded() && section.has_contents())?;
        let kept = relocation_sections(elf).filter(|(_, section)| !section.is_loaded()).filter_map(|(row, section)| {
            let target = elf.sections.get(section.info as usize).filter(|target| target.is_loaded())?;
            let is_read = ![".eh_frame", ".gcc_except_table", ".plt", ".got.plt"].contains(&target.name.as_str());
            is_read.then(|| (target.address..target.end(), Sorted::new(elf, row)))
        });
        Some(Self(kept.collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = Relocation> {
        self.0.iter().flat_map(|(addresses, section)| section.within(addresses.clone()))
    }

    /// Those in a range that lies in one section.
    pub fn within(&self, range: Range<u64>) -> Relocations<'_> {
        let section = self.0.iter().find(|(addresses, _)| addresses.contains(&range.start));
        section.map(|(_, section)| section.within(range)).unwrap_or_default()
    }
}
