//! A binary as clang saw it: which functions an entry applies to, and how to write an entry for a function.

use std::collections::BTreeMap;

use super::address_map::{MappedFunction, parse_address_map};
use super::machine::Machine;
use super::model::{Entry, Version, without_dot_slash};
use crate::binary::{Binary, FuncId};
use crate::callgraph::{functions_named, keep_first};
use crate::names;
use crate::problem::Problem;

/// The functions of a binary that have blocks in its address map.
pub struct BlockMap(BTreeMap<FuncId, MappedFunction>);

impl BlockMap {
    /// Empty if the binary has no address map.
    pub fn read(binary: &Binary) -> Result<Self, Problem> {
        let section = binary.section(".llvm_bb_addr_map").unwrap_or_default();
        let mut functions = BTreeMap::new();
        for mapped in parse_address_map(section).map_err(|problem| problem.in_file(binary.path()))? {
            let starting =
                binary.containing(mapped.address).filter(|&id| binary.function(id).address == mapped.address);
            if let Some(id) = starting.filter(|_| !mapped.blocks.is_empty()) {
                functions.entry(id).or_insert(mapped);
            }
        }
        Ok(Self(functions))
    }

    /// The problem with a binary that has no blocks to name.
    pub fn absence(&self, binary: &Binary) -> Option<Problem> {
        let remedy =
            "build it with -fbasic-block-address-map (with LTO, -Wl,--lto-basic-block-address-map) and do not strip it";
        self.0
            .is_empty()
            .then(|| Problem::new("no_address_map", "it has no block address map", remedy).in_file(binary.path()))
    }

    pub fn required(binary: &Binary) -> Result<Self, Problem> {
        let map = Self::read(binary)?;
        map.absence(binary).map_or(Ok(map), Err)
    }

    /// The lowest version in the map, which tells the oldest compiler that will read our file.
    pub fn oldest_version(&self) -> u8 {
        self.0.values().map(|function| function.version).min().unwrap_or(0)
    }

    pub fn machine(&self, binary: &Binary, id: FuncId) -> Option<Machine<'_>> {
        Some(Machine::new(binary, id, &self.0.get(&id)?.blocks))
    }
}

pub fn module_of(binary: &Binary, id: FuncId) -> Option<String> {
    binary.unit_name(id).map(|unit| without_dot_slash(&unit).to_owned())
}

/// The functions with this name that the entry applies to. Without debug data, which may have been stripped since
/// the compiler saw it, the file's last component decides, if even that is known.
pub fn functions_under(binary: &Binary, entry: &Entry, name: &str) -> Vec<FuncId> {
    let last_part = |path: &str| path.rsplit('/').next().map(str::to_owned);
    let mut functions = functions_named(binary, name);
    if let Some(module) = &entry.module {
        functions.retain(|&id| match module_of(binary, id) {
            Some(unit) => unit == *module,
            None => binary.source_file(id).is_none_or(|file| last_part(&file) == last_part(module)),
        });
    }
    functions
}

/// For each function, the entry that clang lays it out by: one that has its name as an alias, or else as its first.
pub fn governing_entries(binary: &Binary, entries: &[Entry]) -> BTreeMap<FuncId, usize> {
    let mut governing = BTreeMap::new();
    for aliases in [true, false] {
        for (index, entry) in entries.iter().enumerate() {
            let names = if aliases { &entry.names[1..] } else { &entry.names[..1] };
            for id in names.iter().flat_map(|name| functions_under(binary, entry, name)) {
                governing.entry(id).or_insert(index);
            }
        }
    }
    governing
}

/// All the function's symbols, since the binary does not tell which the compiler defined and which are aliases.
pub fn symbols(binary: &Binary, id: FuncId) -> Vec<&str> {
    let names = std::iter::once(binary.function(id).name.as_str()).chain(binary.aliases(id));
    let symbols = names.map(names::symbol).filter_map(|symbol| symbol.split('@').next());
    let mut symbols = symbols.filter(|symbol| !symbol.starts_with('.') && !symbol.is_empty()).collect();
    keep_first(&mut symbols);
    symbols
}

/// An entry with only names, and a module if `restricted` or another function has one of the names.
pub fn heading(binary: &Binary, id: FuncId, version: Version, restricted: bool) -> Entry {
    let names: Vec<_> =
        symbols(binary, id).into_iter().filter(|name| version.can_spell(name)).map(str::to_owned).collect();
    let restricted = restricted || names.iter().any(|name| functions_named(binary, name).len() > 1);
    let module = restricted.then(|| module_of(binary, id)).flatten().filter(|module| version.can_spell_module(module));
    Entry { names, module, ..Entry::default() }
}
