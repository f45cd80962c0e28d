//! What a function's code refers to in other functions, and where its jump tables start.

use iced_x86::{Code, OpKind};

use super::length::{Kind, measure};
use super::{decode, jump_tables};
use crate::binary::decoder::{Survey, TableStart};
use crate::binary::image::{Body, Image};

pub fn survey(image: &Image, body: &Body, found: &mut Survey) {
    let code = body.code;
    let mut decoder = decode(code, body.address);
    let (mut offset, mut dispatches) = (0, false);
    let mut note_branch = |target: u64| {
        found
            .entries
            .extend((!body.contains(target) && image.functions.surrounding(target).is_some()).then_some(target));
    };
    let mut addresses = Vec::new();
    while offset < code.len() {
        if let Some(first_bytes) = code[offset..].first_chunk() {
            let shape = measure(u64::from_le_bytes(*first_bytes));
            let end = offset + shape.length;
            if (shape.kind != Kind::Unusual) & !shape.is_rip_relative & (end <= code.len()) {
                // Reckoned for every instruction, since a test for a branch is one that the processor cannot predict.
                let last_bytes = code[..end.max(4)].last_chunk().map_or(0, |bytes| i32::from_le_bytes(*bytes));
                let is_short = shape.kind == Kind::ShortBranch;
                let short = i32::from(code[end - 1] as i8);
                let target = (end as u64).wrapping_add_signed(if is_short { short } else { last_bytes }.into());
                if (shape.kind != Kind::Plain) & (target >= code.len() as u64) {
                    note_branch(body.address.wrapping_add(target));
                }
                dispatches |= shape.is_indirect_jump;
                offset = end;
                continue;
            }
        }

        decoder.set_ip(body.address + offset as u64);
        let Ok(instruction) = decoder.set_position(offset).map(|()| decoder.decode()) else { break };
        if instruction.is_invalid() {
            break;
        } else if instruction.op0_kind() == OpKind::NearBranch64 {
            note_branch(instruction.near_branch64());
        } else if instruction.is_ip_rel_memory_operand() {
            addresses.push((instruction.memory_displacement64(), instruction.code() == Code::Lea_r64_m));
        } else {
            dispatches |= instruction.code() == Code::Jmp_rm64;
        }
        offset += instruction.len();
    }

    for (address, is_taken) in addresses {
        if image.functions.surrounding(address).is_some() {
            found.entries.push(address);
        } else if is_taken && jump_tables::is_table(image, body, address, true) {
            found.tables.push(TableStart { address, function: body.id });
            dispatches = true;
        }
    }
    found.dispatchers.extend(dispatches.then_some(body.id));
}
