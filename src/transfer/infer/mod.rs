//! A consistent flow through a new body, as near to the aligned counts as their confidence asks.

mod counting;
mod features;
mod network;
mod odds;
mod readings;
mod spread;
mod structure;
mod twins;

pub use counting::Counting;
use network::{Network, OUTSIDE, Pull, Solution};
pub use odds::{Example, Odds};
use readings::LinkReading;
use smallvec::{SmallVec, smallvec};

use super::align::Aligned;
use super::body::Node;
use super::groups::Groups;
use super::history::History;
use crate::binary::{Binary, FuncId};
use crate::matching::Sides;
use crate::tune;

pub struct Flows {
    pub entries: f64,
    pub nodes: Vec<f64>,
    /// Each link's count, and the share of it that is mispredicted.
    pub links: Groups<(f64, f32)>,
}

#[derive(Clone, Copy)]
pub struct Inference<'a> {
    pub binary: &'a Binary,
    pub odds: &'a Odds<'a>,
    pub counting: Counting,
    /// The smallest count that is worth guessing.
    pub least_guess: f64,
    pub history: &'a History,
}

impl<'a> Inference<'a> {
    /// A fresh profile is taken as it is, however it was counted.
    pub fn new(sides: &Sides<'a>, odds: &'a Odds<'a>, history: &'a History, is_fresh: bool) -> Self {
        let counting = match Counting::of(sides.profile) {
            Counting::SampledBranches if is_fresh => Counting::Exact,
            counting => counting,
        };
        let least_guess = sides.total_weight * f64::from(tune!("least_guess", 1e-6));
        Self { binary: sides.new, odds, counting, least_guess, history }
    }

    pub fn solve(self, aligned: &Aligned, entries: f64) -> Flows {
        let has_edges = self.counting != Counting::SampledBlocks;
        let mut warmth = aligned.warmth(entries);
        if self.counting != Counting::Exact && tune!("z_all", 0.0) > 0.0 {
            warmth.fill(1.0);
        }
        let readings = readings::read_links(aligned, self.odds, &warmth, has_edges, self.counting != Counting::Exact);
        let largest = aligned.old.nodes.iter().map(|node| node.count).fold(entries, f64::max);
        // Flows are whole numbers, kept well below the point where sums of them would overflow.
        let unit = (largest / 2f64.powi(40)).max(if has_edges { 1.0 } else { 1.0 / 64.0 });
        let is_guess = aligned.pairs().next().is_none();
        let has_entry_only =
            aligned.old.nodes.split_first().is_some_and(|(_, rest)| rest.iter().all(|node| node.count == 0.0));
        let is_blind = is_guess && has_entry_only && self.counting == Counting::Exact;
        let warm = aligned.new.indices().filter(|&node| warmth[node as usize] > 0.0).collect();
        let problem =
            Problem { inference: self, aligned, readings: &readings, warm, is_guess, is_blind, entries, unit };
        let (first, solution) = problem.solve(None, None);
        match spread::spread(aligned, self.odds, &readings, &first) {
            Some(hints) => problem.solve(Some(&hints), Some(solution)).0,
            None => first,
        }
    }
}

/// Costs are per unit of flow, on a scale where contradicting a sure count costs 1.
struct Problem<'a> {
    inference: Inference<'a>,
    aligned: &'a Aligned<'a>,
    readings: &'a Groups<LinkReading>,
    /// The nodes that flow can reach, sorted. The network holds no others.
    warm: Vec<u32>,
    /// Nothing is paired, and for a blind function that is because its insides were not recorded.
    is_guess: bool,
    is_blind: bool,
    entries: f64,
    unit: f64,
}

type Pulls = SmallVec<[Pull; 6]>;

fn price(cost: f32) -> i32 {
    (cost * 1000.0) as i32
}

