//! Old counts through source lines and inline chains, for the functions that machine code leaves in doubt.

use std::cell::OnceCell;

use super::gather::Sources;
use crate::binary::FuncId;
use crate::source::{BlockReading, Reading, SourceCounts, SourceReader};
use crate::support::Problem;
use crate::tables::*;

/// Reading the source costs more than all else, so it is done at all only if this share of the profile's weight is in
/// doubt, and for a function only if this share is in doubt there.
const LEAST_TOTAL_DOUBT: f64 = 0.035;
const LEAST_DOUBT: f64 = 1e-4;
/// Beyond this share, the old weight says little of which new functions are hot.
const ALL_IN_DOUBT: f64 = 0.25;

/// The share of the profile's weight whose blocks were found, each by the confidence in it.
pub fn share_aligned(old: &OldFunctions, transfers: &[Transfer], all: &[Alignment]) -> f64 {
    let own = transfers.iter().zip(all).filter(|(transfer, _)| transfer.clone_share.is_none());
    own.map(|(transfer, alignment)| share_found(old, transfer, alignment)).sum()
}

fn share_found(old: &OldFunctions, transfer: &Transfer, alignment: &Alignment) -> f64 {
    let quality = if old.is_entry_only(transfer.old) { 0.0 } else { f64::from(alignment.quality()) };
    quality * old.weight[transfer.old] / old.total_weight.max(1.0)
}

/// For a repair that was given the old binary and read no source, if much of the weight was not `aligned`.
pub fn lack_of_lines(old: &OldFunctions, aligned: f64) -> Option<Problem> {
    let cause =
        "much of its code has changed and it has no line tables, so counts follow only calls, constants and strings";
    let problem = Problem::new("no_line_tables", cause, "build both releases with -g1 or more, or give --debug-dir");
    old.binary.filter(|_| 1.0 - aligned > ALL_IN_DOUBT).map(|binary| problem.in_file(binary.path()))
}

pub struct SourceLines<'a> {
    reader: SourceReader<'a>,
    /// Sorted.
    doubtful: Vec<FuncId>,
}

impl<'a> SourceLines<'a> {
    /// The old counts by line and the functions to read them onto, unless they would add nothing.
    pub fn prepare(
        old: &OldFunctions,
        transfers: &[Transfer],
        all: &[Alignment],
        sure: f64,
    ) -> Option<(SourceCounts, Vec<FuncId>)> {
        let binary = old.binary?;
        let changed = transfers.iter().zip(all).filter(|(_, alignment)| matches!(alignment, Alignment::Changed(_)));
        let doubt = |(transfer, alignment): (&Transfer, _)| {
            (
                FuncId::from(transfer.new),
                old.weight[transfer.old] / old.total_weight - share_found(old, transfer, alignment),
            )
        };
        let mut doubts: Vec<_> = changed.map(doubt).collect();
        if 1.0 - sure < LEAST_TOTAL_DOUBT {
            return None;
        }
        doubts.retain(|&(_, doubt)| doubt >= LEAST_DOUBT || 1.0 - sure > ALL_IN_DOUBT);
        let doubtful = crate::support::sorted_set(doubts.into_iter().map(|(function, _)| function).collect());
        Some((SourceCounts::new(binary, old.profile), doubtful)).filter(|(counts, _)| !counts.is_empty())
    }

    pub fn new((counts, doubtful): &'a (SourceCounts, Vec<FuncId>), new: &NewFunctions<'a>) -> Self {
        Self { reader: SourceReader::new(counts, new.binary, doubtful), doubtful: doubtful.clone() }
    }

    /// How often a function is called now, by the old calls to it, inlined or not.
    pub fn entries(&self, function: NewFn) -> Option<f64> {
        self.reader.entries(function.into())
    }

    /// `is_new` is for a function that has no old counterpart of its own.
    fn read(&self, function: NewFn, is_new: bool) -> Option<Reading> {
        if is_new || self.doubtful.binary_search(&function.into()).is_ok() {
            self.reader.read(function.into())
        } else {
            None
        }
    }
}

/// What the source lines say of one graph. Each of its functions is read when it is first asked about.
pub struct Readings<'a> {
    sources: &'a Sources<'a>,
    graph: &'a FlowGraph<'a, New>,
    is_guess: bool,
    by_instance: Vec<OnceCell<Option<Reading>>>,
}

impl<'a> Readings<'a> {
    pub fn new(sources: &'a Sources, map: &'a BlockMap) -> Self {
        let (graph, is_guess) = (&map.new, map.old.nodes.is_empty());
        Self { sources, graph, is_guess, by_instance: graph.instances.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn of(&self, node: NewNode) -> Option<&BlockReading> {
        let (lines, own) = (self.sources.lines.as_ref()?, &self.graph.nodes[node]);
        let function = self.graph.instance_of(node).function;
        let read = || lines.read(function, self.is_guess || self.sources.prior.history[function].is_none());
        self.by_instance[own.instance as usize].get_or_init(read).as_ref()?.blocks.get(own.block as usize)
    }

    /// How often a block's lines ran, shared among its copies.
    pub fn runs(&self, node: NewNode) -> Option<Observation> {
        let (count, weights) = (self.of(node)?.count?, &self.sources.model.lines);
        let doubts = [
            (!count.shares_context, weights.other_context),
            (count.copies > 1, weights.copied),
            (count.runs == 0.0, weights.cold),
        ];
        let doubt: f32 = doubts.into_iter().filter_map(|(holds, factor)| holds.then_some(factor)).product();
        let confidence = weights.per_agreement * count.agreement * doubt;
        Some(Observation { count: count.runs / f64::from(count.copies), confidence })
    }

    /// Whether they have given any branch of the graph's own function its odds.
    pub fn have_spoken(&self) -> bool {
        let reading = self.by_instance[0].get().and_then(Option::as_ref);
        reading.is_some_and(|reading| reading.blocks.iter().any(|block| block.odds.is_some()))
    }
}
