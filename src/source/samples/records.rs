//! Sample records and machine code as graphs of one kind, so that their lines can be aligned.
//!
//! A line's number is its offset plus 1, and its column is its discriminator. A scope's file is the function's whole
//! name, so that a function whose parameters have changed is still found by its plain name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::locations;
use crate::binary::{FuncId, Lines};
use crate::profile::llvm_sample::{Location, Record};
use crate::source::build::Graphs;
use crate::source::flow::Flow;
use crate::source::graph::{self, Line, Node, Part, Scope, Site, SourceGraph, Step, Symbol};

fn scope(name: &str) -> Scope {
    Scope { name: graph::plain_name(name), file: Symbol::of(name).stable as u32 }
}

pub fn number(location: Location) -> u32 {
    u32::from(location.offset) + 1
}

/// With how many rounds of a loop each block's run stands for. `None` without a CFG or first lines.
pub fn of_function(graphs: &Graphs, id: FuncId) -> Option<(SourceGraph, Vec<u32>)> {
    let original = graphs.binary.lines(id).filter(|lines| lines.frames[0].first_line != 0)?;
    let cfg = graphs.binary.any_cfg(id)?;
    let lines = restated(&original);
    let mut graph = graphs.with_lines(id, &lines)?;
    graph.symbol = Symbol::of(&original.frames[0].name);
    let first_lines: FxHashMap<u32, u32> = original
        .frames
        .iter()
        .zip(&lines.frames)
        .map(|(own, restated)| (restated.plain_name as u32, own.first_line))
        .collect();
    for step in &mut graph.steps {
        let is_line_zero = |line: Line| (line.number - 1).wrapping_add(first_lines[&line.scope.name]) as u16 == 0;
        let part = match step.part {
            Part::InlinedCall | Part::Copy => step.part,
            // Line 0 has the count of its hottest instruction anywhere in the function, which is only a bound.
            _ if step.site.is_some_and(|site| is_line_zero(graph.sites[site as usize].line)) => Part::Copy,
            _ => Part::Work,
        };
        *step = Step { part, field: None, constant: None, ..*step };
    }
    let duplication = |block| {
        let rows = cfg.instructions_in(block).iter().map(|each| locations::row_at(&original, each.offset));
        rows.map(locations::duplication).max().unwrap_or(1)
    };
    Some((graph, cfg.blocks.iter().map(duplication).collect()))
}

fn restated(original: &Lines) -> Lines {
    let mut known: FxHashMap<&str, Scope> = FxHashMap::default();
    let frames = original.frames.iter();
    let scopes: Vec<Scope> =
        frames.map(|frame| *known.entry(&frame.name).or_insert_with(|| scope(&frame.name))).collect();
    let mut lines = original.clone();
    for (frame, own) in lines.frames.iter_mut().zip(&scopes) {
        frame.plain_name = own.name.into();
        if let (Some(call), Some(parent)) = (locations::of_call(original, frame), frame.parent) {
            frame.call_file = scopes[parent as usize].file.into();
            (frame.call_line, frame.call_column) = (number(call), call.discriminator);
        }
    }
    for row in &mut lines.rows {
        let location = locations::of_row(original, row);
        (row.file, row.line, row.column) =
            (scopes[row.frame as usize].file.into(), number(location), location.discriminator);
    }
    lines
}

/// A record has no edges. Each location, call target and inlined call is a node, and each node leads to the next, so
/// that the nodes of a line count as parts of it and not as copies.
#[derive(Default)]
pub struct Recorded {
    pub graph: SourceGraph,
    pub flow: Flow,
    /// By node, the whole name of a call's target.
    pub targets: Vec<Option<Arc<str>>>,
}

impl Recorded {
    pub fn of(name: &str, record: &Record) -> Self {
        let mut recorded = Self::default();
        (recorded.graph.name, recorded.graph.symbol) = (graph::plain_name(name), Symbol::of(name));
        // Head samples are branches to the function, of which a clock profile has none.
        let entries = if record.head > 0 { record.head } else { first_count(record) };
        (recorded.flow.entries, recorded.flow.is_counted) = (entries as f64, true);
        recorded.add_record(scope(name), record, None, 0);
        recorded.graph.steps.push(Step::default());
        recorded.add_node(0, None, false);
        recorded
    }

    fn add_record(&mut self, own: Scope, record: &Record, caller: Option<u32>, call_column: u32) {
        let mut sites: FxHashMap<u32, u32> = FxHashMap::default();
        let mut step_at = |graph: &mut SourceGraph, location: Location, part, callee| {
            let site = *sites.entry(number(location)).or_insert_with(|| {
                graph.sites.push(Site { line: Line { scope: own, number: number(location) }, caller, call_column });
                graph.sites.len() as u32 - 1
            });
            graph.steps.push(Step {
                site: Some(site),
                column: location.discriminator,
                part,
                callee,
                ..Step::default()
            });
            site
        };
        for (&location, line) in &record.lines {
            step_at(&mut self.graph, location, Part::Work, None);
            self.add_node(line.count, None, true);
            for (callee, &count) in &line.calls {
                step_at(&mut self.graph, location, Part::Work, Some(graph::plain_name(callee)));
                self.add_node(count, Some(callee.clone()), true);
            }
        }
        for ((location, callee), inlined) in &record.inlined {
            let inner = scope(callee);
            let site = step_at(&mut self.graph, *location, Part::InlinedCall, Some(inner.name));
            self.add_node(first_count(inlined), None, true);
            self.add_record(inner, inlined, Some(site), location.discriminator);
        }
    }

    /// For the last step.
    fn add_node(&mut self, count: u64, target: Option<Arc<str>>, has_next: bool) {
        let row = self.graph.nodes.len() as u32;
        if has_next {
            self.graph.edges.push(row + 1);
            self.flow.edges.push(0.0);
        }
        let edges = row..self.graph.edges.len() as u32;
        self.graph.nodes.push(Node { steps: row..row + 1, edges, is_entry: row == 0, ..Node::default() });
        self.flow.nodes.push(count as f64);
        self.targets.push(target);
    }
}

/// The count of the first line, which stands for that of the calls.
fn first_count(record: &Record) -> u64 {
    let line = record.lines.first_key_value().map(|(location, line)| (*location, line.count));
    let call = record.inlined.first_key_value().map(|((location, _), inlined)| (*location, first_count(inlined)));
    line.into_iter().chain(call).min_by_key(|&(location, _)| location).map_or(0, |(_, count)| count)
}
