//! CFGs as far as two profiles of one build show them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::binary::{Block, CallSite, Callee, Cfg, Exit, FuncId, Instruction, Memory, Role};
use crate::layout::{Accepted, AcceptedFunction, Counts};
use crate::profile::{BlockProfile, FunctionProfile, Profile};

const BYTES_PER_INSTRUCTION: u32 = 4;
/// The loose hash of a block that has only nops and plain jumps.
const NO_MNEMONICS: u16 = 0x94c2;

pub struct Sketch<'a> {
    ids: FxHashMap<&'a str, FuncId>,
    functions: Vec<Sketched>,
}

struct Sketched {
    cfg: Cfg,
    /// The profiles' number for each block of `cfg`, rising.
    numbers: Vec<u32>,
}

impl<'a> Sketch<'a> {
    /// Where the profiles disagree on a function's hash, the first is right.
    pub fn new(profiles: [&'a Profile; 2]) -> Self {
        let mut entries: BTreeMap<&str, Vec<&FunctionProfile>> = BTreeMap::new();
        for entry in profiles.iter().flat_map(|profile| &profile.functions) {
            let versions = entries.entry(&entry.name).or_default();
            if versions.first().is_none_or(|first| first.hash == entry.hash) {
                versions.push(entry);
            }
        }
        let ids = entries.keys().copied().zip((0..).map(FuncId)).collect();
        Self { ids, functions: entries.values().map(|versions| sketch(versions)).collect() }
    }

    pub fn accept(&self, profile: &Profile) -> Accepted<'_> {
        let by_id: FxHashMap<_, _> =
            profile.functions.iter().map(|entry| (entry.id, self.ids[entry.name.as_str()])).collect();
        let read = |entry: &FunctionProfile| {
            let id = self.ids[entry.name.as_str()];
            let Sketched { cfg, numbers } = &self.functions[id.index()];
            let numbering = |number| numbers.binary_search(&number).ok().map(|row| row as u32);
            let counts = Counts::read(cfg, entry, &profile.header, numbering, |call| by_id.get(&call.callee).copied());
            AcceptedFunction { id, cfg, entries: entry.entries, counts: counts.filter(|_| entry.hash == cfg.hash) }
        };
        let mut functions: Vec<_> = profile.functions.iter().map(read).collect();
        functions.sort_by_key(|function| function.id);
        let rejected = functions.iter().filter(|function| function.counts.is_none()).count();
        Accepted { functions, rejected, rejected_weight: 0 }
    }
}

fn sketch(versions: &[&FunctionProfile]) -> Sketched {
    let mut listed: BTreeMap<u32, Vec<&BlockProfile>> = BTreeMap::new();
    for block in versions.iter().flat_map(|version| &version.blocks) {
        listed.entry(block.index).or_default().push(block);
        block.successors.iter().for_each(|edge| _ = listed.entry(edge.target).or_default());
    }
    let numbers: Vec<_> = listed.keys().copied().collect();
    // Instrumentation leaves a function that is not simple with entries and nothing else.
    let first = versions[0];
    let is_simple = first.entries == 0 || first.block_count == 1 || first.blocks.iter().any(|block| block.weight() > 0);
    let mut cfg = Cfg { hash: first.hash, is_simple, ..Cfg::default() };
    for (row, (&number, versions)) in (0..).zip(&listed) {
        let (first_edge, first_call) = (cfg.edges.len() as u32, cfg.calls.len() as u32);
        let mut seen = BTreeSet::new();
        let targets = versions.iter().flat_map(|block| &block.successors).filter(|edge| seen.insert(edge.target));
        cfg.edges.extend(targets.map(|edge| numbers.partition_point(|&other| other < edge.target) as u32));
        let offsets: BTreeSet<_> = versions.iter().flat_map(|block| &block.calls).map(|call| call.offset).collect();
        cfg.calls.extend(offsets.into_iter().map(|offset| CallSite {
            offset,
            callee: Callee::Indirect,
            is_tail: false,
        }));
        let (hash, instruction_count) =
            versions.first().map(|block| (block.hash, block.instructions)).unwrap_or_default();
        let is_padding = hash.loose() == NO_MNEMONICS && seen.iter().eq([&number.wrapping_add(1)]);
        let role = if is_padding { Role::Nop } else { Role::Other };
        cfg.instructions.push(Instruction {
            offset: 0,
            opcode: 0,
            mnemonic: 0,
            role,
            immediate: None,
            memory: Memory::None,
        });
        cfg.blocks.push(Block {
            offset: 0,
            size: instruction_count.max(1).saturating_mul(BYTES_PER_INSTRUCTION),
            instruction_count,
            hash,
            entry: (number == 0).then_some(0),
            mnemonics: 0,
            is_landing_pad: false,
            exit: Exit::FallThrough,
            falls_through: false,
            edges: first_edge..cfg.edges.len() as u32,
            calls: first_call..cfg.calls.len() as u32,
            instructions: row..row + 1,
        });
    }
    Sketched { cfg, numbers }
}
