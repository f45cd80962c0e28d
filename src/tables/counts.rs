//! A profile's counts in columns: one row for each listed block, with its edges and calls as lists.

use rayon::prelude::*;

use crate::binary::BlockHash;
use crate::profile::{Call, Edge, Kind, Profile, Unused};
use crate::support::{Column, Id, Ragged};

/// Instrumented profiles have under 0.1% of their blocks out of balance, and sampled ones over half.
const SAMPLED_ABOVE: f64 = 0.3;
const FUNCTIONS_ASKED: usize = 256;

/// How counts were taken, which says how far each can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Flow is conserved, and a zero means never.
    Exact,
    /// Each count is noisy, and a zero beside small counts proves little.
    SampledBranches,
    /// Counts for blocks, none for edges.
    SampledBlocks,
}

pub struct Counts<'a, Function> {
    pub kind: Kind,
    pub entries: Column<Function, u64>,
    pub external_entries: Column<Function, u64>,
    /// A block's row in the columns below is its place among these values.
    index: Ragged<Function, u32>,
    instructions: Vec<u32>,
    hash: Vec<BlockHash>,
    count: Vec<u64>,
    samples: Vec<u64>,
    unused: Vec<&'a Unused>,
    successors: Ragged<u32, Edge>,
    calls: Ragged<u32, Call>,
}

/// One row. The fields are those of [`crate::profile::BlockProfile`].
#[derive(Clone, Copy)]
pub struct BlockCounts<'a> {
    pub index: u32,
    pub instructions: u32,
    pub hash: BlockHash,
    pub count: u64,
    pub samples: u64,
    pub unused: &'a Unused,
    pub successors: &'a [Edge],
    pub calls: &'a [Call],
}

impl<'a, Function: Id> Counts<'a, Function> {
    pub fn of(profile: &'a Profile) -> Self {
        let rows = profile.functions.iter().map(|function| function.blocks.len()).sum();
        let mut counts = Self {
            kind: profile.header.kind,
            entries: profile.functions.iter().map(|function| function.entries).collect(),
            external_entries: profile.functions.iter().map(|function| function.external_entries).collect(),
            index: Ragged::with_capacity(profile.functions.len(), rows),
            instructions: Vec::with_capacity(rows),
            hash: Vec::with_capacity(rows),
            count: Vec::with_capacity(rows),
            samples: Vec::with_capacity(rows),
            unused: Vec::with_capacity(rows),
            successors: Ragged::with_capacity(rows, 2 * rows),
            calls: Ragged::with_capacity(rows, rows),
        };
        for function in &profile.functions {
            counts.index.push(function.blocks.iter().map(|block| block.index));
            for block in &function.blocks {
                counts.instructions.push(block.instructions);
                counts.hash.push(block.hash);
                counts.count.push(block.count);
                counts.samples.push(block.samples);
                counts.unused.push(&block.unused);
                counts.successors.push(block.successors.iter().copied());
                counts.calls.push(block.calls.iter().copied());
                counts.calls.of_mut(counts.hash.len() as u32 - 1).sort_by_key(|call| call.offset);
            }
        }
        counts
    }

    /// By rising index.
    pub fn blocks(
        &self,
        function: Function,
    ) -> impl DoubleEndedIterator<Item = BlockCounts<'_>> + ExactSizeIterator + Clone {
        self.index.span(function).map(|row| BlockCounts {
            index: self.index.values()[row],
            instructions: self.instructions[row],
            hash: self.hash[row],
            count: self.count[row],
            samples: self.samples[row],
            unused: self.unused[row],
            successors: self.successors.of(row as u32),
            calls: self.calls.of(row as u32),
        })
    }

    pub fn indices(&self, function: Function) -> &[u32] {
        self.index.of(function)
    }

    pub fn calls(&self, function: Function) -> impl Iterator<Item = &Call> {
        self.index.span(function).flat_map(|row| self.calls.of(row as u32))
    }

    pub fn all_calls(&self) -> &[Call] {
        self.calls.values()
    }

    /// How often each listed block ran: the highest of its own count, its edges in and its edges out.
    pub fn runs(&self, function: Function) -> Vec<u64> {
        let runs =
            |(block, inflow): (BlockCounts, u64)| block.count.max(block.samples).max(inflow).max(block.outflow());
        self.blocks(function).zip(self.inflows(function)).map(runs).collect()
    }

    fn inflows(&self, function: Function) -> Vec<u64> {
        let indices = self.indices(function);
        let mut inflows = vec![0; indices.len()];
        for edge in self.blocks(function).flat_map(|block| block.successors).filter(|edge| edge.count > 0) {
            if let Ok(target) = indices.binary_search(&edge.target) {
                inflows[target] += edge.count;
            }
        }
        inflows
    }

    /// Whether a function was entered but none of its branches recorded, as instrumentation leaves one that it cannot
    /// rewrite. Its edges are unknown, not cold.
    pub fn is_entry_only(&self, function: Function, block_count: u32) -> bool {
        let mut blocks = self.blocks(function);
        let has_branches = block_count != 1 && blocks.clone().next().is_none_or(|entry| !entry.successors.is_empty());
        has_branches && blocks.all(|block| block.weight() == 0)
    }

    pub fn counting(&self) -> Counting {
        if self.kind == Kind::Samples {
            return Counting::SampledBlocks;
        }
        let asked = self.entries.par_ids().step_by(1 + self.entries.len() / FUNCTIONS_ASKED);
        let tallies = asked.map(|function| self.inner_and_unbalanced(function));
        let (inner, unbalanced) = tallies.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        if unbalanced as f64 > SAMPLED_ABOVE * inner as f64 { Counting::SampledBranches } else { Counting::Exact }
    }

    /// How many blocks lie between the entry and the exits, and how many of those give out another count than they take.
    fn inner_and_unbalanced(&self, function: Function) -> (usize, usize) {
        let blocks = self.blocks(function).zip(self.inflows(function));
        let inner = blocks.filter(|(block, _)| block.index != 0 && !block.successors.is_empty());
        // A repair's own rounding leaves blocks out by a count or so in thousands.
        inner.fold((0, 0), |(all, off), (block, inflow)| {
            (all + 1, off + usize::from(inflow.abs_diff(block.outflow()) > inflow / 1000))
        })
    }
}

impl<'a> BlockCounts<'a> {
    pub fn weight(&self) -> u64 {
        crate::profile::block_weight(self.samples, self.successors, self.calls)
    }

    /// The targets of each call site.
    pub fn call_sites(&self) -> impl Iterator<Item = &'a [Call]> + Clone + use<'a> {
        self.calls.chunk_by(|a, b| a.offset == b.offset)
    }

    fn outflow(&self) -> u64 {
        self.successors.iter().map(|edge| edge.count).sum()
    }
}
