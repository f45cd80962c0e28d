//! The generated opcode table, of which a binary needs few rows: each is parsed on first use.

use std::sync::OnceLock;

use arrayvec::ArrayVec;
use iced_x86::Code;

use super::operand::{FORMS, Source};
use crate::binary::opcodes::{self, Spelling};

const OPCODES: &str = include_str!("../../../datasets/opcodes/x86_64/opcodes.tsv");
const LISTS: &str = include_str!("../../../datasets/opcodes/x86_64/lists.tsv");

pub struct Opcode {
    pub spelling: Spelling,
    pub operands: ArrayVec<Source, 8>,
}

type Forms = [Option<Opcode>; FORMS];

pub struct Table {
    release: u32,
    by_code: Vec<OnceLock<Box<Forms>>>,
    /// LLVM's register numbers, by iced's.
    pub registers: [i64; 256],
}

impl Table {
    pub fn new(release: u32) -> Self {
        let registers = opcodes::lines(LISTS, release).find_map(|(_, list)| opcodes::parse_list(list).try_into().ok());
        let by_code = Code::values().map(|_| OnceLock::new()).collect();
        Self { release, by_code, registers: registers.expect("the table lists the registers of every release") }
    }

    /// `None` for an instruction that this LLVM release does not know.
    #[inline]
    pub fn get(&self, key: usize) -> Option<&Opcode> {
        self.by_code[key / FORMS].get_or_init(|| self.parse(key / FORMS))[key % FORMS].as_ref()
    }

    fn parse(&self, code: usize) -> Box<Forms> {
        let mut forms = Box::new(Forms::default());
        let rows = &OPCODES[line_break_before(code * FORMS)..line_break_before((code + 1) * FORMS)];
        for (key, columns) in opcodes::lines(rows, self.release) {
            if let (Ok(key), Some((spelling, operands))) = (key.parse::<usize>(), opcodes::parse_opcode(columns)) {
                forms[key % FORMS] =
                    operands.map(Source::parse).collect::<Option<_>>().map(|operands| Opcode { spelling, operands });
            }
        }
        forms
    }
}

/// Searches the text, whose lines are sorted by a key of five digits, for the first line with this key or a higher.
fn line_break_before(key: usize) -> usize {
    let next_break = |from: usize| from + memchr::memchr(b'\n', &OPCODES.as_bytes()[from..]).unwrap_or(0);
    let (mut low, mut high) = (0, OPCODES.len() - 1);
    while low < high {
        let middle = low.midpoint(high);
        let found = OPCODES[next_break(middle) + 1..].get(..5).and_then(|digits| digits.parse::<usize>().ok());
        if found.is_some_and(|found| found < key) { low = middle + 1 } else { high = middle }
    }
    next_break(low)
}
