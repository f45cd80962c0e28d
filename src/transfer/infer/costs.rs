//! What it costs to send flow through each block and edge, on a scale where contradicting a sure count costs 1 a unit.

use super::network::Pull;
use super::readings::LinkReading;

use super::structure::BlockFacts;
use super::{Counting, Inference};
use crate::binary::{Block, FuncId};
use crate::transfer::align::{Aligned, Pair};
use crate::transfer::body::Node;
use crate::transfer::groups::Groups;

// Of departing from an old count, times the confidence in it.
const ENTRY: f32 = 3.0;
const BLOCK: f32 = 0.51;
const ONLY_EDGE: f32 = 0.599;
const RISE: f32 = 0.4;
const RISE_OF_COLD_BLOCK: f32 = 1.26;
const RISE_OF_COLD_EDGE: f32 = 3.9;

// In a sampled profile. Costs step up at two distances from a count, in standard errors.
const UNSAMPLED: f32 = 0.223;
const LAST_SAMPLE: f32 = 0.632;
const SAMPLED_CALL: f32 = 0.988;
const SAMPLED_BLOCK: f32 = 0.5;
const NEAR_SHARE: f32 = 0.31;
const NEAR: f64 = 0.35;
const FAR: f64 = 1.2;

// Of flow through unknown code.
const UNPAIRED_BLOCK: f32 = 0.0489;
const GUESSED_BLOCK: f32 = 0.0133;
const PER_LOG_ODDS: f32 = 0.354;
const MOST_LOG_ODDS: f32 = 4.35;
const UNKNOWN_CASE: f32 = 0.159;
const RETURN_FROM_THROW: f32 = 1.99;

// Of calls from unknown code.
const UNPROFILED_CALLEE: f32 = 0.344;
const COLD_CALLEE: f32 = 0.918;
const NEW_CALLEE: f32 = 0.139;
const EXCESS_CALL: f32 = 0.773;
const EXCESS_FACTOR: f64 = 2.83;

// In a function whose insides were not recorded.
const BLIND_MISSING_CALL: f32 = 2.7;
const BLIND_EXPECTED_SHARE: f64 = 0.201;
const BLIND_EXCESS_CALL: f32 = 0.738;
const BLIND_UNPROFILED_CALLEE: f32 = 1.43;
const BLIND_LOOP: f32 = 0.407;

// Of flow that comes in or goes out.
const SIDE_ENTRY: f32 = 1.5;
const THROW: f32 = 0.7;
const SIDE_EXIT: f32 = 0.3;
const UNKNOWN_JUMP: f32 = 0.13;
const LEAK: f32 = 7.8;

pub struct Costs<'a> {
    pub inference: Inference<'a>,
    pub aligned: &'a Aligned<'a>,
    pub readings: &'a Groups<LinkReading>,
    pub entries: f64,
    /// The count that one unit of flow stands for.
    pub unit: f64,
    /// Nothing is paired; for a blind function, because its insides were not recorded.
    is_guess: bool,
    is_blind: bool,
    /// The blocks of each of the new body's parts, and the facts about them.
    parts: Vec<(&'a [Block], &'a [BlockFacts])>,
}

type Pulls = Vec<Pull>;

fn price(cost: f32) -> i32 {
    (cost * 1000.0) as i32
}

impl<'a> Costs<'a> {
    pub fn new(
        inference: Inference<'a>,
        aligned: &'a Aligned,
        readings: &'a Groups<LinkReading>,
        entries: f64,
    ) -> Self {
        let largest = aligned.old.nodes.iter().map(|node| node.count).fold(entries, f64::max);
        // Flows are whole numbers, kept well below the point where sums of them would overflow.
        let finest = if inference.counting == Counting::SampledBlocks { 1.0 / 64.0 } else { 1.0 };
        let unit = (largest / 2f64.powi(40)).max(finest);
        let is_guess = aligned.pairs().next().is_none();
        let has_entry_only =
            aligned.old.nodes.split_first().is_some_and(|(_, rest)| rest.iter().all(|node| node.count == 0.0));
        let is_blind = is_guess && has_entry_only && inference.counting == Counting::Exact;
        let functions = aligned.new.parts.iter().map(|part| FuncId(part.function));
        let blocks = |id| inference.sides.new.cfg(id).map_or(&[][..], |cfg| &cfg.blocks);
        let parts = functions.map(|id| (blocks(id), inference.odds.facts(id))).collect();
        Self { inference, aligned, readings, entries, unit, is_guess, is_blind, parts }
    }

