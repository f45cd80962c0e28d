//! A function of the old binary, with the counts that its entry gives or implies.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::binary::{Binary, Callee, FuncId};
use crate::propeller::machine::{FlowCounts, Machine};
use crate::propeller::model::Entry;

/// A function of the old binary and the entry that applied to it.
pub struct OldFunction<'a> {
    pub machine: Machine<'a>,
    pub entry: &'a Entry,
    /// Of the entry in the file.
    pub index: usize,
    pub counts: FlowCounts,
}

impl<'a> OldFunction<'a> {
    pub fn new(machine: Machine<'a>, entry: &'a Entry, index: usize) -> Self {
        Self { counts: counts_of(&machine, entry), machine, entry, index }
    }

    /// Whether the entry names a block that the function lacks, and so was made for other code.
    pub fn is_of_other_code(&self) -> bool {
        self.entry.listed_blocks().any(|block| self.machine.row(block.base).is_none())
    }

    /// The targets of the direct calls in the blocks that ran.
    pub fn hot_callees(&self, old: &Binary) -> Vec<FuncId> {
        let mut callees = Vec::new();
        for (piece, cfg) in self.machine.pieces.iter().filter_map(|&piece| Some((old.function(piece), old.cfg(piece)?)))
        {
            for (block, site) in
                cfg.blocks.iter().flat_map(|block| cfg.calls_in(block).iter().map(move |site| (block, site)))
            {
                let row = self.machine.holding(piece.address + u64::from(block.offset + site.offset));
                if let (Callee::Direct { function, .. }, Some(row)) = (site.callee, row)
                    && self.counts.blocks[row as usize] > 0
                {
                    callees.push(function);
                }
            }
        }
        callees
    }
}

/// How often a function without counts is taken to run: enough to keep unlikely blocks above zero.
pub const ENTRIES: f64 = 100_000.0;
/// Odds of a successor that the old layout put next, that it put earlier (a loop), and of any other listed one.
const ODDS: [f64; 3] = [4.0, 3.0, 1.0];
const SWEEPS: usize = 24;

/// The entry's own counts, or else counts that would have led to its clusters. No block that it names is left at zero.
fn counts_of(machine: &Machine, entry: &Entry) -> FlowCounts {
    let mut listed: Vec<_> = entry.listed_blocks().filter_map(|block| machine.row(block.base)).collect();
    let mut counts = FlowCounts { blocks: vec![0; machine.blocks.len()], edges: vec![0; machine.edges.len()] };
    if entry.has_counts() {
        add_given(machine, entry, &mut counts);
    } else {
        add_plausible(machine, &listed, &mut counts);
    }
    listed.extend(entry.clone_paths.iter().flatten().filter_map(|&id| machine.row(id)).chain([0]));
    for row in listed {
        counts.blocks[row as usize] = counts.blocks[row as usize].max(1);
    }
    counts
}

fn add_given(machine: &Machine, entry: &Entry, counts: &mut FlowCounts) {
    let mut seen = FxHashSet::default();
    // A later value replaces an earlier one, and a copy's counts go to its original.
    for value in entry.counts.iter().rev().filter(|value| seen.insert(value.block)) {
        let Some(from) = machine.row(value.block.base) else { continue };
        counts.blocks[from as usize] = counts.blocks[from as usize].saturating_add(value.count);
        for &(target, count) in &value.successors {
            if let Some(edge) = machine.row(target.base).and_then(|to| machine.edge(from, to)) {
                counts.edges[edge] = counts.edges[edge].saturating_add(count);
            }
        }
    }
}

fn add_plausible(machine: &Machine, listed: &[u32], counts: &mut FlowCounts) {
    let neighbours: FxHashSet<_> = listed.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let position: FxHashMap<u32, usize> = listed.iter().copied().zip(0..listed.len()).rev().collect();
    let mut incoming = vec![Vec::new(); machine.blocks.len()];
    for (&from, place) in &position {
        let odds = |edge: usize| match (machine.edges[edge].to, position.get(&machine.edges[edge].to)) {
            (_, None) => 0.0,
            (to, _) if neighbours.contains(&(from, to)) => ODDS[0],
            (_, Some(target)) if target <= place => ODDS[1],
            _ => ODDS[2],
        };
        let total: f64 = machine.edges_from(from).map(odds).sum();
        for edge in machine.edges_from(from).filter(|&edge| odds(edge) > 0.0) {
            incoming[machine.edges[edge].to as usize].push((edge, from as usize, odds(edge) / total));
        }
    }
    let mut runs = vec![0.0; machine.blocks.len()];
    for row in std::iter::repeat_n(listed, SWEEPS).flatten().map(|&row| row as usize) {
        // A listed block that no edge leads to is a landing pad or the target of an indirect jump.
        let from_outside = if row == 0 {
            ENTRIES
        } else if incoming[row].is_empty() {
            ENTRIES / 10.0
        } else {
            0.0
        };
        runs[row] = from_outside + incoming[row].iter().map(|&(_, from, share)| runs[from] * share).sum::<f64>();
    }
    for (row, edges) in incoming.iter().enumerate() {
        counts.blocks[row] = runs[row].ceil() as u64;
        for &(edge, from, share) in edges {
            counts.edges[edge] = (runs[from] * share).ceil() as u64;
        }
    }
}
