//! What two binaries add to a block's description: its instructions, and the source that they came from.

use std::ops::Range;

use crate::binary::{Binary, Block, Cfg, Condition, FuncId, Instruction, Lines, Memory, Role, rows};
use crate::support::Id;
use crate::tables::features::{self, token};

/// A place in the source. `source` stands for the function that it is written in, wherever that was inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub source: u32,
    pub line: u32,
    pub column: u32,
}

/// How closely blocks are described. More takes longer, and from `Instructions` on needs the old binary to compare with.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
    Hashes,
    /// For a profile that has no hashes.
    Offsets,
    Instructions,
    Source,
}

#[derive(Default)]
pub struct Code {
    pub(super) detail: Detail,
    /// One for each node, or none at all.
    pub(super) nodes: Vec<NodeCode>,
    tokens: Vec<u32>,
    /// Each with the opcode found there, or 0 for the location of an inlined call.
    locations: Vec<(Location, u16)>,
    /// For each site, its own location and those of the inlined calls around it.
    pub(super) site_locations: Vec<Vec<Location>>,
}

#[derive(Clone, Default)]
pub struct NodeCode {
    tokens: Range<u32>,
    locations: Range<u32>,
    /// Of all the instructions in order, without registers.
    pub shape: Option<u32>,
    /// Of the closing branch: what it tests, whichever way round, and where it is written.
    pub test: Option<u32>,
    pub branch_location: Option<Location>,
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn of(&self, node: impl Id) -> Option<&NodeCode> {
        self.nodes.get(node.index())
    }

    pub fn tokens(&self, node: impl Id) -> &[u32] {
        self.of(node).map_or(&[], |node| &self.tokens[rows(&node.tokens)])
    }

    pub fn locations(&self, node: impl Id) -> &[(Location, u16)] {
        self.of(node).map_or(&[], |node| &self.locations[rows(&node.locations)])
    }

    pub fn all_locations(&self) -> &[(Location, u16)] {
        &self.locations
    }

    pub(super) fn add_instructions(
        &mut self,
        binary: &Binary,
        id: FuncId,
        instructions: &[Instruction],
        condition: Option<Condition>,
    ) -> NodeCode {
        let first = self.tokens.len() as u32;
        let (mut shape, mut test) = (None, None);
        for each in instructions.iter().filter(|each| !matches!(each.role, Role::Nop | Role::Shuffle | Role::Jump)) {
            let field = if let Memory::Field(field) = each.memory { Some(field) } else { None };
            let literal = features::literal(binary, id, each);
            let whole = token((each.opcode, each.immediate, field, literal));
            self.tokens.extend([token(each.opcode), whole]);
            self.tokens.extend(each.immediate.map(|value| token((b'i', value))));
            self.tokens.extend(field.map(|field| token((b'f', field))));
            self.tokens.extend(literal);
            shape = Some(token((shape, whole)));
            if each.role == Role::Compare {
                test = Some(whole);
            }
        }
        let test = test.zip(condition).map(|(test, condition)| token((test, condition.0 >> 1)));
        NodeCode { tokens: first..self.tokens.len() as u32, shape, test, ..NodeCode::default() }
    }

    /// `outer` has the calls that the block's function is inlined at.
    pub(super) fn add_locations(
        &mut self,
        sources: &Sources,
        cfg: &Cfg,
        block: &Block,
        outer: &[Location],
        node: &mut NodeCode,
    ) {
        node.locations.start = self.locations.len() as u32;
        sources.add_locations(cfg.instructions_in(block), &mut self.locations);
        self.locations.extend(outer.iter().map(|&call| (call, 0)));
        node.locations.end = self.locations.len() as u32;
        node.branch_location = sources.branch_location(cfg, block);
    }
}

/// A function's line table with its frames' names reduced to tokens.
pub(super) struct Sources {
    lines: Lines,
    tokens: Vec<u32>,
}

impl Sources {
    pub(super) fn read(binary: &Binary, id: FuncId) -> Option<Self> {
        let lines = binary.lines(id)?;
        let tokens = lines.frames.iter().map(|frame| token(features::stable_key(&frame.name))).collect();
        Some(Self { lines, tokens })
    }

    fn row_at(&self, offset: u32) -> Option<usize> {
        self.lines.rows.partition_point(|row| row.offset <= offset).checked_sub(1)
    }

    /// Line 0 is the compiler's mark for code that it merged from several locations.
    fn location(&self, row: usize) -> Option<Location> {
        let row = &self.lines.rows[row];
        (row.line != 0).then(|| Location {
            source: self.tokens[row.frame as usize],
            line: row.line,
            column: row.column,
        })
    }

    /// Where the inlined calls around a row stand, innermost first.
    fn calls_around(&self, row: usize) -> impl Iterator<Item = Location> {
        let frame = |index: u32| &self.lines.frames[index as usize];
        let frames = std::iter::successors(Some(frame(self.lines.rows[row].frame)), move |each| each.parent.map(frame));
        frames.filter_map(|each| {
            Some(Location {
                source: self.tokens[each.parent? as usize],
                line: each.call_line,
                column: each.call_column,
            })
        })
    }

    /// An instruction's own location, then those of the calls that it is inlined at.
    pub(super) fn chain_at(&self, offset: u32, outer: &[Location]) -> Vec<Location> {
        let Some(row) = self.row_at(offset) else { return Vec::new() };
        self.location(row).into_iter().chain(self.calls_around(row)).chain(outer.iter().copied()).collect()
    }

    fn add_locations(&self, instructions: &[Instruction], locations: &mut Vec<(Location, u16)>) {
        let Some(mut row) = instructions.first().and_then(|first| self.row_at(first.offset)) else { return };
        let mut last_frame = None;
        for each in instructions.iter().filter(|each| each.role != Role::Nop) {
            while self.lines.rows.get(row + 1).is_some_and(|next| next.offset <= each.offset) {
                row += 1;
            }
            locations.extend(self.location(row).map(|at| (at, each.opcode)));
            let frame = self.lines.rows[row].frame;
            if last_frame.replace(frame) != Some(frame) {
                locations.extend(self.calls_around(row).map(|at| (at, 0)));
            }
        }
    }

    fn branch_location(&self, cfg: &Cfg, block: &Block) -> Option<Location> {
        let branch = cfg.instructions_in(block).iter().find(|each| each.role == Role::Jump)?;
        self.location(self.row_at(branch.offset)?).filter(|_| block.edges.len() > 1)
    }
}
