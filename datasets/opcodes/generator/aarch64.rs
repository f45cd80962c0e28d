//! For each of LLVM's opcodes, the bits that identify it and how its operands follow from the others.

#[path = "../../../src/binary/aarch64/operand.rs"]
mod operand;

use std::collections::BTreeMap;

use operand::Source;

use crate::llvm::{Description, Disassembler, Operand};
use crate::{Findings, Random, Row};

const SAMPLES_PER_OPCODE: usize = 32;
/// How many samples have each of their bits flipped, since some flips give another opcode or none.
const PROBED_SAMPLES: usize = 6;
const NOP: u32 = 0xd503_201f;

/// A list has one name in all releases, so that rows need not differ where only register numbers do.
#[derive(Default)]
pub struct ListNames(BTreeMap<Vec<String>, String>);

impl ListNames {
    fn of(&mut self, members: Vec<String>) -> String {
        let span = format!("{}..{}", members[0], members[members.len() - 1]);
        let taken = |name: &String| self.0.values().any(|known| known == name);
        if !self.0.contains_key(&members) {
            let mut names = [span.clone()].into_iter().chain((2..).map(|number| format!("{span}/{number}")));
            let name = names.find(|name| !taken(name)).unwrap();
            self.0.insert(members.clone(), name);
        }
        self.0[&members].clone()
    }
}

struct Opcode {
    samples: Vec<(u32, Description)>,
    /// The bits that differ between the words seen.
    free: u32,
}

pub fn learn(llvm: &mut Disassembler, list_names: &mut ListNames) -> Findings {
    let mut findings = Findings::default();
    for (name, opcode) in discover(llvm) {
        let (word, description) = &opcode.samples[0];
        let weights = bit_weights(llvm, &opcode);
        let mut operands = Vec::new();
        for (position, weights) in weights.iter().enumerate() {
            let set_bits = (0..32).filter(|bit| word >> bit & 1 == 1);
            let constant = description.operands[position].value - set_bits.map(|bit| weights[bit]).sum::<i64>();
            let sum = weighted_sum(constant, weights);
            let is_sum = !description.operands[position].is_register && explains(&sum, position, &opcode, &findings);
            let inputs: Vec<usize> = (0..32).filter(|&bit| weights[bit] != 0).collect();
            let source = if is_sum || inputs.len() > 10 {
                sum
            } else {
                let members = enumerate(llvm, &opcode, position, &inputs);
                let spell = |member: &Operand| match member.is_register {
                    true => llvm.registers[member.value as usize].clone(),
                    false => member.value.to_string(),
                };
                let list = list_names.of(members.iter().map(spell).collect());
                findings.lists.insert(list.clone(), members.iter().map(|member| member.value).collect());
                let index = std::array::from_fn(|bit| inputs.binary_search(&bit).map_or(0, |rank| 1 << rank));
                format!("{list}@{}", weighted_sum(0, &index))
            };
            if !explains(&source, position, &opcode, &findings) {
                eprintln!("{name}: operand {position} is wrong in some samples");
            }
            operands.push(source);
        }
        let mnemonic = if *word == NOP && opcode.free == 0 { String::new() } else { description.mnemonic.clone() };
        let key = format!("{:08x}/{:08x}", word & !opcode.free, !opcode.free);
        findings.rows.push(Row { key, name, mnemonic, operands: operands.join(" ") });
    }
    findings
}

