//! x86-64, decoded by iced and renamed to LLVM's opcodes.

mod addresses;
mod features;
mod indirect;
mod jump_tables;
mod length;
mod list;
mod operand;
mod scan;
mod survey;
mod table;

use iced_x86::{Code, DecoderOptions};
use object::elf;

use super::abi::Abi;
use super::cfg::Condition;
use super::decoder::{Decoder, Survey, TableStart};
use super::elf::{FrameRule, RelocationKind};
use super::functions::Stub;
use super::image::{Body, Image};
use super::listing::Listing;
use super::opcodes::Spelling;

pub struct X86_64 {
    table: table::Table,
    release: u32,
}

impl X86_64 {
    pub fn new(release: u32) -> Self {
        Self { table: table::Table::new(release), release }
    }
}

fn decode(code: &[u8], address: u64) -> iced_x86::Decoder<'_> {
    // LLVM, too, accepts prefixes where the processor would not.
    iced_x86::Decoder::with_ip(64, code, address, DecoderOptions::NO_INVALID_CHECK)
}

pub struct Conventions;

impl Abi for Conventions {
    fn relocation_kind(&self, r_type: elf::RelocationType) -> RelocationKind {
        match r_type {
            elf::R_X86_64_64 | elf::R_X86_64_32 | elf::R_X86_64_32S => RelocationKind::Address,
            elf::R_X86_64_RELATIVE => RelocationKind::Rebased,
            elf::R_X86_64_IRELATIVE => RelocationKind::Resolved,
            _ => RelocationKind::Other,
        }
    }

    fn loader_overrides_linker(&self) -> bool {
        true
    }

    fn marks_data(&self, _name: &[u8]) -> Option<bool> {
        None
    }

    fn plt_stubs(&self, section: &str, address: u64, code: &[u8]) -> Vec<Stub> {
        let has_landing_marks = decode(code, address).decode().code() == Code::Endbr64;
        let size = if matches!(section, ".plt.got" | ".plt.sec") && !has_landing_marks { 8 } else { 16 };
        let mut decoder = decode(code, address);
        let jumps = decoder.iter().filter(|jump| jump.code() == Code::Jmp_rm64 && jump.is_ip_rel_memory_operand());
        let stub = |jump: iced_x86::Instruction| {
            let address = jump.ip() - (jump.ip() - address) % u64::from(size);
            Stub { address, size, slot: jump.memory_displacement64() }
        };
        jumps.map(stub).collect()
    }

    fn has_frame(&self, rule: &dyn Fn(gimli::Register) -> Option<FrameRule>) -> Option<bool> {
        rule(gimli::X86_64::RBP).map(|rule| rule.is_base)
    }
}

impl Decoder for X86_64 {
    fn release(&self) -> u32 {
        self.release
    }

    fn veneer_target(&self, _body: &Body, _is_named: bool) -> Option<u64> {
        None
    }

    fn survey(&self, image: &Image, body: &Body, found: &mut Survey) {
        survey::survey(image, self.release, body, found);
    }

    fn list(&self, image: &Image, body: &Body, tables: &[TableStart]) -> Option<Listing> {
        list::list(self, image, body, tables)
    }

    fn spelling(&self, opcode: u16) -> &Spelling {
        &self.table.get(opcode.into()).expect("the opcode came from this table").spelling
    }

    fn is_canonical(&self, Condition(code): Condition) -> bool {
        // `ja` and `jg` stand for their pairs; of the others, the even one does.
        matches!(code, 0 | 2 | 4 | 7 | 8 | 10 | 12 | 15 | 16)
    }
}
