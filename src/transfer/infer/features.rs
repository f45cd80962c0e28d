//! What can be seen of a two-way branch in the new binary, as signed tokens for the odds model.

use smallvec::SmallVec;

use super::structure::BlockFacts;
use crate::binary::{Block, Cfg, Exit, Memory, Role};
use crate::matching::traits::{self, token};

// Static log-odds against an arm.
const DOOMED: f32 = 4.0;
const LEAVES_LOOP: f32 = 0.78;
const IS_TAKEN: f32 = 0.34;

/// A token, and whether it speaks for the taken edge (1) or the other (-1).
pub type Features = SmallVec<[(u32, f32); 48]>;

pub struct Branch<'a> {
    pub cfg: &'a Cfg,
    pub facts: &'a [BlockFacts],
    pub address: u64,
    pub block: u32,
    /// How many of the function's blocks ran in the old build.
    pub blocks_run: u32,
    /// The stable key of each function, so that twins teach one another.
    pub callee_keys: &'a [u64],
}

impl Branch<'_> {
    fn at(&self, block: u32) -> &Block {
        &self.cfg.blocks[block as usize]
    }

    /// The taken edge's target and the other's, past any block that only jumps.
    fn arms(&self) -> [u32; 2] {
        [0, 1].map(|arm| {
            let target = self.cfg.successors(self.at(self.block))[arm];
            match (self.cfg.successors(self.at(target)), self.cfg.instructions_in(self.at(target))) {
                (&[next], instructions) if instructions.iter().all(|each| each.mnemonic == 0) => next,
                _ => target,
            }
        })
    }

    fn leaves_loop(&self, arm: u32) -> bool {
        let (here, there) = (self.facts[self.block as usize], self.facts[arm as usize]);
        there.loop_depth < here.loop_depth || (there.loop_depth == here.loop_depth && there.header != here.header)
    }

    /// Whether one arm stays in a loop that the other leaves for code that goes on.
    pub fn decides_loop(&self) -> bool {
        let arms = self.arms();
        self.leaves_loop(arms[0]) != self.leaves_loop(arms[1])
            && !arms.iter().any(|&arm| self.facts[arm as usize].is_doomed)
    }

    /// The log-odds of the taken edge before anything is learnt: dead ends are cold, loops loop, and the compiler
    /// put the likelier arm next.
    pub fn static_odds(&self) -> f32 {
        let appeal = |arm: u32| {
            let doom = DOOMED * f32::from(self.facts[arm as usize].is_doomed);
            -doom - LEAVES_LOOP * f32::from(self.leaves_loop(arm))
        };
        let [taken, other] = self.arms();
        appeal(taken) - appeal(other) - IS_TAKEN
    }

    pub fn features(&self) -> Features {
        let mut found = Features::new();
        let [taken, other] = self.arms();
        self.add_test(&mut found);
        self.add_arm(&mut found, taken, other, 1.0);
        self.add_arm(&mut found, other, taken, -1.0);
        let block = self.at(self.block);
        let distance = i64::from(self.at(taken).offset) - i64::from(block.offset + block.size);
        let reach = (distance < 0, distance.unsigned_abs().checked_ilog2());
        let end = self.cfg.blocks.last().map_or(1, |last| last.offset + last.size);
        let quarter = |block: u32| u64::from(self.at(block).offset) * 4 / u64::from(end.max(1));
        let stays = (self.leaves_loop(taken), self.leaves_loop(other));
        // A compiler that had a profile puts the blocks that ran first.
        let lateness = |block: u32| {
            (self.blocks_run > 1)
                .then(|| (u64::from(block).pow(2) * 4 / u64::from(self.blocks_run).pow(2)).checked_ilog2())
        };
        let layout = [
            token((b'8', lateness(taken), reach.0)),
            token((b'9', lateness(taken), lateness(self.block))),
            token(b'1'),
            token((b'2', reach)),
            token((b'3', quarter(self.block), quarter(taken))),
            token((b'4', reach.0, stays)),
            token((b'5', block.exit, reach.0)),
            token((b'6', block.hash.loose(), block.hash.strict())),
            token((b'7', block.hash.loose(), self.at(taken).hash.loose(), self.at(other).hash.loose())),
        ];
        found.extend(layout.map(|token| (token, 1.0)));
        found
    }

    /// What is tested counts the same for a condition and, with the other sign, for its opposite.
    fn add_test(&self, found: &mut Features) {
        let block = self.at(self.block);
        let Exit::Branch(condition) = block.exit else { return };
        let (kind, sign) = (condition.0 >> 1, if condition.0 & 1 == 0 { 1.0 } else { -1.0 });
        let instructions = self.cfg.instructions_in(block);
        let field =
            |each: &crate::binary::Instruction| if let Memory::Field(field) = each.memory { Some(field) } else { None };
        let compare = instructions.iter().rposition(|each| each.role == Role::Compare);
        let before = &instructions[..compare.unwrap_or(instructions.len().saturating_sub(1))];
        let working = || before.iter().rev().filter(|each| !matches!(each.role, Role::Nop | Role::Shuffle));
        let feeder = working().next().map(|each| (each.opcode, field(each), each.immediate));
        let compare = compare.map(|at| &instructions[at]);
        let (opcode, immediate) = (compare.map(|each| each.opcode), compare.and_then(|each| each.immediate));
        let whole = (opcode, immediate, compare.and_then(field));
        let last_callee = self.cfg.calls_in(block).last().and_then(|call| self.callee_key(call));
        let context = working().take(4).fold(0, |hash, each| token((hash, each.opcode, field(each), each.immediate)));
        // Feature flags and modes are globals, and each has one value wherever it is tested.
        let global = compare.and_then(|each| {
            if let Memory::Global(distance) = each.memory {
                Some(self.address.wrapping_add_signed(distance.into()))
            } else {
                None
            }
        });
        let tests = [
            token((b'j', kind, opcode, immediate, compare.map(|each| std::mem::discriminant(&each.memory)))),
            token((b'k', kind, global)),
            token((b'l', kind, global.is_some(), immediate)),
            token((b'a', kind)),
            token((b'b', kind, opcode)),
            token((b'c', kind, opcode, immediate)),
            token((b'd', kind, whole)),
            token((b'e', kind, whole, feeder)),
            token((b'f', kind, opcode, feeder.map(|feeder| feeder.0))),
            token((b'g', kind, last_callee)),
            token((b'h', kind, block.hash.loose())),
            token((b'i', kind, whole, context)),
        ];
        found.extend(tests.map(|token| (token, sign)));
    }

    fn add_arm(&self, found: &mut Features, arm: u32, other: u32, sign: f32) {
        let (block, facts) = (self.at(arm), self.facts[arm as usize]);
        let successors = self.cfg.successors(block);
        let first_callee = |block: &Block| self.cfg.calls_in(block).first().map(|call| self.callee_key(call));
        let callee = first_callee(block);
        let opening = self.cfg.instructions_in(block).iter().filter(|each| each.role != Role::Nop).take(2);
        let opening = opening.fold(0, |hash, each| token((hash, each.opcode, each.immediate)));
        let rejoins = (successors.contains(&other), successors.len().min(3));
        let deepens = facts.loop_depth > self.facts[self.block as usize].loop_depth;
        let traits = [
            token((b'A', block.hash.loose())),
            token((b'B', block.hash.loose(), block.hash.strict())),
            token((b'C', callee)),
            token((b'D', callee.is_some(), rejoins, facts.predecessors.min(2))),
            token((b'E', std::mem::discriminant(&block.exit), callee.is_some())),
            token((b'F', facts.is_doomed, facts.stops)),
            token((b'G', self.leaves_loop(arm), deepens, arm <= self.block)),
            token((b'H', facts.predecessors.checked_ilog2(), sign > 0.0)),
            token((b'I', block.instruction_count.checked_ilog2())),
            token((b'J', opening)),
            token((b'K', successors.iter().take(2).find_map(|&next| first_callee(self.at(next))))),
            token((b'L', block.hash.loose(), block.hash.successors())),
            token((b'M', block.exit == Exit::Jump && successors.first().is_some_and(|&next| next < arm), sign > 0.0)),
        ];
        found.extend(traits.map(|token| (token, sign)));
    }

    fn callee_key(&self, call: &crate::binary::CallSite) -> Option<u64> {
        let import = if let crate::binary::Callee::Slot { import, .. } = call.callee { Some(import) } else { None };
        traits::known_callee(call.callee).map(|callee| self.callee_keys[callee.index()]).or(import)
    }
}
