//! What two binaries add to a block's description: its instructions, and the source that they came from.

use std::ops::Range;

use super::Body;
use crate::binary::{Binary, Block, Cfg, FuncId, Instruction, Lines, Memory, Role, rows};
use crate::matching::traits::{self, token};

/// A spot in the source. `source` stands for the function that it is written in, wherever that was inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub source: u32,
    pub line: u32,
    pub column: u32,
}

/// How closely blocks are described. More takes longer, and needs the old binary to compare with.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
    Hashes,
    Instructions,
    Source,
}

#[derive(Default)]
pub struct Code {
    pub(super) detail: Detail,
    /// One for each node, or none at all.
    pub nodes: Vec<NodeCode>,
    tokens: Vec<u32>,
    /// Each with the opcode found there, or 0 for the place of an inlined call.
    places: Vec<(Place, u16)>,
    /// For each site, its own place and those of the inlined calls around it.
    site_places: Vec<Vec<Place>>,
}

#[derive(Clone, Default)]
pub struct NodeCode {
    tokens: Range<u32>,
    places: Range<u32>,
    /// Of all the instructions in order, without registers.
    pub shape: Option<u32>,
    /// Of the closing branch: what it tests, whichever way round, and where it is written.
    pub test: Option<u32>,
    pub branch_place: Option<Place>,
}

impl Code {
    pub fn tokens(&self, node: u32) -> &[u32] {
        self.nodes.get(node as usize).map_or(&[], |node| &self.tokens[rows(&node.tokens)])
    }

    pub fn places(&self, node: u32) -> &[(Place, u16)] {
        self.nodes.get(node as usize).map_or(&[], |node| &self.places[rows(&node.places)])
    }

    pub fn all_places(&self) -> &[(Place, u16)] {
        &self.places
    }

    fn add_tokens(&mut self, binary: &Binary, id: FuncId, instructions: &[Instruction]) -> NodeCode {
        let first = self.tokens.len() as u32;
        let (mut shape, mut test) = (None, None);
        for each in instructions.iter().filter(|each| !matches!(each.role, Role::Nop | Role::Shuffle | Role::Jump)) {
            let field = if let Memory::Field(field) = each.memory { Some(field) } else { None };
            let literal = traits::literal(binary, id, each);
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
        NodeCode { tokens: first..self.tokens.len() as u32, shape, test, ..NodeCode::default() }
    }
}

/// A function's line table with its frames' names reduced to tokens.
struct Sources {
    lines: Lines,
    tokens: Vec<u32>,
}

impl Sources {
    fn read(binary: &Binary, id: FuncId) -> Option<Self> {
        let lines = binary.lines(id)?;
        let tokens = lines.frames.iter().map(|frame| token(traits::stable_key(&frame.name))).collect();
        Some(Self { lines, tokens })
    }

    fn row_at(&self, offset: u32) -> Option<usize> {
        self.lines.rows.partition_point(|row| row.offset <= offset).checked_sub(1)
    }

    /// Line 0 is the compiler's mark for code that it merged from several places.
    fn place(&self, row: usize) -> Option<Place> {
        let row = &self.lines.rows[row];
        (row.line != 0).then(|| Place { source: self.tokens[row.frame as usize], line: row.line, column: row.column })
    }

    /// Where the inlined calls around a row stand, innermost first.
    fn calls_around(&self, row: usize) -> impl Iterator<Item = Place> {
        let frame = |index: u32| &self.lines.frames[index as usize];
        let frames = std::iter::successors(Some(frame(self.lines.rows[row].frame)), move |each| each.parent.map(frame));
        frames.take(64).filter_map(|each| {
            Some(Place { source: self.tokens[each.parent? as usize], line: each.call_line, column: each.call_column })
        })
    }

    fn add_places(&self, instructions: &[Instruction], places: &mut Vec<(Place, u16)>) {
        let Some(mut row) = instructions.first().and_then(|first| self.row_at(first.offset)) else { return };
        let mut last_frame = None;
        for each in instructions.iter().filter(|each| each.role != Role::Nop) {
            while self.lines.rows.get(row + 1).is_some_and(|next| next.offset <= each.offset) {
                row += 1;
            }
            places.extend(self.place(row).map(|place| (place, each.opcode)));
            let frame = self.lines.rows[row].frame;
            if last_frame.replace(frame) != Some(frame) {
                places.extend(self.calls_around(row).map(|place| (place, 0)));
            }
        }
    }

    fn branch_place(&self, cfg: &Cfg, block: &Block) -> Option<Place> {
        let branch = cfg.instructions_in(block).iter().find(|each| each.role == Role::Jump)?;
        self.place(self.row_at(branch.offset)?).filter(|_| block.edges.len() > 1)
    }
}

impl Body<'_> {
    pub(super) fn describe_last_part(&mut self, code: Option<(&Binary, FuncId, &Cfg)>, call: Option<(u32, usize)>) {
        if self.code.detail == Detail::Hashes {
            return;
        }
        self.code.site_places.resize(self.sites.len(), Vec::new());
        let Some((binary, id, cfg)) = code else {
            return self.code.nodes.resize(self.nodes.len(), NodeCode::default());
        };
        let sources = (self.code.detail == Detail::Source).then(|| Sources::read(binary, id)).flatten();
        // A spliced callee is described as if it had been inlined, so that it compares with a copy that was.
        let outer = call.map_or(Vec::new(), |(_, site)| self.code.site_places[site].clone());
        for node in &self.nodes[self.code.nodes.len()..] {
            if !node.is_described {
                self.code.nodes.push(NodeCode::default());
                continue;
            }
            let block = &cfg.blocks[node.block as usize];
            let mut described = self.code.add_tokens(binary, id, cfg.instructions_in(block));
            described.test =
                described.test.zip(node.condition).map(|(test, condition)| token((test, condition.0 >> 1)));
            if let Some(sources) = &sources {
                described.places.start = self.code.places.len() as u32;
                sources.add_places(cfg.instructions_in(block), &mut self.code.places);
                self.code.places.extend(outer.iter().map(|&place| (place, 0)));
                described.places.end = self.code.places.len() as u32;
                described.branch_place = sources.branch_place(cfg, block);
                for site in rows(&node.sites) {
                    let Some(row) = sources.row_at(block.offset + self.sites[site].offset) else { continue };
                    let around = sources.calls_around(row).chain(outer.iter().copied());
                    self.code.site_places[site] = sources.place(row).into_iter().chain(around).collect();
                }
            }
            self.code.nodes.push(described);
        }
    }
}
