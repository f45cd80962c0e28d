//! Decodes a function and finds its jump tables, since the operands that refer to those hash differently.

use iced_x86::{Code, Decoder, Instruction};

use super::indirect::{self, Pattern};
use super::{decode, decode_at, jump_tables};
use crate::binary::image::{Body, Image};

pub struct Scan<'a> {
    image: &'a Image,
    body: &'a Body<'a>,
    decoder: Decoder<'a>,
    /// Where each instruction so far starts, and the next one.
    pub starts: Vec<u32>,
    pub offset: usize,
    tables: Vec<(u64, bool)>,
}

/// For an indirect jump, its pattern and the address where that starts.
pub type Explained = Option<(Pattern, u64)>;

impl<'a> Scan<'a> {
    pub fn new(image: &'a Image, body: &'a Body) -> Self {
        let (decoder, starts) = (decode(body.code, body.address), Vec::with_capacity(body.code.len() / 3 + 1));
        Self { image, body, decoder, starts, offset: 0, tables: Vec::new() }
    }

    /// Passes an instruction that is known to have nothing to do with a table.
    #[inline(always)]
    pub fn skip(&mut self, length: usize) {
        self.starts.push(self.offset as u32);
        self.offset += length;
    }

    /// `None` at the end, and at what is no instruction.
    #[inline(always)]
    pub fn decode(&mut self) -> Option<(Instruction, Explained)> {
        let (image, body, mut explained) = (self.image, self.body, None);
        let instruction = decode_at(&mut self.decoder, body, self.offset);
        match instruction.code() {
            Code::INVALID => return None,
            Code::Jmp_rm64 => {
                let before = self.starts.iter().rev().map(|&start| decode_at(&mut self.decoder, body, start as usize));
                let (pattern, start) = indirect::explain(image, body, &instruction, before);
                if let Pattern::Table { address, is_relative } = pattern {
                    self.tables.push((address, is_relative));
                }
                explained = Some((pattern, start));
            }
            // With relocations to vouch for it, a table needs no jump through it.
            _ if instruction.is_ip_rel_memory_operand() && image.relocations.is_some() => {
                let address = instruction.memory_displacement64();
                if jump_tables::is_table(image, body, address, true) {
                    self.tables.push((address, true));
                }
            }
            _ => {}
        }
        self.skip(instruction.len());
        Some((instruction, explained))
    }

    /// The tables' sorted addresses, each with whether it is relative. `None` if code is left that is no instruction.
    pub fn finish(&mut self) -> Option<Vec<(u64, bool)>> {
        self.tables.sort_unstable();
        self.tables.dedup_by_key(|start| start.0);
        // Assembly without sizes can take in the zeros that pad it.
        self.body.code[self.offset..].iter().all(|&byte| byte == 0).then(|| std::mem::take(&mut self.tables))
    }
}
