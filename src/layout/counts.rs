//! One function's profile as counts on its CFG, read by llvm-bolt's rules.

use crate::binary::{Block, Callee, Cfg, Exit, FuncId, rows};
use crate::profile::{Call, FunctionProfile, Header, Kind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// By row of [`Cfg::blocks`].
    pub blocks: Vec<u64>,
    /// By row of [`Cfg::edges`].
    pub edges: Vec<u64>,
    /// By block, offset and callee, each once and none zero.
    pub calls: Vec<CallCount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallCount {
    pub block: u32,
    /// From the start of the block.
    pub offset: u32,
    pub callee: Option<FuncId>,
    pub count: u64,
}

impl CallCount {
    pub fn key(&self) -> (u32, u32, Option<FuncId>) {
        (self.block, self.offset, self.callee)
    }
}

impl Counts {
    /// `None` if a block, edge or call of the profile is not in the CFG. `numbering` turns its blocks into the CFG's.
    pub(crate) fn read(
        cfg: &Cfg,
        function: &FunctionProfile,
        header: &Header,
        numbering: impl Fn(u32) -> Option<u32>,
        callee_of: impl Fn(&Call) -> Option<FuncId>,
    ) -> Option<Self> {
        let mut counts = Self { blocks: vec![0; cfg.blocks.len()], edges: vec![0; cfg.edges.len()], calls: Vec::new() };
        for listed in &function.blocks {
            let index = numbering(listed.index)?;
            let block = cfg.blocks.get(index as usize)?;
            if header.kind == Kind::Samples {
                counts.blocks[index as usize] = runs_from_samples(listed.samples, block, &header.events);
                continue;
            }
            if block.entry.is_some() || block.is_landing_pad {
                counts.blocks[index as usize] = listed.count;
            }
            for call in &listed.calls {
                let callee = match callee_at(cfg, block, call.offset)? {
                    Callee::Direct { function, .. } => Some(function),
                    _ => callee_of(call),
                };
                counts.calls.push(CallCount { block: index, offset: call.offset, callee, count: call.count });
            }
            for (position, edge) in listed.successors.iter().enumerate() {
                for row in edges_to(cfg, block, numbering(edge.target)?, position)?.into_iter().flatten() {
                    counts.edges[row] = counts.edges[row].saturating_add(edge.count);
                }
            }
        }
        match header.kind {
            Kind::Branches => counts.settle_blocks(cfg),
            Kind::Samples => counts.estimate_from_blocks(cfg),
        }
        counts.calls.retain(|call| call.count > 0);
        counts.calls.sort_unstable();
        counts.calls.dedup_by(|call, kept| {
            let same = call.key() == kept.key();
            kept.count = kept.count.saturating_add(if same { call.count } else { 0 });
            same
        });
        Some(counts)
    }

    /// The sum of the branch and call counts.
    pub fn weight(&self) -> f64 {
        self.edges.iter().copied().chain(self.calls.iter().map(|call| call.count)).map(|count| count as f64).sum()
    }

    /// The counts of the calls from one block.
    pub fn calls_in(&self, block: u32) -> &[CallCount] {
        let start = self.calls.partition_point(|call| call.block < block);
        &self.calls[start..self.calls.partition_point(|call| call.block <= block)]
    }

    /// How often the conditional tail call that ends this block was taken, if it ends in one.
    pub fn conditional_tail_calls(&self, cfg: &Cfg, index: u32) -> Option<u64> {
        let offset = conditional_tail_call(cfg, &cfg.blocks[index as usize])?;
        Some(self.calls_in(index).iter().find(|call| call.offset == offset).map_or(0, |call| call.count))
    }

    /// A block runs as often as its incoming edges say, and at least as often as any edge or direct call out of it.
    fn settle_blocks(&mut self, cfg: &Cfg) {
        for (&target, &count) in cfg.edges.iter().zip(&self.edges).filter(|&(&target, _)| target != 0) {
            self.blocks[target as usize] = self.blocks[target as usize].saturating_add(count);
        }
        for (block, count) in cfg.blocks.iter().zip(&mut self.blocks) {
            *count = self.edges[rows(&block.edges)].iter().fold(*count, |most, &edge| most.max(edge));
        }
        for call in &self.calls {
            if let Some(Callee::Direct { .. }) = callee_at(cfg, &cfg.blocks[call.block as usize], call.offset) {
                self.blocks[call.block as usize] = self.blocks[call.block as usize].max(call.count);
            }
        }
    }

    /// Shares each block's count among its successors by their own counts, and gives it to each direct call.
    fn estimate_from_blocks(&mut self, cfg: &Cfg) {
        for (index, block) in (0..).zip(&cfg.blocks) {
            let count = self.blocks[index as usize];
            let count_at = |row: usize| u128::from(self.blocks[cfg.edges[row] as usize]);
            let total = rows(&block.edges).map(count_at).sum::<u128>().max(count.max(1).into());
            for row in rows(&block.edges) {
                self.edges[row] = (u128::from(count) * count_at(row) / total) as u64;
            }
            let left = self.edges[rows(&block.edges)].iter().fold(count, |left, &edge| left.saturating_sub(edge));
            for site in cfg.calls_in(block) {
                if let Callee::Direct { function, .. } = site.callee {
                    let count = if conditional_tail_call(cfg, block) == Some(site.offset) { left } else { count };
                    self.calls.push(CallCount { block: index, offset: site.offset, callee: Some(function), count });
                }
            }
        }
    }
}

/// The offset of the conditional tail call that ends this block.
fn conditional_tail_call(cfg: &Cfg, block: &Block) -> Option<u32> {
    let site = cfg.calls_in(block).last().filter(|site| site.is_tail && matches!(block.exit, Exit::Branch(_)))?;
    Some(site.offset)
}

/// What the call or indirect jump at this offset of the block goes to; `None` if there is neither.
fn callee_at(cfg: &Cfg, block: &Block, offset: u32) -> Option<Callee> {
    if let Some(site) = cfg.call_at(block, offset) {
        return Some(site.callee);
    }
    let is_last = cfg.instructions_in(block).last()?.offset - block.offset == offset;
    (is_last && block.exit == Exit::Table).then_some(Callee::Indirect)
}

/// The edge from `block` to `target`, most likely its `position`th, or the two that pass through the next block.
fn edges_to(cfg: &Cfg, block: &Block, target: u32, position: usize) -> Option<[Option<usize>; 2]> {
    let (edges, successors) = (rows(&block.edges), cfg.successors(block));
    let in_place = successors.get(position).filter(|&&successor| successor == target).map(|_| position);
    if let Some(position) = in_place.or_else(|| successors.iter().position(|&successor| successor == target)) {
        return Some([Some(edges.start + position), None]);
    }
    let &[_, next] = successors else { return None };
    let next = &cfg.blocks[next as usize];
    (cfg.successors(next) == [target]).then_some([Some(edges.start + 1), Some(next.edges.start as usize)])
}

/// Samples land on a block in proportion to its instructions or its branches, depending on the event.
fn runs_from_samples(samples: u64, block: &Block, event: &str) -> u64 {
    let per_run = if event.contains("cycles") || event.contains("instructions") {
        block.instruction_count.max(1)
    } else if event.contains("branches") {
        block.calls.len() as u32 + 1
    } else {
        1
    };
    samples.saturating_mul(1000) / u64::from(per_run)
}
