//! Function tables from ELF files, named and cut into blocks as llvm-bolt does it.

mod cfg;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use cfg::*;

/// A row of [`Binary::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FuncId(pub u32);

impl FuncId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Where to look for the debug file of a stripped binary.
    pub debug_dirs: Vec<PathBuf>,
    /// The llvm-bolt release whose hashes to compute; the newest if `None`.
    pub bolt_version: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// BOLT's primary name: `main`, `helper/1`, `printf@PLT`.
    pub name: String,
    pub address: u64,
    pub size: u32,
    pub is_plt_stub: bool,
}

/// Where a stretch of machine code came from in the source.
#[derive(Clone, Debug)]
pub struct LineRow {
    /// From the start of the function. The row lasts until the next one.
    pub offset: u32,
    /// A row of [`Lines::frames`].
    pub frame: u32,
    /// A hash of the file's last path component.
    pub file: u64,
    pub line: u32,
    pub column: u32,
}

/// The function itself (row 0) or a call inlined into it.
#[derive(Clone, Debug)]
pub struct InlineFrame {
    pub parent: Option<u32>,
    /// The linkage name if the debug data has one, else the plain name.
    pub name: std::sync::Arc<str>,
    /// Where in the parent the call stood.
    pub call_line: u32,
    pub call_column: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub frames: Vec<InlineFrame>,
    pub rows: Vec<LineRow>,
}

pub struct Binary {}

#[allow(unused_variables)]
impl Binary {
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        todo!()
    }

    pub fn path(&self) -> &Path {
        todo!()
    }

    /// In lower-case hex.
    pub fn build_id(&self) -> Option<String> {
        todo!()
    }

    /// The compilers named in `.comment`.
    pub fn compiler(&self) -> Option<String> {
        todo!()
    }

    /// In address order, PLT stubs included.
    pub fn functions(&self) -> &[Function] {
        todo!()
    }

    pub fn function(&self, id: FuncId) -> &Function {
        &self.functions()[id.index()]
    }

    /// The function's other BOLT names.
    pub fn aliases(&self, id: FuncId) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// Looks a function up by any of its BOLT names.
    pub fn find(&self, name: &str) -> Option<FuncId> {
        todo!()
    }

    pub fn containing(&self, address: u64) -> Option<FuncId> {
        todo!()
    }

    /// The function that a `.cold` fragment was split from.
    pub fn parent(&self, fragment: FuncId) -> Option<FuncId> {
        todo!()
    }

    /// Decoded on first use and kept. `None` where llvm-bolt builds no CFG.
    pub fn cfg(&self, id: FuncId) -> Option<&Cfg> {
        todo!()
    }

    /// Like [`Self::cfg`], but keeps nothing new: for a pass over functions of which few are needed again.
    pub fn peek_cfg(&self, id: FuncId) -> Option<std::borrow::Cow<'_, Cfg>> {
        todo!()
    }

    /// The blocks in the order that a `dfs-order` profile numbers them, and the function hash in that order.
    pub fn dfs_order(&self, cfg: &Cfg) -> (Vec<u32>, u64) {
        todo!()
    }

    /// The read-only bytes from this address to the end of their section.
    pub fn constant_at(&self, address: u64) -> Option<&[u8]> {
        todo!()
    }

    /// The function or data symbol at this address, and how far into it the address lies.
    pub fn symbol_at(&self, address: u64) -> Option<(&[u8], u64)> {
        todo!()
    }

    /// From DWARF, which is read for this function only.
    pub fn lines(&self, id: FuncId) -> Option<Lines> {
        todo!()
    }

    /// From DWARF, or else from the symbol table's file symbols.
    pub fn source_file(&self, id: FuncId) -> Option<String> {
        todo!()
    }
}
