//! Which indirect jumps are tail calls, now that the blocks are known.

use crate::binary::cfg::Cfg;
use crate::binary::listing::{Guess, IndirectJump, Listing};

pub struct PendingJump {
    pub block: usize,
    pub instruction: usize,
    pub facts: IndirectJump,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// llvm-bolt's: stop at the first jump that cannot be explained.
    Default,
    /// perf2bolt's, which trusts relocations to show every table or pointer that leads into the function.
    Strict { is_pointed_into: bool },
}

pub struct Classified {
    /// Rows of the pending jumps.
    pub tail_calls: Vec<usize>,
    pub is_explained: bool,
}

pub fn classify(cfg: &Cfg, listing: &Listing, jumps: &[PendingJump], mode: Mode) -> Classified {
    if cfg.blocks.len() == 1 || mode == (Mode::Strict { is_pointed_into: false }) {
        return Classified { tail_calls: (0..jumps.len()).collect(), is_explained: true };
    }
    let mut classified = Classified { tail_calls: Vec::new(), is_explained: true };
    let mut has_stopped = false;
    for (row, PendingJump { block, facts, .. }) in jumps.iter().enumerate() {
        let block_start = cfg.blocks[*block].offset;
        let (is_tail_call, is_explained) = match facts.guess {
            guess if has_stopped => (guess == Guess::TailCall, false),
            Guess::Unknown => [facts.last_epilogue.is_some_and(|epilogue| epilogue >= block_start); 2].into(),
            guess if facts.pattern_start >= block_start => (guess == Guess::TailCall, true),
            guess => (guess == Guess::TailCall && mode == Mode::Default, false),
        };
        if is_tail_call {
            classified.tail_calls.push(row);
        }
        classified.is_explained &= is_explained;
        let is_absolute_table = matches!(facts.guess, Guess::Table(row) if !listing.tables[row as usize].is_relative);
        has_stopped |= !is_explained && (mode == Mode::Default || is_absolute_table);
    }
    classified
}
