//! What a function's CFG says by itself about where control goes: its loops and its dead ends.

use std::sync::OnceLock;

use crate::binary::{Block, Cfg, Exit, Role};
use crate::names;
use crate::support::{Column, Ragged, Walk};
use crate::tables::{BlockFacts, NewFn, NewFunctions};

/// Library functions that never return, whose code we cannot see.
const NEVER_RETURN: [&str; 16] = [
    "abort",
    "exit",
    "_exit",
    "longjmp",
    "_longjmp",
    "siglongjmp",
    "__longjmp_chk",
    "__assert_fail",
    "__stack_chk_fail",
    "__cxa_throw",
    "__cxa_rethrow",
    "__cxa_bad_cast",
    "__cxa_throw_bad_array_new_length",
    "_Unwind_Resume",
    "_ZSt9terminatev",
    "pthread_exit",
];
const NO_LOOP: u32 = u32::MAX;

/// The facts about every function of a binary, worked out on first use.
pub struct Structures<'a> {
    functions: &'a NewFunctions<'a>,
    facts: Column<NewFn, OnceLock<Box<[BlockFacts]>>>,
    returns: Column<NewFn, OnceLock<bool>>,
}

impl<'a> Structures<'a> {
    pub fn new(functions: &'a NewFunctions) -> Self {
        let all = || functions.target.iter();
        Self {
            functions,
            facts: all().map(|_| OnceLock::new()).collect(),
            returns: all().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn of(&self, id: NewFn) -> &[BlockFacts] {
        self.facts[id].get_or_init(|| self.functions.cfg(id).map_or(Box::default(), |cfg| self.study(cfg)))
    }

    fn can_return(&self, id: NewFn) -> bool {
        *self.returns[id].get_or_init(|| {
            let function = self.functions.function(id);
            if function.is_plt_stub {
                let name = function.name.trim_end_matches("@PLT");
                return !(NEVER_RETURN.contains(&name) || name.starts_with("_ZSt") && name.contains("__throw_"));
            }
            // A fragment is where the compiler itself puts what it takes to be cold.
            !names::is_fragment(&function.name) && !self.functions.binary.never_returns(id.into())
        })
    }

    fn study(&self, cfg: &Cfg) -> Box<[BlockFacts]> {
        let predecessors = Predecessors::of(cfg);
        let facts_of = |(block, index): (&Block, u32)| {
            let calls = cfg.calls_in(block).iter().filter(|call| !call.is_tail || block.edges.is_empty());
            let calls_noreturn =
                calls.filter_map(|call| self.functions.callee(call)).any(|callee| !self.can_return(callee));
            let predecessors = predecessors.to(index).len() as u32;
            let has_side_entry = block.is_landing_pad || block.entry.is_some_and(|entry| entry > 0);
            let before = index.checked_sub(1).map(|before| &cfg.blocks[before as usize]);
            let is_fallen_into = before.is_some_and(|before| before.falls_through && !before.only_jumps());
            let is_padded =
                before.and_then(|it| cfg.instructions_in(it).last()).is_some_and(|last| last.role == Role::Nop);
            BlockFacts {
                calls_noreturn,
                has_side_entry,
                is_fallen_into,
                is_padded,
                predecessors,
                header: NO_LOOP,
                ..BlockFacts::default()
            }
        };
        let mut facts: Box<[BlockFacts]> = cfg.blocks.iter().zip(0..).map(facts_of).collect();
        let is_end = |at: usize| cfg.blocks[at].edges.is_empty() || facts[at].calls_noreturn;
        let is_fatal =
            |at: usize| facts[at].calls_noreturn || matches!(cfg.blocks[at].exit, Exit::Trap | Exit::FallThrough);
        let returning = predecessors.reaching(|at| is_end(at) && !is_fatal(at), |at| !facts[at].calls_noreturn);
        let ending = predecessors.reaching(is_end, |_| true);
        for (at, fact) in facts.iter_mut().enumerate() {
            (fact.is_dead_end, fact.is_endless) = (ending[at] && !returning[at], !ending[at]);
        }
        find_loops(cfg, &predecessors, &mut facts);
        for (at, block) in cfg.blocks.iter().enumerate().filter(|(_, block)| matches!(block.exit, Exit::Branch(_))) {
            let Some([taken, other]) = arms(cfg, block).map(|arms| arms.map(|arm| facts[arm as usize])) else {
                continue;
            };
            let is_split = leaves_loop(facts[at], taken) != leaves_loop(facts[at], other);
            facts[at].decides_loop = is_split && !taken.is_dead_end && !other.is_dead_end;
        }
        facts
    }
}

/// The taken edge's target and the other's, past any block that only jumps.
pub fn arms(cfg: &Cfg, block: &Block) -> Option<[u32; 2]> {
    let &[taken, other] = cfg.successors(block) else { return None };
    Some([taken, other].map(|target| match &cfg.blocks[target as usize] {
        block if block.only_jumps() => cfg.successors(block)[0],
        _ => target,
    }))
}

pub fn leaves_loop(from: BlockFacts, to: BlockFacts) -> bool {
    to.loop_depth < from.loop_depth || (to.loop_depth == from.loop_depth && to.header != from.header)
}

struct Predecessors(Ragged<u32, u32>);

impl Predecessors {
    fn of(cfg: &Cfg) -> Self {
        let edges = cfg
            .blocks
            .iter()
            .zip(0..)
            .flat_map(|(block, from)| cfg.successors(block).iter().map(move |&to| (to, from)));
        Self(Ragged::group(cfg.blocks.len(), edges))
    }

    fn to(&self, block: u32) -> &[u32] {
        self.0.of(block)
    }

    /// Which blocks have a path to a goal through passable blocks.
    fn reaching(&self, is_goal: impl Fn(usize) -> bool, is_passable: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = (0..self.0.row_count()).map(is_goal).collect();
        let mut pending: Vec<u32> = (0..).zip(&found).filter_map(|(at, &found)| found.then_some(at)).collect();
        while let Some(block) = pending.pop() {
            for &from in self.to(block) {
                if is_passable(from as usize) && !std::mem::replace(&mut found[from as usize], true) {
                    pending.push(from);
                }
            }
        }
        found
    }
}

/// Gathers each loop backwards from its back edges, inner loops first, and folds it into its header.
fn find_loops(cfg: &Cfg, predecessors: &Predecessors, facts: &mut [BlockFacts]) {
    let successors = |block: u32| {
        if facts[block as usize].calls_noreturn { &[] } else { cfg.successors(&cfg.blocks[block as usize]) }
    };
    let walk = Walk::from(0, facts.len(), |block, at| successors(block).get(at).copied());
    let mut outer = vec![NO_LOOP; facts.len()];
    let mut folded: Vec<u32> = (0..facts.len() as u32).collect();
    let mut pending = Vec::new();
    for &header in walk.preorder.iter().rev() {
        let inside = |&&block: &&u32| walk.is_under(block, header) && !facts[block as usize].calls_noreturn;
        pending.extend(predecessors.to(header).iter().filter(inside));
        if pending.is_empty() {
            continue;
        }
        while let Some(mut block) = pending.pop() {
            while folded[block as usize] != block {
                folded[block as usize] = folded[folded[block as usize] as usize];
                block = folded[block as usize];
            }
            if block != header {
                (folded[block as usize], outer[block as usize]) = (header, header);
                pending.extend(predecessors.to(block).iter().filter(inside));
            }
        }
        facts[header as usize].header = header;
    }
    for &block in &walk.preorder {
        let (outer, is_header) = (outer[block as usize], facts[block as usize].header == block);
        let depth = facts.get(outer as usize).map_or(0, |outer| outer.loop_depth);
        facts[block as usize].loop_depth = depth + u32::from(is_header);
        facts[block as usize].header = if is_header { block } else { outer };
    }
}