fn describe(llvm: &mut Disassembler, words: &[u32]) -> Vec<Option<Description>> {
    llvm.describe(&words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

/// Tries every value of the upper 22 bits, the crowded system and branch spaces, then the neighbours of each find.
fn discover(llvm: &mut Disassembler) -> BTreeMap<String, Opcode> {
    let mut random = Random(0);
    let scattered = (0..1u32 << 22).map(|upper| upper.wrapping_mul(0x9e37_79b1) << 10 | random.next() as u32 >> 22);
    let branches =
        (0xd400_0000..0xd800_0000).step_by(1 << 10).flat_map(|up| [0, 0x1f, 0x3e0, 0x3ff].map(|low| up | low));
    let mut words: Vec<u32> = scattered.chain(branches).chain(0xd500_0000..0xd504_0000).collect();

    let mut opcodes: BTreeMap<String, Opcode> = BTreeMap::new();
    while !words.is_empty() {
        let mut finds = Vec::new();
        for batch in words.chunks(1 << 16) {
            for (&word, answer) in batch.iter().zip(describe(llvm, batch)) {
                let Some(answer) = answer else { continue };
                let opcode = opcodes.entry(answer.name.clone()).or_insert_with(|| {
                    finds.push(word);
                    Opcode { samples: Vec::new(), free: 0 }
                });
                opcode.free |= opcode.samples.first().map_or(0, |(first, _)| first ^ word);
                if opcode.samples.len() < SAMPLES_PER_OPCODE {
                    opcode.samples.push((word, answer));
                }
            }
        }
        let flips = || (0..32).flat_map(|high| (0..=high).map(move |low| 1 << high | 1 << low));
        words = finds.iter().flat_map(|word| flips().map(move |flip| word ^ flip)).collect();
    }
    opcodes
}

/// For each operand, what setting each bit adds to it.
fn bit_weights(llvm: &mut Disassembler, opcode: &Opcode) -> Vec<[i64; 32]> {
    let mut weights = vec![[0; 32]; opcode.samples[0].1.operands.len()];
    let free_bits = || (0..32).filter(|bit| opcode.free >> bit & 1 == 1);
    let probes = || opcode.samples.iter().take(PROBED_SAMPLES).flat_map(|s| free_bits().map(move |bit| (s, bit)));
    let words: Vec<u32> = probes().map(|((word, _), bit)| word ^ 1 << bit).collect();
    for (((word, before), bit), after) in probes().zip(describe(llvm, &words)) {
        let Some(after) = after.filter(|after| after.name == before.name) else { continue };
        for ((weights, before), after) in weights.iter_mut().zip(&before.operands).zip(&after.operands) {
            if after.value != before.value {
                weights[bit] = (after.value - before.value) * if word >> bit & 1 == 0 { 1 } else { -1 };
            }
        }
    }
    weights
}

/// Joins neighbouring bits whose weights double into fields.
fn weighted_sum(constant: i64, weights: &[i64; 32]) -> String {
    let (mut text, mut bit) = (constant.to_string(), 0);
    for field in weights.chunk_by(|low, high| *high == 2 * low) {
        if field[0] != 0 {
            text += &format!(",{bit}:{}*{}", field.len(), field[0]);
        }
        bit += field.len();
    }
    text
}

/// The operand for each value of its input bits.
fn enumerate(llvm: &mut Disassembler, opcode: &Opcode, position: usize, inputs: &[usize]) -> Vec<Operand> {
    let spread =
        |index: usize| inputs.iter().enumerate().map(|(rank, bit)| (index as u32 >> rank & 1) << bit).sum::<u32>();
    let mut members = vec![None; 1 << inputs.len()];
    for (word, sample) in opcode.samples.iter().take(PROBED_SAMPLES) {
        let missing: Vec<usize> = (0..members.len()).filter(|&index| members[index].is_none()).collect();
        let words: Vec<u32> = missing.iter().map(|&index| word & !spread(usize::MAX) | spread(index)).collect();
        for (index, answer) in missing.into_iter().zip(describe(llvm, &words)) {
            members[index] = answer.filter(|answer| answer.name == sample.name).map(|answer| answer.operands[position]);
        }
    }
    members.into_iter().map(|member| member.unwrap_or(Operand { is_register: false, value: 0 })).collect()
}

fn explains(source: &str, position: usize, opcode: &Opcode, findings: &Findings) -> bool {
    let source = Source::parse(source, |name| findings.lists.get(name).map(Vec::as_slice)).unwrap();
    let agrees = |(word, sample): &(u32, Description)| {
        sample.operands.get(position).is_some_and(|operand| operand.value == source.read(*word))
    };
    opcode.samples.iter().all(agrees)
}
