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

use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Guess, IndirectJump, Listing, Table, Transfer};

const LOCK: u8 = 0xf0;
/// The table keeps `LOCK_PREFIX` under a code that no instruction has.
const LOCK_KEY: usize = Code::DeclareByte as usize * FORMS;
const NOP_KEY: usize = Code::Nopd as usize * FORMS;
const JUMP_KEY: usize = Code::Jmp_rel32_64 as usize * FORMS;
/// Of `xbegin`, `loop` and `jrcxz`, which have no opposite.
const OTHER_CONDITION: Condition = Condition(16);

pub fn list(x86: &X86_64, image: &Image, body: &Body, all_tables: &[TableStart]) -> Option<Listing> {
    let mut lister = Lister {
        x86,
        image,
        body,
        listing: Listing::with_capacity(body.code.len() / 3 + 1),
        features: Features::new(image, body),
        addresses: Addresses::new(image, x86.release, image.relocations_in(body.addresses())),
        last_epilogue: None,
        mentions: Vec::new(),
        dispatches: Vec::new(),
    };
    let Scan { code, table_starts } = scan(
        image,
        body,
        #[inline(always)]
        |instruction, pattern| lister.add(instruction, pattern),
    )?;
    lister.add_tables(jump_tables::read(image, body, &code, &table_starts, all_tables));
    lister.listing.instructions.shrink_to_fit();
    Some(lister.listing)
}

/// An operand that may prove to refer to a jump table, which adds less to the strict hash than other data does.
struct Mention {
    displacement: Option<u64>,
    symbol: Option<u64>,
    /// In the strict text: where it starts, where its symbol's value ends, and where it ends.
    text: [usize; 3],
}

struct Lister<'a> {
    x86: &'a X86_64,
    image: &'a Image,
    body: &'a Body<'a>,
    listing: Listing,

    features: Features<'a>,
    addresses: Addresses<'a>,
    last_epilogue: Option<u32>,
    mentions: Vec<Mention>,
    /// Rows of the indirect jumps, each with the address of its table.
    dispatches: Vec<(usize, u64)>,
}

impl<'a> Lister<'a> {
    /// `None` if LLVM does not know the instruction.
    #[inline(always)]
    fn add(&mut self, instruction: &Instruction, pattern: Option<(Pattern, u64)>) -> Option<()> {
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
            Code::Jmp_rm64 => match self.indirect_jump(instruction, pattern?) {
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
        let mnemonic = if stays_inside { 0 } else { opcode.spelling.mnemonic_id };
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
        let (image, start) = (self.image, self.listing.strict_text.len());
        let (mut named, mut symbol_end) = (None, start);
        match self.addresses.of(instruction, field, value, is_transfer) {
            None => self.listing.push_operand(value),
            Some((address, symbol)) => {
                if self.body.contains(address) && address != self.body.address {
                    self.listing.taken_labels.push(address);
                }
                named = image.code_symbol(symbol);
                self.listing.push_reference(named, 0);
                symbol_end = self.listing.strict_text.len();
                if named.is_some() || image.code_symbol(address).is_some() {
                    self.listing.push_reference(None, address.wrapping_sub(symbol) as i64);
                }
            }
        }
        let displacement = (field == Field::Displacement).then(|| instruction.memory_displacement64());
        let text = [start, symbol_end, self.listing.strict_text.len()];
        self.mentions.push(Mention { displacement, symbol: named, text });
    }

    /// A table's own address adds nothing to the hash, and a symbol in a table has no value.
    fn add_tables(&mut self, tables: Vec<Table>) {
        let table_at = |address| tables[..tables.partition_point(|table| table.address <= address)].last();
        let unhashed = |&Mention { displacement, symbol, text: [start, symbol_end, end] }: &Mention| {
            if displacement.is_some_and(|place| table_at(place).is_some_and(|table| table.address == place)) {
                return Some(start..end);
            }
            table_at(symbol?)?.contains(symbol?).then_some(start..symbol_end)
        };
        self.listing.erase_text(&self.mentions.iter().filter_map(unhashed).collect::<Vec<_>>());
        for &(jump, address) in &self.dispatches {
            let row = tables.partition_point(|table| table.address < address);
            self.listing.indirect_jumps[jump].guess = Guess::Table(row as u32);
        }
        self.listing.tables = tables;
    }

    fn indirect_jump(&mut self, jump: &Instruction, (pattern, start): (Pattern, u64)) -> Transfer {
        let guess = match pattern {
            Pattern::Table { address, .. } => {
                self.dispatches.push((self.listing.indirect_jumps.len(), address));
                Guess::Unknown
            }
            Pattern::TailCall => Guess::TailCall,
            Pattern::None => Guess::Unknown,
            Pattern::Fixed(target) => {
                self.listing.taken_labels.push(target);
                return Transfer::Jump(target);
            }
        };
        self.listing.note_indirect(IndirectJump {
            guess,
            destination: destination(jump),
            pattern_start: (start - self.body.address) as u32,
            last_epilogue: self.last_epilogue,
            tail_call_opcode: (Code::Jmp_rm32 as usize * FORMS + operand::key(jump) % FORMS) as u16,
        })
    }
}

fn destination(instruction: &Instruction) -> Destination {
    if instruction.is_ip_rel_memory_operand() {
        Destination::Slot(instruction.memory_displacement64())
    } else {
        Destination::Unknown
    }
}
