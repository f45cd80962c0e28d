//! Function tables from ELF files, named and cut into blocks as llvm-bolt does it.
//!
//! Opening reads the file (`elf`), lists its functions (`functions`) and makes one pass over all code (`references`).
//! A function is decoded (`x86_64`, `aarch64`) and cut into blocks (`build`) only when its CFG is asked for.
//!
//! ```
//! use profmatch::binary::{Binary, OpenOptions};
//!
//! let binary = Binary::open("datasets/demo/stackvm/new/binary".as_ref(), &OpenOptions::default())?;
//! let main = binary.cfg(binary.find("main").unwrap()).unwrap();
//! assert_eq!((main.hash, main.blocks.len()), (0x96AB4AC3B14DA37C, 3));
//! # anyhow::Ok(())
//! ```

mod aarch64;
mod abi;
mod architectures;
mod bolted;
mod build;
mod cfg;
mod decoder;
mod dwarf;
mod elf;
mod functions;
mod graphs;
mod ids;
mod image;
mod listing;
mod load_map;
mod opcodes;
mod references;
mod refusals;
mod thunks;
mod x86_64;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
pub use bolted::{Origin, Translation};
pub use cfg::*;
use decoder::Decoder;
pub use dwarf::{InlineFrame, LineRow, Lines, plain_name_hash};
pub use elf::Architecture;
use elf::Elf;
pub use functions::Function;
pub use ids::FuncId;
pub(crate) use ids::rows;
use image::Image;
pub use load_map::LoadMap;
pub use opcodes::{DEFAULT_RELEASE, RELEASES};
use references::References;
use refusals::check_is_original;
pub(crate) use refusals::without_symbols;
pub use thunks::Thunk;

use crate::names;
use crate::support::Problem;

/// Where to find debug files, and whose hashes to compute.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Where to look for the debug file of a stripped binary.
    pub debug_dirs: Vec<PathBuf>,
    /// The llvm-bolt release whose hashes to compute; 22 if `None`.
    pub bolt_version: Option<u32>,
}

/// The separate debug file that [`Binary::open`] would read.
pub fn debug_file(path: &Path, options: &OpenOptions) -> Option<PathBuf> {
    Some(elf::find_debug_file(&Elf::open(path).ok()?, &options.debug_dirs).ok()??.path)
}

/// An ELF executable or shared library, with its functions.
pub struct Binary {
    image: Image,
    decoder: Box<dyn Decoder>,
    references: References,
    cfgs: Vec<OnceLock<Option<Box<Cfg>>>>,
    dwarf: OnceLock<Option<dwarf::DebugData>>,
    debug_frames: OnceLock<elf::DebugFrames>,
}

