//! What an instruction keeps from one build to the next.

use super::form::{Form, NOP, STACK_POINTER, ZERO_REGISTER, base, destination};
use super::operand::bits;
use crate::binary::cfg::{Memory, Role};

const FRAME_POINTER: u32 = 29;
const LINK_REGISTER: u32 = 30;

/// Follows one function's instructions in order.
pub struct Features {
    start: u64,
    has_frame_pointer: bool,
    /// For each register, the page that `adrp` last put there.
    pages: [Option<u64>; 32],
    /// For each register, the fixed address that it was last loaded from.
    slots: [Option<u64>; 32],
}

impl Features {
    pub fn new(start: u64) -> Self {
        Self { start, has_frame_pointer: false, pages: [None; 32], slots: [None; 32] }
    }

    pub fn slot(&self, register: u32) -> Option<u64> {
        self.slots[register as usize]
    }

    /// `relocated` is the address that a relocation says the instruction completes.
    pub fn of(&mut self, word: u32, form: Form, relocated: Option<u64>) -> (Role, Option<i32>, Memory) {
        let on_stack = base(word) == STACK_POINTER || base(word) == FRAME_POINTER && self.has_frame_pointer;
        let in_page = |low: u64| relocated.or(self.pages[base(word) as usize].map(|page| page.wrapping_add(low)));
        let address = match form {
            Form::Address(address) | Form::LoadLiteral(address) => Some(address),
            Form::AddImmediate(low) if bits(word, 29, 3) == 0b100 => in_page(low.into()),
            Form::Access { displacement, can_relocate: true, .. } => in_page(displacement as u64),
            _ => None,
        };
        let only_sets_flags = bits(word, 29, 1) == 1 && destination(word) == ZERO_REGISTER;
        let features = match (form, address) {
            (_, Some(address)) => (Role::Other, None, Memory::Global(address.wrapping_sub(self.start) as i32)),
            (Form::Call(_) | Form::CallRegister, _) => (Role::Call, None, Memory::None),
            // `tbz` and `tbnz` name the bit that they test.
            (Form::Branch(..), _) if word & 0x7e00_0000 == 0x3600_0000 => {
                (Role::Jump, Some((word >> 31 << 5 | bits(word, 19, 5)) as i32), Memory::None)
            }
            (Form::Jump(_) | Form::Branch(..) | Form::JumpToRegister, _) => (Role::Jump, None, Memory::None),
            (Form::AddImmediate(value), _) if only_sets_flags => (Role::Compare, Some(value as i32), Memory::None),
            (Form::AddImmediate(_), _) if on_stack => {
                self.has_frame_pointer |= destination(word) == FRAME_POINTER;
                let moves_frame = [STACK_POINTER, FRAME_POINTER].contains(&destination(word));
                if moves_frame { (Role::Shuffle, None, Memory::None) } else { (Role::Other, None, Memory::Stack) }
            }
            (Form::AddImmediate(value), _) => (Role::Other, Some(value as i32), Memory::None),
            (Form::Access { .. }, _) if on_stack => (Role::Shuffle, None, Memory::Stack),
            (Form::Access { displacement, .. }, _) => (Role::Other, None, Memory::Field(displacement)),
            _ => arithmetic(word),
        };

        let written = destination(word) as usize;
        match form {
            Form::Page(page) => (self.pages[written], self.slots[written]) = (Some(page), None),
            Form::Access { is_load: true, .. } => (self.pages[written], self.slots[written]) = (None, address),
            Form::Address(_) | Form::AddImmediate(_) | Form::Other => {
                (self.pages[written], self.slots[written]) = (None, None)
            }
            _ => {}
        }
        features
    }
}

fn arithmetic(word: u32) -> (Role, Option<i32>, Memory) {
    let is = |mask: u32, value: u32| word & mask == value;
    let discards_result = destination(word) == ZERO_REGISTER;
    let field = |lowest_bit, width| Some(bits(word, lowest_bit, width) as i32);
    let (role, immediate) = match () {
        // Hints: `nop`, `bti` and pointer authentication.
        () if is(0xffff_f01f, NOP) => (Role::Nop, None),
        // `mov` between integer, vector or floating-point registers.
        () if is(0x7fe0_ffe0, 0x2a00_03e0) && bits(word, 16, 5) != ZERO_REGISTER => (Role::Shuffle, None),
        () if is(0xbfe0_fc00, 0x0ea0_1c00) && bits(word, 16, 5) == base(word) => (Role::Shuffle, None),
        () if is(0xff3f_fc00, 0x1e20_4000) => (Role::Shuffle, None),
        // `tst` with a mask; `cmp`, `cmn` and `tst` of registers; `ccmp`; `fcmp`.
        () if is(0x7f80_0000, 0x7200_0000) && discards_result => (Role::Compare, field(10, 13)),
        () if (is(0x3f00_0000, 0x2b00_0000) || is(0x7f00_0000, 0x6a00_0000)) && discards_result => {
            (Role::Compare, None)
        }
        () if is(0x3fe0_0410, 0x3a40_0000) => (Role::Compare, if bits(word, 11, 1) == 1 { field(16, 5) } else { None }),
        () if is(0xff20_fc07, 0x1e20_2000) => (Role::Compare, None),
        // `movn`, then `movz` and `movk`; logic with a mask and bit fields, by their encoding.
        () if is(0x7f80_0000, 0x1280_0000) => (Role::Other, field(5, 16).map(|value| !value)),
        () if is(0x1f80_0000, 0x1280_0000) => {
            (Role::Other, field(5, 16).map(|value| value << (16 * bits(word, 21, 1))))
        }
        () if is(0x1e80_0000, 0x1200_0000) => (Role::Other, field(10, 13)),
        () => (Role::Other, None),
    };
    (role, immediate, Memory::None)
}

/// Whether the instruction restores the frame or link register from the stack, or gives stack space back.
pub fn is_epilogue(word: u32, form: Form) -> bool {
    let is_pair = word & 0x3e00_0000 == 0x2800_0000;
    let restores = |register| [FRAME_POINTER, LINK_REGISTER].contains(&register);
    base(word) == STACK_POINTER
        && match form {
            Form::Access { is_load: true, .. } => restores(destination(word)) || is_pair && restores(bits(word, 10, 5)),
            Form::AddImmediate(_) => destination(word) == STACK_POINTER && bits(word, 29, 3) == 0b100,
            _ => false,
        }
}
