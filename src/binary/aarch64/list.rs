//! A function's instructions under LLVM's names. BOLT rewrites none of them, and follows no jump table.

use object::elf;

use super::features::{Features, is_epilogue};
use super::form::{Form, NOP, base, destination};
use super::{AArch64, instructions, words};
use crate::binary::cfg::Instruction;
use crate::binary::elf::{Relocation, RelocationKind};
use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Guess, IndirectJump, Listing, Transfer, is_inner_jump};

/// LLVM's numbers for the part of an address that an operand holds.
const WHOLE: i64 = 1;
const PAGE: i64 = 0x11;
const LOW_BITS: i64 = 0x121;

/// The place of the immediate among the operands of an `add`, a load or a store.
const LOW_BITS_OPERAND: usize = 2;

/// An operand that BOLT reads as an address.
struct Reference {
    part: Option<i64>,
    symbol: Option<u64>,
    offset: i64,
}

pub fn list(arm: &AArch64, image: &Image, body: &Body) -> Option<Listing> {
    let mut listing = Listing::with_capacity(body.code.len() / 4);
    let mut features = Features::new(body.address);
    let mut relocations = image.relocations_in(body.addresses());
    let mut last_epilogue = None;
    for (address, mut word) in instructions(image, body) {
        let offset = (address - body.address) as u32;
        let mut form = Form::of(word, address);
        if form.target().is_some_and(|target| image.is_past_end(body, target)) {
            (word, form) = (NOP, Form::Other);
        }
        let index = arm.table.find(word)?;
        let opcode = arm.table.get(index);
        let relocation = relocations.first_in(address..address + 1);

        let destination = || features.slot(base(word)).map_or(Destination::Unknown, Destination::Slot);
        let transfer = match form {
            Form::Jump(target) => Some(Transfer::Jump(target)),
            Form::Branch(condition, target) => Some(Transfer::Branch(condition, target)),
            Form::Call(target) => Some(Transfer::Call(Destination::Address(target))),
            Form::CallRegister => Some(Transfer::Call(destination())),
            Form::JumpToRegister => Some(listing.note_indirect(IndirectJump {
                guess: Guess::Unknown,
                destination: destination(),
                pattern_start: offset,
                last_epilogue,
                tail_call_opcode: index,
            })),
            Form::Return => Some(Transfer::Return),
            Form::Trap => Some(Transfer::Trap),
            _ => None,
        };
        last_epilogue = if is_epilogue(word, form) { Some(offset) } else { last_epilogue };
        if let Form::Address(label) = form
            && body.contains(label)
            && label != body.address
            && !image.is_data(label)
        {
            listing.taken_labels.push(label);
        }

        let exact =
            relocation.filter(|relocation| image.abi.relocation_kind(relocation.r_type) == RelocationKind::Address);
        let (role, immediate, memory) = features.of(word, form, exact.map(|relocation| relocation.target()));
        let is_left_out = word == NOP || matches!(form, Form::Jump(target) if body.contains(target));
        let mnemonic = if is_left_out { 0 } else { opcode.spelling.mnemonic_id };
        let instruction = Instruction { offset, opcode: index, mnemonic, role, immediate, memory };
        listing.push(instruction, &opcode.spelling, transfer);
        if is_inner_jump(&instruction) {
            continue;
        }

        let is_plain = matches!(form, Form::Address(_)) && is_table_dispatch(&body.code[offset as usize..]);
        let reference = if is_plain { None } else { reference(image, form, relocation) };
        let is_low_bits = matches!(form, Form::AddImmediate(_) | Form::Access { .. });
        let place = if is_low_bits { LOW_BITS_OPERAND } else { opcode.operands.len().saturating_sub(1) };
        for (position, source) in opcode.operands.iter().enumerate() {
            let here = if position == place { reference.as_ref() } else { None };
            match here {
                None => listing.push_operand(source.read(word)),
                // Before release 22, a part of an address adds nothing to the hash.
                Some(Reference { part: Some(_), .. }) if arm.release < 22 => {}
                Some(&Reference { part, symbol, offset }) => {
                    if let Some(part) = part {
                        listing.push_operand(part);
                    }
                    listing.push_reference(symbol, offset);
                }
            }
        }
    }
    Some(listing)
}

/// GCC's `adr`, `add` with an extended entry times 4, and `br`. BOLT turns this `adr`'s label back into a number.
fn is_table_dispatch(code: &[u8]) -> bool {
    let mut words = words(code, 0).map(|(_, word)| word);
    let (Some(adr), Some(add), Some(jump)) = (words.next(), words.next(), words.next()) else { return false };
    add & 0xffe0_1c00 == 0x8b20_0800
        && Form::of(jump, 0) == Form::JumpToRegister
        && (base(add), base(jump)) == (destination(adr), destination(add))
}

fn reference(image: &Image, form: Form, relocation: Option<Relocation>) -> Option<Reference> {
    let start = |address| if image.is_data(address) { address } else { image.object_start(address) };
    let to = |part, address: u64| match image.code_symbol(address).map(start) {
        Some(symbol) => Reference { part, symbol: Some(symbol), offset: (address - symbol) as i64 },
        None => Reference { part, symbol: None, offset: 0 },
    };
    let (part, in_instruction) = match form {
        Form::Jump(target) | Form::Call(target) | Form::Branch(_, target) => {
            return Some(Reference { part: None, symbol: image.code_symbol(target), offset: 0 });
        }
        Form::Address(address) => return Some(to(Some(WHOLE), address)),
        Form::LoadLiteral(address) => return Some(to(None, address)),
        Form::Page(page) => (PAGE, page as i64),
        Form::AddImmediate(low) => (LOW_BITS, low.into()),
        Form::Access { displacement, can_relocate: true, .. } => (LOW_BITS, displacement.into()),
        _ => return None,
    };
    let relocation = relocation?;
    let is_relaxed = matches!(form, Form::AddImmediate(_)) && relocation.r_type == elf::R_AARCH64_LD64_GOT_LO12_NC;
    match relocation.r_type {
        r_type if is_relaxed || image.abi.relocation_kind(r_type) == RelocationKind::Address => {
            Some(to(Some(part), relocation.target()))
        }
        elf::R_AARCH64_ADR_GOT_PAGE
        | elf::R_AARCH64_LD64_GOT_LO12_NC
        | elf::R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21
        | elf::R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC
        | elf::R_AARCH64_TLSDESC_ADR_PAGE21
        | elf::R_AARCH64_TLSDESC_LD64_LO12
        | elf::R_AARCH64_TLSDESC_ADD_LO12 => {
            Some(Reference { part: Some(part), symbol: Some(0), offset: in_instruction })
        }
        _ => None,
    }
}
