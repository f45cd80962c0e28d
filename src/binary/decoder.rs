//! An architecture's instructions, as one release of llvm-bolt reads them.

use super::cfg::{Condition, Instruction};
use super::ids::FuncId;
use super::image::{Body, Image};
use super::listing::{Listing, is_inner_jump};
use super::opcodes::Spelling;

pub trait Decoder: Send + Sync {
    /// The llvm-bolt release whose names it gives.
    fn release(&self) -> u32;

    /// Where a function leads that the linker added to reach a distant one. A lone jump is taken for such only if it
    /// `is_named` like one.
    fn veneer_target(&self, body: &Body, is_named: bool) -> Option<u64>;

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

#[derive(Default)]
pub struct Survey {
    /// Addresses inside functions that control reaches from elsewhere.
    pub entries: Vec<u64>,
    pub tables: Vec<TableStart>,
    /// The functions that may jump through a table.
    pub dispatchers: Vec<FuncId>,
    /// The functions with no return, and no jump that may lead to one.
    pub dead_ends: Vec<FuncId>,
}

/// Where a function's jump table seems to begin, and so where the table before it must end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableStart {
    pub address: u64,
    pub function: FuncId,
}
