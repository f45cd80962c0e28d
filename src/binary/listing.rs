//! A function's instructions as a decoder hands them over, before they are cut into blocks.

use std::ops::Range;

use super::cfg::{Condition, Instruction, Role};
use super::ids::FuncId;
use super::opcodes::Spelling;

#[derive(Default)]
pub struct Listing {
    pub instructions: Vec<Instruction>,
    /// The instructions that pass control elsewhere, by their rows.
    pub transfers: Vec<(u32, Transfer)>,
    pub indirect_jumps: Vec<IndirectJump>,
    pub tables: Vec<Table>,
    /// Addresses in the function that its own code takes.
    pub taken_labels: Vec<u64>,
    /// Whether it has an instruction that llvm-bolt cannot move.
    pub is_unsupported: bool,
    /// What the strict block hash reads: each instruction's name, then its operands.
    pub strict_text: Vec<u8>,
    /// Where each instruction starts in `strict_text`.
    pub strict_starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Transfer {
    Jump(u64),
    Branch(Condition, u64),
    Call(Destination),
    /// A row of [`Listing::indirect_jumps`].
    Indirect(u32),
    Return,
    Trap,
}

#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Address(u64),
    /// Whatever the pointer at this address says.
    Slot(u64),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct IndirectJump {
    pub guess: Guess,
    pub destination: Destination,
    /// The offset of the first instruction that the guess rests on.
    pub pattern_start: u32,
    /// The offset of the last instruction before it that takes down a stack frame.
    pub last_epilogue: Option<u32>,
    /// Its opcode if it proves to be a tail call. The name is as long as the jump's.
    pub tail_call_opcode: u16,
}

/// What the instructions before an indirect jump suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// A row of [`Listing::tables`].
    Table(u32),
    TailCall,
    Unknown,
}

pub struct Table {
    pub address: u64,
    /// Whether its entries are offsets from its start, rather than addresses.
    pub is_relative: bool,
    pub targets: Vec<u64>,
    /// The function whose table follows, if this one would otherwise seem to go on.
    pub stopped_by: Option<FuncId>,
}

impl Table {
    pub fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.targets.len() as u64 * if self.is_relative { 4 } else { 8 }
    }
}

/// Whether this is a plain jump within its function, which no hash counts.
pub fn is_inner_jump(instruction: &Instruction) -> bool {
    instruction.role == Role::Jump && instruction.mnemonic == 0
}

impl Listing {
    pub fn with_capacity(instructions: usize) -> Self {
        Self {
            instructions: Vec::with_capacity(instructions),
            transfers: Vec::with_capacity(instructions / 2),
            strict_text: Vec::with_capacity(instructions * 18 + 32),
            strict_starts: Vec::with_capacity(instructions + 1),
            ..Self::default()
        }
    }

    /// Its operands follow.
    #[inline(always)]
    pub fn push(&mut self, instruction: Instruction, spelling: &Spelling, transfer: Option<Transfer>) {
        if let Some(transfer) = transfer {
            self.transfers.push((self.instructions.len() as u32, transfer));
        }
        self.strict_starts.push(self.strict_text.len() as u32);
        if !is_inner_jump(&instruction) {
            spelling.name.append_to(&mut self.strict_text);
        }
        self.instructions.push(instruction);
    }

    pub fn note_indirect(&mut self, jump: IndirectJump) -> Transfer {
        self.indirect_jumps.push(jump);
        Transfer::Indirect(self.indirect_jumps.len() as u32 - 1)
    }

    /// Gives an instruction another opcode, whose name is as long.
    pub fn rename(&mut self, row: usize, opcode: u16, spelling: &Spelling) {
        (self.instructions[row].opcode, self.instructions[row].mnemonic) = (opcode, spelling.mnemonic_id);
        let name = spelling.name.bytes;
        self.strict_text[self.strict_starts[row] as usize..][..name.len()].copy_from_slice(name);
    }

    /// Takes these stretches, which are in order, out of the strict text.
    pub fn erase_text(&mut self, stretches: &[Range<usize>]) {
        let (mut erased, mut starts) = (0, self.strict_starts.iter_mut().peekable());
        for (at, stretch) in stretches.iter().enumerate() {
            while let Some(start) = starts.next_if(|start| **start as usize <= stretch.start) {
                *start -= erased as u32;
            }
            let next = stretches.get(at + 1).map_or(self.strict_text.len(), |next| next.start);
            self.strict_text.copy_within(stretch.end..next, stretch.start - erased);
            erased += stretch.len();
        }
        for start in starts {
            *start -= erased as u32;
        }
        self.strict_text.truncate(self.strict_text.len() - erased);
    }

    /// Little-endian, without leading zeros.
    #[inline(always)]
    pub fn push_operand(&mut self, value: i64) {
        let length = self.strict_text.len() + 8 - ((value | 1).leading_zeros() / 8) as usize;
        self.strict_text.extend_from_slice(&value.to_le_bytes());
        self.strict_text.truncate(length);
    }

    /// An address as a symbol plus an offset. Functions, labels and jump tables are symbols without a value.
    pub fn push_reference(&mut self, symbol: Option<u64>, offset: i64) {
        const PLUS: i64 = 0;
        if let Some(symbol) = symbol {
            self.push_operand(symbol as i64);
        }
        if offset != 0 {
            self.push_operand(PLUS);
            self.push_operand(offset);
        }
    }
}