impl Problem<'_> {
    /// `earlier` is the solution without hints, which is a near start for the one with them.
    fn solve(&self, hints: Option<&spread::Hints>, earlier: Option<Solution>) -> (Flows, Solution) {
        let new = &self.aligned.new;
        // Each node is two vertices with an arc between them, so that its own count can be held too.
        let mut entrances = vec![None; new.nodes.len()];
        self.warm.iter().zip(0..).for_each(|(&node, at)| entrances[node as usize] = Some(2 * at + 1));
        let mut network = Network::with_capacity(3 * self.warm.len());
        let (mut node_arcs, mut link_arcs) = (vec![None; new.nodes.len()], vec![None; self.readings.values().len()]);
        for (&node, entrance) in self.warm.iter().zip((1..).step_by(2)) {
            node_arcs[node as usize] = Some(network.add(entrance, entrance + 1, 1, self.node_pulls(node, hints)));
            for (link, row) in new.node(node).links.iter().zip(self.readings.rows(node)) {
                let add = |target| network.add(entrance + 1, target, 0, self.link_pulls(node, row, hints));
                link_arcs[row] = entrances[link.to as usize].map(add);
            }
            let [source, sink] = self.leaks(node);
            source.map(|pull| network.add(OUTSIDE, entrance, 0, [pull]));
            sink.map(|pull| network.add(entrance + 1, OUTSIDE, 0, [pull]));
        }
        let entry_pulls = match self.inference.counting {
            Counting::SampledBlocks => Pulls::new(),
            _ => self.reading(self.entries, tune!("f_entry", 3.0), tune!("f_entry", 3.0)),
        };
        let entry = entrances[new.entry as usize].map(|entrance| network.add(OUTSIDE, entrance, 0, entry_pulls));

        let solution = network.solve(2 * self.warm.len() + 1, earlier);
        let count = |arc: Option<u32>| arc.map_or(0.0, |arc| solution.flows[arc as usize] as f64 * self.unit);
        let links = self.readings.map(|row, reading| (count(link_arcs[row]), reading.mispredicted_share));
        (Flows { entries: count(entry), nodes: node_arcs.into_iter().map(count).collect(), links }, solution)
    }

    fn pull(&self, count: f64, above: f32, below: f32) -> Pull {
        Pull { flow: (count / self.unit).round() as i64, above: price(above), below: price(below) }
    }

    /// Holds a flow to an observed count: exactly, or within its sampling error.
    fn reading(&self, count: f64, above: f32, below: f32) -> Pulls {
        if self.inference.counting != Counting::SampledBranches {
            return smallvec![self.pull(count, above, below)];
        }
        if count < 0.5 {
            return smallvec![self.pull(0.0, above * tune!("z_cost", 0.21), 0.0)];
        }
        let error = (count + 1.0).sqrt();
        let (near, far) = (f64::from(tune!("z_near", 0.35)) * error, f64::from(tune!("z_far", 1.2)) * error);
        let inner = tune!("z_inner", 0.3);
        smallvec![
            self.pull(count, 0.05 * above, 0.05 * below),
            self.pull(count + near, inner * above, 0.0),
            self.pull(count + far, (0.95 - inner) * above, 0.0),
            self.pull(count - near, 0.0, inner * below),
            self.pull(count - far, 0.0, (0.95 - inner) * below),
            self.pull(1.0, 0.0, tune!("z_seen", 0.76) * below),
        ]
    }

    fn node_pulls(&self, node: u32, hints: Option<&spread::Hints>) -> Pulls {
        let Some(pair) = self.aligned.of_new(node) else {
            let cost = if self.aligned.new.node(node).is_pass {
                0.0
            } else if self.is_guess {
                tune!("f_guessed", 0.01)
            } else {
                tune!("f_unmatched", 0.05)
            };
            let own = self.pull(hints.map_or(0.0, |hints| hints.nodes[node as usize]), cost, 0.0);
            // The calls that a blind function must have made would otherwise be met by going round and round a loop.
            let most = self.is_blind.then(|| self.pull(self.entries, tune!("f_blind_loop", 0.5), 0.0));
            return self.callee_limits(node).chain([own]).chain(most).collect();
        };
        let (old, weight) = (self.aligned.old.node(pair.old), pair.confidence * tune!("f_node", 0.65));
        if self.inference.counting != Counting::SampledBranches {
            let above = if old.count == 0.0 { tune!("f_cold_node", 1.1) } else { tune!("f_up", 0.88) };
            return self.reading(old.count, above * weight, weight);
        }
        // Every call is one more reading of its block; its edges are read on their own.
        let calls =
            self.aligned.old.open_sites(pair.old).filter(|(_, site)| site.code.is_none_or(|code| !code.is_tail));
        let (sum, sites) = calls.fold((0.0, 0.0), |(sum, sites), (_, site)| (sum + site.count, sites + 1.0));
        let weight = pair.confidence * tune!("z_call", 1.0) * f32::sqrt(sites);
        let is_read = |row: usize| {
            self.readings.values()[row].known.is_some_and(|(_, weight): (f64, f32)| weight > 0.3 * pair.confidence)
        };
        match (sites > 0.0, self.readings.rows(node).any(is_read)) {
            (true, _) => self.reading(sum / f64::from(sites), weight, weight),
            (false, false) => {
                self.reading(old.count, pair.confidence * tune!("z_node", 0.5), pair.confidence * tune!("z_node", 0.5))
            }
            (false, true) => Pulls::new(),
        }
    }

    /// Unknown code is unlikely to call a function much more often than the whole old build did, or to call one
    /// that never ran. A function whose insides were not recorded made the calls that nothing else accounts for.
    fn callee_limits(&self, node: u32) -> impl Iterator<Item = Pull> {
        let calls = self.aligned.new.open_sites(node).filter(|(_, site)| site.code.is_some_and(|code| !code.is_tail));
        let callees = calls
            .filter_map(|(_, site)| site.new_callee)
            .filter(|&callee| !self.inference.binary.function(callee).is_plt_stub);
        callees.take(4).flat_map(|callee| {
            let Some(past) = self.inference.history.of(callee) else {
                return smallvec![self.pull(
                    0.0,
                    if self.is_blind { tune!("f_blind_unrun", 1.0) } else { tune!("f_unrun", 0.24) },
                    0.0
                )];
            };
            let pulls: Pulls = if self.is_blind {
                let most = self.pull(past.unexplained * 1.5, tune!("f_blind_cap", 1.0), 0.0);
                smallvec![
                    most,
                    self.pull(
                        past.unexplained.min(self.entries) * f64::from(tune!("f_blind_x", 0.15)),
                        0.0,
                        tune!("f_blind", 2.0) / (past.blind_callers.max(1) as f32).powf(tune!("f_blind_p", 1.0))
                    )
                ]
            } else {
                smallvec![self.pull(past.entries * f64::from(tune!("f_cap_x", 1.5)), tune!("f_cap", 0.45), 0.0)]
            };
            pulls
        })
    }

    fn link_pulls(&self, node: u32, row: usize, hints: Option<&spread::Hints>) -> Pulls {
        let (reading, from) = (self.readings.values()[row], self.aligned.new.node(node));
        let (count, weight) = reading.known.unwrap_or_default();
        let weight = weight * if from.degree == 1 { tune!("f_single", 0.86) } else { 1.0 };
        let above = weight * if count == 0.0 { tune!("f_cold", 2.9) } else { tune!("f_up", 0.88) };
        let mut pulls = if weight > 0.0 { self.reading(count, above, weight) } else { Pulls::new() };
        let unlikely = match from.degree {
            _ if self.facts(node).stops => 2.0,
            3.. if reading.known.is_none() => tune!("f_table", 0.18),
            _ => tune!("f_odds", 0.21) * (-reading.odds).clamp(0.0, tune!("f_odds_cap", 4.7)),
        };
        let (hinted, hold) = hints.map_or((0.0, 0.0), |hints| hints.links[row]);
        pulls.push(self.pull(hinted.max(count), unlikely, 0.0));
        pulls.extend((hold > 0.0).then(|| self.pull(hinted, hold, hold)));
        pulls
    }

    fn facts(&self, node: u32) -> structure::BlockFacts {
        let new = &self.aligned.new;
        self.inference.odds.facts(FuncId(new.part_of(node).function))[new.node(node).block as usize]
    }

    /// Where flow may come in and go out other than by the entry and the edges. What did so at the old block is free.
    fn leaks(&self, index: u32) -> [Option<Pull>; 2] {
        let (new, facts) = (&self.aligned.new, self.facts(index));
        let node = new.node(index);
        let block =
            self.inference.binary.cfg(FuncId(new.part_of(index).function)).map(|cfg| &cfg.blocks[node.block as usize]);
        let has_side_door =
            block.is_some_and(|block| block.is_landing_pad || block.entry.is_some_and(|entry| entry > 0));
        let source = (has_side_door || (facts.predecessors == 0 && node.block != 0 && !node.is_pass))
            .then_some(tune!("f_source", 1.5));
        let has_tail_call = || new.open_sites(index).any(|(_, site)| site.code.is_some_and(|code| code.is_tail));
        let sink = match node {
            _ if facts.stops => Some(tune!("f_stop", 0.7)),
            Node { returns: true, .. } => Some(0.0),
            Node { links, .. } if links.is_empty() => Some(if facts.is_doomed { tune!("f_stop", 0.7) } else { 0.1 }),
            _ if facts.is_endless => Some(0.3),
            _ => has_tail_call().then_some(tune!("f_tail", 0.3)),
        };
        let old = self.aligned.of_new(index).map(|pair| self.aligned.old.node(pair.old));
        let leak = |cost: Option<f32>, recorded: fn(&Node) -> f64, is_natural: bool| {
            let recorded = old.map_or(0.0, recorded);
            // Sampling alone leaves every block a little out of balance.
            let is_real = self.inference.counting == Counting::Exact && recorded >= 0.5 && !is_natural;
            let is_blind = self.inference.counting == Counting::SampledBlocks;
            Some(self.pull(recorded, cost.or(is_real.then_some(8.0)).or(is_blind.then_some(8.0))?, 0.0))
        };
        [
            leak(source, |old| old.unexplained_in, false),
            leak(sink, |old| old.unexplained_out, old.is_some_and(|old| old.degree == 0)),
        ]
    }
}
