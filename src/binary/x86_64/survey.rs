//! What a function's code refers to in other functions, and where its jump tables start.

use iced_x86::{Code, FlowControl, Mnemonic, OpKind};

use super::addresses::named_symbol;
use super::length::{INDIRECT_JUMP, JUMP, LEA, NEAR_BRANCH, RETURN, RIP_RELATIVE, SHORT_BRANCH, UNUSUAL, measure};
use super::{decode, jump_tables};
use crate::binary::decoder::{Survey, TableStart};
use crate::binary::image::{Body, Image};

struct Reference {
    address: u64,
    /// The offset behind the instruction that makes it.
    end: usize,
    kind: Use,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Branch,
    Access,
    Address,
}

pub fn survey(image: &Image, release: u32, body: &Body, found: &mut Survey) {
    // Measuring reads ahead, into the next function if there is one.
    let (code, ahead) = (body.code, image.elf.bytes_at(body.address).unwrap_or(body.code));
    let mut decoder = decode(code, body.address);
    let (mut offset, mut dispatches, mut leaves) = (0, false, false);
    let mut references = Vec::with_capacity(code.len() / 16);
    while offset < code.len() {
        if let Some(bytes) = ahead[offset..].first_chunk::<20>() {
            let (length, shape) = measure(bytes.first_chunk().map_or(0, |word| u64::from_le_bytes(*word)));
            if !shape.has(UNUSUAL) & (offset + length <= code.len()) {
                offset += length;
                // Reckoned for every instruction, since a test for a branch is one that the processor cannot predict.
                let last =
                    bytes[length.wrapping_sub(4) & 15..].first_chunk().map_or(0, |last| i32::from_le_bytes(*last));
                let short = i32::from(bytes[length.wrapping_sub(1) & 15] as i8);
                let distance = std::hint::select_unpredictable(shape.has(SHORT_BRANCH), short, last);
                let target = offset.wrapping_add_signed(distance as isize);
                let is_outside = u16::from(target >= code.len());
                if shape.has(RIP_RELATIVE | INDIRECT_JUMP | RETURN | ((SHORT_BRANCH | NEAR_BRANCH) * is_outside)) {
                    leaves |= shape.has(RETURN | INDIRECT_JUMP | JUMP);
                    dispatches |= shape.has(INDIRECT_JUMP) && !shape.has(RIP_RELATIVE);
                    if shape.has(RIP_RELATIVE | SHORT_BRANCH | NEAR_BRANCH) {
                        let address = body.address.wrapping_add(target as u64);
                        let kind = match (shape.has(RIP_RELATIVE), shape.has(LEA)) {
                            (false, _) => Use::Branch,
                            (true, false) => Use::Access,
                            (true, true) => Use::Address,
                        };
                        references.push(Reference { address, end: offset, kind });
                    }
                }
                continue;
            }
        }

        decoder.set_ip(body.address + offset as u64);
        let instruction = decoder.set_position(offset).map(|()| decoder.decode()).unwrap_or_default();
        let end = offset + instruction.len();
        if instruction.is_invalid() {
            leaves = true;
            break;
        } else if instruction.op0_kind() == OpKind::NearBranch64 && !body.contains(instruction.near_branch64()) {
            references.push(Reference { address: instruction.near_branch64(), end, kind: Use::Branch });
            leaves |= instruction.is_jmp_short_or_near();
        } else if instruction.is_ip_rel_memory_operand() {
            let kind = if instruction.mnemonic() == Mnemonic::Lea { Use::Address } else { Use::Access };
            references.push(Reference { address: instruction.memory_displacement64(), end, kind });
        } else {
            dispatches |= instruction.code() == Code::Jmp_rm64;
        }
        leaves |= matches!(instruction.flow_control(), FlowControl::Return | FlowControl::IndirectBranch);
        offset = end;
    }

    for Reference { address, end, kind } in references {
        if image.functions.surrounding(address).is_some() {
            // `function + 1` refers to the function, if a relocation says that this is how it was written.
            let end = body.address + end as u64;
            let relocation = image.relocations_in(end.saturating_sub(4)..end).next();
            let symbol = relocation.and_then(|relocation| named_symbol(image, release, &relocation));
            if kind == Use::Branch || symbol.is_none_or(|symbol| symbol == address) {
                found.entries.push(address);
            }
        } else if kind == Use::Address && jump_tables::is_table(image, body, address, true) {
            found.tables.push(TableStart { address, function: body.id });
            dispatches = true;
        }
    }
    if dispatches {
        found.dispatchers.push(body.id);
    }
    if !leaves {
        found.dead_ends.push(body.id);
    }
}
