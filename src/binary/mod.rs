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
mod bolted;
mod build;
mod cfg;
mod decoder;
mod dwarf;
mod elf;
mod functions;
mod image;
mod listing;
mod opcodes;
mod references;
mod x86_64;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
pub use bolted::{Origin, Translation};
pub use cfg::*;
pub use dwarf::{InlineFrame, LineRow, Lines, plain_name_hash};
pub use elf::Architecture;
use elf::Elf;
pub use functions::{FuncId, Function};
use image::Image;
use references::References;

use crate::names;
use crate::support::Problem;

/// Where to find debug files, and whose hashes to compute.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Where to look for the debug file of a stripped binary.
    pub debug_dirs: Vec<PathBuf>,
    /// The llvm-bolt release whose hashes to compute; the newest if `None`.
    pub bolt_version: Option<u32>,
}

/// The separate debug file that [`Binary::open`] would read.
pub fn debug_file(path: &Path, options: &OpenOptions) -> Option<PathBuf> {
    Some(elf::find_debug_file(&Elf::open(path).ok()?, &options.debug_dirs).ok()??.path)
}

/// An ELF executable or shared library, with its functions.
pub struct Binary {
    image: Image,
    references: References,
    cfgs: Vec<OnceLock<Option<Box<Cfg>>>>,
    dwarf: OnceLock<Option<dwarf::DebugData>>,
}

impl Binary {
    /// Lists the functions. Each is cut into blocks when it is first asked for.
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let elf = Elf::open(path)?;
        check_is_original(&elf).map_err(|problem| problem.in_file(path))?;
        let release = options.bolt_version.unwrap_or(opcodes::RELEASES[0]);
        if !opcodes::RELEASES.contains(&release) {
            let cause = format!("the hashes of llvm-bolt {release} are not known");
            return Err(Problem::new("unknown_bolt_version", cause, "choose release 19 or 22").into());
        }
        let decoder = decoder::for_architecture(elf.architecture, release);
        let image = Image::new(elf, &options.debug_dirs, decoder)?;
        if image.functions.rows.iter().all(|function| function.is_plt_stub) {
            return Err(without_symbols("no_functions", "has neither symbols nor unwind data").in_file(path).into());
        }
        let cfgs = image.functions.rows.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { references: References::find(&image), image, cfgs, dwarf: OnceLock::new() })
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
        self.image.symbols.sorted.is_empty()
    }

    /// The address of the code at this offset in the file.
    pub fn address_of_file_offset(&self, offset: u64) -> Option<u64> {
        self.image.elf.address_of_file_offset(offset)
    }

    /// Whether the function's own frame is in the chain of frame pointers at this address; `None` without unwind data.
    pub fn has_frame_at(&self, address: u64) -> Option<bool> {
        let frame = self.image.functions.details[self.containing(address)?.index()].frame?;
        self.image.decoder.has_frame(&|register| elf::frame_rule(&self.image.elf, frame, address, register))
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

    /// The function of this binary that a PLT stub or a linker's veneer leads to.
    pub fn stub_target(&self, id: FuncId) -> Option<FuncId> {
        match self.image.functions.details[id.index()].slot.map(|slot| self.image.slot(slot)) {
            Some(Callee::Slot { function, .. }) => function.filter(|&target| !self.function(target).is_plt_stub),
            _ => self.containing(self.image.decoder.veneer_target(&self.image.body(id))?),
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

    /// Decoded on first use and kept. `None` where llvm-bolt builds no CFG.
    pub fn cfg(&self, id: FuncId) -> Option<&Cfg> {
        (!build::is_skipped(&self.image, id)).then(|| self.any_cfg(id))?.filter(|cfg| !cfg.is_skipped)
    }

    /// Like [`Self::cfg`], but also for the functions that llvm-bolt could read and chooses not to.
    pub fn any_cfg(&self, id: FuncId) -> Option<&Cfg> {
        self.cfgs[id.index()].get_or_init(|| build::cfg(&self.image, &self.references, id).map(Box::new)).as_deref()
    }

    /// Like [`Self::cfg`], but keeps nothing new: for a pass over functions of which few are needed again.
    pub fn peek_cfg(&self, id: FuncId) -> Option<Cow<'_, Cfg>> {
        if self.cfgs[id.index()].get().is_some() || build::is_skipped(&self.image, id) {
            return self.cfg(id).map(Cow::Borrowed);
        }
        build::cfg(&self.image, &self.references, id).filter(|cfg| !cfg.is_skipped).map(Cow::Owned)
    }

    /// The blocks in the order that a `dfs-order` profile numbers them, and the function hash in that order.
    /// Blocks that no entry reaches have no number.
    pub fn dfs_order(&self, cfg: &Cfg) -> (Vec<u32>, u64) {
        let order = build::depth_first_order(&*self.image.decoder, cfg);
        let code = order.iter().map(|&block| cfg.instructions_in(&cfg.blocks[block as usize]));
        let hash = build::function_hash(&*self.image.decoder, code);
        (order, hash)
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

/// The problem of a binary that was stripped, with the remedy.
pub(crate) fn without_symbols(code: &str, cause: &str) -> Problem {
    Problem::new(code, cause, "give the unstripped binary, or the folder of its debug file with --debug-dir")
}

fn check_is_original(elf: &Elf) -> Result<(), Problem> {
    if elf.section(".note.bolt_info").is_some() || elf.section(".bolt.org.text").is_some() {
        let remedy =
            "give the binary that was llvm-bolt's input; samples taken on this one need it as the bolted binary";
        return Err(Problem::new("bolted_binary", "has already been optimised by BOLT", remedy));
    }
    let mut code = elf.sections.iter().filter(|section| section.is_loaded() && section.is_code() && section.size > 0);
    if code.clone().next().is_none() {
        return Err(elf::unsupported("has no section of code", "give a program or library with its section headers"));
    }
    if !code.any(elf::Section::has_contents) {
        let remedy = "give the binary itself, and this file's folder with --debug-dir";
        return Err(elf::unsupported("is a debug file, without the code", remedy));
    }
    Ok(())
}
