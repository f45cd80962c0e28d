//! The graph that is aligned: one function's blocks, with callees spliced in where inlining differs between builds.

mod code;
mod new;
mod old;

use std::ops::Range;

use code::Code;
pub use code::{Detail, NodeCode, Place};
pub use old::Mnemonics;
use smallvec::SmallVec;

use super::callees::{Callees, UNKNOWN};
use crate::binary::{BlockHash, CallSite, Condition, FuncId, rows};
use crate::matching::traits;
use crate::profile::Call;

#[derive(Default)]
pub struct Body<'a> {
    pub nodes: Vec<Node>,
    pub sites: Vec<Site<'a>>,
    /// The function itself, then each spliced callee.
    pub parts: Vec<Part>,
    pub entry: u32,
    /// Filled only when both binaries are at hand.
    pub code: Code,
}

pub struct Part {
    /// A row of the profile on the old side, of the binary on the new.
    pub function: u32,
    /// The share of the function's counts that this copy holds.
    pub scale: f64,
    pub nodes: Range<u32>,
    pub entry: u32,
    /// The node whose call this part stands for.
    pub caller: Option<u32>,
}

#[derive(Default)]
pub struct Node {
    pub part: u32,
    pub block: u32,
    /// False for an old block that never ran, which is only the far end of a cold edge.
    pub is_described: bool,
    /// Only padding or a jump, which come and go with the layout.
    pub is_pass: bool,
    /// Whether control goes back to the caller from here.
    pub returns: bool,
    pub hash: Option<BlockHash>,
    /// 0 if unknown, like `size` and `mnemonics`.
    pub instructions: u32,
    pub size: u32,
    /// How far into its function the block lies, from 0 to 1.
    pub depth: f32,
    pub mnemonics: u64,
    pub condition: Option<Condition>,
    /// How many successors the block has. A spliced return has a link besides.
    pub degree: u32,
    pub turn: Turn,
    pub links: SmallVec<[Link; 2]>,
    pub sites: Range<u32>,
    /// How many of its sites still stand for a call.
    pub open_calls: u32,
    /// How often an old block ran, and how much of that no recorded edge brought in or took out.
    pub count: f64,
    pub unexplained_in: f64,
    pub unexplained_out: f64,
}

/// Which way a block's first edge goes in the layout.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Turn {
    #[default]
    Onward,
    Itself,
    Back,
}

impl Turn {
    fn of(block: u32, first_target: Option<u32>) -> Self {
        match first_target {
            Some(target) if target == block => Self::Itself,
            Some(target) if target < block => Self::Back,
            _ => Self::Onward,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Link {
    pub to: u32,
    pub count: f64,
    pub mispredicted_share: f32,
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub offset: u32,
    /// The instruction; on the old side only with the old binary.
    pub code: Option<&'a CallSite>,
    pub new_callee: Option<FuncId>,
    /// What was recorded at an old site, and its sum in this part.
    pub calls: &'a [Call],
    pub count: f64,
    pub is_spliced: bool,
}

impl Site<'_> {
    /// The id of an old site's only callee.
    pub fn old_callee(&self) -> Option<u32> {
        match (self.code, self.calls) {
            (Some(code), _) => traits::known_callee(code.callee).map(|old| old.0 + 1),
            (None, [only]) => Some(only.callee).filter(|&id| id != 0),
            (None, _) => None,
        }
    }

    pub fn old_key(&self, callees: Callees) -> u32 {
        self.old_callee().map_or(UNKNOWN, |id| callees.old_key(id))
    }

    pub fn new_key(&self, callees: Callees) -> u32 {
        self.new_callee.map_or(UNKNOWN, |new| callees.new_key(new))
    }
}

impl<'a> Body<'a> {
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn part_of(&self, node: u32) -> &Part {
        &self.parts[self.node(node).part as usize]
    }

    pub fn indices(&self) -> Range<u32> {
        0..self.nodes.len() as u32
    }

    /// The node's sites that still stand for a call, with their rows.
    pub fn open_sites(&self, node: u32) -> impl Iterator<Item = (usize, &Site<'a>)> {
        rows(&self.node(node).sites).map(|row| (row, &self.sites[row])).filter(|(_, site)| !site.is_spliced)
    }

    /// The first node from here on that does any work.
    pub fn skip_passes(&self, mut node: u32) -> u32 {
        // Bounded, since jumps can form a ring.
        for _ in 0..8 {
            match self.node(node) {
                Node { is_pass: true, links, .. } if links.len() == 1 => node = links[0].to,
                _ => break,
            }
        }
        node
    }

    /// The functions whose calls lead to this node, innermost first.
    pub fn call_chain(&self, node: u32) -> impl Iterator<Item = u32> {
        let callers = std::iter::successors(Some(node), |&node| self.part_of(node).caller);
        callers.map(|node| self.part_of(node).function)
    }

    /// Makes callees run in place of their calls. Each goes before its calling node, which keeps its branch.
    /// `calls` has each calling node and site, in order, and `add_part` adds the callee for one of them if it can.
    fn splice<T>(&mut self, calls: &[(u32, usize, T)], add_part: impl Fn(&mut Self, &(u32, usize, T)) -> Option<()>) {
        // Where control that was bound for each node now arrives first.
        let mut heads: Vec<u32> = self.indices().collect();
        for same_node in calls.chunk_by(|a, b| a.0 == b.0) {
            let (caller, first_part) = (same_node[0].0, self.parts.len());
            for call in same_node {
                if add_part(self, call).is_some() {
                    self.sites[call.1].is_spliced = true;
                    self.nodes[caller as usize].open_calls -= 1;
                }
            }
            let head = &mut heads[caller as usize];
            for part in self.parts[first_part..].iter().rev() {
                for node in self.nodes[rows(&part.nodes)].iter_mut().filter(|node| node.returns) {
                    node.links.push(Link { to: *head, count: node.count, mispredicted_share: 0.0 });
                    (node.returns, node.unexplained_out) = (false, 0.0);
                }
                *head = part.entry;
            }
        }
        let links = self.nodes[..heads.len()].iter_mut().flat_map(|node| &mut node.links);
        links.for_each(|link| link.to = heads[link.to as usize]);
        self.entry = heads[self.entry as usize];
    }
}
