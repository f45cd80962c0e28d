//! A function's profile as counts on its graph.

use super::graph::SourceGraph;
use crate::binary::{Cfg, rows};
use crate::profile::{FunctionProfile, Kind};

/// What a branch that was not counted weighs, against the counted ones, as a share of the hottest of those.
const GUESSED_SHARE: f32 = 0.001;

#[derive(Default)]
pub struct Flow {
    pub entries: f64,
    /// False if only its entries were counted, and the rest is guessed from its layout.
    pub is_counted: bool,
    /// By row of the graph's nodes and edges.
    pub nodes: Vec<f64>,
    pub edges: Vec<f64>,
}

impl Flow {
    /// `None` if the profile is not of this code.
    pub fn read(graph: &SourceGraph, cfg: &Cfg, profile: &FunctionProfile, kind: Kind) -> Option<Self> {
        if profile.block_count as usize != cfg.blocks.len() || profile.hash == 0 {
            return None;
        }
        let (nodes, edges) = (vec![0.0; graph.nodes.len()], vec![0.0; graph.edges.len()]);
        let mut flow = Self { entries: profile.entries as f64, is_counted: true, nodes, edges };
        match kind {
            Kind::Branches => flow.add_branches(graph, cfg, profile)?,
            Kind::Samples => flow.add_samples(graph, cfg, profile)?,
        }
        // Instrumentation skips a function with an indirect jump that it cannot follow, and counts only its entries.
        let has_edges = flow.edges.iter().any(|&count| count > 0.0);
        flow.is_counted = has_edges || graph.successors(0).is_empty() || cfg.is_simple && kind == Kind::Branches;
        Some(flow)
    }

    fn add_branches(&mut self, graph: &SourceGraph, cfg: &Cfg, profile: &FunctionProfile) -> Option<()> {
        for listed in &profile.blocks {
            let block = cfg.blocks.get(listed.index as usize)?;
            let (successors, edges) = (cfg.successors(block), rows(&graph.nodes[listed.index as usize].edges));
            for (edge, usual) in listed.successors.iter().zip(0..) {
                let position = match successors.get(usual) {
                    Some(&target) if target == edge.target => Some(usual),
                    _ => successors.iter().position(|&target| target == edge.target),
                };
                // An edge that is not in the CFG passes through the block that this one falls into.
                if let Some(position) = position.or(successors.len().checked_sub(1)) {
                    self.edges[edges.start + position] += edge.count as f64;
                }
            }
            let mut most_calls = 0.0f64;
            for calls in listed.calls.chunk_by(|a, b| a.offset == b.offset) {
                let count = calls.iter().map(|call| call.count as f64).sum();
                most_calls = most_calls.max(count);
                let is_last = cfg.calls_in(block).last().is_some_and(|site| site.offset == calls[0].offset);
                if is_last && edges.len() > successors.len() {
                    self.edges[edges.end - 1] = count;
                }
            }
            let own = if graph.nodes[listed.index as usize].is_entry { listed.count as f64 } else { 0.0 };
            self.nodes[listed.index as usize] = most_calls.max(own).max(self.edges[edges].iter().sum());
        }
        let mut inflows = vec![0.0; self.nodes.len()];
        *inflows.first_mut()? = self.entries;
        for (&target, count) in graph.edges.iter().zip(&self.edges) {
            inflows[target as usize] += count;
        }
        for (count, inflow) in self.nodes.iter_mut().zip(inflows) {
            *count = count.max(inflow);
        }
        Some(())
    }

    /// A block's runs go by its samples per instruction, and are shared among its successors by theirs.
    fn add_samples(&mut self, graph: &SourceGraph, cfg: &Cfg, profile: &FunctionProfile) -> Option<()> {
        for listed in &profile.blocks {
            let instructions = cfg.blocks.get(listed.index as usize)?.instruction_count.max(1);
            self.nodes[listed.index as usize] = listed.samples as f64 / f64::from(instructions);
        }
        for (node, &count) in graph.nodes.iter().zip(&self.nodes) {
            let share = |row: usize| self.nodes[graph.edges[row] as usize].min(count);
            let total: f64 = rows(&node.edges).map(share).sum();
            for row in rows(&node.edges) {
                self.edges[row] = if total > 0.0 { count * share(row) / total } else { 0.0 };
            }
        }
        self.entries = *self.nodes.first()?;
        Some(())
    }
}

/// The two-way branches of a graph: the edge that its layout favours, the other, and whether the first closes a loop.
fn favoured_edges(graph: &SourceGraph) -> impl Iterator<Item = (usize, usize, usize, bool)> {
    graph.nodes.iter().enumerate().filter(|(_, node)| node.edges.len() == 2).map(|(row, node)| {
        let (first, second) = (node.edges.start as usize, node.edges.start as usize + 1);
        let (target, next) = (graph.edges[first] as usize, row + 1);
        let is_loop = target <= row && row - target < 8;
        if is_loop || target == next { (row, first, second, is_loop) } else { (row, second, first, false) }
    })
}

/// Gives the branches that were not counted the odds that the layout has where they were. After PGO those are high.
pub fn guess_from_layout(functions: &mut [(SourceGraph, Flow)]) {
    let (mut shares, mut hottest) = ([(0.5, 1.0); 2], 0.0f64);
    for (graph, flow) in functions.iter() {
        for (_, favoured, other, is_loop) in favoured_edges(graph) {
            let (count, (sum, weight)) = (flow.edges[favoured] + flow.edges[other], &mut shares[usize::from(is_loop)]);
            if count > 0.0 {
                *sum += flow.edges[favoured] / count.sqrt();
                *weight += count.sqrt();
                hottest = hottest.max(count);
            }
        }
    }
    let count = hottest * f64::from(GUESSED_SHARE);
    for (graph, flow) in functions.iter_mut().filter(|(_, flow)| !flow.is_counted) {
        for (node, favoured, other, is_loop) in favoured_edges(graph) {
            let (sum, weight) = shares[usize::from(is_loop)];
            (flow.edges[favoured], flow.edges[other]) = (count * sum / weight, count * (1.0 - sum / weight));
            flow.nodes[node] = count;
        }
    }
}
