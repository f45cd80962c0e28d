//! The encoding of `.note.bolt_bat`.

use std::ops::Range;

use gimli::{EndianSlice, LittleEndian, Reader};

use crate::binary::elf::Elf;
use crate::support::Problem;

#[derive(Default)]
pub struct Table {
    /// Sorted by address.
    pub parts: Vec<Part>,
    pub marks: Vec<Mark>,
}

/// The hot part of a function, or a colder one.
pub struct Part {
    pub address: u64,
    pub hot_address: u64,
    /// Sorted by address.
    pub marks: Range<u32>,
}

/// The start of a block, or a branch.
pub struct Mark {
    pub address: u64,
    pub input_offset: u32,
    pub is_branch: bool,
}

/// A note's three numbers and its owner, `BOLT`, padded to a multiple of four.
const HEADER_SIZE: usize = 20;
const HASH_SIZE: usize = 8;

impl Table {
    pub fn read(elf: &Elf) -> Result<Self, Problem> {
        let problem = |cause| {
            let remedy = "give the output of llvm-bolt 19 or later, run with -enable-bat";
            Problem::new("no_translation_table", cause, remedy).in_file(&elf.path)
        };
        let note = elf.section(".note.bolt_bat").ok_or_else(|| problem("has no address translation table"))?;
        let table = elf.contents(note).get(HEADER_SIZE..).and_then(|bytes| Parser::new(bytes).parse());
        table.ok_or_else(|| problem("has an address translation table that is damaged, or of an older form"))
    }
}

struct Parser<'a> {
    reader: EndianSlice<'a, LittleEndian>,
    /// Every address counts from the one before it, across functions and both tables.
    address: u64,
    table: Table,
}

impl<'a> Parser<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { reader: EndianSlice::new(bytes, LittleEndian), address: 0, table: Table::default() }
    }

    fn parse(mut self) -> Option<Table> {
        for _ in 0..self.number()? {
            let address = self.next_address()?;
            self.reader.skip(HASH_SIZE).ok()?;
            let (_block_count, entry_count) = (self.number()?, self.number()?);
            self.part(address, address, 0)?;
            (0..entry_count).try_for_each(|_| self.number().map(drop))?;
        }
        let (hot_count, mut hot) = (self.table.parts.len(), 0usize);
        for _ in 0..self.number()? {
            let address = self.next_address()?;
            hot = hot.wrapping_add(self.number()? as usize);
            let (hot_address, input_skew) = (self.table.parts[..hot_count].get(hot)?.address, self.number()?);
            self.part(address, hot_address, input_skew)?;
        }
        self.table.parts.sort_by_key(|part| part.address);
        self.reader.iter().all(|&padding| padding == 0).then_some(self.table)
    }

    fn part(&mut self, start: u64, hot_address: u64, input_skew: u64) -> Option<()> {
        // The first marks have the same offset in the input, so only a bit says which of them are branches.
        let (count, unmoved) = (self.number()?, self.number()?);
        let branch_bits = self.reader.split(unmoved.div_ceil(8) as usize).ok()?;
        let (first, mut input) = (self.table.marks.len(), 0u64);
        for index in 0..count {
            let address = self.next_address().filter(|&address| address >= start)?;
            input = if index < unmoved {
                (address - start).wrapping_add(input_skew) << 1
                    | u64::from(branch_bits[index as usize / 8] >> (index % 8) & 1)
            } else {
                input.wrapping_add_signed(self.reader.read_sleb128().ok()?)
            };
            let is_branch = input & 1 == 1;
            if !is_branch {
                self.reader.skip(HASH_SIZE).ok()?;
                let _block_index = self.number()?;
            }
            self.table.marks.push(Mark { address, input_offset: input as u32 >> 1, is_branch });
        }
        self.table.parts.push(Part { address: start, hot_address, marks: first as u32..self.table.marks.len() as u32 });
        self.table.marks[first..].is_sorted_by_key(|mark| mark.address).then_some(())
    }

    fn next_address(&mut self) -> Option<u64> {
        self.address = self.address.wrapping_add(self.number()?);
        Some(self.address)
    }

    fn number(&mut self) -> Option<u64> {
        self.reader.read_uleb128().ok()
    }
}
