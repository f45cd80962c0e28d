//! Flow graphs from a profile: the blocks that ran and their successors, described by the old binary if there is one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::code::Detail;
use super::graph::{Direction, Edge, FlowGraph, Instance, Node, Side, Site};
use crate::binary::{CallSite, Cfg, rows};
use crate::profile::{Call, Kind, calls_at};
use crate::support::{Id, sorted_set};
use crate::tables::callee_map::CalleeMap;
use crate::tables::counts::BlockCounts;
use crate::tables::features;
use crate::tables::ids::{Fid, OldFn, OldNode};
use crate::tables::old_functions::OldFunctions;

/// The mnemonics behind each loose hash that the new binary has, so that a changed old block can be compared by them.
pub type Mnemonics = FxHashMap<u16, u64>;

#[derive(Default)]
pub struct Old;

/// How often a block ran, and how much of that no recorded edge brought in or took out.
#[derive(Default)]
pub struct NodeCounts {
    pub count: f64,
    pub side_in: f64,
    pub side_out: f64,
}

#[derive(Clone, Copy, Default)]
pub struct EdgeCounts {
    pub count: f64,
    pub mispredicted_share: f32,
}

/// The sum of a call site's recorded calls, in this instance.
#[derive(Clone, Copy)]
pub struct SiteCounts {
    pub count: f64,
}

impl Side for Old {
    type Function = OldFn;
    type Node = OldNode;
    type NodeCounts = NodeCounts;
    type EdgeCounts = EdgeCounts;
    type Target = SiteCounts;

    fn returning(node: &mut NodeCounts) -> EdgeCounts {
        node.side_out = 0.0;
        EdgeCounts { count: node.count, mispredicted_share: 0.0 }
    }
}

impl Site<'_, Old> {
    /// `None` unless it has just one.
    pub fn callee(&self) -> Option<Fid> {
        match (self.code, self.recorded) {
            (Some(code), _) => features::known_callee(code.callee).map(Fid::of),
            (None, [only]) => Some(Fid(only.callee)).filter(|&callee| callee != Fid::UNKNOWN),
            (None, _) => None,
        }
    }

    pub fn key(&self, callees: CalleeMap) -> u32 {
        self.callee().map_or(CalleeMap::UNKNOWN, |callee| callees.old_key(callee))
    }
}

impl<'a> FlowGraph<'a, Old> {
    pub fn of_old(functions: &'a OldFunctions, mnemonics: &Mnemonics, old: OldFn, detail: Detail) -> Self {
        let mut graph = Self::default();
        graph.code.detail = detail;
        graph.add_instance(functions, mnemonics, old, None);
        graph
    }

    /// `calls` has each calling node, its site and the callee, in order.
    pub fn inline(&mut self, functions: &'a OldFunctions, mnemonics: &Mnemonics, calls: &[(OldNode, usize, OldFn)]) {
        self.inline_with(calls, |graph, call, callee| {
            graph.add_instance(functions, mnemonics, callee, Some(call));
            Some(())
        });
    }

    pub fn count(&self, node: OldNode) -> f64 {
        self.nodes[node].counts.count
    }

    /// The share of a callee's entries that came from this site.
    pub fn share_of_calls(&self, site: usize, functions: &OldFunctions, callee: OldFn) -> f64 {
        (self.sites[site].target.count / functions.entries(callee)).min(1.0)
    }

    /// Adds an edge at this position, to a node of which nothing is known.
    pub(in crate::tables) fn add_arm(&mut self, from: OldNode, position: usize, count: f64) {
        let (to, node) = (OldNode::from_index(self.nodes.len()), &mut self.nodes[from]);
        node.edges.insert(position, Edge { to, counts: EdgeCounts { count, mispredicted_share: 0.0 } });
        node.degree += 1;
        node.counts.side_out = (node.counts.side_out - count).max(0.0);
        let (instance, counts) = (node.instance, NodeCounts { count, side_in: 0.0, side_out: count });
        self.nodes.push(Node { instance, counts, ..Node::default() });
    }

    /// Sends what a node's edges do not account for down one of them.
    pub fn pass_on_rest(&mut self, from: OldNode, position: usize) {
        let rest = std::mem::take(&mut self.nodes[from].counts.side_out);
        let edge = &mut self.nodes[from].edges[position];
        edge.counts.count += rest;
        let to = edge.to;
        let counts = &mut self.nodes[to].counts;
        let unexpected = (rest - counts.side_in).max(0.0);
        counts.side_in -= rest - unexpected;
        counts.count += unexpected;
        counts.side_out += unexpected;
    }

