//! Reads source counts back onto the functions of another build.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build::Graphs;
use super::contexts::{Context, InlinedCalls};
use super::counts::SourceCounts;
use super::drift::{Aligner, LineTable, Origin};
use super::features::Described;
use super::graph::{Line, Part, SourceGraph};
use super::reading::{BlockReading, Reading};
use super::{odds, runs};
use crate::binary::{Binary, FuncId};

/// Can be shared between threads. A function's reading does not depend on which others were read.
pub struct SourceReader<'a> {
    graphs: Graphs<'a>,
    aligned: Aligned<'a>,
}

/// The lines of the expected functions, aligned with the old ones.
pub(super) struct Aligned<'a> {
    counts: &'a SourceCounts,
    aligner: Aligner<'a>,
    lines: LineTable,
    origins: Vec<Option<Origin>>,
    inlined: InlinedCalls,
    /// By the callee's name, how often the old code made the calls that it had inlined and the new code has not, less
    /// how often it made those for which it is the other way round.
    gained_calls: FxHashMap<u32, f64>,
}

/// A new function that is being read.
pub(super) struct Target<'a> {
    pub counts: &'a SourceCounts,
    pub code: Described,
    /// By site.
    pub certainties: Vec<f32>,
    inlined: &'a InlinedCalls,
    contexts: Vec<[OnceCell<Context>; 2]>,
}

impl<'a> SourceReader<'a> {
    /// `expected` are the functions of `new` that are likely to run, such as the matches of those that ran. Their lines
    /// are aligned together, which is surer than one function at a time, and they tell which calls are inlined now.
    pub fn new(counts: &'a SourceCounts, new: &'a Binary, expected: &[FuncId]) -> Self {
        let graphs = Graphs::new(new);
        let expected: Vec<SourceGraph> = expected.par_iter().filter_map(|&id| graphs.of(id)).collect();
        Self { graphs, aligned: Aligned::new(counts, &expected.iter().collect::<Vec<_>>()) }
    }

    /// [`Reading::entries`] alone, which costs much less.
    pub fn entries(&self, id: FuncId) -> Option<f64> {
        self.aligned.entries(&self.aligned.target(self.graphs.of(id)?))
    }

    /// For any function, expected or not. `None` if it has no CFG or no lines.
    pub fn read(&self, id: FuncId) -> Option<Reading> {
        let cfg = self.graphs.binary.any_cfg(id)?;
        let mut reading = self.aligned.read(self.graphs.of(id)?);
        reading.blocks.truncate(cfg.blocks.len());
        for (block, read) in cfg.blocks.iter().zip(&mut reading.blocks) {
            if let Some(odds) = &mut read.odds {
                odds.probabilities.truncate(block.edges.len());
            }
        }
        Some(reading)
    }
}

impl<'a> Aligned<'a> {
    pub fn new(counts: &'a SourceCounts, expected: &[&SourceGraph]) -> Self {
        let (aligner, lines) = (Aligner::new(&counts.lines), LineTable::of(expected));
        let origins = aligner.align(&lines);
        let inlined_calls = |graph: &&SourceGraph| {
            let calls = graph.sites.iter().filter_map(|site| Some((site.caller?, site.line.scope.name)));
            let mut calls: Vec<_> = calls.collect();
            calls.dedup();
            let old_line = |site: u32| Some(origins[lines.row(graph.sites[site as usize].line)? as usize]?.row);
            calls.into_iter().filter_map(|(site, callee)| Some((old_line(site)?, callee))).collect::<Vec<_>>()
        };
        let inlined: InlinedCalls = expected.par_iter().flat_map_iter(inlined_calls).collect();
        let gained_calls = runs::gained_calls(counts, &inlined);
        Self { counts, aligner, lines, origins, inlined, gained_calls }
    }

    pub fn read(&self, graph: SourceGraph) -> Reading {
        let target = self.target(graph);
        let entries = self.entries(&target);
        let counts = runs::Counter::new(&target, entries).blocks();
        let odds = odds::of_branches(&target, &counts);
        Reading {
            entries,
            blocks: counts.into_iter().zip(odds).map(|(count, odds)| BlockReading { count, odds }).collect(),
        }
    }

    pub fn entries(&self, target: &Target) -> Option<f64> {
        runs::entries(target, &self.gained_calls)
    }

    /// For a line of the expected functions.
    pub fn origin(&self, line: Line) -> Option<Origin> {
        self.origins[self.lines.row(line)? as usize]
    }

    pub fn target(&self, graph: SourceGraph) -> Target<'_> {
        let origins = self.origins_of(&graph);
        Target {
            counts: self.counts,
            certainties: origins.iter().map(|origin| origin.map_or(0.0, |origin| origin.certainty)).collect(),
            code: Described::new(graph, origins.iter().map(|origin| origin.map(|origin| origin.row)).collect()),
            inlined: &self.inlined,
            contexts: origins.iter().map(|_| Default::default()).collect(),
        }
    }

    /// By site.
    fn origins_of(&self, graph: &SourceGraph) -> Vec<Option<Origin>> {
        let own = OnceCell::new();
        let origin = |line: Line| {
            if let Some(row) = self.lines.row(line) {
                return self.origins[row as usize];
            }
            let (lines, origins) = own.get_or_init(|| {
                let lines = LineTable::of(&[graph]);
                let origins = self.aligner.align(&lines);
                (lines, origins)
            });
            origins[lines.row(line)? as usize]
        };
        let mut has_code = vec![false; graph.sites.len()];
        for site in graph.steps.iter().filter_map(|step| step.site) {
            has_code[site as usize] = true;
        }
        graph
            .sites
            .iter()
            .zip(has_code)
            .map(|(site, has_code)| if has_code { origin(site.line) } else { None })
            .collect()
    }
}

impl Target<'_> {
    pub fn context(&self, site: u32, must_have_run: bool) -> &Context {
        self.contexts[site as usize][usize::from(must_have_run)]
            .get_or_init(|| Context::of(self.counts, self.inlined, &self.code, site, must_have_run))
    }

    /// The sites of a node's work that the old code has too, in the order of its instructions.
    pub fn known_sites(&self, node: u32) -> impl DoubleEndedIterator<Item = u32> {
        let steps = self.code.graph.steps_of(node).iter();
        let sites =
            steps.filter(|step| !matches!(step.part, Part::Copy | Part::InlinedCall)).filter_map(|step| step.site);
        sites.filter(|&site| self.code.lines[site as usize].is_some())
    }

    /// The sites that a node's test is written on, the most telling first.
    pub fn test_sites(&self, node: u32) -> Vec<u32> {
        let compare = self.code.graph.steps_of(node).iter().find(|step| step.part == Part::Compare);
        let compare = compare.and_then(|step| step.site).filter(|&site| self.code.lines[site as usize].is_some());
        let mut last_first = self.known_sites(node).rev();
        let mut sites = Vec::new();
        for site in last_first.next().into_iter().chain(compare).chain(last_first.take(3)) {
            if !sites.contains(&site) {
                sites.push(site);
            }
        }
        sites
    }
}
