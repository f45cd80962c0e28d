//! The few classes of instruction that matter here, told by their bits.

use super::operand::bits;
use crate::binary::cfg::Condition;

pub const NOP: u32 = 0xd503_201f;
pub const STACK_POINTER: u32 = 31;
pub const ZERO_REGISTER: u32 = 31;

/// After the sixteen condition codes come `cbz` and `cbnz`, `tbz` and `tbnz`, then `cbeq`, `cbne` and their kin.
pub const IF_NOT_ZERO: Condition = Condition(17);
pub const IF_BIT_SET: Condition = Condition(19);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Jump(u64),
    Call(u64),
    Branch(Condition, u64),
    JumpToRegister,
    CallRegister,
    Return,
    Trap,
    /// `adr`
    Address(u64),
    /// `adrp`
    Page(u64),
    LoadLiteral(u64),
    /// `add`, `sub` or `cmp` with an immediate.
    AddImmediate(u32),
    /// A load or store at a displacement from a register. One that `can_relocate` may hold an address's low bits.
    Access {
        displacement: i32,
        is_load: bool,
        can_relocate: bool,
    },
    Other,
}

/// The register that most instructions write, and that loads and stores transfer.
pub fn destination(word: u32) -> u32 {
    bits(word, 0, 5)
}

/// The first source register, or the base of an address.
pub fn base(word: u32) -> u32 {
    bits(word, 5, 5)
}

fn signed(word: u32, lowest_bit: u32, width: u32) -> i32 {
    (word << (32 - lowest_bit - width)) as i32 >> (32 - width)
}

impl Form {
    #[inline]
    pub fn of(word: u32, address: u64) -> Self {
        let relative = |lowest_bit, width| address.wrapping_add_signed(4 * i64::from(signed(word, lowest_bit, width)));
        let distance = || i64::from(signed(word, 5, 19)) << 2 | i64::from(bits(word, 29, 2));
        let is_load = bits(word, 22, 1) == 1;
        match word >> 24 {
            0x00 if word >> 16 == 0 => Self::Trap,
            0x14..=0x17 => Self::Jump(relative(0, 26)),
            0x94..=0x97 => Self::Call(relative(0, 26)),
            0x54 => Self::Branch(Condition(bits(word, 0, 4) as u8), relative(5, 19)),
            0x34 | 0xb4 => Self::Branch(Condition(IF_NOT_ZERO.0 ^ 1), relative(5, 19)),
            0x35 | 0xb5 => Self::Branch(IF_NOT_ZERO, relative(5, 19)),
            0x36 | 0xb6 => Self::Branch(Condition(IF_BIT_SET.0 ^ 1), relative(5, 14)),
            0x37 | 0xb7 => Self::Branch(IF_BIT_SET, relative(5, 14)),
            0x74 | 0x75 | 0xf4 | 0xf5 => {
                let condition = [22, 24, 26, 28, 30, 30, 20, 21][bits(word, 21, 3) as usize];
                Self::Branch(Condition(condition), relative(5, 9))
            }
            0xd4 if word & 0xffe0_001f == 0xd420_0000 => Self::Trap,
            0xd6 | 0xd7 => match bits(word, 21, 3) {
                0 => Self::JumpToRegister,
                1 => Self::CallRegister,
                _ => Self::Return,
            },
            0x10 | 0x30 | 0x50 | 0x70 => Self::Address(address.wrapping_add_signed(distance())),
            0x90 | 0xb0 | 0xd0 | 0xf0 => Self::Page((address & !0xfff).wrapping_add_signed(distance() << 12)),
            top if top & 0x3b == 0x18 => Self::LoadLiteral(relative(5, 19)),
            _ if word & 0x1f80_0000 == 0x1100_0000 => {
                Self::AddImmediate(bits(word, 10, 12) << (12 * bits(word, 22, 1)))
            }
            top if top & 0x3b == 0x39 => {
                let is_128_bits = word & 0x0480_0000 == 0x0480_0000;
                let displacement = bits(word, 10, 12) << if is_128_bits { 4 } else { word >> 30 };
                let is_load = is_load || word & 0x0480_0000 == 0x0080_0000;
                Self::Access { displacement: displacement as i32, is_load, can_relocate: true }
            }
            // A pair of registers.
            top if top & 0x3a == 0x28 => {
                let scale = 2 + if top & 4 == 0 { word >> 31 } else { word >> 30 };
                Self::Access { displacement: signed(word, 15, 7) << scale, is_load, can_relocate: false }
            }
            top if top & 0x3b == 0x38 && bits(word, 21, 1) == 0 => {
                Self::Access { displacement: signed(word, 12, 9), is_load, can_relocate: false }
            }
            top if top & 0x0a == 0x08 => Self::Access { displacement: 0, is_load, can_relocate: false },
            _ => Self::Other,
        }
    }

    pub fn target(self) -> Option<u64> {
        match self {
            Self::Jump(target) | Self::Call(target) | Self::Branch(_, target) => Some(target),
            _ => None,
        }
    }
}
