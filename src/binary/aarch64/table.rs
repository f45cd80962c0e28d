//! The generated opcode table, of which a binary needs few rows: each is parsed on first use.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::operand::Source;
use crate::binary::opcodes::{self, RELEASES, Spelling};

const OPCODES: &str = include_str!("../../../datasets/opcodes/aarch64/opcodes.tsv");
const LISTS: &str = include_str!("../../../datasets/opcodes/aarch64/lists.tsv");

/// Rows are found by the bits from this one up, which leave one or two candidates for integer instructions.
const INDEX_SHIFT: u32 = 21;

/// One release's lists, by name.
type Lists = FxHashMap<&'static str, Vec<i64>>;

static LISTS_BY_RELEASE: LazyLock<FxHashMap<u32, OnceLock<Lists>>> =
    LazyLock::new(|| RELEASES.map(|release| (release, OnceLock::new())).collect());

pub struct Opcode {
    pub spelling: Spelling,
    pub operands: Vec<Source<'static>>,
}

struct Row {
    value: u32,
    mask: u32,
    columns: &'static str,
    parsed: OnceLock<Box<Opcode>>,
}

pub struct Table {
    release: u32,
    rows: Vec<Row>,
    candidates: Vec<OnceLock<Box<[u16]>>>,
}

impl Table {
    pub fn new(release: u32) -> Self {
        let rows = opcodes::lines(OPCODES, release).filter_map(|(key, columns)| {
            let (value, mask) = key.split_once('/')?;
            let (value, mask) = (u32::from_str_radix(value, 16).ok()?, u32::from_str_radix(mask, 16).ok()?);
            Some(Row { value, mask, columns, parsed: OnceLock::new() })
        });
        let candidates = (0..=u32::MAX >> INDEX_SHIFT).map(|_| OnceLock::new()).collect();
        Self { release, rows: rows.collect(), candidates }
    }

    /// The row for an instruction. Where several fit, as `NOP` and `HINT` do, it is the one with most fixed bits.
    #[inline]
    pub fn find(&self, word: u32) -> Option<u16> {
        let candidates = self.candidates[(word >> INDEX_SHIFT) as usize].get_or_init(|| {
            let fitting =
                self.rows.iter().zip(0..).filter(|(row, _)| (word & row.mask ^ row.value) >> INDEX_SHIFT == 0);
            let mut fitting: Box<[u16]> = fitting.map(|(_, index)| index).collect();
            fitting.sort_by_key(|&index| self.rows[usize::from(index)].mask.count_zeros());
            fitting
        });
        candidates.iter().copied().find(|&index| {
            let row = &self.rows[usize::from(index)];
            word & row.mask == row.value
        })
    }

    #[inline]
    pub fn get(&self, index: u16) -> &Opcode {
        let row = &self.rows[usize::from(index)];
        row.parsed.get_or_init(|| self.parse(row.columns).expect("the generator writes well-formed rows"))
    }

    fn parse(&self, columns: &'static str) -> Option<Box<Opcode>> {
        let (spelling, words) = opcodes::parse_opcode(columns)?;
        let lists = LISTS_BY_RELEASE[&self.release].get_or_init(|| {
            opcodes::lines(LISTS, self.release).map(|(name, list)| (name, opcodes::parse_list(list))).collect()
        });
        let source = |word: &'static str| Source::parse(word, |name| lists.get(name).map(Vec::as_slice));
        Some(Box::new(Opcode { spelling, operands: words.map(source).collect::<Option<_>>()? }))
    }
}
