//! AArch64, decoded by a generated table of LLVM's opcodes and their bit patterns.

mod features;
mod form;
mod list;
mod operand;
mod table;

use form::{Form, NOP, destination};
use object::elf;

use super::abi::Abi;
use super::cfg::Condition;
use super::decoder::{Decoder, Survey, TableStart};
use super::elf::{FrameRule, RelocationKind};
use super::functions::Stub;
use super::image::{Body, Image};
use super::listing::Listing;
use super::opcodes::Spelling;

const BTI_C: u32 = 0xd503_245f;
const BR_X16: u32 = 0xd61f_0200;

pub struct AArch64 {
    table: table::Table,
    release: u32,
}

impl AArch64 {
    pub fn new(release: u32) -> Self {
        Self { table: table::Table::new(release), release }
    }
}

fn words(code: &[u8], address: u64) -> impl Iterator<Item = (u64, u32)> {
    code.as_chunks().0.iter().zip(0..).map(move |(bytes, index)| (address + 4 * index, u32::from_le_bytes(*bytes)))
}

/// A function's words with their addresses, apart from those that are data.
fn instructions(image: &Image, body: &Body) -> impl Iterator<Item = (u64, u32)> {
    let mut data = image.data_from(body.address).iter().peekable();
    words(body.code, body.address).filter(move |(address, _)| {
        while data.next_if(|data| data.end <= *address).is_some() {}
        !data.peek().is_some_and(|data| data.contains(address))
    })
}

pub struct Conventions;

impl Abi for Conventions {
    fn relocation_kind(&self, r_type: elf::RelocationType) -> RelocationKind {
        match r_type {
            elf::R_AARCH64_ABS64
            | elf::R_AARCH64_ABS32
            | elf::R_AARCH64_PREL64
            | elf::R_AARCH64_PREL32
            | elf::R_AARCH64_ADR_PREL_LO21
            | elf::R_AARCH64_ADR_PREL_PG_HI21
            | elf::R_AARCH64_ADD_ABS_LO12_NC
            | elf::R_AARCH64_LDST8_ABS_LO12_NC
            | elf::R_AARCH64_LDST16_ABS_LO12_NC
            | elf::R_AARCH64_LDST32_ABS_LO12_NC
            | elf::R_AARCH64_LDST64_ABS_LO12_NC
            | elf::R_AARCH64_LDST128_ABS_LO12_NC => RelocationKind::Address,
            elf::R_AARCH64_RELATIVE => RelocationKind::Rebased,
            elf::R_AARCH64_IRELATIVE => RelocationKind::Resolved,
            _ => RelocationKind::Other,
        }
    }

    fn loader_overrides_linker(&self) -> bool {
        false
    }

    fn marks_data(&self, name: &[u8]) -> Option<bool> {
        match name {
            [b'$', kind @ (b'd' | b'x')] | [b'$', kind @ (b'd' | b'x'), b'.', ..] => Some(*kind == b'd'),
            _ => None,
        }
    }

    /// Each is `adrp`, `ldr`, `add` and `br`, perhaps with a landing mark before and padding after.
    fn plt_stubs(&self, _section: &str, address: u64, code: &[u8]) -> Vec<Stub> {
        let mut stubs = Vec::new();
        let mut rest = words(code, address).map(|(address, word)| (address, word, Form::of(word, address))).peekable();
        while let Some(&(start, ..)) = rest.peek() {
            let (mut slot, mut size) = (0u64, 0u32);
            for (_, _, form) in rest.by_ref() {
                size += 4;
                match form {
                    Form::Page(page) => slot = page,
                    Form::Access { displacement, is_load: true, .. } => slot = slot.wrapping_add(displacement as u64),
                    Form::JumpToRegister => break,
                    _ => {}
                }
            }
            while rest.next_if(|&(_, word, _)| word == NOP).is_some() {
                size += 4;
            }
            stubs.push(Stub { address: start, size, slot });
        }
        stubs
    }

    fn has_frame(&self, rule: &dyn Fn(gimli::Register) -> Option<FrameRule>) -> Option<bool> {
        // GCC goes on counting from the stack pointer after it has made the frame record.
        rule(gimli::AArch64::X29).map(|rule| rule.is_base || rule.is_saved)
    }
}

impl Decoder for AArch64 {
    fn release(&self) -> u32 {
        self.release
    }

    fn veneer_target(&self, body: &Body, is_named: bool) -> Option<u64> {
        let mut code = words(body.code, body.address).skip_while(|&(_, word)| word == BTI_C);
        let (address, first) = code.next()?;
        if let Form::Jump(target) = Form::of(first, address) {
            return is_named.then_some(target);
        }
        let (_, second) = code.next()?;
        match (Form::of(first, address), Form::of(second, address), destination(first)) {
            (Form::Page(page), Form::AddImmediate(low), 16) if code.next()?.1 == BR_X16 => page.checked_add(low.into()),
            (Form::LoadLiteral(literal), _, 16) if second == BR_X16 => {
                let bytes = body.code.get(literal.checked_sub(body.address)? as usize..)?;
                bytes.first_chunk().copied().map(u64::from_le_bytes)
            }
            _ => None,
        }
    }

    fn survey(&self, image: &Image, body: &Body, found: &mut Survey) {
        // Branches and `adr` are the only instructions with these bits.
        let may_refer =
            |&(_, word): &(u64, u32)| word & 0x1c00_0000 == 0x1400_0000 || word & 0x9f00_0000 == 0x1000_0000;
        let mut leaves = false;
        for (address, word) in words(body.code, body.address).filter(may_refer) {
            let form = Form::of(word, address);
            let target = match form {
                Form::Address(label) => Some(label),
                form => form.target().filter(|&target| !body.contains(target)),
            };
            leaves |= matches!((form, target), (Form::Return | Form::JumpToRegister, _) | (Form::Jump(_), Some(_)));
            let is_entry = |&target: &u64| {
                image.functions.surrounding(target).is_some() && !image.is_data(target) && !image.is_data(address)
            };
            found.entries.extend(target.filter(is_entry));
        }
        if !leaves {
            found.dead_ends.push(body.id);
        }
    }

    fn list(&self, image: &Image, body: &Body, _tables: &[TableStart]) -> Option<Listing> {
        list::list(self, image, body)
    }

    fn spelling(&self, opcode: u16) -> &Spelling {
        &self.table.get(opcode).spelling
    }

    fn is_canonical(&self, condition: Condition) -> bool {
        ![form::IF_NOT_ZERO, form::IF_BIT_SET].contains(&condition)
    }
}
