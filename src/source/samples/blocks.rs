//! One function's blocks, edges and calls, from the counts of its lines.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::edges;
use crate::binary::{Binary, CallSite, Callee, FuncId, rows};
use crate::names;
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile};
use crate::source::counts::Instance;
use crate::source::graph::{Step, Symbol};
use crate::source::reader::{Aligned, Target};
use crate::source::{SourceCounts, runs};

pub struct Importer<'a> {
    pub binary: &'a Binary,
    pub counts: &'a SourceCounts,
    /// By old function and node.
    pub targets: Vec<Vec<Option<Arc<str>>>>,
    /// By exact and by stable symbol.
    pub by_symbol: FxHashMap<u64, FuncId>,
}

impl Importer<'_> {
    /// `None` if nothing in it ran.
    pub fn profile(
        &self,
        id: FuncId,
        aligned: &Aligned,
        target: &Target,
        duplication: &[u32],
        has_moved: bool,
    ) -> Option<FunctionProfile> {
        let (cfg, graph) = (self.binary.any_cfg(id)?, &target.code.graph);
        let called = aligned.entries(target);
        let counter = runs::Counter::new(target, called);
        let runs = |node: usize| {
            let by_lines = counter.least(node as u32, !has_moved)? / f64::from(*duplication.get(node)?);
            let by_calls = graph.steps_of(node as u32).iter().filter_map(|step| self.direct_calls(target, step));
            Some(by_calls.fold(by_lines, f64::min))
        };
        let runs: Vec<Option<f64>> = (0..graph.nodes.len()).map(runs).collect();
        // The first block runs more often than the function only if it is a loop's head.
        let is_looped = !target.code.predecessors[0].is_empty();
        let entries = if is_looped { called.or(runs[0]) } else { runs[0].or(called) }.unwrap_or(0.0);
        let edges = edges::fit(graph, &runs, entries);
        let mut inflows = vec![0.0; graph.nodes.len()];
        inflows[0] = entries;
        for (&to, count) in graph.edges.iter().zip(&edges) {
            inflows[to as usize] += count;
        }

        let mut blocks = Vec::new();
        for ((block, node), index) in cfg.blocks.iter().zip(&graph.nodes).zip(0..) {
            let edges = &edges[rows(&node.edges)];
            let count = inflows[index as usize].max(edges.iter().sum());
            if count < 0.5 {
                continue;
            }
            let edge = |(&target, count): (&u32, &f64)| Edge { target, count: count.round() as u64, mispredictions: 0 };
            let successors = cfg.successors(block).iter().zip(edges).map(edge).collect();
            let mut listed = BlockProfile { successors, ..BlockProfile::empty(index, block) };
            if node.is_entry {
                listed.count = count.round() as u64;
            }
            for (site, step) in cfg.calls_in(block).iter().zip(graph.steps_of(index).iter().filter(|step| step.is_call))
            {
                let count =
                    if site.is_tail && edges.len() > block.edges.len() { edges[block.edges.len()] } else { count };
                listed.calls.extend(self.calls(
                    site,
                    count,
                    step.site.map(|at| self.targets_at(target, at, step.column)),
                ));
            }
            blocks.push(listed);
        }
        (!blocks.is_empty()).then(|| FunctionProfile {
            name: names::without_alias_count(&self.binary.function(id).name).into(),
            id: id.0 + 1,
            hash: cfg.hash,
            entries: entries.round() as u64,
            block_count: cfg.blocks.len() as u32,
            blocks,
            ..FunctionProfile::default()
        })
    }

    /// How often the old code made this call, if it did so in the same context.
    fn direct_calls(&self, target: &Target, step: &Step) -> Option<f64> {
        let (site, callee) = step.site.zip(step.callee).filter(|_| step.is_call)?;
        let context = target.context(site, false);
        if !context.is_shared || context.shared_depth < context.depth {
            return None;
        }
        let calls = |instance: &Instance| {
            let old = self.counts.function(instance);
            let is_same = |node: &&u32| {
                old.code
                    .graph
                    .steps_of(**node)
                    .iter()
                    .any(|own| (own.callee, own.column) == (Some(callee), step.column))
            };
            Some(old.flow.nodes[*old.nodes_of(instance.site).iter().find(is_same)? as usize])
        };
        context.instances.iter().filter_map(calls).reduce(|sum, count| sum + count).filter(|&count| count > 0.0)
    }

    /// The old call targets of a location, with their counts.
    fn targets_at(&self, target: &Target, site: u32, discriminator: u32) -> BTreeMap<FuncId, f64> {
        let mut targets = BTreeMap::new();
        for instance in &target.context(site, true).instances {
            let old = self.counts.function(instance);
            for &node in old.nodes_of(instance.site) {
                if let Some(name) = &self.targets[instance.function as usize][node as usize]
                    && old.code.graph.steps_of(node)[0].column == discriminator
                    && let symbol = Symbol::of(name)
                    && let Some(&callee) = self.by_symbol.get(&symbol.exact).or(self.by_symbol.get(&symbol.stable))
                {
                    *targets.entry(callee).or_default() += old.flow.nodes[node as usize];
                }
            }
        }
        targets
    }

    /// An indirect call's `count` is shared out among its old targets.
    fn calls(&self, site: &CallSite, count: f64, targets: Option<BTreeMap<FuncId, f64>>) -> Vec<Call> {
        let entry = if let Callee::Direct { entry, .. } = site.callee { entry } else { 0 };
        let targets =
            site.callee.function().map(|callee| BTreeMap::from([(callee, 1.0)])).or(targets).unwrap_or_default();
        let total: f64 = targets.values().sum();
        let call = |(callee, share): (FuncId, f64)| {
            let count = (count * share / total).round() as u64;
            Call { offset: site.offset, callee: callee.0 + 1, entry, count, ..Call::default() }
        };
        targets.into_iter().map(call).filter(|call| call.count > 0).collect()
    }
}
