//! Decodes a function and finds its jump tables, since the operands that refer to those hash differently.

use iced_x86::{Code, Instruction};

use super::indirect::{self, Pattern};
use super::{decode, jump_tables};
use crate::binary::image::{Body, Image};

pub struct Scan {
    pub code: Vec<Instruction>,
    /// For each indirect jump, with the address where its pattern starts.
    pub patterns: Vec<(Pattern, u64)>,
    /// Sorted addresses, and whether the table there is relative.
    pub table_starts: Vec<(u64, bool)>,
}

pub fn scan(image: &Image, body: &Body) -> Option<Scan> {
    let mut code = Vec::with_capacity(body.code.len() / 3 + 1);
    let (mut patterns, mut table_starts) = (Vec::new(), Vec::new());
    let mut decoder = decode(body.code, body.address);
    while decoder.can_decode() {
        let instruction = code.push_mut(Instruction::default());
        decoder.decode_out(instruction);
        match instruction.code() {
            Code::INVALID => {
                // Assembly without sizes can take in the zeros that pad it.
                let rest = &body.code[(code.pop()?.ip() - body.address) as usize..];
                rest.iter().all(|&byte| byte == 0).then_some(())?;
                break;
            }
            Code::Jmp_rm64 => {
                let (pattern, start) = indirect::explain(image, body, &code);
                if let Pattern::Table { address, is_relative } = pattern {
                    table_starts.push((address, is_relative));
                }
                patterns.push((pattern, start));
            }
            // With relocations to vouch for it, a table needs no jump through it.
            _ if instruction.is_ip_rel_memory_operand() && image.relocations.is_some() => {
                let address = instruction.memory_displacement64();
                table_starts.extend(jump_tables::is_table(image, body, address, true).then_some((address, true)));
            }
            _ => {}
        }
    }
    table_starts.sort_unstable();
    table_starts.dedup_by_key(|start| start.0);
    Some(Scan { code, patterns, table_starts })
}
