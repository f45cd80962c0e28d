//! Decodes a function and finds its jump tables, since the operands that refer to those hash differently.

use iced_x86::{Code, Instruction};

use super::indirect::{self, Pattern};
use super::{decode, jump_tables};
use crate::binary::image::{Body, Image};

pub struct Scan {
    pub code: Vec<Instruction>,

    /// Sorted addresses, and whether the table there is relative.
    pub table_starts: Vec<(u64, bool)>,
}

/// `visit` gets each instruction while the processor can still predict its kind, and for an indirect jump its pattern
/// with the address where that starts.
#[inline(always)]
pub fn scan(
    image: &Image,
    body: &Body,
    mut visit: impl FnMut(&Instruction, Option<(Pattern, u64)>) -> Option<()>,
) -> Option<Scan> {
    let mut code = Vec::with_capacity(body.code.len() / 3 + 1);
    let mut table_starts = Vec::new();
    let mut decoder = decode(body.code, body.address);
    while decoder.can_decode() {
        let instruction = code.push_mut(Instruction::default());
        decoder.decode_out(instruction);
        let mut explained = None;
        match instruction.code() {
            Code::INVALID => {
                // Assembly without sizes can take in the zeros that pad it.
                let rest = &body.code[(code.pop()?.ip() - body.address) as usize..];
                if rest.iter().any(|&byte| byte != 0) {
                    return None;
                }
                break;
            }
            Code::Jmp_rm64 => {
                let (pattern, start) = indirect::explain(image, body, &code);
                if let Pattern::Table { address, is_relative } = pattern {
                    table_starts.push((address, is_relative));
                }
                explained = Some((pattern, start));
            }
            // With relocations to vouch for it, a table needs no jump through it.
            _ if instruction.is_ip_rel_memory_operand() && image.relocations.is_some() => {
                let address = instruction.memory_displacement64();
                if jump_tables::is_table(image, body, address, true) {
                    table_starts.push((address, true));
                }
            }
            _ => {}
        }
        visit(code.last()?, explained)?;
    }
    table_starts.sort_unstable();
    table_starts.dedup_by_key(|start| start.0);
    Some(Scan { code, table_starts })
}
