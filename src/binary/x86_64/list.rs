//! A function's instructions under LLVM's names, with BOLT's rewriting of jumps and addresses.

use iced_x86::{Code, Instruction, Mnemonic, OpKind};

use super::addresses::Addresses;
use super::features::Features;
use super::indirect::Pattern;
use super::operand::{self, FORMS, Field};
use super::scan::{Scan, scan};
use super::table::Opcode;
use super::{X86_64, jump_tables};
use crate::binary::cfg::{self, Condition, Memory, Role};
use crate::binary::decoder::TableStart;
use crate::binary::elf::Relocation;
use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Guess, IndirectJump, Listing, Transfer};

const LOCK: u8 = 0xf0;
/// The table keeps `LOCK_PREFIX` under a code that no instruction has.
const LOCK_KEY: usize = Code::DeclareByte as usize * FORMS;
const NOP_KEY: usize = Code::Nopd as usize * FORMS;
const JUMP_KEY: usize = Code::Jmp_rel32_64 as usize * FORMS;
/// Of `xbegin`, `loop` and `jrcxz`, which have no opposite.
const OTHER_CONDITION: Condition = Condition(16);

pub fn list(x86: &X86_64, image: &Image, body: &Body, all_tables: &[TableStart]) -> Option<Listing> {
    let Scan { code, patterns, table_starts } = scan(image, body)?;
    let tables = jump_tables::read(image, body, &code, &table_starts, all_tables);
    let mut lister = Lister {
        x86,
        image,
        body,
        listing: Listing { tables, ..Listing::with_capacity(code.len()) },
        patterns: patterns.into_iter(),
        features: Features::new(image, body),
        addresses: Addresses::new(image, x86.release, image.relocations_in(body.addresses())),
        last_epilogue: None,
    };
    code.iter().try_for_each(|instruction| lister.add(instruction))?;
    Some(lister.listing)
}

struct Lister<'a, R: Iterator> {
    x86: &'a X86_64,
    image: &'a Image,
    body: &'a Body<'a>,
    listing: Listing,
    patterns: std::vec::IntoIter<(Pattern, u64)>,
    features: Features<'a>,
    addresses: Addresses<'a, R>,
    last_epilogue: Option<u32>,
}

impl<'a, R: Iterator<Item = Relocation>> Lister<'a, R> {
    /// `None` if LLVM does not know the instruction.
    #[inline(always)]
    fn add(&mut self, instruction: &Instruction) -> Option<()> {
        let mut offset = (instruction.ip() - self.body.address) as u32;
        if instruction.has_lock_prefix() && self.body.code[offset as usize] == LOCK {
            self.push(offset, LOCK_KEY, (Role::Other, None, Memory::None), None)?;
            offset += 1;
        }
        if instruction.op0_kind() == OpKind::NearBranch64 {
            return self.add_direct_transfer(offset, instruction);
        }

        let transfer = match instruction.code() {
            Code::Call_rm64 => Some(Transfer::Call(destination(instruction))),
            Code::Jmp_rm64 => match self.indirect_jump(instruction)? {
                Transfer::Jump(target) => return self.add_jump(offset, target),
                transfer => Some(transfer),
            },
            Code::Retnq | Code::Retnq_imm16 | Code::Retfd | Code::Retfq | Code::Iretd | Code::Iretq => {
                Some(Transfer::Return)
            }
            Code::Hlt | Code::Ud2 | Code::Ud1_r16_rm16 | Code::Ud1_r32_rm32 | Code::Ud1_r64_rm64 => {
                Some(Transfer::Trap)
            }
            _ => None,
        };
        let is_epilogue = matches!(instruction.mnemonic(), Mnemonic::Pop | Mnemonic::Leave | Mnemonic::Popfq);
        self.last_epilogue = if is_epilogue { Some(offset) } else { self.last_epilogue };

        let features = self.features.of(instruction);
        for source in &self.push(offset, operand::key(instruction), features, transfer)?.operands {
            source.read(
                instruction,
                &self.x86.table.registers,
                #[inline(always)]
                |value, field| {
                    let is_relative = field == Field::Displacement && instruction.is_ip_rel_memory_operand();
                    if is_relative || field != Field::Other && self.image.may_be_address(value) {
                        self.push_address(instruction, field, value, transfer.is_some());
                    } else {
                        self.listing.push_operand(value);
                    }
                },
            );
        }
        Some(())
    }

