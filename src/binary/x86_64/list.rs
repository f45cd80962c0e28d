//! A function's instructions under LLVM's names, with BOLT's rewriting of jumps.

use iced_x86::{Code, Instruction, Mnemonic, OpKind};

use super::addresses::Addresses;
use super::features::Features;
use super::indirect::{self, Pattern};
use super::operand::{self, FORMS, Field};
use super::{X86_64, decode, jump_tables};
use crate::binary::cfg::{self, Condition, Memory, Role};
use crate::binary::decoder::TableStart;
use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Guess, IndirectJump, Listing, Transfer, is_inner_jump};

const LOCK: u8 = 0xf0;
/// The table keeps `LOCK_PREFIX` under a code that no instruction has.
const LOCK_KEY: usize = Code::DeclareByte as usize * FORMS;
const NOP_KEY: usize = Code::Nopd as usize * FORMS;
const JUMP_KEY: usize = Code::Jmp_rel32_64 as usize * FORMS;
/// Of `xbegin`, `loop` and `jrcxz`, which have no opposite.
const OTHER_CONDITION: Condition = Condition(16);

pub fn list(x86: &X86_64, image: &Image, body: &Body, all_tables: &[TableStart]) -> Option<Listing> {
    let Scan { code, patterns, table_starts } = scan(image, body)?;
    let mut listing = Listing::with_capacity(code.len());
    let tables = jump_tables::read(image, body, &code, &table_starts, all_tables);
    let mut patterns = patterns.into_iter();
    let mut features = Features::new(image, body);
    let mut addresses = Addresses::new(image, x86.release, image.relocations_in(body.addresses()));
    let mut last_epilogue = None;

    for instruction in &code {
        let mut offset = (instruction.ip() - body.address) as u32;
        let row = |offset, key: usize, mnemonic, (role, immediate, memory)| cfg::Instruction {
            offset,
            opcode: key as u16,
            mnemonic,
            role,
            immediate,
            memory,
        };
        if instruction.has_lock_prefix() && body.code[offset as usize] == LOCK {
            let spelling = &x86.table.get(LOCK_KEY)?.spelling;
            listing.push(row(offset, LOCK_KEY, spelling.rank, (Role::Other, None, Memory::None)), spelling, None);
            offset += 1;
        }

        let mut key = operand::key(instruction);
        let mut transfer = transfer(instruction);
        let mut table_operand = false;
        let mut traits = match &mut transfer {
            None | Some(Transfer::Return | Transfer::Trap) => features.of(instruction),
            Some(Transfer::Call(_)) => (Role::Call, None, features.memory(instruction)),
            Some(Transfer::Jump(_)) => {
                key = JUMP_KEY;
                (Role::Jump, None, Memory::None)
            }
            Some(Transfer::Branch(..)) => {
                key = instruction.code().as_short_branch() as usize * FORMS;
                listing.is_unsupported |=
                    instruction.is_loop() || instruction.is_loopcc() || instruction.is_jcx_short();
                (Role::Jump, None, Memory::None)
            }
            Some(Transfer::Indirect(jump)) => {
                let (pattern, start) = patterns.next()?;
                (jump.pattern_start, jump.last_epilogue) = ((start - body.address) as u32, last_epilogue);
                match pattern {
                    Pattern::Table { address, .. } => {
                        jump.guess = Guess::Table(table_starts.partition_point(|start| start.0 < address) as u32);
                        table_operand = true;
                    }
                    Pattern::TailCall => jump.guess = Guess::TailCall,
                    Pattern::Fixed(target) => {
                        (key, transfer) = (JUMP_KEY, Some(Transfer::Jump(target)));
                        listing.taken_labels.push(target);
                    }
                    Pattern::None => {}
                }
                (Role::Jump, None, features.memory(instruction))
            }
        };
        if instruction.op0_kind() == OpKind::NearBranch64 && image.is_past_end(body, instruction.near_branch64()) {
            (key, transfer, traits) = (NOP_KEY, None, (Role::Nop, None, Memory::None));
        }
        if matches!(instruction.mnemonic(), Mnemonic::Pop | Mnemonic::Leave | Mnemonic::Popfq) {
            last_epilogue = Some(offset);
        }

        let opcode = x86.table.get(key)?;
        let stays_inside = matches!(transfer, Some(Transfer::Jump(target)) if body.contains(target));
        let row = row(offset, key, if stays_inside { 0 } else { opcode.spelling.rank }, traits);
        listing.push(row, &opcode.spelling, transfer);
        if is_inner_jump(&row) {
            continue;
        }
        for source in &opcode.operands {
            source.read(instruction, &x86.table.registers, |value, field| match field {
                Field::Other => listing.push_operand(value),
                Field::Target => listing.push_reference(image.code_symbol(value as u64), 0),
                Field::Displacement if table_operand => {}
                Field::Displacement | Field::Immediate => {
                    let Some((address, symbol)) = addresses.of(instruction, field, value, transfer.is_some()) else {
                        return listing.push_operand(value);
                    };
                    if body.contains(address) && address != body.address {
                        listing.taken_labels.push(address);
                    }
                    if image.functions.containing(symbol).is_some() && image.functions.containing(address).is_some() {
                        return;
                    }
                    let is_table = tables.iter().any(|table| table.contains(symbol));
                    let value = image.code_symbol(symbol).filter(|_| !is_table);
                    listing.push_reference(value, address.wrapping_sub(symbol) as i64);
                }
            });
        }
    }
    listing.tables = tables;
    Some(listing)
}

