//! What stands in for hashes when a profile has only offsets: where each block starts, ends and jumps to.

use std::ops::Range;

use super::graph::{Edge, FlowGraph, Side};
use super::old::{EdgeCounts, Old};
use crate::binary::{Cfg, Exit, Role};
use crate::profile::Outline;
use crate::support::Id;
use crate::tables::ids::OldNode;

/// In bytes.
const MOST_PADDING: u32 = 64;

/// Each block as the records would show it, had all its edges been taken.
pub fn outlines(cfg: &Cfg) -> impl Iterator<Item = Outline> {
    let mut lead_in = 0;
    cfg.blocks.iter().map(move |block| {
        let code = || cfg.instructions_in(block).iter().filter(|each| each.role != Role::Nop);
        let closing = code().find(|each| each.role == Role::Jump).or_else(|| code().next_back());
        let closing = closing.map_or(block.offset, |each| each.offset);
        let is_branch = matches!(block.exit, Exit::Branch(_));
        let jumps = block.exit == Exit::Jump || is_branch && block.edges.len() == 2;
        let target = cfg.successors(block).first().filter(|_| jumps).map(|&to| cfg.blocks[to as usize].offset);
        let outline = Outline {
            offset: block.offset,
            lead_in,
            length: Some(closing - block.offset),
            room: Some(block.size),
            falls_through: block.falls_through,
            jump: target.map(|target| target.wrapping_sub(closing) as i32),
        };
        lead_in = if is_branch && !jumps { lead_in + block.size } else { 0 };
        outline
    })
}

impl<S: Side> FlowGraph<'_, S> {
    pub fn outline(&self, node: S::Node) -> Option<&Outline> {
        self.outlines.get(node.index())?.as_ref()
    }

    /// The node of this one's function that starts nearest to `distance` bytes from it, and whether exactly there.
    pub fn node_beside(&self, node: S::Node, distance: i64) -> Option<(S::Node, bool)> {
        let (span, wanted) = (&self.instance_of(node).span, i64::from(self.outline(node)?.offset) + distance);
        let all = &self.outlines[span.clone()];
        let miss = |at: usize| all[at].map_or(0, |it| i64::from(it.offset)) - wanted;
        let after = all.partition_point(|it| it.is_some_and(|it| i64::from(it.offset) < wanted));
        let nearest = (after.saturating_sub(1)..all.len().min(after + 1)).min_by_key(|&at| miss(at).abs())?;
        Some((S::Node::from_index(span.start + nearest), miss(nearest) == 0))
    }
}

impl FlowGraph<'_, Old> {
    /// No record leaves a block that is only padding. It is known by a next block that lacks just its count.
    pub(super) fn bridge_padding(&mut self, span: Range<usize>) {
        for (at, next) in OldNode::range(span.clone()).zip(OldNode::range(span).skip(1)) {
            let (count, lacking) = (self.count(at), self.nodes[next].counts.side_in);
            let is_short = self.outline(at).and_then(|it| it.room).is_some_and(|room| room < MOST_PADDING);
            let node = &mut self.nodes[at];
            if is_short && node.edges.is_empty() && count > 0.0 && (lacking - count).abs() <= count / 8.0 {
                node.edges.push(Edge { to: next, counts: EdgeCounts { count, mispredicted_share: 0.0 } });
                (node.degree, node.returns, node.is_trampoline) = (1, false, node.sites.is_empty());
                node.counts.side_out = 0.0;
                self.nodes[next].counts.side_in = 0.0;
            }
        }
    }
}
