//! What a function's code refers to in other functions, and where its jump tables start.

use iced_x86::{Code, Instruction, OpKind};

use super::{decode, jump_tables};
use crate::binary::decoder::{Survey, TableStart};
use crate::binary::image::{Body, Image};

pub fn survey(image: &Image, body: &Body, found: &mut Survey) {
    let (mut decoder, mut instruction) = (decode(body.code, body.address), Instruction::default());
    let mut dispatches = false;
    while decoder.can_decode() {
        decoder.decode_out(&mut instruction);
        if instruction.op0_kind() == OpKind::NearBranch64 {
            let target = instruction.near_branch64();
            if !body.contains(target) && image.functions.surrounding(target).is_some() {
                found.entries.push(target);
            }
        } else if instruction.is_ip_rel_memory_operand() {
            let address = instruction.memory_displacement64();
            if image.functions.surrounding(address).is_some() {
                found.entries.push(address);
            } else if instruction.code() == Code::Lea_r64_m && jump_tables::is_table(image, body, address, true) {
                found.tables.push(TableStart { address, function: body.id });
                dispatches = true;
            }
        } else if instruction.is_invalid() {
            break;
        } else {
            dispatches |= instruction.code() == Code::Jmp_rm64;
        }
    }
    found.dispatchers.extend(dispatches.then_some(body.id));
}
