//! A binary's profile, restated by line and inline chain.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build::Graphs;
use super::dominators::Dominators;
use super::drift::LineTable;
use super::features::Described;
use super::flow::{self, Flow};
use super::graph::{Part, SourceGraph, Step};
use crate::binary::{Binary, FuncId};
use crate::profile::{FunctionProfile, Profile};
use crate::support::Ragged;

/// How often each line ran in each inline context, and how often control went from one to another.
pub struct SourceCounts {
    pub(super) functions: Vec<Counted>,
    pub(super) lines: LineTable,
    /// For each line its instances, sorted by their chains of callers.
    pub(super) instances: Vec<Vec<Instance>>,
    /// The rows of `functions` by the name of their scope.
    pub(super) by_name: FxHashMap<u32, Vec<u32>>,
}

/// A function that ran.
pub(super) struct Counted {
    pub code: Described,
    pub flow: Flow,
    dominators: Dominators,
    /// For each site the nodes that have code of it, each before those that it dominates.
    nodes: Vec<Vec<u32>>,
    /// For each site its steps in those nodes, in the same order: each node with the step's row.
    steps: Ragged<u32, (u32, u32)>,
}

/// A line in one inline context of one old function.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub function: u32,
    pub site: u32,
    pub runs: f64,
}

impl SourceCounts {
    /// `profile` must be placed on `binary`. Debug data is read only for the functions that it lists.
    pub fn new(binary: &Binary, profile: &Profile) -> Self {
        let graphs = Graphs::new(binary);
        let read = |listed: &FunctionProfile| {
            let id: FuncId = binary.find(&listed.name)?;
            let graph = graphs.of(id)?;
            let flow = Flow::read(&graph, binary.any_cfg(id)?, listed, profile.header.kind)?;
            Some((graph, flow))
        };
        Self::of_graphs(profile.functions.par_iter().filter_map(read).collect())
    }

    pub(super) fn of_graphs(mut graphs: Vec<(SourceGraph, Flow)>) -> Self {
        flow::guess_from_layout(&mut graphs);
        let lines = LineTable::of(&graphs.iter().map(|(graph, _)| graph).collect::<Vec<_>>());
        let functions: Vec<_> = graphs.into_par_iter().map(|(graph, flow)| Counted::new(graph, flow, &lines)).collect();
        let (mut instances, mut by_name) = (vec![Vec::new(); lines.len()], FxHashMap::<u32, Vec<u32>>::default());
        for (counted, function) in functions.iter().zip(0..) {
            by_name.entry(counted.code.graph.name).or_default().push(function);
            for (&line, site) in counted.code.lines.iter().zip(0..) {
                if let Some(line) = line
                    && !counted.nodes_of(site).is_empty()
                {
                    instances[line as usize].push(Instance {
                        function,
                        site,
                        runs: counted.runs(counted.nodes_of(site)),
                    });
                }
            }
        }
        instances.par_iter_mut().for_each(|instances: &mut Vec<Instance>| {
            let callers = |instance: &Instance| functions[instance.function as usize].code.callers(instance.site);
            instances.sort_by(|a, b| callers(a).cmp(callers(b)).then(b.runs.total_cmp(&a.runs)));
        });
        Self { functions, lines, instances, by_name }
    }

    /// Whether no function that ran has lines.
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }

    pub(super) fn function(&self, instance: &Instance) -> &Counted {
        &self.functions[instance.function as usize]
    }
}

impl Described {
    /// The lines of the inlined calls around a site, from the inside.
    pub(super) fn callers(&self, site: u32) -> impl Iterator<Item = Option<u32>> {
        self.graph.chain(site).skip(1).map(|caller| self.lines[caller as usize])
    }
}

impl Counted {
    fn new(graph: SourceGraph, flow: Flow, table: &LineTable) -> Self {
        let lines = graph.sites.iter().map(|site| table.row(site.line)).collect();
        let code = Described::new(graph, lines);
        let dominators = Dominators::of(&code.graph, &code.predecessors);
        let mut order: Vec<u32> = (0..code.graph.nodes.len() as u32).collect();
        order.sort_unstable_by_key(|&node| dominators.position(node));
        let (mut nodes, mut steps) = (vec![Vec::new(); code.graph.sites.len()], Vec::new());
        for node in order {
            for step in code.graph.steps_of(node).iter().filter(|step| step.part != Part::Copy) {
                if let Some(site) = step.site
                    && nodes[site as usize].last() != Some(&node)
                {
                    nodes[site as usize].push(node);
                }
            }
            for row in code.graph.nodes[node as usize].steps.clone() {
                let site =
                    code.graph.steps[row as usize].site.filter(|&site| nodes[site as usize].last() == Some(&node));
                steps.extend(site.map(|site| (site, (node, row))));
            }
        }
        let steps = Ragged::group(nodes.len(), steps.iter().copied());
        Self { code, flow, dominators, nodes, steps }
    }

    pub fn nodes_of(&self, site: u32) -> &[u32] {
        &self.nodes[site as usize]
    }

    /// Those of [`Self::nodes_of`] in which the site has such a step.
    pub fn nodes_with(&self, site: u32, is_wanted: impl Fn(&Step) -> bool) -> Vec<u32> {
        let wanted = self.steps.of(site).iter().filter(|&&(_, row)| is_wanted(&self.code.graph.steps[row as usize]));
        let mut nodes: Vec<u32> = wanted.map(|&(node, _)| node).collect();
        nodes.dedup();
        nodes
    }

    /// How often code ran that is spread over these nodes, which are in the order of [`Self::nodes_of`].
    /// Where one dominates another they are parts of one copy of the code; the counts of copies add up.
    pub fn runs(&self, nodes: &[u32]) -> f64 {
        self.copies(nodes).map(|copy| copy.iter().map(|&node| self.flow.nodes[node as usize]).fold(0.0, f64::max)).sum()
    }

    /// How often a call on this site's line was made, whether it was inlined or not.
    pub fn calls(&self, site: u32, callee: u32) -> f64 {
        let nodes = self.nodes_with(site, |step| step.callee == Some(callee));
        self.copies(&nodes).map(|copy| self.flow.nodes[copy[0] as usize]).sum()
    }

    fn copies<'a>(&self, mut nodes: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        std::iter::from_fn(move || {
            let head = *nodes.first()?;
            nodes.split_off(..nodes.partition_point(|&node| self.dominators.dominates(head, node)))
        })
    }
}