    pub fn entry_pulls(&self, pulls: &mut Pulls) {
        if self.inference.counting != Counting::SampledBlocks {
            self.reading(self.entries, ENTRY, ENTRY, pulls);
        }
    }

    #[inline]
    fn pull(&self, count: f64, above: f32, below: f32) -> Pull {
        Pull { flow: (count / self.unit + 0.5) as i64, above: price(above), below: price(below) }
    }

    /// Holds a flow to an observed count: exactly, or within its sampling error.
    #[inline]
    fn reading(&self, count: f64, above: f32, below: f32, pulls: &mut Pulls) {
        if self.inference.counting != Counting::SampledBranches {
            return pulls.push(self.pull(count, above, below));
        }
        if count < 0.5 {
            return pulls.push(self.pull(0.0, above * UNSAMPLED, 0.0));
        }
        let error = (count + 1.0).sqrt();
        let (near, far) = (NEAR * error, FAR * error);
        let inner = NEAR_SHARE;
        pulls.extend([
            self.pull(count, 0.05 * above, 0.05 * below),
            self.pull(count + near, inner * above, 0.0),
            self.pull(count + far, (0.95 - inner) * above, 0.0),
            self.pull(count - near, 0.0, inner * below),
            self.pull(count - far, 0.0, (0.95 - inner) * below),
            self.pull(1.0, 0.0, LAST_SAMPLE * below),
        ]);
    }

    /// Flow up to `hinted` goes freely through an unpaired node.
    pub fn node_pulls(&self, node: u32, hinted: f64, pulls: &mut Pulls) {
        match self.aligned.of_new(node) {
            None => self.unpaired_pulls(node, hinted, pulls),
            Some(pair) if self.inference.counting == Counting::SampledBranches => self.sampled_pulls(pair, pulls),
            Some(pair) => {
                let (count, weight) = (self.aligned.old.node(pair.old).count, pair.confidence * BLOCK);
                self.reading(count, weight * if count == 0.0 { RISE_OF_COLD_BLOCK } else { RISE }, weight, pulls);
            }
        }
    }

    /// Every call is one more reading of its block; its edges are read on their own.
    fn sampled_pulls(&self, pair: Pair, pulls: &mut Pulls) {
        let calls =
            self.aligned.old.open_sites(pair.old).filter(|(_, site)| site.code.is_none_or(|code| !code.is_tail));
        let (sum, sites) = calls.fold((0.0, 0.0), |(sum, sites), (_, site)| (sum + site.count, sites + 1.0));
        let is_read = |link: &LinkReading| link.known.is_some_and(|(_, weight)| weight > 0.3 * pair.confidence);
        let (count, weight) = match sites > 0.0 {
            true => (sum / f64::from(sites), SAMPLED_CALL * f32::sqrt(sites)),
            false if self.readings.of(pair.new).iter().any(is_read) => return,
            false => (self.aligned.old.node(pair.old).count, SAMPLED_BLOCK),
        };
        self.reading(count, weight * pair.confidence, weight * pair.confidence, pulls);
    }

    fn unpaired_pulls(&self, node: u32, hinted: f64, pulls: &mut Pulls) {
        let (new, binary) = (&self.aligned.new, self.inference.sides.new);
        let cost = if self.is_guess { GUESSED_BLOCK } else { UNPAIRED_BLOCK };
        pulls.extend((!new.node(node).is_pass).then(|| self.pull(hinted, cost, 0.0)));
        // The calls that a blind function must have made would otherwise be met by going round and round a loop.
        pulls.extend(self.is_blind.then(|| self.pull(self.entries, BLIND_LOOP, 0.0)));
        let calls = new.open_sites(node).filter(|(_, site)| site.code.is_some_and(|code| !code.is_tail));
        let callees = calls.filter_map(|(_, site)| site.new_callee).filter(|&id| !binary.function(id).is_plt_stub);
        callees.take(4).for_each(|callee| self.callee_pulls(callee, pulls));
    }

