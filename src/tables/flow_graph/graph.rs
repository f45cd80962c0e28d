//! What the old and the new flow graph have in common.

use std::ops::Range;

use smallvec::SmallVec;

use super::code::{Code, Detail, NodeCode, Sources};
use crate::binary::{Binary, Block, BlockHash, CallSite, Cfg, Condition, Exit, FuncId, rows};
use crate::profile::{Call, Outline};
use crate::support::{Column, Id};

/// Jumps can form a ring.
const MOST_TRAMPOLINES: usize = 8;

/// The old build or the new one. Only the old has counts.
pub trait Side: Default + Sized {
    type Function: Id;
    type Node: Id;
    type NodeCounts: Default + Send + Sync;
    type EdgeCounts: Copy + Default + Send + Sync;
    type Target: Copy + Send + Sync;

    /// The counts of the edge by which an inlined copy of this node returns.
    fn returning(node: &mut Self::NodeCounts) -> Self::EdgeCounts;
}

#[derive(Default)]
pub struct FlowGraph<'a, S: Side> {
    pub nodes: Column<S::Node, Node<S>>,
    pub sites: Vec<Site<'a, S>>,
    /// The function itself, then each inlined callee.
    pub instances: Vec<Instance<S>>,
    pub entry: S::Node,
    /// Filled only when both binaries are at hand.
    pub code: Code,
    /// By node, and filled only at [`Detail::Offsets`].
    pub(super) outlines: Vec<Option<Outline>>,
}

/// One function's nodes in a graph.
pub struct Instance<S: Side> {
    pub function: S::Function,
    /// The share of the function's counts that this copy holds.
    pub scale: f64,
    pub span: Range<usize>,
    pub entry: S::Node,
    /// The node whose call this stands for.
    pub caller: Option<S::Node>,
}

#[derive(Default)]
pub struct Node<S: Side> {
    pub instance: u32,
    pub block: u32,
    /// False for an old block that never ran, which is only the far end of a cold edge.
    pub is_described: bool,
    /// Only padding or a jump, which come and go with the layout.
    pub is_trampoline: bool,
    /// Whether control goes back to the caller from here.
    pub returns: bool,
    pub hash: Option<BlockHash>,
    /// 0 if unknown, like `size` and `mnemonics`.
    pub instructions: u32,
    pub size: u32,
    pub mnemonics: u64,
    /// How far into its function the block lies, from 0 to 1.
    pub depth: f32,
    pub condition: Option<Condition>,
    /// How many successors the block has. An inlined return has an edge besides.
    pub degree: u32,
    pub direction: Direction,
    pub edges: SmallVec<[Edge<S>; 2]>,
    pub sites: Range<u32>,
    /// How many of its call sites are not inlined.
    pub open_calls: u32,
    pub counts: S::NodeCounts,
}

/// Which way a block's first edge goes in the layout.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Direction {
    #[default]
    Forward,
    Itself,
    Backward,
}

pub struct Edge<S: Side> {
    pub to: S::Node,
    pub counts: S::EdgeCounts,
}

/// A call site.
pub struct Site<'a, S: Side> {
    pub offset: u32,
    /// The instruction; on the old side only with the old binary.
    pub code: Option<&'a CallSite>,
    pub is_inlined: bool,
    /// The calls that were recorded at an old site.
    pub recorded: &'a [Call],
    pub target: S::Target,
}

impl Direction {
    pub(super) fn of(block: u32, first_target: Option<u32>) -> Self {
        match first_target {
            Some(target) if target == block => Self::Itself,
            Some(target) if target < block => Self::Backward,
            _ => Self::Forward,
        }
    }
}

impl<S: Side> Node<S> {
    pub(super) fn described_by(block: &Block) -> Self {
        Self {
            is_described: true,
            is_trampoline: block.only_jumps(),
            returns: matches!(block.exit, Exit::Return | Exit::TailCall),
            hash: Some(block.hash),
            instructions: block.instruction_count,
            size: block.size,
            mnemonics: block.mnemonics,
            condition: if let Exit::Branch(condition) = block.exit { Some(condition) } else { None },
            degree: block.edges.len() as u32,
            ..Self::default()
        }
    }
}

impl<S: Side> Instance<S> {
    pub fn nodes(&self) -> impl Iterator<Item = S::Node> + Clone + use<S> {
        self.span.clone().map(S::Node::from_index)
    }
}

