//! Writes the flow through one part of a new body as that function's profile.

use super::align::Aligned;
use super::callees::Callees;
use super::infer::{Counting, Flows, Inference};
use crate::binary::{Callee, Cfg, FuncId, rows};
use crate::matching::traits;
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile};

// A count on a block paired this surely is kept however small.
const SURE: f32 = 0.9;

pub struct Counts<'a> {
    aligned: &'a Aligned<'a>,
    flows: &'a Flows,
    callees: Callees<'a>,
    counting: Counting,
    least_guess: f64,
    /// For a new site, the old one whose targets it inherits, and the share of its block's runs that made the call.
    inherited: Vec<Option<(usize, f64)>>,
}

impl<'a> Counts<'a> {
    pub fn new(aligned: &'a Aligned<'a>, flows: &'a Flows, callees: Callees<'a>, inference: Inference) -> Self {
        let Inference { counting, least_guess, .. } = inference;
        let mut counts =
            Self { aligned, flows, callees, counting, least_guess, inherited: vec![None; aligned.new.sites.len()] };
        for pair in aligned.pairs().filter(|pair| flows.nodes[pair.new as usize] > 0.0) {
            let runs = aligned.old.node(pair.old).count;
            for (old, new) in aligned.pair_sites(pair, callees).into_iter().filter(|_| runs > 0.0) {
                counts.inherited[new] = Some((old, aligned.old.sites[old].count / runs));
            }
        }
        counts.adopt_moved_indirect_calls();
        counts
    }

