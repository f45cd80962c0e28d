//! Which operands llvm-bolt reads as addresses, and relative to which symbol.

use iced_x86::{Instruction, OpKind};
use object::elf;

use super::operand::Field;
use crate::binary::elf::{Relocation, Relocations};
use crate::binary::image::Image;

/// Follows one function's instructions in order, beside its relocations.
pub struct Addresses<'a> {
    image: &'a Image,
    release: u32,
    relocations: Relocations<'a>,
}

impl<'a> Addresses<'a> {
    pub fn new(image: &'a Image, release: u32, relocations: Relocations<'a>) -> Self {
        Self { image, release, relocations }
    }

    /// The address that an operand stands for, and the start of the symbol that it counts from.
    #[inline]
    pub fn of(&mut self, instruction: &Instruction, field: Field, value: i64, is_transfer: bool) -> Option<(u64, u64)> {
        if field == Field::Displacement && instruction.is_ip_rel_memory_operand() {
            let address = instruction.memory_displacement64();
            let named = if is_transfer { None } else { self.named_by_relocation(instruction) };
            Some((address, named.unwrap_or_else(|| self.image.object_start(address))))
        } else if is_transfer {
            None
        } else {
            Some((value as u64, self.absolute(instruction, field, value as u64)?))
        }
    }

    fn named_by_relocation(&mut self, instruction: &Instruction) -> Option<u64> {
        named_symbol(self.image, self.release, &self.relocation(instruction, Field::Displacement)?)
    }

    /// Without a relocation, a number is no address.
    fn absolute(&mut self, instruction: &Instruction, field: Field, address: u64) -> Option<u64> {
        let relocation = self.relocation(instruction, field)?;
        let section_start = |address| self.image.elf.section_at(address).map(|section| section.address);
        let symbol = match relocation.r_type {
            // The linker has turned a load from the GOT into an immediate.
            elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => return Some(address),
            elf::R_X86_64_64 | elf::R_X86_64_32 | elf::R_X86_64_32S => match relocation.symbol_type {
                elf::STT_SECTION if section_start(address) == Some(relocation.symbol_address) => address,
                elf::STT_SECTION => relocation.symbol_address,
                _ => address.wrapping_sub(relocation.addend as u64),
            },
            _ => return None,
        };
        section_start(symbol).map(|_| self.image.object_start(symbol))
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
        self.relocations.first_in(bytes)
    }
}

/// The symbol that llvm-bolt counts a relative operand from, if it goes by this relocation.
pub fn named_symbol(image: &Image, release: u32, relocation: &Relocation) -> Option<u64> {
    let is_usable = relocation.r_type == elf::R_X86_64_PC32
        && relocation.symbol_type != elf::STT_SECTION
        && (relocation.is_global || release >= 21)
        && image.elf.section_at(relocation.symbol_address).is_some();
    is_usable.then_some(relocation.symbol_address)
}
