//! What the instructions before an indirect jump say about it.

use iced_x86::{Code, Instruction, InstructionInfoFactory, OpAccess, OpKind, Register};

use super::jump_tables::is_table;
use crate::binary::image::{Body, Image};

/// Keeps the cost linear where a register is never written. SQLite's interpreter, of 9,000 instructions, fits.
const MAX_LOOK_BACK: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Table {
        address: u64,
        is_relative: bool,
    },
    TailCall,
    /// Through a constant pointer to this address in the function.
    Fixed(u64),
    None,
}

/// Explains the last instruction, and gives the address of the first one that the explanation rests on.
pub fn explain(image: &Image, body: &Body, code: &[Instruction]) -> (Pattern, u64) {
    let Some((jump, before)) = code.split_last() else { return (Pattern::None, 0) };
    let before = &before[before.len().saturating_sub(MAX_LOOK_BACK)..];
    let found = match jump.op0_kind() {
        OpKind::Register => through_register(image, body, jump.op0_register(), before),
        _ if jump.memory_index() == Register::None => fixed(image, body, jump).map(|pattern| (pattern, jump.ip())),
        _ => absolute(image, body, jump).map(|pattern| (pattern, jump.ip())),
    };
    found.unwrap_or((Pattern::None, jump.ip()))
}

fn through_register(image: &Image, body: &Body, target: Register, before: &[Instruction]) -> Option<(Pattern, u64)> {
    let (writer, before) = last_write(before, [target; 2])?;
    match (writer.code(), writer.op1_kind()) {
        (Code::Mov_r64_rm64, OpKind::Memory) => Some((absolute(image, body, writer)?, writer.ip())),
        (Code::Add_rm64_r64 | Code::Add_r64_rm64, OpKind::Register) if writer.op1_register() != target => {
            let summands = [target, writer.op1_register()];
            let (load, before) = last_write(before, summands)?;
            let base = summands[usize::from(load.op0_register() == target)];
            let reads_entry = load.code() == Code::Movsxd_r64_rm32
                && (load.memory_base(), load.memory_index_scale(), load.memory_displacement64()) == (base, 4, 0)
                && load.memory_index() != Register::None
                && !load.has_segment_prefix();
            if !reads_entry {
                return None;
            }
            let (lea, _) = last_write(before, [base; 2])?;
            let is_lea = lea.code() == Code::Lea_r64_m && lea.is_ip_rel_memory_operand();
            let address = is_lea.then(|| lea.memory_displacement64())?;
            if image.elf.bytes_at(address).is_none_or(<[u8]>::is_empty) {
                return Some((Pattern::TailCall, lea.ip()));
            }
            is_table(image, body, address, true).then_some((Pattern::Table { address, is_relative: true }, lea.ip()))
        }
        _ => None,
    }
}

/// The address of a memory operand without a base register.
fn plain_address(instruction: &Instruction) -> Option<u64> {
    // llvm-bolt takes a `notrack` prefix for a segment too, and so follows no absolute table under -fcf-protection.
    let is_plain =
        matches!(instruction.memory_base(), Register::None | Register::RIP) && !instruction.has_segment_prefix();
    is_plain.then(|| instruction.memory_displacement64())
}

fn absolute(image: &Image, body: &Body, load: &Instruction) -> Option<Pattern> {
    if load.memory_index_scale() != 8 {
        return None;
    }
    let address = plain_address(load)?;
    if is_table(image, body, address, true) {
        return None;
    }
    let table = Pattern::Table { address, is_relative: false };
    Some(if is_table(image, body, address, false) { table } else { Pattern::TailCall })
}

fn fixed(image: &Image, body: &Body, jump: &Instruction) -> Option<Pattern> {
    let address = plain_address(jump)?;
    let Some(section) = image.elf.section_at(address).filter(|section| section.has_contents()) else {
        return Some(Pattern::TailCall);
    };
    if section.is_writable() {
        return None;
    }
    let target = image.elf.pointer_at(address)?;
    Some(if body.contains(target) { Pattern::Fixed(target) } else { Pattern::TailCall })
}

/// The last instruction, by address, that writes to either register, and those before it.
fn last_write(code: &[Instruction], registers: [Register; 2]) -> Option<(&Instruction, &[Instruction])> {
    let mut factory = InstructionInfoFactory::new();
    let row = code.iter().rposition(|instruction| {
        factory.info(instruction).used_registers().iter().any(|used| {
            registers.contains(&used.register().full_register())
                && !matches!(used.access(), OpAccess::Read | OpAccess::CondRead | OpAccess::None)
        })
    })?;
    Some((&code[row], &code[..row]))
}
