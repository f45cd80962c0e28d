//! A binary before any of its code is decoded.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::abi::Abi;
use super::cfg::Callee;
use super::elf::{
    self, DynamicRelocations, Elf, RelocationKind, Relocations, StaticRelocations, SymbolTable, Symbols,
    find_debug_file, mini_debug_info,
};
use super::functions::{self, Details, Functions};
use super::ids::FuncId;
use crate::support::Problem;

pub struct Image {
    pub elf: Arc<Elf>,
    /// The file with the DWARF: the binary itself, unless it has a separate debug file.
    pub debug: Arc<Elf>,
    pub abi: &'static dyn Abi,
    pub symbols: Symbols,
    /// Whether the symbols are those of `.gnu_debugdata`, which llvm-bolt does not read.
    pub has_mini_symbols: bool,
    pub dynamic: DynamicRelocations,
    /// Present if it was linked with `--emit-relocs`.
    pub relocations: Option<StaticRelocations>,
    pub functions: Functions,
}

/// One function's code.
pub struct Body<'a> {
    pub id: FuncId,
    pub address: u64,
    pub code: &'a [u8],
    pub details: &'a Details,
}

impl Body<'_> {
    pub fn addresses(&self) -> Range<u64> {
        self.address..self.address + self.code.len() as u64
    }

    pub fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.code.len() as u64
    }
}

impl Image {
    pub fn new(elf: Elf, debug_dirs: &[PathBuf], abi: &'static dyn Abi) -> Result<Self, Problem> {
        let elf = Arc::new(elf);
        let debug = find_debug_file(&elf, debug_dirs)?.map_or_else(|| elf.clone(), Arc::new);
        // Stripping only the debug data also takes the file symbols, which the debug file keeps.
        let with_symbols = if debug.section(".symtab").is_some() { &debug } else { &elf };
        let mini = match with_symbols.section(".symtab") {
            Some(_) => None,
            None => mini_debug_info(&elf).map(Arc::new),
        };
        let has_mini_symbols = mini.is_some();
        let tables = match &mini {
            // MiniDebugInfo leaves out the symbols that the loader has.
            Some(mini) => vec![SymbolTable::full(mini), SymbolTable::dynamic(&elf)],
            None => vec![SymbolTable::full(with_symbols)],
        };
        let relocations = || StaticRelocations::read(&elf).or_else(|| StaticRelocations::read(&debug));
        let (symbols, (frames, dynamic, relocations)) = rayon::join(
            || Symbols::read(tables, |name| abi.marks_data(name)),
            || (elf::frames(&elf), DynamicRelocations::read(&elf), relocations()),
        );
        let symbols = symbols?;
        let stubs_in = |section: &str, address, code: &[u8]| abi.plt_stubs(section, address, code);
        let functions = functions::discover(&elf, &symbols, &frames, &dynamic, stubs_in);
        Ok(Self { elf, debug, abi, has_mini_symbols, symbols, dynamic, relocations, functions })
    }

    pub fn body(&self, id: FuncId) -> Body<'_> {
        let function = &self.functions.rows[id.index()];
        let code = self.elf.bytes_at(function.address).and_then(|rest| rest.get(..function.size as usize));
        let details = &self.functions.details[id.index()];
        Body { id, address: function.address, code: code.unwrap_or_default(), details }
    }

    /// Whether a jump or call to this address is what `__builtin_unreachable` leaves, which BOLT makes a nop.
    pub fn is_past_end(&self, body: &Body, target: u64) -> bool {
        target == body.addresses().end && (body.details.is_padded || self.elf.section_at(target).is_none())
    }

    pub fn relocations_in(&self, addresses: Range<u64>) -> Relocations<'_> {
        self.relocations.as_ref().map(|relocations| relocations.within(addresses)).unwrap_or_default()
    }

    /// The start of the data symbol that holds this address, or else the address.
    pub fn object_start(&self, address: u64) -> u64 {
        self.symbols.containing(address).map_or(address, |symbol| symbol.address)
    }

    /// What a symbol at this address adds to a strict hash: nothing if it is in a function's code.
    pub fn code_symbol(&self, address: u64) -> Option<u64> {
        (self.functions.containing(address).is_none() || self.is_data(address)).then_some(address)
    }

    /// Whether a mapping symbol marks this address in the code as data.
    pub fn is_data(&self, address: u64) -> bool {
        self.data_from(address).first().is_some_and(|data| data.contains(&address))
    }

    /// The stretches of data in the code that end after this address.
    pub fn data_from(&self, address: u64) -> &[Range<u64>] {
        let data = &self.symbols.data_in_code;
        &data[data.partition_point(|data| data.end <= address)..]
    }

    /// Whether code could mean an address by this number. Linux maps nothing in the first 64 KiB.
    #[inline]
    pub fn may_be_address(&self, value: i64) -> bool {
        !self.elf.is_position_independent && value.unsigned_abs() >= 1 << 16
    }

    /// In a binary of fixed position, whether this number is the address of some of its code or data.
    #[inline]
    pub fn is_fixed_address(&self, value: u64) -> bool {
        self.may_be_address(value as i64) && self.elf.section_at(value).is_some()
    }

    /// What a call through the pointer at this address reaches.
    pub fn slot(&self, address: u64) -> Callee {
        let (content, import) = match self.dynamic.at(address) {
            Some((relocation, name)) => {
                let is_resolved = self.abi.relocation_kind(relocation.r_type) == RelocationKind::Resolved
                    || relocation.symbol_type == object::elf::STT_GNU_IFUNC;
                ((!is_resolved).then(|| relocation.target()), if name.is_empty() { 0 } else { xxh3_64(name) })
            }
            None => (self.elf.pointer_at(address), 0),
        };
        // A variable's first value says nothing of what it holds when the call runs.
        let is_constant = self.elf.section_at(address).is_some_and(|section| {
            !section.is_writable() || section.name.starts_with(".got") || section.name.starts_with(".data.rel.ro")
        });
        let function = match content {
            Some(content) if is_constant => self.functions.containing(content),
            _ => None,
        };
        Callee::Slot { function, import }
    }
}
