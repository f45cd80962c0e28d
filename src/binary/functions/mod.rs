//! Which functions a binary has, where they end and what llvm-bolt calls them.

mod discover;
mod fragments;
mod index;
mod naming;

use std::ops::Range;

pub use discover::{Stub, discover};
use index::AddressIndex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::ids::{FuncId, rows};

/// A stretch of code that llvm-bolt takes for one function.
#[derive(Clone, Debug)]
pub struct Function {
    /// BOLT's primary name: `main`, `helper/1`, `printf@PLT`.
    pub name: String,
    pub address: u64,
    pub size: u32,
    pub is_plt_stub: bool,
}

impl Function {
    /// From its first byte to just past its last.
    pub fn addresses(&self) -> Range<u64> {
        self.address..self.address + u64::from(self.size)
    }
}

/// What only the reading of a function's code needs.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The rows of the sorted symbols that name it.
    pub symbols: Range<u32>,
    aliases: Range<u32>,
    /// The offset of its unwind entry.
    pub frame: Option<u32>,
    pub exception_table: Option<u64>,
    /// The pointer that a PLT stub jumps through.
    pub slot: Option<u64>,
    /// Whether unclaimed bytes follow, so that its end is no other function's start.
    pub is_padded: bool,
    /// Whether its bounds contradict another symbol or the unwind data.
    pub is_disputed: bool,
    /// Whether it is a fragment or has one.
    pub is_split: bool,
    pub parent: Option<FuncId>,
    /// The function whose basic-block section this is. llvm-bolt takes such a piece for a function of its own.
    pub section_of: Option<FuncId>,
}

pub struct Functions {
    /// In address order.
    pub rows: Vec<Function>,
    pub details: Vec<Details>,
    /// The addresses of symbols inside functions.
    pub inner_symbols: Vec<u64>,
    /// Sorted by function.
    aliases: Vec<(FuncId, String)>,
    by_address: AddressIndex,
    /// By a hash of the name, which spares a copy of every name.
    by_name: FxHashMap<u64, FuncId>,
}

impl Functions {
    #[inline]
    pub fn containing(&self, address: u64) -> Option<FuncId> {
        self.by_address.containing(address).map(FuncId)
    }

    /// The function that holds this address anywhere but at its start.
    #[inline]
    pub fn surrounding(&self, address: u64) -> Option<FuncId> {
        self.containing(address).filter(|&id| self.start(id) != address)
    }

    pub fn start(&self, id: FuncId) -> u64 {
        self.by_address.start(id.0)
    }

    pub fn aliases(&self, id: FuncId) -> impl Iterator<Item = &str> {
        self.aliases[rows(&self.details[id.index()].aliases)].iter().map(|(_, name)| name.as_str())
    }

    /// Every name, the primary ones last.
    fn names(&self) -> impl IndexedParallelIterator<Item = (FuncId, &str)> {
        let primary =
            self.rows.par_iter().enumerate().map(|(row, function)| (FuncId(row as u32), function.name.as_str()));
        self.aliases.par_iter().map(|(id, name)| (*id, name.as_str())).chain(primary)
    }

    fn index_names(&mut self) {
        let keys: Vec<_> = self.names().map(|(id, name)| (xxh3_64(name.as_bytes()), id)).collect();
        self.by_name = keys.into_iter().collect();
    }

    pub fn find(&self, name: &str) -> Option<FuncId> {
        let id = *self.by_name.get(&xxh3_64(name.as_bytes()))?;
        (self.rows[id.index()].name == name || self.aliases(id).any(|alias| alias == name)).then_some(id)
    }

    /// The function itself, or the one that it was split from.
    pub fn whole(&self, id: FuncId) -> FuncId {
        self.details[id.index()].parent.unwrap_or(id)
    }
}
