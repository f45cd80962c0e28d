//! How a file lies in memory, which gives sampled addresses their meaning.

use std::ops::Range;
use std::path::Path;

use super::elf::Section;
use super::image::Image;

/// Of a binary, or of what BOLT made of it.
#[derive(Clone, Copy)]
pub struct LoadMap<'a>(pub(super) &'a Image);

impl<'a> LoadMap<'a> {
    pub fn path(self) -> &'a Path {
        &self.0.elf.path
    }

    /// In lower-case hex.
    pub fn build_id(self) -> Option<&'a str> {
        self.0.elf.build_id.as_deref()
    }

    /// The address of the code at this offset in the file.
    pub fn address_of_file_offset(self, offset: u64) -> Option<u64> {
        self.0.elf.address_of_file_offset(offset)
    }

    /// What turns a file offset into an address, in the first code that lies among these offsets.
    pub fn shift_within(self, offsets: Range<u64>) -> Option<u64> {
        self.0.elf.shift_within(offsets)
    }

    pub fn is_code(self, address: u64) -> bool {
        self.0.elf.section_at(address).is_some_and(Section::is_code)
    }

    /// The lowest address of a function.
    pub fn first_address(self) -> u64 {
        self.0.functions.rows.first().map_or(0, |function| function.address)
    }

    /// Searches every symbol.
    pub fn address_of_symbol(self, name: &[u8]) -> Option<u64> {
        let symbols = &self.0.symbols;
        symbols.sorted.iter().find(|symbol| symbols.name(symbol) == name).map(|symbol| symbol.address)
    }

    pub fn function_name_at(self, address: u64) -> Option<&'a str> {
        Some(&self.0.functions.rows[self.0.functions.containing(address)?.index()].name)
    }
}
