//! Functions written out by hand, one block to a line.

use crate::source::flow::Flow;
use crate::source::graph::{Line, Node, Part, Scope, Site, SourceGraph, Step, Symbol, plain_name as name};
use crate::source::reader::Aligned;
use crate::source::{Reading, SourceCounts};

/// A block is `STEP... -> SUCCESSOR[xCOUNT]...`, and a step `[FUNCTION.LINE<]...LINE[:COLUMN][#CONSTANT][@CALLEE]`, with
/// the innermost inlined function first. The last step of a block with several successors is its branch.
pub fn function(own: &str, entries: u32, text: &str) -> (SourceGraph, Flow) {
    let mut graph = SourceGraph { name: name(own), symbol: Symbol::of(own), ..SourceGraph::default() };
    let mut flow = Flow { entries: entries.into(), is_counted: true, ..Flow::default() };
    for block in text.trim().lines() {
        let (steps, edges) = block.split_once("->").unwrap_or((block, ""));
        let (first_step, first_edge) = (graph.steps.len() as u32, graph.edges.len() as u32);
        for edge in edges.split_whitespace() {
            let (target, count) = edge.split_once('x').unwrap_or((edge, "0"));
            graph.edges.push(target.parse().unwrap());
            flow.edges.push(count.parse().unwrap());
        }
        for step in steps.split_whitespace() {
            add_step(&mut graph, step);
        }
        let edges = first_edge..graph.edges.len() as u32;
        if edges.len() > 1 {
            graph.steps.last_mut().unwrap().part = Part::Branch;
        }
        let (steps, is_entry) = (first_step..graph.steps.len() as u32, graph.nodes.is_empty());
        graph.nodes.push(Node { steps, edges, is_entry, ..Node::default() });
    }
    flow.nodes = vec![0.0; graph.nodes.len()];
    flow.nodes[0] = flow.entries;
    for (&target, count) in graph.edges.iter().zip(&flow.edges) {
        flow.nodes[target as usize] += count;
    }
    (graph, flow)
}

fn add_step(graph: &mut SourceGraph, text: &str) {
    fn cut(text: &str, mark: char) -> (&str, Option<&str>) {
        text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
    }
    let (text, callee) = cut(text, '@');
    let (text, constant) = cut(text, '#');
    let (chain, column) = cut(text, ':');
    let mut caller = None;
    for place in chain.rsplit('<') {
        let (scope, number) = place.split_once('.').map_or((graph.name, place), |(scope, line)| (name(scope), line));
        if caller.is_some() {
            graph.steps.push(Step { site: caller, part: Part::InlinedCall, callee: Some(scope), ..Step::default() });
        }
        let line = Line { scope: Scope { name: scope, file: 1 }, number: number.parse().unwrap() };
        let site = Site { line, caller, call_column: 0 };
        if !graph.sites.contains(&site) {
            graph.sites.push(site);
        }
        caller = graph.sites.iter().position(|other| *other == site).map(|row| row as u32);
    }
    graph.steps.push(Step {
        site: caller.filter(|_| chain != "0"),
        column: column.map_or(0, |column| column.parse().unwrap()),
        constant: constant.map(|constant| constant.parse().unwrap()),
        callee: callee.map(name),
        ..Step::default()
    });
}

/// Reads each new function, all of which are expected.
pub fn read(old: Vec<(SourceGraph, Flow)>, new: Vec<(SourceGraph, Flow)>) -> Vec<Reading> {
    let counts = SourceCounts::of_graphs(old);
    let aligned = Aligned::new(&counts, &new.iter().map(|(graph, _)| graph).collect::<Vec<_>>());
    new.into_iter().map(|(graph, _)| aligned.read(graph)).collect()
}
