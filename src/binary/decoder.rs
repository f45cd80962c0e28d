//! All that the rest of the program knows of an architecture.

use object::elf::RelocationType;

use super::cfg::{Condition, Instruction};
use super::elf::{Architecture, FrameRule, RelocationKind};
use super::functions::Stub;
use super::image::{Body, Image};
use super::listing::{Listing, is_inner_jump};
use super::opcodes::Spelling;
use super::{aarch64, x86_64};

pub trait Decoder: Send + Sync {
    /// The llvm-bolt release whose names it gives.
    fn release(&self) -> u32;

    fn relocation_kind(&self, r_type: RelocationType) -> RelocationKind;

    /// Whether llvm-bolt ignores a relocation that `--emit-relocs` kept where the loader has one too.
    fn loader_overrides_linker(&self) -> bool;

    /// For the name of a mapping symbol, whether data follows it.
    fn marks_data(&self, name: &[u8]) -> Option<bool>;

    fn plt_stubs(&self, section: &str, address: u64, code: &[u8]) -> Vec<Stub>;

    /// Where a function leads that the linker added to reach a distant one.
    fn veneer_target(&self, body: &Body) -> Option<u64>;

    /// Whether the function has linked its own frame into the chain of frame pointers, given a way to ask its unwind
    /// data about a register.
    fn has_frame(&self, rule: &dyn Fn(gimli::Register) -> Option<FrameRule>) -> Option<bool>;

    /// A quick pass that notes what other functions need to know of this one. It runs over the whole binary.
    fn survey(&self, image: &Image, body: &Body, found: &mut Survey);

    /// `None` if some of it is no instruction.
    fn list(&self, image: &Image, body: &Body, tables: &[TableStart]) -> Option<Listing>;

    /// Of an opcode that [`Self::list`] gave.
    fn spelling(&self, opcode: u16) -> &Spelling;

    /// What the function hash reads.
    fn append_names(&self, instructions: &[Instruction], names: &mut Vec<u8>) {
        names.reserve(instructions.len() * 10);
        for instruction in instructions.iter().filter(|instruction| !is_inner_jump(instruction)) {
            self.spelling(instruction.opcode).name.append_to(names);
        }
    }

    /// Of a condition and its opposite, whether this is the one whose fall-through a depth-first walk takes first.
    fn is_canonical(&self, condition: Condition) -> bool;
}

pub fn for_architecture(architecture: Architecture, release: u32) -> Box<dyn Decoder> {
    match architecture {
        Architecture::X86_64 => Box::new(x86_64::X86_64::new(release)),
        Architecture::AArch64 => Box::new(aarch64::AArch64::new(release)),
    }
}

#[derive(Default)]
pub struct Survey {
    /// Addresses inside functions that control reaches from elsewhere.
    pub entries: Vec<u64>,
    pub tables: Vec<TableStart>,
    /// The functions that may jump through a table.
    pub dispatchers: Vec<super::FuncId>,
    /// The functions with no return, and no jump that may lead to one.
    pub dead_ends: Vec<super::FuncId>,
}

/// Where a function's jump table seems to begin, and so where the table before it must end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableStart {
    pub address: u64,
    pub function: super::FuncId,
}