    fn add_instance(&mut self, all: &'a OldFunctions, known: &Mnemonics, old: OldFn, call: Option<(OldNode, usize)>) {
        let (caller, site) = call.unzip();
        let scale = site.map_or(1.0, |site| self.share_of_calls(site, all, old));
        let code = all.code(old);
        let cfg = code.map(|(_, _, cfg)| cfg);
        // Clock samples miss many blocks that ran.
        let whole = cfg.filter(|_| all.counts.kind == Kind::Samples);
        let indices = whole
            .map_or_else(|| blocks_in_reach(all.counts.blocks(old), cfg), |it| (0..it.blocks.len() as u32).collect());
        let first = self.nodes.len();
        let edge = |to: u32, count: u64, mispredictions: u64| {
            let mispredicted_share = mispredictions as f32 / count.max(1) as f32;
            let to = OldNode::from_index(first + indices.binary_search(&to).ok()?);
            Some(Edge { to, counts: EdgeCounts { count: count as f64 * scale, mispredicted_share } })
        };
        self.nodes.reserve(indices.len());
        let mut listed_blocks = all.counts.blocks(old).peekable();
        for &index in &indices {
            let listed = listed_blocks.next_if(|listed| listed.index == index);
            let block = listed.and(cfg).or(whole).map(|cfg| (cfg, &cfg.blocks[index as usize]));
            let mut node = match (block, &listed) {
                (Some((_, block)), _) => Node::described_by(block),
                (None, Some(listed)) => {
                    described_by_profile(listed, listed_blocks.peek(), all.has_block_hashes[old], known)
                }
                (None, None) => Node::default(),
            };
            (node.instance, node.block) = (self.instances.len() as u32, index);
            node.depth = index as f32 / all.block_count[old].max(indices[indices.len() - 1] + 1) as f32;
            node.edges = match (block, listed.map_or(&[][..], |listed| listed.successors)) {
                (Some((cfg, block)), []) => cfg.successors(block).iter().filter_map(|&to| edge(to, 0, 0)).collect(),
                (_, recorded) => {
                    recorded.iter().filter_map(|it| edge(it.target, it.count, it.mispredictions)).collect()
                }
            };
            node.direction = Direction::of(index, node.edges.first().map(|edge| indices[edge.to.index() - first]));
            node.sites.start = self.sites.len() as u32;
            self.add_sites(listed.as_ref(), block.map(|(cfg, block)| cfg.calls_in(block)), scale);
            node.counts.count = listed.map_or(0.0, |listed| scale * own_count(all.counts.kind, &listed));
            node.sites.end = self.sites.len() as u32;
            node.open_calls = node.sites.len() as u32;
            self.nodes.push(node);
        }
        let span = first..self.nodes.len();
        if all.counts.kind == Kind::Branches {
            self.count_nodes(span.clone(), all.entries(old) * scale);
        }
        if self.code.detail == Detail::Offsets {
            self.outlines.resize(first, None);
            self.outlines.extend(all.outlines(old).iter().copied().map(Some));
            self.bridge_padding(span.clone());
        }
        self.instances.push(Instance { function: old, scale, span, entry: OldNode::from_index(first), caller });
        self.describe_last_instance(code, site);
    }

    fn add_sites(&mut self, listed: Option<&BlockCounts<'a>>, code: Option<&'a [CallSite]>, scale: f64) {
        let site = |offset, code, calls: &'a [Call]| {
            let count = scale * calls.iter().map(|call| call.count as f64).sum::<f64>();
            Site { offset, code, is_inlined: false, recorded: calls, target: SiteCounts { count } }
        };
        let recorded = || listed.into_iter().flat_map(BlockCounts::call_sites);
        let recorded_at = |offset| calls_at(listed.map_or(&[], |listed| listed.calls), offset);
        match code {
            Some(code) => self.sites.extend(code.iter().map(|it| site(it.offset, Some(it), recorded_at(it.offset)))),
            None => self.sites.extend(recorded().map(|calls| site(calls[0].offset, None, calls))),
        }
    }

    /// A block ran as often as the highest of its readings: edges in, edges out, calls.
    fn count_nodes(&mut self, span: Range<usize>, entries: f64) {
        let nodes = &mut self.nodes.as_mut_slice()[span.clone()];
        let mut inflows = vec![0.0; nodes.len()];
        inflows[0] = entries;
        for edge in nodes.iter().flat_map(|node| &node.edges) {
            inflows[edge.to.index() - span.start] += edge.counts.count;
        }
        for (node, inflow) in nodes.iter_mut().zip(inflows) {
            let outflow: f64 = node.edges.iter().map(|edge| edge.counts.count).sum();
            let calls = self.sites[rows(&node.sites)].iter().map(|site| site.target.count);
            // A block's own count stands only where no edge leads in, as at a landing pad.
            let own = if inflow == 0.0 { node.counts.count } else { 0.0 };
            let count = calls.chain([inflow, outflow, own]).fold(0.0, f64::max);
            node.counts = NodeCounts { count, side_in: count - inflow, side_out: count - outflow };
        }
    }
}

/// The entry, the listed blocks and their successors, sorted. Only the listed ones are described: cold code would draw
/// the partners of hot code to itself.
fn blocks_in_reach<'a>(blocks: impl Iterator<Item = BlockCounts<'a>>, cfg: Option<&Cfg>) -> Vec<u32> {
    let mut indices = vec![0];
    for listed in blocks {
        indices.push(listed.index);
        indices.extend(listed.successors.iter().map(|edge| edge.target));
        indices.extend(cfg.map_or(&[][..], |cfg| cfg.successors(&cfg.blocks[listed.index as usize])));
    }
    sorted_set(indices)
}

fn described_by_profile(
    listed: &BlockCounts,
    next: Option<&BlockCounts>,
    hashed: bool,
    known: &Mnemonics,
) -> Node<Old> {
    let hash = hashed.then_some(listed.hash);
    let next = next.filter(|next| next.index == listed.index + 1);
    let size = next.and_then(|next| next.hash.offset().checked_sub(listed.hash.offset()));
    Node {
        is_described: true,
        is_trampoline: listed.successors.len() == 1 && hash.is_some_and(|hash| hash.loose() == xxh3_64(b"") as u16),
        returns: listed.successors.is_empty(),
        hash,
        instructions: listed.instructions,
        size: size.map_or(0, u32::from),
        mnemonics: hash.and_then(|hash| known.get(&hash.loose())).copied().unwrap_or(0),
        degree: listed.successors.len() as u32,
        ..Node::default()
    }
}

/// What the profile says of the block itself. Samples grow with its length, so they are taken per instruction.
fn own_count(kind: Kind, listed: &BlockCounts) -> f64 {
    match kind {
        Kind::Branches => listed.count as f64,
        Kind::Samples => listed.samples as f64 / f64::from(listed.instructions.max(1)),
    }
}
