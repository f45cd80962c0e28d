//! A binary as clang saw it: which functions an entry applies to, and how to write an entry for a function.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::address_map::{MappedFunction, parse_address_map};
use super::machine::Machine;
use super::model::{Entry, Version, without_dot_slash};
use super::read::Parsed;
use crate::binary::{Binary, FuncId};
use crate::callgraph::{functions_named, keep_first};
use crate::names;
use crate::support::Problem;

/// That compiler reads neither version 1 files nor module names.
pub const CLANG_16_MAP: u8 = 1;

/// The functions of a binary that have blocks in its address map.
pub struct AddressMap {
    functions: BTreeMap<FuncId, MappedFunction>,
    /// The lowest in the map, which tells the oldest compiler that will read our file.
    pub version: u8,
}

impl AddressMap {
    /// Empty if the binary has no address map.
    pub fn read(binary: &Binary) -> Result<Self, Problem> {
        let section = binary.inflated_section(".llvm_bb_addr_map").unwrap_or_default();
        let mut functions = BTreeMap::new();
        for mapped in parse_address_map(&section).map_err(|problem| problem.in_file(binary.path()))? {
            let starting =
                binary.containing(mapped.address).filter(|&id| binary.function(id).address == mapped.address);
            if let Some(id) = starting
                && !mapped.blocks.is_empty()
            {
                functions.entry(id).or_insert(mapped);
            }
        }
        Ok(Self { version: functions.values().map(|function| function.version).min().unwrap_or(0), functions })
    }

    /// The problem with a binary that has no blocks to name.
    pub fn absence(&self, binary: &Binary) -> Option<Problem> {
        let remedy = "build it with -fbasic-block-address-map (before clang 19, -fbasic-block-sections=labels; with LTO, \
                      -Wl,--lto-basic-block-address-map) and do not strip it";
        self.functions
            .is_empty()
            .then(|| Problem::new("no_address_map", "it has no block address map", remedy).in_file(binary.path()))
    }

    pub fn required(binary: &Binary) -> Result<Self, Problem> {
        let map = Self::read(binary)?;
        map.absence(binary).map_or(Ok(map), Err)
    }

    /// An entry with only names, and a module if `restricted` or another function has one of the names.
    pub fn heading(&self, binary: &Binary, id: FuncId, version: Version, restricted: bool) -> Entry {
        let names: Vec<_> =
            symbols(binary, id).into_iter().filter(|name| version.can_spell(name)).map(str::to_owned).collect();
        let restricted = restricted || names.iter().any(|name| functions_named(binary, name).nth(1).is_some());
        let module = if restricted && self.version > CLANG_16_MAP { module_of(binary, id) } else { None };
        Entry { names, module: module.filter(|module| version.can_spell_module(module)), ..Entry::default() }
    }

    pub fn machine(&self, binary: &Binary, id: FuncId) -> Option<Machine<'_>> {
        Some(Machine::new(binary, id, &self.functions.get(&id)?.blocks))
    }
}

pub fn module_of(binary: &Binary, id: FuncId) -> Option<String> {
    binary.unit_name(id).map(|unit| without_dot_slash(&unit).to_owned())
}

/// The functions of a binary that each entry of a file applies to.
pub struct Reach {
    /// For each entry, the functions that have its first name, and those that have one of the others.
    functions: Vec<[Vec<FuncId>; 2]>,
}

impl Reach {
    /// Fails with the error that clang would stop at when it builds the binary.
    pub fn new(parsed: &Parsed, binary: &Binary) -> Result<Self, Problem> {
        // Thousands of modules may have a function of one name, and an entry each.
        let mut by_module: FxHashMap<&str, FxHashMap<Origin, Vec<FuncId>>> = FxHashMap::default();
        let mut functions = Vec::new();
        for entry in &parsed.file.entries {
            let mut reached = [Vec::new(), Vec::new()];
            for (position, name) in entry.names.iter().enumerate() {
                let reached = &mut reached[position.min(1)];
                let Some(module) = &entry.module else {
                    reached.extend(functions_named(binary, name));
                    continue;
                };
                let same_named = by_module.entry(name).or_insert_with(|| by_origin(binary, name));
                let origins = [Origin::Unit(module.clone()), Origin::file(module), Origin::Unknown];
                reached.extend(origins.iter().filter_map(|origin| same_named.get(origin)).flatten());
            }
            functions.push(reached);
        }
        let reach = Self { functions };
        parsed.refusal(|entry| reach.applies(entry)).map_or(Ok(reach), Err)
    }

    pub fn applies(&self, entry: usize) -> bool {
        self.functions[entry].iter().any(|functions| !functions.is_empty())
    }

    pub fn by_first_name(&self, entry: usize) -> &[FuncId] {
        &self.functions[entry][0]
    }

    /// For each function, the entry that clang lays it out by: one that has its name as an alias, or else as its first.
    pub fn governing_entries(&self) -> BTreeMap<FuncId, usize> {
        let mut governing = BTreeMap::new();
        for kind in [1, 0] {
            for (entry, functions) in self.functions.iter().enumerate() {
                for &id in &functions[kind] {
                    governing.entry(id).or_insert(entry);
                }
            }
        }
        governing
    }
}

/// What is known of a function's module. Debug data may have been stripped since the compiler saw it.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Unit(String),
    /// Only the path's last component.
    File(String),
    Unknown,
}

impl Origin {
    fn file(path: &str) -> Self {
        Self::File(path.rsplit('/').next().unwrap_or(path).to_owned())
    }
}

fn by_origin(binary: &Binary, name: &str) -> FxHashMap<Origin, Vec<FuncId>> {
    let mut functions: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for id in functions_named(binary, name) {
        let origin = module_of(binary, id).map(Origin::Unit).or_else(|| Some(Origin::file(&binary.source_file(id)?)));
        functions.entry(origin.unwrap_or(Origin::Unknown)).or_default().push(id);
    }
    functions
}

/// All the function's symbols, since the binary does not tell which the compiler defined and which are aliases.
pub fn symbols(binary: &Binary, id: FuncId) -> Vec<&str> {
    let names = std::iter::once(binary.function(id).name.as_str()).chain(binary.aliases(id));
    let symbols = names.map(names::symbol).filter_map(|symbol| symbol.split('@').next());
    let mut symbols = symbols.filter(|symbol| !symbol.starts_with('.') && !symbol.is_empty()).collect();
    keep_first(&mut symbols);
    symbols
}
