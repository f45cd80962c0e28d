//! A function's control-flow graph as llvm-bolt builds it, the same for every architecture.

use std::ops::Range;

use super::ids::{FuncId, rows};

/// Blocks are in address order, which is how a profile numbers them unless it says `dfs-order`.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    /// The function hash as llvm-bolt computes it.
    pub hash: u64,
    /// The function hash as perf2bolt computes it, in strict mode. Mostly equal to `hash`.
    pub strict_mode_hash: u64,
    /// False where llvm-bolt cannot account for an indirect jump. Its instrumentation leaves such functions out.
    pub is_simple: bool,
    /// True where llvm-bolt builds no CFG, so that no profile can give this function blocks.
    pub is_skipped: bool,
    pub blocks: Vec<Block>,
    /// Every block's successors, in a row. An index into this is an edge's id.
    pub edges: Vec<u32>,
    pub calls: Vec<CallSite>,
    pub instructions: Vec<Instruction>,
    /// Each block with the landing pads that its calls unwind to, sorted by block. These are not edges.
    pub throws: Vec<(u32, u32)>,
    /// Functions that a profile of this one must also name. llvm-bolt reads only named functions, and without these
    /// it would take the start of their jump tables for the end of this one's, and count other blocks.
    pub table_neighbours: Vec<FuncId>,
}

/// A run of instructions that is entered only at its start.
#[derive(Clone, Debug)]
pub struct Block {
    /// From the start of the function.
    pub offset: u32,
    pub size: u32,
    /// What a profile gives as `insns`.
    pub instruction_count: u32,
    pub hash: BlockHash,
    /// The set that the loose hash is taken of, folded into 64 bits so that two sets can be compared.
    pub(crate) mnemonics: u64,
    /// 0 for the function's start, 1 and up for secondary entries (a profile's `disc`).
    pub entry: Option<u32>,
    pub is_landing_pad: bool,
    /// Whether its last edge is to the next block, with no jump.
    pub(crate) falls_through: bool,
    pub exit: Exit,
    /// Rows of [`Cfg::edges`], the taken edge first.
    pub edges: Range<u32>,
    pub calls: Range<u32>,
    pub instructions: Range<u32>,
}

/// How control leaves a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    FallThrough,
    Jump,
    /// A conditional jump. With one successor it is a conditional tail call.
    Branch(Condition),
    Table,
    /// An indirect jump whose targets are not known.
    Unknown,
    TailCall,
    Return,
    Trap,
}

/// A condition code, numbered so that a condition and its opposite differ in the lowest bit only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(pub u8);

/// A call, a tail call, a jump into another fragment, or an indirect jump whose targets are not known.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// From the start of the block, as a profile's `off`.
    pub offset: u32,
    pub callee: Callee,
    pub is_tail: bool,
}

/// Where a call goes, as far as the code tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function or PLT stub, and which of its entries.
    Direct {
        function: FuncId,
        entry: u32,
    },
    /// Through a pointer at a fixed place, such as a GOT slot. `function` is its content, where the file tells;
    /// `import` is a hash of the name of the symbol that the loader puts there, or 0.
    Slot {
        function: Option<FuncId>,
        import: u64,
    },
    Indirect,
}

/// What an instruction keeps from one build to the next. Registers do not.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// From the start of the function.
    pub offset: u32,
    /// Identifies LLVM's opcode within the architecture.
    pub opcode: u16,
    /// Equal for opcodes that count as one in the loose hash; 0 for those that it leaves out.
    pub mnemonic: u16,
    pub role: Role,
    pub immediate: Option<i32>,
    pub memory: Memory,
}

/// What an instruction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Nop,
    /// Only sets flags: `cmp`, `test`, `ucomisd`.
    Compare,
    /// Copies between registers, or to or from the stack: what register allocation adds and removes.
    Shuffle,
    Call,
    Jump,
    Other,
}

/// The memory that an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    None,
    Stack,
    /// A displacement from a register other than the stack pointer.
    Field(i32),
    /// A fixed address, as a distance from the function's start.
    Global(i32),
}

/// BOLT's blended block hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockHash(pub u64);

impl Callee {
    /// The function that the call is sure to reach.
    pub(crate) fn function(self) -> Option<FuncId> {
        match self {
            Self::Direct { function, .. } => Some(function),
            Self::Slot { function, .. } => function,
            Self::Indirect => None,
        }
    }
}

impl BlockHash {
    /// The block's offset in its function, cut to 16 bits.
    pub fn offset(self) -> u16 {
        self.0 as u16
    }

    /// Of the set of mnemonics.
    pub(crate) fn loose(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// Of opcodes and operands.
    pub(crate) fn strict(self) -> u16 {
        (self.0 >> 32) as u16
    }

    pub(crate) fn predecessors(self) -> u8 {
        (self.0 >> 48) as u8
    }

    /// Of the successors' mnemonics.
    pub fn successors(self) -> u8 {
        (self.0 >> 56) as u8
    }
}

impl Block {
    /// Whether it has nothing but padding and a jump, which come and go with the layout.
    pub(crate) fn only_jumps(&self) -> bool {
        self.mnemonics == 0 && self.edges.len() == 1
    }
}

impl Cfg {
    /// The blocks that `block` leads to, the taken edge first.
    pub fn successors(&self, block: &Block) -> &[u32] {
        &self.edges[rows(&block.edges)]
    }

    /// The call sites of `block`, by offset.
    pub fn calls_in(&self, block: &Block) -> &[CallSite] {
        &self.calls[rows(&block.calls)]
    }

    /// The call site at this offset from the start of `block`.
    pub(crate) fn call_at(&self, block: &Block, offset: u32) -> Option<&CallSite> {
        let sites = self.calls_in(block);
        sites.binary_search_by_key(&offset, |site| site.offset).ok().map(|row| &sites[row])
    }

    /// The instructions of `block`, by offset.
    pub fn instructions_in(&self, block: &Block) -> &[Instruction] {
        &self.instructions[rows(&block.instructions)]
    }

    pub(crate) fn landing_pads(&self, block: u32) -> impl Iterator<Item = u32> {
        let rest = &self.throws[self.throws.partition_point(|&(thrower, _)| thrower < block)..];
        rest.iter().take_while(move |&&(thrower, _)| thrower == block).map(|&(_, pad)| pad)
    }

    /// The block that holds this offset from the function's start.
    pub fn block_at(&self, offset: u32) -> Option<u32> {
        let index = self.blocks.partition_point(|block| block.offset <= offset).checked_sub(1)?;
        (offset - self.blocks[index].offset < self.blocks[index].size).then_some(index as u32)
    }
}
