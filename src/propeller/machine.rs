//! A function in the compiler's blocks. The address map gives the blocks; the edges come from BOLT's CFG, whose
//! blocks differ: it cuts only where control branches or joins, and it makes blocks of padding.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::address_map::MappedBlock;
use super::model::BlockCount;
use crate::binary::{Binary, Block, Callee, Cfg, Exit, FuncId, Role};
use crate::layout::{Accepted, Flow, FlowBlock, FlowEdge};

/// Blocks go by their row in the address map, the entry first.
pub struct Machine<'a> {
    pub function: FuncId,
    pub blocks: &'a [MappedBlock],
    /// The BOLT function and block that each block starts in.
    pub homes: Vec<Option<(FuncId, u32)>>,
    /// The BOLT functions that the blocks are in: several if the binary is already split.
    pub pieces: Vec<FuncId>,
    /// By source, then target.
    pub edges: Vec<MachineEdge>,
    by_id: FxHashMap<u32, u32>,
    by_address: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MachineEdge {
    pub from: u32,
    pub to: u32,
    pub via: Via,
}

/// What an edge is in BOLT's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Via {
    Edge {
        function: FuncId,
        row: u32,
    },
    /// A jump into another piece.
    TailCall {
        function: FuncId,
        block: u32,
        offset: u32,
    },
    /// Falling through within one BOLT block.
    Inside,
}

/// By row of [`Machine::blocks`] and [`Machine::edges`].
#[derive(Clone, Debug)]
pub struct FlowCounts {
    pub blocks: Vec<u64>,
    pub edges: Vec<u64>,
}

impl<'a> Machine<'a> {
    pub fn new(binary: &Binary, function: FuncId, blocks: &'a [MappedBlock]) -> Self {
        let home = |block: &MappedBlock| {
            let piece = binary.containing(block.address)?;
            Some((piece, binary.cfg(piece)?.block_at((block.address - binary.function(piece).address) as u32)?))
        };
        // An empty block at the very end of a range has the address of whatever comes next.
        let mut pieces: Vec<_> =
            blocks.iter().filter(|block| block.size > 0).filter_map(|block| Some(home(block)?.0)).collect();
        pieces.dedup();
        let homes = blocks.iter().map(|block| home(block).filter(|(piece, _)| pieces.contains(piece))).collect();
        let mut by_address: Vec<u32> = (0..blocks.len() as u32).collect();
        let by_id = by_address.iter().rev().map(|&row| (blocks[row as usize].id, row)).collect();
        by_address.retain(|&row| blocks[row as usize].size > 0 || blocks[row as usize].can_fall_through);
        by_address.sort_by_key(|&row| blocks[row as usize].address);
        let mut machine = Self { function, blocks, homes, pieces, edges: Vec::new(), by_id, by_address };
        let mut edges = Vec::new();
        for (piece, cfg) in machine.pieces.iter().filter_map(|&piece| Some((piece, binary.cfg(piece)?))) {
            for block in (0..).zip(&cfg.blocks) {
                machine.edges_out_of(binary, piece, cfg, block, &mut edges);
            }
        }
        edges.sort_unstable();
        machine.edges.clone_from(&edges);
        for (from, pair) in (0..).zip(blocks.windows(2)) {
            if pair[0].can_fall_through && pair[0].range == pair[1].range && machine.edge(from, from + 1).is_none() {
                edges.push(MachineEdge { from, to: from + 1, via: Via::Inside });
            }
        }
        edges.sort_unstable();
        Self { edges, ..machine }
    }

    pub fn row(&self, id: u32) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    pub fn block(&self, row: u32) -> &MappedBlock {
        &self.blocks[row as usize]
    }

    /// Rows of [`Self::edges`].
    pub fn edges_from(&self, row: u32) -> Range<usize> {
        self.edges.partition_point(|edge| edge.from < row)..self.edges.partition_point(|edge| edge.from <= row)
    }

    pub fn edge(&self, from: u32, to: u32) -> Option<usize> {
        let row = self.edges.partition_point(|edge| (edge.from, edge.to) < (from, to));
        self.edges.get(row).filter(|edge| (edge.from, edge.to) == (from, to)).map(|_| row)
    }

    /// The block that holds this address.
    pub fn holding(&self, address: u64) -> Option<u32> {
        let after = self.by_address.partition_point(|&row| self.block(row).address <= address);
        let row = *self.by_address[..after].last()?;
        (address - self.block(row).address < self.block(row).size.into()).then_some(row)
    }

    /// The block that a jump to this address enters, past any padding. `None` for a jump within a block.
    fn entered_at(&self, address: u64) -> Option<u32> {
        let is_within = self.holding(address).is_some_and(|row| self.block(row).address != address);
        let next = self.by_address.partition_point(|&row| self.block(row).address < address);
        if is_within { None } else { self.by_address.get(next).copied() }
    }

