//! A consistent flow through a new body, as near to the aligned counts as their confidence asks.

mod costs;
mod counting;
mod features;
mod network;
mod odds;
mod readings;
mod spread;
mod structure;
mod twins;

use costs::Costs;
pub use counting::Counting;
use network::{Network, OUTSIDE, Solution};
pub use odds::{Example, Odds};

use super::align::Aligned;
use super::groups::Groups;
use super::history::History;
use crate::matching::Sides;

// Leaving out smaller guesses halves the cold edges called hot, at next to no loss.
const LEAST_GUESSED_SHARE: f64 = 1e-6;

pub struct Flows {
    pub entries: f64,
    pub nodes: Vec<f64>,
    /// Each link's count, and the share of it that is mispredicted.
    pub links: Groups<(f64, f32)>,
}

#[derive(Clone, Copy)]
pub struct Inference<'a> {
    pub sides: &'a Sides<'a>,
    pub odds: &'a Odds<'a>,
    pub counting: Counting,
    /// The smallest count that is worth guessing.
    pub least_guess: f64,
    pub history: &'a History,
}

impl<'a> Inference<'a> {
    /// A fresh profile is taken as it is, however it was counted.
    pub fn new(sides: &'a Sides<'a>, odds: &'a Odds<'a>, history: &'a History, is_fresh: bool) -> Self {
        let counting = match Counting::of(sides.profile) {
            Counting::SampledBranches if is_fresh => Counting::Exact,
            counting => counting,
        };
        let least_guess = sides.total_weight * LEAST_GUESSED_SHARE;
        Self { sides, odds, counting, least_guess, history }
    }

    pub fn solve(self, aligned: &Aligned, entries: f64) -> Flows {
        let warmth = aligned.warmth(entries);
        let readings = readings::read_links(aligned, self.odds, &warmth, self.counting);
        let costs = Costs::new(self, aligned, &readings, entries);
        let warm: Vec<_> = aligned.new.indices().filter(|&node| warmth[node as usize] > 0.0).collect();
        let (first, solution) = cheapest_flow(&costs, &warm, None, None);
        match spread::spread(aligned, self.odds, &readings, &first) {
            Some(hints) => cheapest_flow(&costs, &warm, Some(&hints), Some(solution)).0,
            None => first,
        }
    }
}

/// Only the `warm` nodes get any. `earlier` is the solution without hints, a near start for the one with them.
fn cheapest_flow(
    costs: &Costs,
    warm: &[u32],
    hints: Option<&spread::Hints>,
    earlier: Option<Solution>,
) -> (Flows, Solution) {
    let new = &costs.aligned.new;
    // Each node is two vertices with an arc between them, so that its own count can be held too.
    let mut entrances = vec![None; new.nodes.len()];
    warm.iter().zip(0..).for_each(|(&node, at)| entrances[node as usize] = Some(2 * at + 1));
    let mut network = Network::with_capacity(3 * warm.len());
    let (mut node_arcs, mut link_arcs) = (vec![None; new.nodes.len()], vec![None; costs.readings.values().len()]);
    for (&node, entrance) in warm.iter().zip((1..).step_by(2)) {
        node_arcs[node as usize] = Some(network.add(entrance, entrance + 1, 1, costs.node_pulls(node, hints)));
        for (link, row) in new.node(node).links.iter().zip(costs.readings.rows(node)) {
            let add = |target| network.add(entrance + 1, target, 0, costs.link_pulls(node, row, hints));
            link_arcs[row] = entrances[link.to as usize].map(add);
        }
        let [source, sink] = costs.leaks(node);
        source.map(|pull| network.add(OUTSIDE, entrance, 0, [pull]));
        sink.map(|pull| network.add(entrance + 1, OUTSIDE, 0, [pull]));
    }
    let entry = entrances[new.entry as usize].map(|entrance| network.add(OUTSIDE, entrance, 0, costs.entry_pulls()));

    let solution = network.solve(2 * warm.len() + 1, earlier);
    let count = |arc: Option<u32>| arc.map_or(0.0, |arc| solution.flows[arc as usize] as f64 * costs.unit);
    let links = costs.readings.map(|row, reading| (count(link_arcs[row]), reading.mispredicted_share));
    (Flows { entries: count(entry), nodes: node_arcs.into_iter().map(count).collect(), links }, solution)
}
