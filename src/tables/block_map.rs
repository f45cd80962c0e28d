//! Which new block each old block has become.

use super::flow_graph::{FlowGraph, New, Old};
use super::ids::{NewNode, OldNode};
use super::unchanged::Unchanged;
use crate::support::Column;

/// How the blocks of an old and a new function correspond.
pub enum Alignment<'a> {
    Unchanged(Unchanged<'a>),
    Changed(Box<BlockMap<'a>>),
    /// llvm-bolt builds no CFG for the new function, so only its entry count can be kept.
    NoCfg,
}

/// Two flow graphs and how their nodes pair up, one to one.
pub struct BlockMap<'a> {
    pub old: FlowGraph<'a, Old>,
    pub new: FlowGraph<'a, New>,
    of_old: Column<OldNode, Option<Pair>>,
    of_new: Column<NewNode, Option<Pair>>,
    /// For an unpaired new node, a look-alike that went to another: the compiler has duplicated its code.
    pub original: Column<NewNode, Option<OldNode>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub old: OldNode,
    pub new: NewNode,
    /// From 0 to 1.
    pub confidence: f32,
}

impl Alignment<'_> {
    /// From 0 to 1.
    pub fn quality(&self) -> f32 {
        match self {
            Self::Unchanged(_) => 1.0,
            Self::Changed(map) => map.share_found(map.old.nodes.ids()),
            Self::NoCfg => 0.0,
        }
    }
}

impl<'a> BlockMap<'a> {
    pub fn unpaired(old: FlowGraph<'a, Old>, new: FlowGraph<'a, New>) -> Self {
        let (of_old, of_new) = (Column::filled(None, old.nodes.len()), Column::filled(None, new.nodes.len()));
        Self { original: Column::filled(None, new.nodes.len()), old, new, of_old, of_new }
    }

    /// Does nothing if either node has a partner already.
    pub fn add(&mut self, pair: Pair) {
        if self.of_old[pair.old].is_none() && self.of_new[pair.new].is_none() {
            (self.of_old[pair.old], self.of_new[pair.new]) = (Some(pair), Some(pair));
        }
    }

    /// Gives an old node one more edge, which leads to nothing that can be paired.
    pub fn add_old_arm(&mut self, old: OldNode, position: usize, count: f64) {
        self.old.add_arm(old, position, count);
        self.of_old.push(None);
    }

    pub fn of_old(&self, old: OldNode) -> Option<Pair> {
        self.of_old[old]
    }

    pub fn of_new(&self, new: NewNode) -> Option<Pair> {
        self.of_new[new]
    }

    /// The pair of a new node, if its old block ran.
    pub fn hot_pair(&self, new: NewNode) -> Option<Pair> {
        self.of_new[new].filter(|pair| self.old.count(pair.old) > 0.0)
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.of_old.iter().flatten().copied()
    }

    /// The share of these old nodes' counts that found a new block, each by the confidence in it.
    pub fn share_found(&self, nodes: impl Iterator<Item = OldNode> + Clone) -> f32 {
        let working = nodes.filter(|&old| !self.old.nodes[old].is_trampoline);
        let total: f64 = working.clone().map(|old| self.old.count(old)).sum();
        let kept = working.filter_map(|old| Some(self.old.count(old) * f64::from(self.of_old(old)?.confidence)));
        if total > 0.0 { (kept.sum::<f64>() / total) as f32 } else { 1.0 }
    }
}
