//! For each of iced's codes, LLVM's opcode and a recipe for its operands.

#[path = "../../../src/binary/x86_64/operand.rs"]
mod operand;

use std::collections::BTreeMap;

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, OpKind, Register};
use operand::{FORMS, Field, Source};

use crate::llvm::{Description, Disassembler};
use crate::{Findings, Random, Row};

/// Enough for the rarest encodings, such as `xsavec64`, to come up many times.
const ATTEMPTS: usize = 30_000_000;
const MUTANTS_PER_SAMPLE: usize = 96;
/// Enough that no operand is explained by chance.
const SAMPLES_PER_KEY: usize = 32;

pub struct Sample {
    bytes: Vec<u8>,
    instruction: Instruction,
}

/// Random encodings of every instruction that iced knows, by key.
pub fn samples() -> BTreeMap<usize, Vec<Sample>> {
    let mut samples: BTreeMap<usize, Vec<Sample>> = BTreeMap::new();
    let mut random = Random(0);
    let mut kept = Vec::new();
    let mut offer = |bytes: &[u8], kept: &mut Vec<Vec<u8>>| {
        let instruction = Decoder::new(64, bytes, DecoderOptions::NONE).decode();
        if instruction.is_invalid() || is_unusual(&instruction) {
            return;
        }
        let known = samples.entry(operand::key(&instruction)).or_default();
        if known.len() < SAMPLES_PER_KEY {
            known.push(Sample { bytes: bytes[..instruction.len()].to_vec(), instruction });
            kept.push(bytes.to_vec());
        }
    };

    let mut bytes = Vec::new();
    for _ in 0..ATTEMPTS {
        bytes.clear();
        push_prefixes(&mut bytes, random.next().to_le_bytes());
        bytes.extend([random.next(), random.next()].iter().flat_map(|word| word.to_le_bytes()));
        offer(&bytes, &mut kept);
    }
    // Some AVX-512 forms fix too many bits to come up by chance, but lie near others.
    while let Some(parent) = kept.pop() {
        for _ in 0..MUTANTS_PER_SAMPLE {
            bytes.clone_from(&parent);
            for byte in &mut bytes {
                let [chance, mask, other_mask, ..] = random.next().to_le_bytes();
                *byte ^= if chance < 96 { mask & other_mask } else { 0 };
            }
            offer(&bytes, &mut kept);
        }
    }
    samples
}

/// Whether the operands are not those that the table is to describe: BOLT rewrites an address relative to the
/// instruction, LLVM reads `lock` apart, and an address-size prefix changes registers that are constants in the table.
fn is_unusual(instruction: &Instruction) -> bool {
    let is_short_string = |kind| matches!(kind, OpKind::MemoryESEDI | OpKind::MemorySegESI | OpKind::MemorySegEDI);
    instruction.has_lock_prefix()
        || instruction.is_ip_rel_memory_operand()
        || instruction.op_kinds().any(is_short_string)
        || instruction.memory_base().is_gpr32()
        || instruction.memory_index().is_gpr32()
}

/// Everything before the opcode byte.
fn push_prefixes(bytes: &mut Vec<u8>, [kind, segment, prefix, a, b, c, map, plain]: [u8; 8]) {
    if segment % 8 == 0 {
        bytes.push(0x64);
    }
    // Most instructions leave the register field of a VEX or EVEX prefix unused, and then need it set.
    let (b, c) = if plain % 2 == 0 { (b | 0x78, c | 0x08) } else { (b, c) };
    match kind % 8 {
        0..3 => {
            bytes.extend_from_slice([&[][..], &[], &[0x66], &[0xf2], &[0xf3], &[0x66, 0xf2]][prefix as usize % 6]);
            bytes.extend((a >= 0x60).then_some(0x40 | a & 0xf));
            bytes.extend_from_slice([&[][..], &[0x0f], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]][map as usize % 5]);
        }
        3 => bytes.extend([0xc4, a & 0xe0 | map & 7, b]),
        4 if map < 0x20 => bytes.extend([0x8f, a & 0xe0 | 8 | map & 3, b]),
        4 => bytes.extend([0xc4, 0xe0 | map & 3, b]),
        _ => bytes.extend([0x62, a & 0xf0 | map & 7, b | 4, if prefix % 2 == 0 { c & 0x78 } else { c }]),
    }
}

