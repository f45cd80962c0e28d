//! Writes the flow through one instance of a new graph as that function's profile.

use super::assembly::Written;
use super::indirect;
use crate::binary::{Cfg, FuncId, rows};
use crate::model::Model;
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Kind};
use crate::tables::*;

pub struct Solved<'a> {
    pub map: &'a BlockMap<'a>,
    pub flow: Flow,
    pub callees: CalleeMap<'a>,
    pub model: &'a Model,
    pub evidence: Evidence,
    odds: Odds,
    /// As [`EdgeMap::calls`].
    old_sites: Vec<Option<(usize, f64)>>,
}

/// The smallest count that is worth guessing.
pub fn least_guess(old: &OldFunctions, model: &Model) -> f64 {
    let unit = if old.counts.kind == Kind::Samples { model.output.least_sampled_count } else { 0.0 };
    (old.total_weight * model.output.least_guessed_share).max(unit)
}

impl<'a> Solved<'a> {
    pub fn new(
        map: &'a BlockMap,
        edges: EdgeMap,
        (evidence, odds): (Evidence, Odds),
        flow: Flow,
        callees: CalleeMap<'a>,
        model: &'a Model,
    ) -> Self {
        let mut old_sites = edges.calls;
        indirect::adopt_moved(map, &flow, callees, &mut old_sites);
        Self { map, flow, callees, model, evidence, odds, old_sites }
    }

    pub fn function(&self, instance: usize) -> Written {
        let (instance, counts) = (&self.map.new.instances[instance], &self.flow.nodes);
        let entries = instance.caller.map_or(self.flow.entries, |caller| counts[caller].min(counts[instance.entry]));
        let is_main_entry = self.map.new.nodes[instance.entry].block == 0;
        let ran = instance.nodes().filter(|&node| self.is_hot(node) || (node == instance.entry && counts[node] > 0.0));
        let cfg = self.callees.new.cfg(instance.function);
        let blocks = ran.filter_map(|node| Some(self.block(cfg?, node))).collect();
        let mut doubt = Doubt::default();
        for node in instance.nodes().filter(|&node| counts[node] > 0.0) {
            let confidence = self.map.of_new(self.map.new.skip_trampolines(node)).map_or(0.0, |pair| pair.confidence);
            let (error, unpaired) = (self.odds.error[node].into(), f64::from(1.0 - confidence));
            let sampled = (self.evidence.counting == Counting::SampledBlocks).into();
            let saving_in_doubt = if error > 0.0 { self.lean_against_layout(node) } else { 0.0 };
            let error_against_layout = if saving_in_doubt > 0.0 { error } else { 0.0 };
            doubt.add(
                Doubt {
                    error,
                    error_against_layout,
                    saving_in_doubt,
                    unpaired,
                    solved: 1.0,
                    by_source: self.evidence.is_by_source.into(),
                    sampled,
                },
                counts[node],
            );
        }
        let entries = if is_main_entry { whole(entries) } else { 0 };
        Written { counts: FunctionProfile { entries, blocks, ..Default::default() }, doubt }
    }

    /// From 0 to 1, how much more often a branch jumps forward than it falls through.
    fn lean_against_layout(&self, node: NewNode) -> f64 {
        match self.odds.edges.of(node) {
            [taken, other] if self.map.new.nodes[node].direction == Direction::Forward => (taken - other).max(0.0),
            _ => 0.0,
        }
    }

    /// A small count that rests on a guess is left out: it would gain nothing, and keep cold code among the hot.
    fn is_hot(&self, node: NewNode) -> bool {
        let confidence = self.map.hot_pair(self.map.new.skip_trampolines(node)).map_or(0.0, |pair| pair.confidence);
        let doubt = (1.0 - confidence / self.model.output.sure_confidence).max(0.0);
        // Source lines and offsets pair few blocks surely, and know much of the others.
        let is_loose = self.evidence.is_by_source || self.callees.old.is_outlined();
        let doubt = if is_loose { self.model.output.loose_doubt * doubt } else { doubt };
        let least = least_guess(self.callees.old, self.model) * f64::from(doubt);
        self.flow.nodes[node] >= 0.5 && self.flow.nodes[node] > least
    }

    fn block(&self, cfg: &Cfg, id: NewNode) -> BlockProfile {
        let (node, count) = (&self.map.new.nodes[id], self.flow.nodes[id]);
        let block = &cfg.blocks[node.block as usize];
        let mut listed = BlockProfile::empty(node.block, block);
        if block.entry.is_some() || block.is_landing_pad {
            listed.count = whole(count);
        }
        for (at, &target) in cfg.successors(block).iter().enumerate() {
            let count = if self.is_hot(node.edges[at].to) { self.flow.edges.of(id)[at] } else { 0.0 };
            let mispredictions = whole(count * f64::from(self.evidence.edges.of(id)[at].mispredicted_share));
            listed.successors.push(Edge { target, count: whole(count), mispredictions });
        }
        for row in rows(&node.sites) {
            self.add_calls(id, row, &mut listed.calls);
        }
        listed.calls.retain(|call| call.count > 0);
        listed
    }

    /// How often a site calls. A conditional tail call takes only what its block does not pass on.
    fn site_count(&self, node: NewNode, row: usize) -> f64 {
        let (count, site) = (self.flow.nodes[node], &self.map.new.sites[row]);
        if site.is_tail() && !site.is_inlined {
            return count - self.flow.edges.of(node).iter().sum::<f64>();
        }
        // A profiler may be blind to a site, as to calls that leave the binary.
        let was_silent = self.old_sites[row].is_some_and(|(_, share)| share == 0.0);
        if was_silent && self.evidence.counting == Counting::Exact && site.target.is_none() { 0.0 } else { count }
    }

    fn add_calls(&self, node: NewNode, row: usize, calls: &mut Vec<Call>) {
        let (site, count) = (&self.map.new.sites[row], self.site_count(node, row));
        let recorded = self.old_sites[row].map_or(&[][..], |(old, _)| self.map.old.sites[old].recorded);
        let total = recorded.iter().map(|call| call.count as f64).sum::<f64>();
        let call = |callee: Option<FuncId>, entry: u32, share: f64, mispredictions: u64| Call {
            offset: site.offset,
            callee: callee.map_or(Fid::UNKNOWN, Fid::of).0,
            entry,
            count: whole(count * share),
            mispredictions: whole(count * mispredictions as f64 / total.max(1.0)),
            ..Call::default()
        };
        match site.code.and_then(|code| features::known_callee(code.callee)) {
            None if total > 0.0 => calls.extend(recorded.iter().map(|old| {
                let callee = self.callees.new_of(Fid(old.callee)).map(FuncId::from);
                call(callee, old.entry, old.count as f64 / total, old.mispredictions)
            })),
            callee => {
                let mispredictions = recorded.iter().fold(0u64, |sum, call| sum.saturating_add(call.mispredictions));
                calls.push(call(callee, site.entry(), 1.0, mispredictions));
            }
        }
    }
}

fn whole(count: f64) -> u64 {
    (count + 0.5) as u64
}