impl<S: Side> Site<'_, S> {
    pub fn is_tail(&self) -> bool {
        self.code.is_some_and(|code| code.is_tail)
    }
}

impl<'a, S: Side> FlowGraph<'a, S> {
    pub fn instance_of(&self, node: S::Node) -> &Instance<S> {
        &self.instances[self.nodes[node].instance as usize]
    }

    /// The node's call sites that are not inlined, with their rows.
    pub fn open_sites(&self, node: S::Node) -> impl Iterator<Item = (usize, &Site<'a, S>)> {
        rows(&self.nodes[node].sites).map(|row| (row, &self.sites[row])).filter(|(_, site)| !site.is_inlined)
    }

    /// The first node from here on that does any work.
    pub fn skip_trampolines(&self, mut node: S::Node) -> S::Node {
        for _ in 0..MOST_TRAMPOLINES {
            match &self.nodes[node] {
                Node { is_trampoline: true, edges, .. } if edges.len() == 1 => node = edges[0].to,
                _ => break,
            }
        }
        node
    }

    /// The node, then each inlined call that leads to it, innermost first.
    pub fn call_chain(&self, node: S::Node) -> impl Iterator<Item = S::Node> {
        std::iter::successors(Some(node), |&node| self.instance_of(node).caller)
    }

    pub fn is_inside(&self, node: S::Node, function: S::Function) -> bool {
        self.call_chain(node).any(|call| self.instance_of(call).function == function)
    }

    /// Makes callees run in place of their calls. Each goes before its calling node, which keeps its branch.
    /// `calls` has each calling node, site and callee, in order, and `add` adds an instance for one of them if it can.
    pub(super) fn inline_with(
        &mut self,
        calls: &[(S::Node, usize, S::Function)],
        add: impl Fn(&mut Self, (S::Node, usize), S::Function) -> Option<()>,
    ) {
        // Where control that was bound for each node now arrives first.
        let mut heads: Column<S::Node, _> = self.nodes.ids().collect();
        for same_node in calls.chunk_by(|a, b| a.0 == b.0) {
            let (caller, first) = (same_node[0].0, self.instances.len());
            for &(_, site, callee) in same_node {
                if add(self, (caller, site), callee).is_some() {
                    self.sites[site].is_inlined = true;
                    self.nodes[caller].open_calls -= 1;
                }
            }
            for instance in self.instances[first..].iter().rev() {
                for node in self.nodes.as_mut_slice()[instance.span.clone()].iter_mut().filter(|node| node.returns) {
                    node.edges.push(Edge { to: heads[caller], counts: S::returning(&mut node.counts) });
                    node.returns = false;
                }
                heads[caller] = instance.entry;
            }
        }
        for edge in self.nodes.iter_mut().take(heads.len()).flat_map(|node| &mut node.edges) {
            edge.to = heads[edge.to];
        }
        self.entry = heads[self.entry];
    }

    /// Adds the instructions and source locations of the last instance, whose call is `site` if it is inlined.
    pub(super) fn describe_last_instance(&mut self, code: Option<(&Binary, FuncId, &Cfg)>, site: Option<usize>) {
        if matches!(self.code.detail, Detail::Hashes | Detail::Offsets) {
            return;
        }
        self.code.site_locations.resize(self.sites.len(), Vec::new());
        let Some((binary, id, cfg)) = code else {
            return self.code.nodes.resize(self.nodes.len(), NodeCode::default());
        };
        let sources = if self.code.detail == Detail::Source { Sources::read(binary, id) } else { None };
        // The callee is described as the compiler would have inlined it, so that it compares with a copy that was.
        let outer = site.map_or(Vec::new(), |site| self.code.site_locations[site].clone());
        for node in &self.nodes.as_slice()[self.code.nodes.len()..] {
            let mut described = NodeCode::default();
            if node.is_described {
                let block = &cfg.blocks[node.block as usize];
                described = self.code.add_instructions(binary, id, cfg.instructions_in(block), node.condition);
                if let Some(sources) = &sources {
                    self.code.add_locations(sources, cfg, block, &outer, &mut described);
                    for site in rows(&node.sites) {
                        self.code.site_locations[site] =
                            sources.chain_at(block.offset + self.sites[site].offset, &outer);
                    }
                }
            }
            self.code.nodes.push(described);
        }
    }
}