pub fn learn(samples: &BTreeMap<usize, Vec<Sample>>, llvm: &mut Disassembler) -> Findings {
    let mut registers = [0; 256];
    for register in Register::values() {
        let name = format!("{register:?}");
        let name = name.strip_suffix('L').filter(|n| n.starts_with('R')).map_or(name.clone(), |n| format!("{n}B"));
        registers[register as usize] = llvm.registers.iter().position(|known| *known == name).unwrap_or(0) as i64;
    }
    // LLVM shows a needless SIB byte as one of these index registers. Compilers emit none.
    let no_index = ["RIZ", "EIZ"].map(|wanted| llvm.registers.iter().position(|name| name == wanted).unwrap() as i64);

    let mut rows = vec![row(Code::DeclareByte as usize * FORMS, "LOCK_PREFIX", "lock", "")];
    for (&key, samples) in samples {
        let answers = llvm.describe(&samples.iter().map(|sample| &sample.bytes).collect::<Vec<_>>());
        let mut by_name: BTreeMap<String, Vec<(&Instruction, Description)>> = BTreeMap::new();
        for (sample, answer) in samples.iter().zip(answers) {
            if let Some(answer) = answer.filter(|answer| answer.size == sample.bytes.len())
                && !answer.operands.iter().any(|operand| operand.is_register && no_index.contains(&operand.value))
            {
                by_name.entry(answer.name.clone()).or_default().push((&sample.instruction, answer));
            }
        }
        // Where a meaningless prefix changes LLVM's opcode, the shortest encoding is the one that compilers emit.
        let shortest = |group: &&Vec<(&Instruction, Description)>| group.iter().map(|(_, answer)| answer.size).min();
        let Some(group) = by_name.values().min_by_key(|group| (group.len() < 4, shortest(group), !group.len())) else {
            continue;
        };
        let (instruction, Description { name, mnemonic, .. }) = &group[0];
        let operands = recipe(group, &registers);
        let is_nop = name.starts_with("NOOP");
        rows.push(row(key, name, if is_nop { "" } else { mnemonic }, &operands));
        if instruction.code() == Code::Jmp_rm64 {
            // BOLT marks an indirect tail call by the 32-bit opcode.
            let key = Code::Jmp_rm32 as usize * FORMS + key % FORMS;
            rows.push(row(key, &name.replace("64", "32"), &mnemonic.replace("jmpq", "jmpl"), &operands));
        }
    }
    Findings { rows, lists: [("registers".to_owned(), registers.to_vec())].into() }
}

fn row(key: usize, name: &str, mnemonic: &str, operands: &str) -> Row {
    Row { key: format!("{key:05}"), name: name.into(), mnemonic: mnemonic.into(), operands: operands.into() }
}

/// For each of LLVM's operands in turn, the first source that gives its value in the most samples.
fn recipe(group: &[(&Instruction, Description)], registers: &[i64; 256]) -> String {
    let (instruction, first) = &group[0];
    let mut candidates: Vec<String> = Vec::new();
    for (operand, kind) in instruction.op_kinds().enumerate() {
        match kind {
            OpKind::Register => candidates.extend([format!("r{operand}"), format!("n{operand}")]),
            OpKind::Memory => candidates.extend(["m".into(), "a".into()]),
            OpKind::NearBranch64 => candidates.push("t".into()),
            _ if instruction.try_immediate(operand as u32).is_ok() => {
                candidates.extend(["", "/8", "/16", "/32"].map(|bits| format!("i{operand}{bits}")));
            }
            _ => {}
        }
    }
    candidates.extend(["k", "e", "s"].map(String::from));

    let (mut words, mut position) = (Vec::new(), 0);
    while position < first.operands.len() {
        let fits = |word: &String| {
            let Some(source) = Source::parse(word) else { return 0 };
            let explains = |(instruction, answer): &&(&Instruction, Description)| {
                let (mut expected, mut agrees) = (answer.operands.iter().skip(position), true);
                source.read(instruction, registers, |value, field| {
                    let value = if field == Field::Target { value - answer.size as i64 } else { value };
                    agrees &= expected.next().is_some_and(|operand| operand.value == value);
                });
                agrees
            };
            group.iter().filter(explains).count()
        };
        let constant = format!("={}", first.operands[position].value);
        let best = candidates.iter().chain([&constant]).min_by_key(|word| !fits(word)).unwrap().clone();
        if fits(&best) < group.len() {
            eprintln!("{}: operand {position} is right in {} of {} samples", first.name, fits(&best), group.len());
        }
        position += if best == "m" { 5 } else { 1 };
        words.push(best);
    }
    words.join(" ")
}