    #[inline(always)]
    fn add_direct_transfer(&mut self, offset: u32, instruction: &Instruction) -> Option<()> {
        let (code, target) = (instruction.code(), instruction.near_branch64());
        if self.image.is_past_end(self.body, target) {
            return self.push(offset, NOP_KEY, (Role::Nop, None, Memory::None), None).map(drop);
        }
        let (role, transfer) = match code {
            Code::Jmp_rel8_64 | Code::Jmp_rel32_64 => return self.add_jump(offset, target),
            Code::Call_rel32_64 => (Role::Call, Transfer::Call(Destination::Address(target))),
            _ if code.is_jcc_short_or_near() => {
                (Role::Jump, Transfer::Branch(Condition(code.condition_code() as u8 - 1), target))
            }
            _ => {
                self.listing.is_unsupported |= code.mnemonic() != Mnemonic::Xbegin;
                (Role::Jump, Transfer::Branch(OTHER_CONDITION, target))
            }
        };
        self.push(offset, code.as_short_branch() as usize * FORMS, (role, None, Memory::None), Some(transfer))?;
        self.push_target(target);
        if let Transfer::Branch(condition, _) = transfer
            && condition != OTHER_CONDITION
        {
            self.listing.push_operand(condition.0.into());
        }
        Some(())
    }

    fn add_jump(&mut self, offset: u32, target: u64) -> Option<()> {
        self.push(offset, JUMP_KEY, (Role::Jump, None, Memory::None), Some(Transfer::Jump(target)))?;
        self.push_target(target);
        Some(())
    }

    #[inline(always)]
    fn push(
        &mut self,
        offset: u32,
        key: usize,
        (role, immediate, memory): (Role, Option<i32>, Memory),
        transfer: Option<Transfer>,
    ) -> Option<&'a Opcode> {
        let opcode = self.x86.table.get(key)?;
        let stays_inside = matches!(transfer, Some(Transfer::Jump(target)) if self.body.contains(target));
        let mnemonic = if stays_inside { 0 } else { opcode.spelling.rank };
        let row = cfg::Instruction { offset, opcode: key as u16, mnemonic, role, immediate, memory };
        self.listing.push(row, &opcode.spelling, transfer);
        Some(opcode)
    }

    #[inline(always)]
    fn push_target(&mut self, target: u64) {
        if !self.body.contains(target) {
            self.listing.push_reference(self.image.code_symbol(target), 0);
        }
    }

    #[inline(never)]
    fn push_address(&mut self, instruction: &Instruction, field: Field, value: i64, is_transfer: bool) {
        let (image, tables, place) = (self.image, &self.listing.tables, instruction.memory_displacement64());
        let table_at = |address| tables[..tables.partition_point(|table| table.address <= address)].last();
        if field == Field::Displacement && table_at(place).is_some_and(|table| table.address == place) {
            return;
        }
        let Some((address, symbol)) = self.addresses.of(instruction, field, value, is_transfer) else {
            return self.listing.push_operand(value);
        };
        let is_in_table = table_at(symbol).is_some_and(|table| table.contains(symbol));
        if self.body.contains(address) && address != self.body.address {
            self.listing.taken_labels.push(address);
        }
        let value = image.code_symbol(symbol);
        if value.is_some() || image.code_symbol(address).is_some() {
            self.listing.push_reference(value.filter(|_| !is_in_table), address.wrapping_sub(symbol) as i64);
        }
    }

    fn indirect_jump(&mut self, jump: &Instruction) -> Option<Transfer> {
        let (pattern, start) = self.patterns.next()?;
        let guess = match pattern {
            Pattern::Table { address, .. } => {
                Guess::Table(self.listing.tables.partition_point(|table| table.address < address) as u32)
            }
            Pattern::TailCall => Guess::TailCall,
            Pattern::None => Guess::Unknown,
            Pattern::Fixed(target) => {
                self.listing.taken_labels.push(target);
                return Some(Transfer::Jump(target));
            }
        };
        Some(self.listing.note_indirect(IndirectJump {
            guess,
            destination: destination(jump),
            pattern_start: (start - self.body.address) as u32,
            last_epilogue: self.last_epilogue,
            tail_call_opcode: (Code::Jmp_rm32 as usize * FORMS + operand::key(jump) % FORMS) as u16,
        }))
    }
}

fn destination(instruction: &Instruction) -> Destination {
    match instruction.is_ip_rel_memory_operand() {
        true => Destination::Slot(instruction.memory_displacement64()),
        false => Destination::Unknown,
    }
}
