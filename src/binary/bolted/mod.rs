//! From an address in BOLT's output back to a place in its input, by the table that `-enable-bat` writes.

mod table;

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;
use table::{Mark, Part, Table};

use super::elf::{Elf, Symbol, SymbolKind, Symbols};
use super::ids::{FuncId, rows};
use super::image::Image;
use super::load_map::LoadMap;
use super::refusals::without_symbols;
use super::{Binary, OpenOptions, architectures};
use crate::support::Problem;

/// A binary that llvm-bolt 19 or later wrote, with its address translation table.
pub struct Translation {
    image: Image,
    table: Table,
    /// For each function of the output, its name in the input where that is another.
    input_names: FxHashMap<FuncId, String>,
}

/// A place in BOLT's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The function's BOLT name.
    pub name: &'a str,
    pub offset: u32,
    /// False if BOLT left the function as it was, so that the offset is exact.
    pub is_rewritten: bool,
}

impl Translation {
    /// BOLT's reordering renumbers same-named local functions. Given its input, they get their numbers back.
    pub fn open(path: &Path, input: Option<&Binary>, options: &OpenOptions) -> Result<Self> {
        let elf = Elf::open(path)?;
        let table = Table::read(&elf)?;
        if let Some(input) = input.filter(|input| !is_output_of(&elf, &input.image.elf)) {
            let cause = format!("was not made from {}", input.path().display());
            let remedy = "give the binary that was llvm-bolt's input as the old binary";
            return Err(Problem::new("wrong_bolted_binary", cause, remedy).in_file(path).into());
        }
        let abi = architectures::abi(elf.architecture);
        let image = Image::new(elf, &options.debug_dirs, abi)?;
        if image.symbols.sorted.is_empty() {
            return Err(without_symbols("stripped_binary", "has no symbols").in_file(path).into());
        }
        let input_names = input.map(|input| input_names(&image, &input.image)).unwrap_or_default();
        Ok(Self { image, table, input_names })
    }

    /// Of BOLT's output, in hex.
    pub fn build_id(&self) -> Option<String> {
        self.image.elf.build_id.clone()
    }

    /// The address of the code at this offset in BOLT's output.
    pub fn address_of_file_offset(&self, offset: u64) -> Option<u64> {
        self.image.elf.address_of_file_offset(offset)
    }

    /// Of BOLT's output.
    pub fn load_map(&self) -> LoadMap<'_> {
        LoadMap(&self.image)
    }

    /// As perf2bolt translates: the source of a branch goes to the branch or block that the table has before it,
    /// and any other address keeps its distance from that.
    pub fn locate(&self, address: u64, is_branch_source: bool) -> Option<Origin<'_>> {
        let functions = &self.image.functions;
        let id = functions.containing(address)?;
        let start = functions.start(id);
        let part = self.part_at(start);
        let mark = part.and_then(|part| self.marks_up_to(part, address).last());
        let offset = match mark {
            Some(mark) if is_branch_source => mark.input_offset,
            Some(mark) => mark.input_offset.checked_add((address - mark.address) as u32)?,
            None => (address - start) as u32,
        };
        let whole = part.map_or(Some(id), |part| functions.containing(part.hot_address))?;
        let name = self.input_names.get(&whole).unwrap_or(&functions.rows[whole.index()].name);
        Some(Origin { name, offset, is_rewritten: part.is_some() })
    }

    /// The input offsets of the blocks that run, in order, from one address straight to another, starting with the
    /// block of the first. `None` unless both lie in one part of a function that BOLT rewrote.
    pub fn blocks_between(&self, from: u64, to: u64) -> Option<Vec<u32>> {
        let functions = &self.image.functions;
        let id = functions.containing(from).filter(|&id| from <= to && functions.containing(to) == Some(id))?;
        let part = self.part_at(functions.start(id))?;
        let first = self.marks_up_to(part, from).iter().rposition(|mark| !mark.is_branch).unwrap_or(0);
        let blocks = self.marks_up_to(part, to)[first..].iter().filter(|mark| !mark.is_branch);
        Some(blocks.map(|mark| mark.input_offset).collect())
    }

    fn part_at(&self, address: u64) -> Option<&Part> {
        self.table.parts.binary_search_by_key(&address, |part| part.address).ok().map(|row| &self.table.parts[row])
    }

    fn marks_up_to(&self, part: &Part, address: u64) -> &[Mark] {
        let marks = &self.table.marks[rows(&part.marks)];
        &marks[..marks.partition_point(|mark| mark.address <= address)]
    }
}

/// BOLT changes only the last bit of the build id.
fn is_output_of(output: &Elf, input: &Elf) -> bool {
    let stem = |elf: &Elf| elf.build_id.as_ref().and_then(|id| Some(id[..id.len().checked_sub(1)?].to_owned()));
    output.architecture == input.architecture && stem(output) == stem(input)
}

/// BOLT keeps the order of the symbol table, so the first `helper` in one file is the first in the other.
fn input_names(output: &Image, input: &Image) -> FxHashMap<FuncId, String> {
    let originals = local_functions(&input.symbols);
    let mut names = FxHashMap::default();
    for (name, symbols) in local_functions(&output.symbols) {
        let Some(originals) = originals.get(name).filter(|originals| originals.len() == symbols.len()) else {
            continue;
        };
        for (symbol, original) in symbols.iter().zip(originals) {
            if let Some((id, original)) =
                output.functions.containing(symbol.address).zip(input.functions.containing(original.address))
                && std::ptr::eq(
                    *symbol,
                    &output.symbols.sorted[output.functions.details[id.index()].symbols.start as usize],
                )
            {
                names.insert(id, input.functions.rows[original.index()].name.clone());
            }
        }
    }
    names
}

/// By name, each list in the order of the symbol table.
fn local_functions(symbols: &Symbols) -> FxHashMap<&[u8], Vec<&Symbol>> {
    let mut by_name: FxHashMap<_, Vec<&Symbol>> = FxHashMap::default();
    for symbol in symbols.sorted.iter().filter(|symbol| symbol.kind == SymbolKind::Function && !symbol.is_global) {
        by_name.entry(symbols.name(symbol)).or_default().push(symbol);
    }
    for symbols in by_name.values_mut() {
        symbols.sort_unstable_by_key(|symbol| symbol.row);
    }
    by_name
}