    fn edges_out_of(
        &self,
        binary: &Binary,
        function: FuncId,
        cfg: &Cfg,
        (index, block): (u32, &Block),
        edges: &mut Vec<MachineEdge>,
    ) {
        let start = binary.function(function).address;
        let holding = |offset: u32| self.holding(start + u64::from(offset));
        let mut add = |from: Option<u32>, target: u64, via| {
            edges.extend(from.zip(self.entered_at(target)).map(|(from, to)| MachineEdge { from, to, via }));
        };
        let instructions = cfg.instructions_in(block);
        let last = instructions.iter().rev().find_map(|instruction| holding(instruction.offset));
        for row in block.edges.clone() {
            // A BOLT block may end in a conditional jump and a plain one that is a block of its own to the compiler.
            let is_taken = matches!(block.exit, Exit::Branch(_)) && row + 2 == block.edges.end;
            let jump = instructions.iter().find(|instruction| is_taken && instruction.role == Role::Jump);
            let target = start + u64::from(cfg.blocks[cfg.edges[row as usize] as usize].offset);
            add(jump.map_or(last, |jump| holding(jump.offset)), target, Via::Edge { function, row });
        }
        for site in cfg.calls_in(block).iter().filter(|site| site.is_tail && self.pieces.len() > 1) {
            let Callee::Direct { function: piece, entry } = site.callee else { continue };
            if !self.pieces.contains(&piece) {
                continue;
            }
            let blocks = binary.cfg(piece).map_or(&[][..], |cfg| &cfg.blocks);
            if let Some(target) = blocks.iter().find(|block| block.entry == Some(entry)) {
                let via = Via::TailCall { function, block: index, offset: site.offset };
                add(
                    holding(block.offset + site.offset),
                    binary.function(piece).address + u64::from(target.offset),
                    via,
                );
            }
        }
    }

    /// A BOLT profile's counts on these blocks and edges.
    pub fn counts(&self, profile: &Accepted) -> FlowCounts {
        let given = |function: FuncId| profile.function(function)?.counts.as_ref();
        let count = |edge: &MachineEdge| match edge.via {
            Via::Edge { function, row } => Some(given(function)?.edges[row as usize]),
            Via::TailCall { function, block, offset } => {
                given(function)?.calls_in(block).iter().find(|call| call.offset == offset).map(|call| call.count)
            }
            Via::Inside => None,
        };
        let edges: Vec<_> = self.edges.iter().map(|edge| count(edge).unwrap_or(0)).collect();
        let mut counts = FlowCounts { blocks: vec![0; self.blocks.len()], edges };
        for (edge, &count) in self.edges.iter().zip(&counts.edges) {
            counts.blocks[edge.to as usize] = counts.blocks[edge.to as usize].saturating_add(count);
        }
        let mut previous_home = None;
        for (row, &home) in self.homes.iter().enumerate() {
            if self.blocks[row].size > 0 && std::mem::replace(&mut previous_home, home) != home {
                let own = home.and_then(|(function, block)| Some(given(function)?.blocks[block as usize]));
                counts.blocks[row] = counts.blocks[row].max(own.unwrap_or(0));
            }
            let out = self.edges_from(row as u32);
            if let Some(inside) = out.clone().find(|&edge| self.edges[edge].via == Via::Inside) {
                let left = counts.edges[out].iter().fold(counts.blocks[row], |left, &count| left.saturating_sub(count));
                counts.edges[inside] = left;
                counts.blocks[row + 1] = counts.blocks[row + 1].saturating_add(left);
            }
        }
        counts
    }

    /// These blocks, of which the first stays first, and the edges among them that ran.
    pub fn flow(&self, counts: &FlowCounts, members: &[u32]) -> Flow {
        let index: FxHashMap<u32, u32> = members.iter().copied().zip(0..).collect();
        let mut flow = Flow::default();
        for (from, &row) in (0..).zip(members) {
            flow.blocks.push(FlowBlock { size: self.block(row).size, count: counts.blocks[row as usize] });
            for edge in self.edges_from(row).filter(|&edge| counts.edges[edge] > 0) {
                let Some(&to) = index.get(&self.edges[edge].to) else { continue };
                let count = self.fall_through_weight(counts, edge);
                match flow.edges.last_mut().filter(|last| (last.from, last.to) == (from, to)) {
                    Some(parallel) => parallel.count = parallel.count.saturating_add(count),
                    None => flow.edges.push(FlowEdge { from, to, count }),
                }
            }
        }
        flow
    }

    /// An indirect jump is taken wherever its target lies, so there it is worth only what Ext-TSP gives nearness.
    pub fn fall_through_weight(&self, counts: &FlowCounts, edge: usize) -> u64 {
        let is_indirect = self.block(self.edges[edge].from).has_indirect_branch;
        if is_indirect { counts.edges[edge].div_ceil(10) } else { counts.edges[edge] }
    }

    /// A `g` line. It has cold blocks too, which LLVM's own matcher would otherwise count as unmatched.
    pub fn count_line(&self, counts: &FlowCounts) -> Vec<BlockCount> {
        let value = |row: u32| {
            let mut successors = Vec::<(_, u64)>::new();
            for edge in self.edges_from(row) {
                let target = self.block(self.edges[edge].to).id.into();
                match successors.last_mut().filter(|(last, _)| *last == target) {
                    Some((_, count)) => *count = count.saturating_add(counts.edges[edge]),
                    None => successors.push((target, counts.edges[edge])),
                }
            }
            BlockCount { block: self.block(row).id.into(), count: counts.blocks[row as usize], successors }
        };
        self.originals().map(value).collect()
    }

    /// An `h` line; empty unless the binary was built with block hashes.
    pub fn hash_line(&self) -> Vec<(u32, u64)> {
        self.originals().filter_map(|row| Some((self.block(row).id, self.block(row).hash?))).collect()
    }

    /// Whether the binary was built with clone paths for this function.
    pub fn has_clones(&self) -> bool {
        self.by_id.len() < self.blocks.len()
    }

    /// The first block with each id.
    pub fn originals(&self) -> impl Iterator<Item = u32> {
        (0..self.blocks.len() as u32).filter(|&row| self.row(self.block(row).id) == Some(row))
    }
}