    /// An indirect call whose block found no partner still has the targets of the old one nearest to it in count.
    fn adopt_moved_indirect_calls(&mut self) {
        let (old, new) = (&self.aligned.old, &self.aligned.new);
        let is_orphan =
            |&(row, site): &(usize, &super::body::Site)| site.new_callee.is_none() && self.inherited[row].is_none();
        let hot = new.indices().filter(|&node| self.flows.nodes[node as usize] > 0.0);
        let orphans = hot.flat_map(|node| new.open_sites(node).filter(is_orphan).map(move |(row, _)| (node, row)));
        let orphans: Vec<_> = orphans.take(MOST_MOVED).collect();
        if orphans.is_empty() {
            return;
        }
        let taken: rustc_hash::FxHashSet<usize> = self.inherited.iter().flatten().map(|&(old, _)| old).collect();
        let direct: rustc_hash::FxHashSet<u32> = new.sites.iter().map(|site| site.new_key(self.callees)).collect();
        let may_be_indirect = |site: &super::body::Site| match site.old_callee() {
            Some(id) => {
                site.code.is_none()
                    && self.callees.new_of(id).is_some()
                    && !direct.contains(&site.old_key(self.callees))
            }
            None => true,
        };
        let spare = (0..old.sites.len()).filter(|row| !taken.contains(row));
        let mut spare: Vec<_> = spare
            .filter(|&row| old.sites[row].count > 0.0 && !old.sites[row].is_spliced && may_be_indirect(&old.sites[row]))
            .take(MOST_MOVED)
            .collect();
        for (node, row) in orphans {
            let gap = |at: usize| (old.sites[spare[at]].count / self.flows.nodes[node as usize]).ln().abs();
            let nearest = (0..spare.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            // A lone target may have been a direct call that is inlined now, so its count must be close.
            let is_close = |&at: &usize| old.sites[spare[at]].old_callee().is_none() || gap(at) < 0.1;
            if let Some(at) = nearest.filter(is_close) {
                self.inherited[row] = Some((spare.swap_remove(at), 1.0));
            }
        }
    }

    /// How often a site calls. A conditional tail call takes only what its block does not pass on.
    fn site_count(&self, node: u32, row: usize) -> f64 {
        let (flow, site) = (self.flows.nodes[node as usize], &self.aligned.new.sites[row]);
        if site.code.is_some_and(|code| code.is_tail) && !site.is_spliced {
            return flow - self.flows.links.of(node).iter().map(|link| link.0).sum::<f64>();
        }
        // A profiler may be blind to a site, as to calls that leave the binary.
        let is_unseen = self.counting == Counting::Exact && self.inherited[row].is_some_and(|(_, share)| share == 0.0);
        if is_unseen && site.new_callee.is_none() { 0.0 } else { flow }
    }

    pub fn of_part(&self, part: usize) -> FunctionProfile {
        let part = &self.aligned.new.parts[part];
        let entered = |caller: u32| self.flows.nodes[caller as usize].min(self.flows.nodes[part.entry as usize]);
        let entries = part.caller.map_or(self.flows.entries, entered);
        let is_main_entry = part.entry == part.nodes.start;
        let ran = part
            .nodes
            .clone()
            .filter(|&node| self.is_hot(node) || (node == part.entry && self.flows.nodes[node as usize] > 0.0));
        let cfg = self.callees.sides.new.cfg(FuncId(part.function));
        let blocks = ran.filter_map(|node| self.block(cfg?, node)).collect();
        FunctionProfile { entries: if is_main_entry { whole(entries) } else { 0 }, blocks, ..Default::default() }
    }

    /// A small count that rests on a guess is left out: it would gain nothing, and keep cold code among the hot.
    fn is_hot(&self, node: u32) -> bool {
        let pair = self.aligned.of_new(self.aligned.new.skip_passes(node));
        let confidence =
            pair.filter(|pair| self.aligned.old.node(pair.old).count > 0.0).map_or(0.0, |pair| pair.confidence);
        let was_sampled = self.counting == Counting::SampledBlocks && confidence > 0.0;
        was_sampled
            || self.flows.nodes[node as usize] > self.least_guess * f64::from((1.0 - confidence / SURE).max(0.0))
    }

    fn block(&self, cfg: &Cfg, index: u32) -> Option<BlockProfile> {
        let (node, flow) = (self.aligned.new.node(index), self.flows.nodes[index as usize]);

        let block = &cfg.blocks[node.block as usize];
        let mut listed = BlockProfile::empty(node.block, block);
        if self.counting == Counting::SampledBlocks {
            let old =
                self.aligned.of_new(index).map(|pair| self.aligned.old.node(pair.old)).filter(|old| old.count > 0.0);
            let samples =
                old.map_or(flow * f64::from(node.instructions), |old| old.count * f64::from(old.instructions.max(1)));
            listed.samples = whole(samples);
            return (listed.samples > 0).then_some(listed);
        }
        listed.count = if block.entry.is_some() || block.is_landing_pad { whole(flow) } else { 0 };
        let edge = |(&target, &(count, share)): (&u32, &(f64, f32))| Edge {
            target,
            count: whole(count),
            mispredictions: whole(count * f64::from(share)),
        };
        listed.successors = cfg.successors(block).iter().zip(self.flows.links.of(index)).map(edge).collect();
        for (edge, _) in listed.successors.iter_mut().zip(&node.links).filter(|(_, link)| !self.is_hot(link.to)) {
            (edge.count, edge.mispredictions) = (0, 0);
        }
        rows(&node.sites).for_each(|row| self.add_calls(index, row, &mut listed.calls));
        listed.calls.retain(|call| call.count > 0);
        Some(listed)
    }

    fn add_calls(&self, node: u32, row: usize, calls: &mut Vec<Call>) {
        let (site, count) = (&self.aligned.new.sites[row], self.site_count(node, row));
        let recorded = self.inherited[row].map_or(&[][..], |(old, _)| self.aligned.old.sites[old].calls);
        let total = recorded.iter().map(|call| call.count as f64).sum::<f64>();
        let call = |callee: Option<FuncId>, entry: u32, share: f64, mispredictions: u64| Call {
            offset: site.offset,
            callee: callee.map_or(0, |callee| callee.0 + 1),
            entry,
            count: whole(count * share),
            mispredictions: whole(count * mispredictions as f64 / total.max(1.0)),
            ..Call::default()
        };
        let Some(code) = site.code else { return };
        match traits::known_callee(code.callee) {
            None if total > 0.0 => calls.extend(recorded.iter().map(|old| {
                call(self.callees.new_of(old.callee), old.entry, old.count as f64 / total, old.mispredictions)
            })),
            callee => {
                let entry = if let Callee::Direct { entry, .. } = code.callee { entry } else { 0 };
                let mispredictions = recorded.iter().fold(0u64, |sum, call| sum.saturating_add(call.mispredictions));
                calls.push(call(callee, entry, 1.0, mispredictions));
            }
        }
    }
}

/// The most indirect calls in one function that are paired by their counts alone.
const MOST_MOVED: usize = 256;

pub fn whole(count: f64) -> u64 {
    (count + 0.5) as u64
}
