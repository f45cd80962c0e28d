//! Flow graphs from the new binary.

use super::code::Detail;
use super::graph::{Direction, Edge, FlowGraph, Instance, Node, Side, Site};
use super::outline::outlines;
use crate::binary::{CallSite, Callee};
use crate::tables::callee_map::CalleeMap;
use crate::tables::ids::{NewFn, NewNode};
use crate::tables::new_functions::NewFunctions;

#[derive(Default)]
pub struct New;

impl Side for New {
    type Function = NewFn;
    type Node = NewNode;
    type NodeCounts = ();
    type EdgeCounts = ();
    /// `None` for an indirect call.
    type Target = Option<NewFn>;

    fn returning(_: &mut ()) {}
}

impl Site<'_, New> {
    pub fn key(&self, callees: CalleeMap) -> u32 {
        self.target.map_or(CalleeMap::UNKNOWN, |new| callees.new_key(new))
    }

    /// Which of its callee's entries it calls.
    pub fn entry(&self) -> u32 {
        if let Some(&CallSite { callee: Callee::Direct { entry, .. }, .. }) = self.code { entry } else { 0 }
    }
}

impl<'a> FlowGraph<'a, New> {
    pub fn of_new(functions: &NewFunctions<'a>, new: NewFn, detail: Detail) -> Option<Self> {
        let mut graph = Self::default();
        graph.code.detail = detail;
        graph.add_instance(functions, new, None)?;
        Some(graph)
    }

    /// `calls` has each calling node, its site and the callee, in order.
    pub fn inline(&mut self, functions: &NewFunctions<'a>, calls: &[(NewNode, usize, NewFn)]) {
        self.inline_with(calls, |graph, call, callee| graph.add_instance(functions, callee, Some(call)));
    }

    fn add_instance(&mut self, functions: &NewFunctions<'a>, new: NewFn, call: Option<(NewNode, usize)>) -> Option<()> {
        let (cfg, first) = (functions.cfg(new)?, self.nodes.len());
        let node_of = |block: u32| NewNode(first as u32 + block);
        let entry = call.map_or(0, |(_, site)| self.sites[site].entry());
        let entry = node_of(cfg.blocks.iter().position(|block| block.entry == Some(entry))? as u32);
        self.nodes.reserve(cfg.blocks.len());
        for (block, index) in cfg.blocks.iter().zip(0..) {
            let first_site = self.sites.len() as u32;
            self.sites.extend(cfg.calls_in(block).iter().map(|code| Site {
                offset: code.offset,
                code: Some(code),
                is_inlined: false,
                recorded: &[],
                target: functions.callee(code),
            }));
            self.nodes.push(Node {
                instance: self.instances.len() as u32,
                block: index,
                direction: Direction::of(index, cfg.successors(block).first().copied()),
                depth: index as f32 / cfg.blocks.len() as f32,
                edges: cfg.successors(block).iter().map(|&to| Edge { to: node_of(to), counts: () }).collect(),
                sites: first_site..self.sites.len() as u32,
                open_calls: block.calls.len() as u32,
                ..Node::described_by(block)
            });
        }
        if self.code.detail == Detail::Offsets {
            self.outlines.extend(outlines(cfg).map(Some));
        }
        let (caller, site) = call.unzip();
        self.instances.push(Instance { function: new, scale: 1.0, span: first..self.nodes.len(), entry, caller });
        self.describe_last_instance(Some((functions.binary, new.into(), cfg)), site);
        Some(())
    }
}
