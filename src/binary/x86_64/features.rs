//! What an instruction keeps from one build to the next.

use iced_x86::{Instruction, Mnemonic, OpKind, Register};

use super::operand::has_memory_operand;
use crate::binary::cfg::{Memory, Role};
use crate::binary::image::{Body, Image};

/// Follows one function's instructions in order.
pub struct Features<'a> {
    image: &'a Image,
    start: u64,
    has_frame_pointer: bool,
}

impl<'a> Features<'a> {
    pub fn new(image: &'a Image, body: &Body) -> Self {
        Self { image, start: body.address, has_frame_pointer: false }
    }

    /// For any instruction but a direct jump or call.
    #[inline(always)]
    pub fn of(&mut self, instruction: &Instruction) -> (Role, Option<i32>, Memory) {
        use Mnemonic::*;
        let (mut memory, mut immediate) = (self.memory(instruction), immediate(instruction));
        if let Some(address) = immediate.filter(|&value| self.image.is_fixed_address(value)) {
            (memory, immediate) = (self.global(address), None);
        }
        let role = match instruction.mnemonic() {
            Nop | Endbr64 => return (Role::Nop, None, Memory::None),
            Call => Role::Call,
            Jmp => Role::Jump,
            Cmp | Test | Bt | Ptest | Vptest | Comisd | Comiss | Ucomisd | Ucomiss | Vcomisd | Vcomiss | Vucomisd
            | Vucomiss => Role::Compare,
            // The size of the frame changes with the number of spills.
            Add | Sub if instruction.op0_register() == Register::RSP => return (Role::Shuffle, None, Memory::None),
            Mov | Push | Pop | Leave | Xchg | Movaps | Movapd | Movups | Movupd | Movdqa | Movdqu | Movss | Movsd
            | Movd | Movq | Vmovaps | Vmovapd | Vmovups | Vmovupd | Vmovdqa | Vmovdqu | Vmovss | Vmovsd | Vmovd
            | Vmovq
                if immediate.is_none() && matches!(memory, Memory::None | Memory::Stack) =>
            {
                let registers = (instruction.op0_register(), instruction.op1_register());
                self.has_frame_pointer |= registers == (Register::RBP, Register::RSP);
                Role::Shuffle
            }
            _ => Role::Other,
        };
        let fold = |value: u64| i32::try_from(value as i64).unwrap_or((value ^ value >> 32) as i32);
        (role, immediate.map(fold), memory)
    }

    #[inline]
    fn memory(&self, instruction: &Instruction) -> Memory {
        if !has_memory_operand(instruction) {
            return Memory::None;
        }
        let displacement = instruction.memory_displacement64();
        match instruction.memory_base() {
            Register::RSP => Memory::Stack,
            Register::RBP if self.has_frame_pointer => Memory::Stack,
            Register::RIP => self.global(displacement),
            _ if self.image.is_fixed_address(displacement) => self.global(displacement),
            _ => Memory::Field(displacement as i32),
        }
    }

    fn global(&self, address: u64) -> Memory {
        Memory::Global(address.wrapping_sub(self.start) as i32)
    }
}

#[inline]
fn immediate(instruction: &Instruction) -> Option<u64> {
    let last = instruction.op_count().checked_sub(1)?;
    Some(match instruction.op_kind(last) {
        OpKind::Immediate8 => instruction.immediate8().into(),
        OpKind::Immediate16 => instruction.immediate16().into(),
        OpKind::Immediate32 => instruction.immediate32() as i32 as u64,
        OpKind::Immediate8to16 | OpKind::Immediate8to32 | OpKind::Immediate8to64 => {
            instruction.immediate8() as i8 as u64
        }
        OpKind::Immediate32to64 | OpKind::Immediate64 => instruction.immediate(last),
        _ => return None,
    })
}
