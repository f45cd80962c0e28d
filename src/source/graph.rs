//! A function's control flow, with each instruction reduced to where it is written and what it names.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::relation::Relation;
use crate::binary::{Block, Cfg, Exit, plain_name_hash, rows};
use crate::names;

/// A function as it is written: hashes of its plain name and of its file's. Overloads in one file share a scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    pub name: u32,
    pub file: u32,
}

/// Hashes of a function's whole name, which tell a template's instances apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    pub exact: u64,
    /// Without the parts that change from build to build. The instances of a generic Rust function share it.
    pub stable: u64,
}

impl Symbol {
    pub fn of(name: &str) -> Self {
        Self { exact: xxh3_64(names::symbol(name).as_bytes()), stable: xxh3_64(names::stable(name).as_bytes()) }
    }

    /// Higher for a surer match, and 0 for none.
    pub fn likeness(self, other: Self) -> u8 {
        u8::from(self.stable == other.stable) + u8::from(self.exact == other.exact)
    }
}

/// The name of a symbol's [`Scope`].
pub fn plain_name(symbol: &str) -> u32 {
    plain_name_hash(names::base(symbol.strip_suffix("@PLT").unwrap_or(symbol)).as_bytes()) as u32
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub scope: Scope,
    pub number: u32,
}

/// A line in one inline context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub line: Line,
    /// The site of the inlined call around it, which has a lower row, and that call's column.
    pub caller: Option<u32>,
    pub call_column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Work,
    /// A move between registers or to the stack, whose line is often a neighbour's.
    Copy,
    /// What decides the block's branch.
    Compare,
    Branch,
    /// Not an instruction, but an inlined call that some of the block's instructions lie in.
    InlinedCall,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// `None` on line 0, where the compiler merged code from several lines.
    pub site: Option<u32>,
    pub column: u32,
    pub part: Part,
    pub field: Option<i32>,
    pub constant: Option<i32>,
    /// The name of a [`Scope`].
    pub callee: Option<u32>,
    /// Whether it is one of the CFG's call sites.
    pub is_call: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub steps: Range<u32>,
    /// Rows of [`SourceGraph::edges`].
    pub edges: Range<u32>,
    pub relation: Relation,
    pub is_entry: bool,
}

/// Has a node for each block, in their order, and then one for each conditional tail call.
#[derive(Default)]
pub struct SourceGraph {
    /// The name of its own scope.
    pub name: u32,
    pub symbol: Symbol,
    pub is_fragment: bool,
    pub sites: Vec<Site>,
    pub steps: Vec<Step>,
    pub nodes: Vec<Node>,
    /// A block's successors, then any conditional tail call.
    pub edges: Vec<u32>,
}

impl SourceGraph {
    /// The nodes and edges alone.
    pub fn shape_of(cfg: &Cfg) -> Self {
        let (mut graph, mut nodes) = (Self::default(), cfg.blocks.len());
        for block in &cfg.blocks {
            let first = graph.edges.len() as u32;
            graph.edges.extend(cfg.successors(block));
            if has_conditional_tail_call(block) {
                graph.edges.push(nodes as u32);
                nodes += 1;
            }
            let is_entry = block.entry.is_some() || block.is_landing_pad;
            graph.nodes.push(Node { edges: first..graph.edges.len() as u32, is_entry, ..Node::default() });
        }
        graph.nodes.resize(nodes, Node::default());
        graph
    }

    pub fn steps_of(&self, node: u32) -> &[Step] {
        &self.steps[rows(&self.nodes[node as usize].steps)]
    }

    pub fn successors(&self, node: u32) -> &[u32] {
        &self.edges[rows(&self.nodes[node as usize].edges)]
    }

    /// Of the inlined calls around a site, from the inside.
    pub fn call_columns(&self, site: u32) -> impl Iterator<Item = u32> {
        self.chain(site).map(|site| self.sites[site as usize].call_column)
    }

    /// The site itself, then the inlined calls around it from the inside.
    pub fn chain(&self, site: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(site), |&site| self.sites[site as usize].caller)
    }
}

pub fn has_conditional_tail_call(block: &Block) -> bool {
    matches!(block.exit, Exit::Branch(_)) && block.edges.len() == 1
}
