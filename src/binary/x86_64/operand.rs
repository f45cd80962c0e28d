//! How LLVM's opcode and operands follow from a decoded instruction. The table's generator shares this file.

use iced_x86::{Instruction, Register, RoundingControl};

/// How many LLVM opcodes one of iced's codes can stand for.
pub const FORMS: usize = 12;

/// The key of an instruction's row in the opcode table.
#[inline]
pub fn key(instruction: &Instruction) -> usize {
    let mut form = usize::from(has_memory_operand(instruction));
    if instruction.is_broadcast()
        || instruction.suppress_all_exceptions()
        || instruction.rounding_control() != RoundingControl::None
    {
        form += 2;
    }
    if instruction.has_op_mask() {
        form += if instruction.zeroing_masking() { 8 } else { 4 };
    }
    instruction.code() as usize * FORMS + form
}

#[inline]
pub fn has_memory_operand(instruction: &Instruction) -> bool {
    // One of these is always set for an operand in memory, and testing them takes no branch.
    (instruction.memory_base() != Register::None) | (instruction.memory_displ_size() != 0)
}

/// Where one of LLVM's operands comes from. A number in a variant is the index of one of iced's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(u8),
    /// The 32-bit part of a register, where the instruction does the same at any width.
    Narrowed(u8),
    Mask,
    /// Five operands: base, scale, index, displacement and segment.
    Memory,
    /// The absolute address in a `movabs`.
    Address,
    Segment,
    Immediate(u8),
    /// An immediate, sign-extended from this many bits.
    Signed(u8, u8),
    Rounding,
    Constant(u8),
    Target,
}

impl Source {
    /// Reads `r0`, `n0`, `k`, `m`, `a`, `s`, `i1`, `i1/32`, `e`, `=4` or `t`.
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.split_at_checked(1)? {
            ("r", operand) => Self::Register(operand.parse().ok()?),
            ("n", operand) => Self::Narrowed(operand.parse().ok()?),
            ("k", "") => Self::Mask,
            ("m", "") => Self::Memory,
            ("a", "") => Self::Address,
            ("s", "") => Self::Segment,
            ("i", operand) => match operand.split_once('/') {
                Some((operand, bits)) => Self::Signed(operand.parse().ok()?, bits.parse().ok()?),
                None => Self::Immediate(operand.parse().ok()?),
            },
            ("e", "") => Self::Rounding,
            ("=", value) => Self::Constant(value.parse().ok()?),
            ("t", "") => Self::Target,
            _ => return None,
        })
    }

    /// Gives each operand's value, and whether it is one that could be an address. `registers` has LLVM's numbers.
    #[inline(always)]
    pub fn read(self, instruction: &Instruction, registers: &[i64; 256], mut give: impl FnMut(i64, Field)) {
        let number = |register: Register| registers[register as usize];
        let immediate = |operand: u8| instruction.try_immediate(operand.into()).unwrap_or(0) as i64;
        match self {
            Self::Register(operand) => give(number(instruction.op_register(operand.into())), Field::Other),
            Self::Narrowed(operand) => {
                give(number(instruction.op_register(operand.into()).full_register32()), Field::Other);
            }
            Self::Mask => give(number(instruction.op_mask()), Field::Other),
            Self::Memory => {
                give(number(instruction.memory_base()), Field::Other);
                give(instruction.memory_index_scale().into(), Field::Other);
                give(number(instruction.memory_index()), Field::Other);
                give((instruction.memory_displacement32() as i32).into(), Field::Displacement);
                give(number(instruction.segment_prefix()), Field::Other);
            }
            Self::Address => give(instruction.memory_displacement64() as i64, Field::Displacement),
            Self::Segment => give(number(instruction.segment_prefix()), Field::Other),
            Self::Immediate(operand) => give(immediate(operand), Field::Immediate),
            Self::Signed(operand, bits) => give(immediate(operand) << (64 - bits) >> (64 - bits), Field::Immediate),
            Self::Rounding => give(instruction.rounding_control() as i64 - 1, Field::Other),
            Self::Constant(value) => give(value.into(), Field::Other),
            Self::Target => give(instruction.near_branch64() as i64, Field::Target),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Displacement,
    Immediate,
    Target,
    Other,
}
