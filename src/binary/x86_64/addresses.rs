//! Which operands llvm-bolt reads as addresses, and relative to which symbol.

use std::iter::Peekable;

use iced_x86::{Instruction, OpKind};
use object::elf;

use super::operand::Field;
use crate::binary::elf::Relocation;
use crate::binary::image::Image;

/// Follows one function's instructions in order, beside its relocations.
pub struct Addresses<'a, R: Iterator> {
    image: &'a Image,
    relocations: Peekable<R>,
}

impl<'a, R: Iterator<Item = Relocation>> Addresses<'a, R> {
    pub fn new(image: &'a Image, relocations: R) -> Self {
        Self { image, relocations: relocations.peekable() }
    }

    /// The address that an operand stands for, and the start of the symbol that it counts from.
    #[inline]
    pub fn of(&mut self, instruction: &Instruction, field: Field, value: i64, is_transfer: bool) -> Option<(u64, u64)> {
        let is_relative = field == Field::Displacement && instruction.is_ip_rel_memory_operand();
        // Only code of a fixed position has addresses in other operands.
        if !is_relative && (is_transfer || self.image.elf.is_position_independent) {
            return None;
        }
        let relocation = self.relocation(instruction, field).filter(|_| !is_transfer);
        let named = relocation.filter(|relocation| relocation.symbol_type != elf::STT_SECTION);
        if is_relative {
            let address = instruction.memory_displacement64();
            let named = named.filter(|named| named.r_type == elf::R_X86_64_PC32 && named.symbol_address != 0);
            return Some((
                address,
                named.map_or_else(|| self.image.object_start(address), |named| named.symbol_address),
            ));
        }
        let address = value as u64;
        match relocation?.r_type {
            elf::R_X86_64_64 | elf::R_X86_64_32 | elf::R_X86_64_32S => {
                let symbol = match named {
                    Some(named) => address.wrapping_sub(named.addend as u64),
                    None if self
                        .image
                        .elf
                        .section_at(address)
                        .is_some_and(|s| s.address == relocation.map_or(0, |r| r.symbol_address)) =>
                    {
                        address
                    }
                    None => relocation?.symbol_address,
                };
                self.image.elf.section_at(symbol).map(|_| (address, self.image.object_start(symbol)))
            }
            // The linker has turned a load from the GOT into an immediate.
            elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => Some((address, address)),
            _ => None,
        }
    }

    fn relocation(&mut self, instruction: &Instruction, field: Field) -> Option<Relocation> {
        let immediate_size = match instruction.op_kind(instruction.op_count().checked_sub(1)?) {
            OpKind::Immediate32 | OpKind::Immediate32to64 => 4,
            OpKind::Immediate64 => 8,
            _ => 0,
        };
        let immediate = instruction.next_ip() - immediate_size;
        let bytes =
            if field == Field::Immediate { immediate..instruction.next_ip() } else { instruction.ip()..immediate };
        while self.relocations.next_if(|relocation| relocation.address < bytes.start).is_some() {}
        self.relocations.peek().copied().filter(|relocation| bytes.contains(&relocation.address))
    }
}
