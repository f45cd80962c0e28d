//! What can be seen of a two-way branch in the new binary, as signed tokens for the odds model.

use crate::binary::{Block, CallSite, Callee, Cfg, Condition, Exit, Instruction, Memory, Role};
use crate::evidence::structure;
use crate::model;
use crate::tables::{BlockFacts, features};

/// Tokens, whose lowest bit is set if they speak for the taken edge and clear if for the other.
pub type Features = [u16; 47];

/// `feature!(b'a', x, y)` is the token of these numbers or flags, apart from those under any other letter.
macro_rules! feature {
    ($letter:expr $(, $part:expr)*) => {
        ([$($part as u64),*].into_iter().fold(mix(0, $letter.into()), mix) >> 48) as u16 | 1
    };
}

fn mix(hash: u64, part: u64) -> u64 {
    (hash.rotate_left(29) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn signed<const N: usize>(tokens: [u16; N], is_for_taken: bool) -> [u16; N] {
    tokens.map(|token| token ^ u16::from(!is_for_taken))
}

/// How many bits a number takes.
fn magnitude(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

/// An instruction as plain numbers, each 0 for what it lacks.
#[derive(Clone, Copy, Default)]
struct Operation {
    opcode: u64,
    immediate: u64,
    field: u64,
}

impl Operation {
    fn of(instruction: &Instruction) -> Self {
        let present = |value: i32| u64::from(value as u32) + 1;
        let field = if let Memory::Field(field) = instruction.memory { present(field) } else { 0 };
        Self { opcode: u64::from(instruction.opcode) + 1, immediate: instruction.immediate.map_or(0, present), field }
    }

    fn whole(self) -> u64 {
        mix(mix(mix(0, self.opcode), self.immediate), self.field)
    }
}

pub struct Branch<'a> {
    pub cfg: &'a Cfg,
    pub facts: &'a [BlockFacts],
    pub address: u64,
    pub block: u32,
    pub condition: Condition,
    pub arms: [u32; 2],
    /// How many of the function's blocks ran in the old build.
    pub blocks_run: u32,
    /// The stable key of each function, so that duplicates teach one another.
    pub callee_keys: &'a [u64],
}

impl Branch<'_> {
    fn at(&self, block: u32) -> &Block {
        &self.cfg.blocks[block as usize]
    }

    fn leaves_loop(&self, arm: u32) -> bool {
        structure::leaves_loop(self.facts[self.block as usize], self.facts[arm as usize])
    }

    /// The log-odds of the taken edge before anything is learnt: dead ends are cold, loops loop, and the compiler
    /// put the likelier arm next.
    pub fn static_odds(&self, weights: &model::Prior) -> f32 {
        let [taken, other] = self.arms.map(|arm| {
            let dead_end = weights.dead_end * f32::from(self.facts[arm as usize].is_dead_end);
            -dead_end - weights.leaves_loop * f32::from(self.leaves_loop(arm))
        });
        taken - other - weights.taken
    }

    pub fn features(&self) -> Features {
        let mut found = [0; _];
        let [taken, other] = self.arms;
        found[..12].copy_from_slice(&self.of_test());
        found[12..25].copy_from_slice(&self.of_arm(taken, other, true));
        found[25..38].copy_from_slice(&self.of_arm(other, taken, false));
        found[38..].copy_from_slice(&self.of_layout());
        found
    }

    fn of_layout(&self) -> [u16; 9] {
        let ([taken, other], block) = (self.arms, self.at(self.block));
        let (target, end) = (self.at(taken).offset, block.offset + block.size);
        let size = self.cfg.blocks.last().map_or(1, |last| last.offset + last.size);
        let quarter = |offset: u32| (offset as f32 * 4.0 / size as f32) as u8;
        // A compiler that had a profile puts the blocks that ran first.
        let lateness = |block: u32| {
            let share = block as f32 / self.blocks_run as f32;
            if self.blocks_run > 1 { 1 + magnitude((share * share * 4.0) as u32) } else { 0 }
        };
        [
            feature!(b'1', 0),
            feature!(b'2', target < end, magnitude(target.abs_diff(end))),
            feature!(b'3', quarter(block.offset), quarter(target)),
            feature!(b'4', target < end, self.leaves_loop(taken), self.leaves_loop(other)),
            feature!(b'5', self.condition.0, target < end),
            feature!(b'6', block.hash.loose(), block.hash.strict()),
            feature!(b'7', block.hash.loose(), self.at(taken).hash.loose(), self.at(other).hash.loose()),
            feature!(b'8', lateness(taken), target < end),
            feature!(b'9', lateness(taken), lateness(self.block)),
        ]
    }

    /// What is tested counts the same for a condition and, with the other sign, for its opposite.
    fn of_test(&self) -> [u16; 12] {
        let (block, kind) = (self.at(self.block), self.condition.0 >> 1);
        let instructions = self.cfg.instructions_in(block);
        let place = instructions.iter().rposition(|each| each.role == Role::Compare);
        let before = instructions[..place.unwrap_or(instructions.len().saturating_sub(1))].iter().rev();
        let mut feeders = before.filter(|each| !matches!(each.role, Role::Nop | Role::Shuffle)).map(Operation::of);
        let feeder = feeders.next().unwrap_or_default();
        let context = feeders.take(3).fold(feeder.whole(), |hash, each| mix(hash, each.whole()));
        let compare = place.map(|at| &instructions[at]);
        let test = compare.map(Operation::of).unwrap_or_default();
        // Feature flags and modes are globals, and each has one value wherever it is tested.
        let (memory, global) = match compare.map_or(Memory::None, |each| each.memory) {
            Memory::None => (0, 0),
            Memory::Stack => (1, 0),
            Memory::Field(_) => (2, 0),
            Memory::Global(distance) => (3, self.address.wrapping_add_signed(distance.into())),
        };
        let tests = [
            feature!(b'a', kind),
            feature!(b'b', kind, test.opcode),
            feature!(b'c', kind, test.opcode, test.immediate),
            feature!(b'd', kind, test.whole()),
            feature!(b'e', kind, test.whole(), feeder.whole()),
            feature!(b'f', kind, test.opcode, feeder.opcode),
            feature!(b'g', kind, self.callee_key(self.cfg.calls_in(block).last())),
            feature!(b'h', kind, block.hash.loose()),
            feature!(b'i', kind, test.whole(), context),
            feature!(b'j', kind, test.opcode, test.immediate, memory),
            feature!(b'k', kind, global),
            feature!(b'l', kind, global != 0, test.immediate),
        ];
        signed(tests, self.condition.0 & 1 == 0)
    }

    fn of_arm(&self, arm: u32, other: u32, is_taken: bool) -> [u16; 13] {
        let (block, facts) = (self.at(arm), self.facts[arm as usize]);
        let successors = self.cfg.successors(block);
        let callee = self.callee_key(self.cfg.calls_in(block).first());
        let next_call = successors.iter().take(2).find_map(|&next| self.cfg.calls_in(self.at(next)).first());
        let opening = self.cfg.instructions_in(block).iter().filter(|each| each.role != Role::Nop).take(2);
        let opening = opening.map(Operation::of).fold(0, |hash, each| mix(mix(hash, each.opcode), each.immediate));
        let deepens = facts.loop_depth > self.facts[self.block as usize].loop_depth;
        let jumps_back = block.exit == Exit::Jump && successors.first().is_some_and(|&next| next < arm);
        let found = [
            feature!(b'A', block.hash.loose()),
            feature!(b'B', block.hash.loose(), block.hash.strict()),
            feature!(b'C', callee),
            feature!(
                b'D',
                callee != 0,
                successors.contains(&other),
                successors.len().min(3),
                facts.predecessors.min(2)
            ),
            feature!(b'E', features::token(std::mem::discriminant(&block.exit)), callee != 0),
            feature!(b'F', facts.is_dead_end, facts.calls_noreturn),
            feature!(b'G', self.leaves_loop(arm), deepens, arm <= self.block),
            feature!(b'H', magnitude(facts.predecessors), is_taken),
            feature!(b'I', magnitude(block.instruction_count)),
            feature!(b'J', opening),
            feature!(b'K', self.callee_key(next_call)),
            feature!(b'L', block.hash.loose(), block.hash.successors()),
            feature!(b'M', jumps_back, is_taken),
        ];
        signed(found, is_taken)
    }

    /// 0 for no call.
    fn callee_key(&self, call: Option<&CallSite>) -> u64 {
        call.map_or(0, |call| match (features::known_callee(call.callee), call.callee) {
            (Some(callee), _) => self.callee_keys[callee.index()] | 1,
            (None, Callee::Slot { import, .. }) => import | 1,
            (None, _) => 2,
        })
    }
}
