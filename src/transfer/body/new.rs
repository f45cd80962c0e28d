//! Bodies from the new binary.

use super::{Body, Detail, Link, Node, Part, Site, Turn};
use crate::binary::{Block, Callee, Exit, FuncId};
use crate::matching::Sides;

impl<'a> Body<'a> {
    pub fn of_new(sides: &Sides<'a>, id: FuncId, detail: Detail) -> Option<Self> {
        let mut body = Self::default();
        body.code.detail = detail;
        body.add_new_part(sides, id, 0, None)?;
        Some(body)
    }

    /// `calls` has each calling node, its site and the callee, in order.
    pub fn splice_new(&mut self, sides: &Sides<'a>, calls: &[(u32, usize, FuncId)]) {
        self.splice(calls, |body, &(caller, site, callee)| {
            let entry = if let Callee::Direct { entry, .. } = body.sites[site].code?.callee { entry } else { 0 };
            body.add_new_part(sides, callee, entry, Some((caller, site)))
        });
    }

    fn add_new_part(&mut self, sides: &Sides<'a>, id: FuncId, entry: u32, call: Option<(u32, usize)>) -> Option<()> {
        let cfg = sides.new.cfg(id)?;
        let first = self.nodes.len() as u32;
        let entry = first + cfg.blocks.iter().position(|block| block.entry == Some(entry))? as u32;
        self.nodes.reserve(cfg.blocks.len());
        for (block, index) in cfg.blocks.iter().zip(0..) {
            let first_site = self.sites.len() as u32;
            let site = |code: &'a crate::binary::CallSite| Site {
                offset: code.offset,
                code: Some(code),
                new_callee: sides.new_callee(code),
                calls: &[],
                count: 0.0,
                is_spliced: false,
            };
            self.sites.extend(cfg.calls_in(block).iter().map(site));
            self.nodes.push(Node {
                part: self.parts.len() as u32,
                block: index,
                turn: Turn::of(index, cfg.successors(block).first().copied()),
                depth: index as f32 / cfg.blocks.len() as f32,
                links: cfg.successors(block).iter().map(|to| Link { to: first + to, ..Link::default() }).collect(),
                sites: first_site..self.sites.len() as u32,
                open_calls: block.calls.len() as u32,
                ..Node::described_by(block)
            });
        }
        let nodes = first..self.nodes.len() as u32;
        self.parts.push(Part { function: id.0, scale: 1.0, nodes, entry, caller: call.map(|(node, _)| node) });
        self.describe_last_part(Some((sides.new, id, cfg)), call);
        Some(())
    }
}

impl Node {
    pub(super) fn described_by(block: &Block) -> Self {
        Self {
            is_described: true,
            is_pass: block.only_jumps(),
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