    /// Unknown code is unlikely to call a function much more often than the whole old build did, or to call one
    /// that never ran. A function whose insides were not recorded made the calls that nothing else accounts for.
    fn callee_pulls(&self, callee: FuncId, pulls: &mut Pulls) {
        match self.inference.history.of(callee) {
            None => pulls.push(self.pull(0.0, self.cost_of_waking(callee), 0.0)),
            Some(past) if self.is_blind => {
                let least = past.unexplained.min(self.entries) * BLIND_EXPECTED_SHARE;
                pulls.push(self.pull(past.unexplained * EXCESS_FACTOR, BLIND_EXCESS_CALL, 0.0));
                pulls.push(self.pull(least, 0.0, BLIND_MISSING_CALL / past.blind_callers.max(1) as f32));
            }
            Some(past) => pulls.push(self.pull(past.entries * EXCESS_FACTOR, EXCESS_CALL, 0.0)),
        }
    }

    /// A function without a profile either never ran or is new, and only the old binary tells which.
    fn cost_of_waking(&self, callee: FuncId) -> f32 {
        let sides = self.inference.sides;
        match sides.old_binary {
            _ if self.is_blind => BLIND_UNPROFILED_CALLEE,
            None => UNPROFILED_CALLEE,
            Some(_) if sides.is_bystander(callee) => COLD_CALLEE,
            Some(_) => NEW_CALLEE,
        }
    }

    /// The hint is a flow, and how firmly to hold to it.
    pub fn link_pulls(&self, node: u32, row: usize, (hinted, hold): (f64, f32), pulls: &mut Pulls) {
        let (reading, from) = (self.readings.values()[row], self.aligned.new.node(node));
        let (count, weight) = reading.known.unwrap_or_default();
        let weight = weight * if from.degree == 1 { ONLY_EDGE } else { 1.0 };
        let above = weight * if count == 0.0 { RISE_OF_COLD_EDGE } else { RISE };
        if weight > 0.0 {
            self.reading(count, above, weight, pulls);
        }
        let unlikely = match from.degree {
            _ if self.facts(node).stops => RETURN_FROM_THROW,
            3.. if reading.known.is_none() => UNKNOWN_CASE,
            _ => PER_LOG_ODDS * (-reading.odds).clamp(0.0, MOST_LOG_ODDS),
        };
        pulls.extend((unlikely > 0.0).then(|| self.pull(hinted.max(count), unlikely, 0.0)));
        pulls.extend((hold > 0.0).then(|| self.pull(hinted, hold, hold)));
    }

    fn facts(&self, node: u32) -> BlockFacts {
        let node = self.aligned.new.node(node);
        self.parts[node.part as usize].1[node.block as usize]
    }

    /// Where flow may come in and go out other than by the entry and the edges. What did so at the old block is free.
    pub fn leaks(&self, index: u32) -> [Option<Pull>; 2] {
        let (new, facts) = (&self.aligned.new, self.facts(index));
        let node = new.node(index);
        let block = &self.parts[node.part as usize].0[node.block as usize];
        let has_side_door = block.is_landing_pad || block.entry.is_some_and(|entry| entry > 0);
        let source =
            (has_side_door || (facts.predecessors == 0 && node.block != 0 && !node.is_pass)).then_some(SIDE_ENTRY);
        let has_tail_call = || new.open_sites(index).any(|(_, site)| site.code.is_some_and(|code| code.is_tail));
        let sink = match node {
            _ if facts.stops => Some(THROW),
            Node { returns: true, .. } => Some(0.0),
            Node { links, .. } if links.is_empty() => Some(if facts.is_doomed { THROW } else { UNKNOWN_JUMP }),
            _ if facts.is_endless => Some(SIDE_EXIT),
            _ => has_tail_call().then_some(SIDE_EXIT),
        };
        let old = self.aligned.of_new(index).map(|pair| self.aligned.old.node(pair.old));
        let leak = |cost: Option<f32>, recorded: fn(&Node) -> f64, is_natural: bool| {
            let recorded = old.map_or(0.0, recorded);
            // Sampling alone leaves every block a little out of balance.
            let is_real = self.inference.counting == Counting::Exact && recorded >= 0.5 && !is_natural;
            let may_leak = is_real || self.inference.counting == Counting::SampledBlocks;
            Some(self.pull(recorded, cost.or(may_leak.then_some(LEAK))?, 0.0))
        };
        [
            leak(source, |old| old.unexplained_in, false),
            leak(sink, |old| old.unexplained_out, old.is_some_and(|old| old.degree == 0)),
        ]
    }
}
