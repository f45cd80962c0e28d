//! What a function's code refers to in other functions, and where its jump tables start.

use iced_x86::{Code, FlowControl, Mnemonic, OpKind};

use super::length::{INDIRECT_JUMP, JUMP, LEA, NEAR_BRANCH, RETURN, RIP_RELATIVE, SHORT_BRANCH, UNUSUAL, measure};
use super::{decode, jump_tables};
use crate::binary::decoder::{Survey, TableStart};
use crate::binary::image::{Body, Image};

pub fn survey(image: &Image, body: &Body, found: &mut Survey) {
    // Measuring reads ahead, into the next function if there is one.
    let (code, ahead) = (body.code, image.elf.bytes_at(body.address).unwrap_or(body.code));
    let mut decoder = decode(code, body.address);
    let (mut offset, mut dispatches, mut leaves) = (0, false, false);
    // Each with whether the code takes its address.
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
                        references.push((body.address.wrapping_add(target as u64), shape.has(LEA)));
                    }
                }
                continue;
            }
        }

        decoder.set_ip(body.address + offset as u64);
        let instruction = decoder.set_position(offset).map(|()| decoder.decode()).unwrap_or_default();
        if instruction.is_invalid() {
            leaves = true;
            break;
        } else if instruction.op0_kind() == OpKind::NearBranch64 && !body.contains(instruction.near_branch64()) {
            references.push((instruction.near_branch64(), false));
            leaves |= instruction.is_jmp_short_or_near();
        } else if instruction.is_ip_rel_memory_operand() {
            references.push((instruction.memory_displacement64(), instruction.mnemonic() == Mnemonic::Lea));
        } else {
            dispatches |= instruction.code() == Code::Jmp_rm64;
        }
        leaves |= matches!(instruction.flow_control(), FlowControl::Return | FlowControl::IndirectBranch);
        offset += instruction.len();
    }

    for (address, is_taken) in references {
        if image.functions.surrounding(address).is_some() {
            found.entries.push(address);
        } else if is_taken && jump_tables::is_table(image, body, address, true) {
            found.tables.push(TableStart { address, function: body.id });
            dispatches = true;
        }
    }
    found.dispatchers.extend(dispatches.then_some(body.id));
    found.dead_ends.extend((!leaves).then_some(body.id));
}