impl Binary {
    /// Lists the functions. Each is cut into blocks when it is first asked for.
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let elf = Elf::open(path)?;
        check_is_original(&elf).map_err(|problem| problem.in_file(path))?;
        let release = options.bolt_version.unwrap_or(DEFAULT_RELEASE);
        if !RELEASES.contains(&release) {
            let cause = format!("the hashes of llvm-bolt {release} are not known");
            return Err(Problem::new("unknown_bolt_version", cause, "choose a release from 18 to 23").into());
        }
        let (abi, decoder) = (architectures::abi(elf.architecture), architectures::decoder(elf.architecture, release));
        let image = Image::new(elf, &options.debug_dirs, abi)?;
        if image.functions.rows.iter().all(|function| function.is_plt_stub) {
            return Err(without_symbols("no_functions", "has neither symbols nor unwind data").in_file(path).into());
        }
        let cfgs = image.functions.rows.iter().map(|_| OnceLock::new()).collect();
        let references = References::find(&image, &*decoder);
        Ok(Self { image, decoder, references, cfgs, dwarf: OnceLock::new(), debug_frames: OnceLock::new() })
    }

    /// The llvm-bolt release whose hashes it gives.
    pub fn release(&self) -> u32 {
        self.decoder.release()
    }

    /// How it lies in memory.
    pub fn load_map(&self) -> LoadMap<'_> {
        LoadMap(&self.image)
    }

    /// As it was given to [`Binary::open`].
    pub fn path(&self) -> &Path {
        &self.image.elf.path
    }

    /// The instruction set of its code.
    pub fn architecture(&self) -> Architecture {
        self.image.elf.architecture
    }

    /// In lower-case hex.
    pub fn build_id(&self) -> Option<String> {
        self.image.elf.build_id.clone()
    }

    /// The compilers named in `.comment`.
    pub fn compiler(&self) -> Option<String> {
        let comment = self.section(".comment").map(String::from_utf8_lossy)?;
        let mut tools: Vec<&str> = comment.split('\0').filter(|t| !t.is_empty() && !t.starts_with("Linker:")).collect();
        tools.sort_unstable();
        tools.dedup();
        (!tools.is_empty()).then(|| tools.join("; "))
    }

    /// Whether neither it nor a debug file has symbols, so that its functions are named by their addresses.
    pub fn is_stripped(&self) -> bool {
        let mut in_code = self.image.symbols.sorted.iter().filter(|symbol| symbol.code_end.is_some());
        in_code.all(|symbol| symbol.kind == elf::SymbolKind::Section)
    }

    /// Fails unless it has the names that llvm-bolt and linkers will know its functions by.
    pub fn require_symbols(&self) -> Result<(), Problem> {
        let cause = if self.image.has_mini_symbols {
            "is stripped, and its .gnu_debugdata lacks the relocations and symbols that llvm-bolt and linkers go by"
        } else if self.is_stripped() {
            "is stripped and no debug file was found, so nothing made for it would name a real function"
        } else {
            return Ok(());
        };
        Err(without_symbols("stripped_binary", cause).in_file(self.path()))
    }

    /// The address of the code at this offset in the file.
    pub fn address_of_file_offset(&self, offset: u64) -> Option<u64> {
        self.image.elf.address_of_file_offset(offset)
    }

    /// Whether the function's own frame is in the chain of frame pointers at this address; `None` without unwind data.
    pub fn has_frame_at(&self, address: u64) -> Option<bool> {
        let frame = self.image.functions.details[self.containing(address)?.index()].frame;
        self.image.abi.has_frame(&|register| match frame {
            Some(frame) => elf::frame_rule(&self.image.elf, frame, address, register),
            None => self.debug_frames.get_or_init(|| elf::DebugFrames::read(&self.image.debug)).rule(address, register),
        })
    }

    /// The names of the symbols outside the code.
    pub fn data_symbols(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let symbols = &self.image.symbols;
        let data = symbols.sorted.iter().filter(|s| s.code_end.is_none() && s.kind != elf::SymbolKind::Section);
        data.map(|symbol| names::from_bytes(symbols.name(symbol)))
    }

    /// A section's bytes as they are stored, from the binary or else from its debug file.
    pub fn section(&self, name: &str) -> Option<&[u8]> {
        let mut files = [&self.image.elf, &self.image.debug].into_iter();
        files.find_map(|elf| elf.section(name).filter(|section| section.has_contents()).map(|s| elf.contents(s)))
    }

    /// Like [`Self::section`], but inflated if it is compressed.
    pub fn inflated_section(&self, name: &str) -> Option<Cow<'_, [u8]>> {
        let mut files = [&self.image.elf, &self.image.debug].into_iter();
        files.find(|elf| elf.section(name).is_some_and(elf::Section::has_contents))?.inflated(name)
    }

    /// In address order, PLT stubs included.
    pub fn functions(&self) -> &[Function] {
        &self.image.functions.rows
    }

    /// Panics if `id` is beyond this binary's functions.
    pub fn function(&self, id: FuncId) -> &Function {
        &self.functions()[id.index()]
    }

    /// A function's bytes.
    pub fn code(&self, id: FuncId) -> &[u8] {
        self.image.body(id).code
    }

    /// The function's other BOLT names.
    pub fn aliases(&self, id: FuncId) -> impl Iterator<Item = &str> {
        self.image.functions.aliases(id)
    }

    /// Looks a function up by any of its BOLT names.
    pub fn find(&self, name: &str) -> Option<FuncId> {
        self.image.functions.find(name)
    }

    /// The function that holds this address.
    pub fn containing(&self, address: u64) -> Option<FuncId> {
        self.image.functions.containing(address)
    }

    /// The function that a `.cold` fragment was split from.
    pub fn parent(&self, fragment: FuncId) -> Option<FuncId> {
        self.image.functions.details[fragment.index()].parent
    }

    /// The function in whose stack frame this code runs: itself, unless it is a fragment or a basic-block section.
    pub fn frame_owner(&self, id: FuncId) -> FuncId {
        let details = &self.image.functions.details[id.index()];
        details.parent.or(details.section_of).unwrap_or(id)
    }

    /// What the function stands for, if a compiler or a linker added it to carry calls.
    pub fn thunk(&self, id: FuncId) -> Option<Thunk> {
        Thunk::named(names::symbol(&self.function(id).name))
    }

    /// The function of this binary that a PLT stub or a linker's veneer leads to.
    pub fn stub_target(&self, id: FuncId) -> Option<FuncId> {
        match self.image.functions.details[id.index()].slot.map(|slot| self.image.slot(slot)) {
            Some(Callee::Slot { function, .. }) => function.filter(|&target| !self.function(target).is_plt_stub),
            _ => {
                let is_named = self.thunk(id) == Some(Thunk::Veneer);
                self.containing(self.decoder.veneer_target(&self.image.body(id), is_named)?)
            }
        }
    }

    /// Whether its code has no way back to its caller. Decodes nothing.
    pub fn never_returns(&self, id: FuncId) -> bool {
        self.references.dead_ends.binary_search(&id).is_ok()
    }

    /// For between two phases that read different parts of the file.
    pub(crate) fn release_pages(&self) {
        self.image.elf.release_pages();
    }

    /// The read-only bytes from this address to the end of their section.
    pub fn constant_at(&self, address: u64) -> Option<&[u8]> {
        self.image.elf.section_at(address).filter(|section| !section.is_writable() && !section.is_code())?;
        self.image.elf.bytes_at(address)
    }

    /// The function or data symbol at this address, and how far into it the address lies.
    pub fn symbol_at(&self, address: u64) -> Option<(&[u8], u64)> {
        let symbols = &self.image.symbols;
        let symbol = symbols.containing(address).filter(|symbol| symbol.kind != elf::SymbolKind::Section)?;
        // A compiler numbers its private labels anew in each build.
        Some((symbols.name(symbol), address - symbol.address)).filter(|(name, _)| !name.starts_with(b".L"))
    }

    /// From DWARF, which is read for this function only.
    pub fn lines(&self, id: FuncId) -> Option<Lines> {
        self.debug_data()?.lines(self.function(id))
    }

    /// From DWARF, or else from the symbol table's file symbols.
    pub fn source_file(&self, id: FuncId) -> Option<String> {
        let id = self.image.functions.whole(id);
        self.debug_data().and_then(|data| data.source_file(self.function(id))).or_else(|| {
            let symbols = &self.image.symbols;
            let own = &symbols.sorted[rows(&self.image.functions.details[id.index()].symbols)];
            own.iter().find_map(|symbol| symbols.file_name(symbol)).map(|name| names::from_bytes(name).into_owned())
        })
    }

    /// The name of the function's compilation unit, as its DWARF spells it.
    pub fn unit_name(&self, id: FuncId) -> Option<String> {
        self.debug_data()?.unit_name(self.function(id))
    }

    fn debug_data(&self) -> Option<&dwarf::DebugData> {
        self.dwarf.get_or_init(|| dwarf::DebugData::read(&self.image.debug)).as_ref()
    }
}
