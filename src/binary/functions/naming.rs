//! llvm-bolt's names for symbols: `name` if global, else `name/N` and `name/file/M`.

use rustc_hash::FxHashMap;

use crate::binary::elf::{Symbol, SymbolKind, Symbols};
use crate::names;

/// Numbers same-named locals. It must see every symbol, data included, in address order.
pub struct Namer<'a> {
    symbols: &'a Symbols,
    by_name: FxHashMap<&'a [u8], u32>,
    by_name_and_file: FxHashMap<(&'a [u8], &'a [u8]), u32>,
    anonymous: u32,
}

/// A symbol's names, not yet spelled out: most symbols of data never need to be.
pub struct Name<'a> {
    symbol: &'a [u8],
    number: Option<u32>,
    in_file: Option<(&'a [u8], u32)>,
}

impl<'a> Namer<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        let locals = symbols.sorted.iter().filter(|symbol| !symbol.is_global).count();
        let by_name = FxHashMap::with_capacity_and_hasher(locals, Default::default());
        Self { symbols, by_name, by_name_and_file: FxHashMap::default(), anonymous: 0 }
    }

    pub fn name(&mut self, symbol: &Symbol) -> Name<'a> {
        let next = |count: &mut u32| {
            *count += 1;
            *count
        };
        let mut name = Name { symbol: self.symbols.name(symbol), number: None, in_file: None };
        if name.symbol.is_empty() {
            name.number = Some(next(&mut self.anonymous) - 1);
        } else if !symbol.is_global {
            name.number = Some(next(self.by_name.entry(name.symbol).or_default()));
            if symbol.kind == SymbolKind::Function
                && let Some(file) = self.symbols.file_name(symbol)
            {
                name.in_file = Some((file, next(self.by_name_and_file.entry((name.symbol, file)).or_default())));
            }
        }
        name
    }
}

impl Name<'_> {
    pub fn primary(&self) -> String {
        match (self.symbol, self.number) {
            (b"", Some(number)) => format!("ANONYMOUS.{number}"),
            _ => self.spell(None, self.number),
        }
    }

    pub fn with_file(&self) -> Option<String> {
        self.in_file.map(|(file, number)| self.spell(Some(file), Some(number)))
    }

    fn spell(&self, file: Option<&[u8]>, number: Option<u32>) -> String {
        let mut name = String::with_capacity(self.symbol.len() + file.map_or(0, <[u8]>::len) + 4);
        if self.symbol.starts_with(b".L") {
            name += "PG";
        }
        name += &names::from_bytes(self.symbol);
        if let Some(file) = file {
            name.push('/');
            name += &names::from_bytes(file);
        }
        if let Some(number) = number {
            name.push('/');
            name += itoa::Buffer::new().format(number);
        }
        name
    }
}