struct Scan {
    code: Vec<Instruction>,
    /// For each indirect jump.
    patterns: Vec<(Pattern, u64)>,
    /// Sorted addresses, and whether the table there is relative.
    table_starts: Vec<(u64, bool)>,
}

/// Decodes, and finds the jump tables: the operands that refer to them hash differently.
fn scan(image: &Image, body: &Body) -> Option<Scan> {
    let mut code = Vec::with_capacity(body.code.len() / 3);
    let (mut patterns, mut table_starts) = (Vec::new(), Vec::new());
    let mut decoder = decode(body.code, body.address);
    while decoder.can_decode() {
        let instruction = code.push_mut(Instruction::default());
        decoder.decode_out(instruction);
        let instruction = *instruction;
        if instruction.is_ip_rel_memory_operand() && image.relocations.is_some() {
            let address = instruction.memory_displacement64();
            table_starts.extend(jump_tables::is_table(image, body, address, true).then_some((address, true)));
        }
        match instruction.code() {
            Code::INVALID => {
                let rest = &body.code[(instruction.ip() - body.address) as usize..];
                code.pop();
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
            _ => {}
        }
    }
    table_starts.sort_unstable();
    table_starts.dedup_by_key(|start| start.0);
    Some(Scan { code, patterns, table_starts })
}

fn transfer(instruction: &Instruction) -> Option<Transfer> {
    let destination = || match instruction.op0_kind() {
        OpKind::NearBranch64 => Destination::Address(instruction.near_branch64()),
        _ if instruction.is_ip_rel_memory_operand() => Destination::Slot(instruction.memory_displacement64()),
        _ => Destination::Unknown,
    };
    Some(match instruction.code() {
        Code::Call_rel32_64 | Code::Call_rm64 => Transfer::Call(destination()),
        Code::Jmp_rel8_64 | Code::Jmp_rel32_64 => Transfer::Jump(instruction.near_branch64()),
        Code::Jmp_rm64 => Transfer::Indirect(IndirectJump {
            guess: Guess::Unknown,
            destination: destination(),
            pattern_start: 0,
            last_epilogue: None,
            tail_call_opcode: (Code::Jmp_rm32 as usize * FORMS + operand::key(instruction) % FORMS) as u16,
        }),
        code if code.is_jcc_short_or_near() => {
            Transfer::Branch(Condition(code.condition_code() as u8 - 1), instruction.near_branch64())
        }
        _ if instruction.op0_kind() == OpKind::NearBranch64 => {
            Transfer::Branch(OTHER_CONDITION, instruction.near_branch64())
        }
        Code::Retnq | Code::Retnq_imm16 | Code::Retfd | Code::Retfq | Code::Iretd | Code::Iretq => Transfer::Return,
        Code::Hlt | Code::Ud2 | Code::Ud1_r16_rm16 | Code::Ud1_r32_rm32 | Code::Ud1_r64_rm64 => Transfer::Trap,
        _ => return None,
    })
}
