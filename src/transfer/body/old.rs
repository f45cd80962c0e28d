//! Bodies from a profile: the blocks that ran and their successors, described by the old binary if there is one.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Body, Detail, Link, Node, Part, Site, Turn};
use crate::binary::{Cfg, rows};
use crate::matching::Sides;
use crate::profile::{BlockProfile, Call, FunctionProfile, Kind};

/// The mnemonics behind each loose hash that the new binary has, so that a changed old block can be compared by them.
pub type Mnemonics = FxHashMap<u16, u64>;

impl<'a> Body<'a> {
    pub fn of_old(sides: &Sides<'a>, mnemonics: &Mnemonics, row: u32, detail: Detail) -> Self {
        let mut body = Self::default();
        body.code.detail = detail;
        body.entry = body.add_old_part(sides, mnemonics, row, 1.0, None);
        body
    }

    /// `calls` has each calling node, its site and the callee's row, in order.
    pub fn splice_old(&mut self, sides: &Sides<'a>, mnemonics: &Mnemonics, calls: &[(u32, usize, u32)]) {
        self.splice(calls, |body, &(caller, site, row)| {
            let scale = (body.sites[site].count / sides.old(row).entries as f64).min(1.0);
            body.add_old_part(sides, mnemonics, row, scale, Some((caller, site)));
            Some(())
        });
    }

    fn add_old_part(
        &mut self,
        sides: &Sides<'a>,
        mnemonics: &Mnemonics,
        row: u32,
        scale: f64,
        call: Option<(u32, usize)>,
    ) -> u32 {
        let (function, code) = (sides.old(row), sides.old_code(row));
        let cfg = code.map(|(_, _, cfg)| cfg);
        let indices = blocks_in_reach(function, cfg);
        let first = self.nodes.len() as u32;
        let node_of = |index: u32| Some(first + indices.binary_search(&index).ok()? as u32);
        let hashed = sides.has_block_hashes(row);
        self.nodes.reserve(indices.len());
        let mut listed_blocks = function.blocks.iter().peekable();
        for &index in &indices {
            let listed = listed_blocks.next_if(|listed| listed.index == index);
            let block = cfg.filter(|_| listed.is_some()).map(|cfg| (cfg, &cfg.blocks[index as usize]));
            let mut node = match (block, listed) {
                (Some((_, block)), _) => Node::described_by(block),
                (None, Some(listed)) => described_by_profile(listed, listed_blocks.peek().copied(), hashed, mnemonics),
                (None, None) => Node::default(),
            };
            (node.part, node.block) = (self.parts.len() as u32, index);
            node.depth = index as f32 / function.block_count.max(indices[indices.len() - 1] + 1) as f32;
            let recorded = listed.map_or(&[][..], |listed| &listed.successors);
            let link = |to, count: u64, mispredictions: u64| {
                let mispredicted_share = mispredictions as f32 / count.max(1) as f32;
                Some(Link { to: node_of(to)?, count: count as f64 * scale, mispredicted_share })
            };
            node.links = match block.filter(|_| recorded.is_empty()) {
                Some((cfg, block)) => cfg.successors(block).iter().filter_map(|&to| link(to, 0, 0)).collect(),
                None => recorded.iter().filter_map(|edge| link(edge.target, edge.count, edge.mispredictions)).collect(),
            };
            node.turn = Turn::of(index, node.links.first().map(|link| indices[(link.to - first) as usize]));
            node.sites.start = self.sites.len() as u32;
            self.add_old_sites(
                listed.map_or(&[], |listed| &listed.calls),
                block.map(|(cfg, block)| cfg.calls_in(block)),
                scale,
            );
            node.sites.end = self.sites.len() as u32;
            node.open_calls = node.sites.len() as u32;
            node.count = scale * listed.map_or(0.0, |listed| own_count(sides.profile.header.kind, listed));
            self.nodes.push(node);
        }
        let nodes = first..self.nodes.len() as u32;
        self.parts.push(Part { function: row, scale, nodes, entry: first, caller: call.map(|(node, _)| node) });
        if sides.profile.header.kind == Kind::Branches {
            self.count_last_part(function.entries as f64 * scale);
        }
        self.describe_last_part(code, call);
        first
    }

    fn add_old_sites(&mut self, calls: &'a [Call], code: Option<&'a [crate::binary::CallSite]>, scale: f64) {
        let groups = || calls.chunk_by(|a, b| a.offset == b.offset);
        let site = |offset, code, calls: &'a [Call]| {
            let count = scale * calls.iter().map(|call| call.count as f64).sum::<f64>();
            Site { offset, code, new_callee: None, calls, count, is_spliced: false }
        };
        match code {
            Some(code) => self.sites.extend(code.iter().map(|each| {
                site(each.offset, Some(each), groups().find(|calls| calls[0].offset == each.offset).unwrap_or(&[]))
            })),
            None => self.sites.extend(groups().map(|calls| site(calls[0].offset, None, calls))),
        }
    }

    /// A block ran as often as the highest of its readings: edges in, edges out, calls.
    fn count_last_part(&mut self, entries: f64) {
        let part = rows(&self.parts[self.parts.len() - 1].nodes);
        let mut inflows = vec![0.0; part.len()];
        inflows[0] = entries;
        for link in self.nodes[part.clone()].iter().flat_map(|node| &node.links) {
            inflows[link.to as usize - part.start] += link.count;
        }
        for (node, inflow) in self.nodes[part].iter_mut().zip(inflows) {
            let outflow: f64 = node.links.iter().map(|link| link.count).sum();
            let calls = self.sites[rows(&node.sites)].iter().map(|site| site.count);
            node.count = calls
                .chain([inflow, outflow])
                .fold(0.0, f64::max)
                .max(node.count.min(f64::from(inflow == 0.0) * f64::MAX));
            (node.unexplained_in, node.unexplained_out) = (node.count - inflow, node.count - outflow);
        }
    }
}

/// The entry, the listed blocks and their successors, sorted. Only the listed ones are described: cold code would draw
/// the partners of hot code to itself.
fn blocks_in_reach(function: &FunctionProfile, cfg: Option<&Cfg>) -> Vec<u32> {
    let mut indices = vec![0];
    for listed in &function.blocks {
        indices.push(listed.index);
        indices.extend(listed.successors.iter().map(|edge| edge.target));
        indices.extend(cfg.map_or(&[][..], |cfg| cfg.successors(&cfg.blocks[listed.index as usize])));
    }
    indices.sort_unstable();
    indices.dedup();
    indices
}

fn described_by_profile(listed: &BlockProfile, next: Option<&BlockProfile>, hashed: bool, known: &Mnemonics) -> Node {
    let hash = hashed.then_some(listed.hash);
    let next = next.filter(|next| next.index == listed.index + 1);
    let size = next.and_then(|next| next.hash.offset().checked_sub(listed.hash.offset()));
    Node {
        is_described: true,
        is_pass: listed.successors.len() == 1 && hash.is_some_and(|hash| hash.loose() == xxh3_64(b"") as u16),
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
fn own_count(kind: Kind, listed: &BlockProfile) -> f64 {
    match kind {
        Kind::Branches => listed.count as f64,
        Kind::Samples => listed.samples as f64 / f64::from(listed.instructions.max(1)),
    }
}
