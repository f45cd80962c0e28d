//! The cheapest flow never goes round an unknown loop, and sends any surplus down one arm.
//! This shares it out by the odds.

use super::Flows;
use super::odds::{Odds, probability};
use super::readings::LinkReading;
use crate::binary::FuncId;
use crate::transfer::align::Aligned;
use crate::transfer::groups::{Groups, Walk};

const SWEEPS: usize = 10;
const SURE: f32 = 0.088;

// A function is solved again only for a branch with this share of the profile's weight.
const LEAST_SHARE: f64 = 1e-5;

// A branch whose counts have moved by more than this is split by its old odds again.
const MOVED_SHARE: f64 = 0.127;

// How firmly a split is held, on the scale of the flow's costs.
const BORROWED_HOLD: f32 = 0.157;
const GUESSED_HOLD: f32 = 0.0423;

// A loop is gone round unless the odds all but rule it out, and left within a few turns.
const LEAST_LOOP_DOUBT: f32 = 0.0473;
const LEAST_LOOP_SHARE: f32 = 0.108;

/// The flow that the odds suggest for each node and link, and for a link how firmly.
pub struct Hints {
    pub nodes: Vec<f64>,
    pub links: Vec<(f64, f32)>,
}

/// `None` if the odds would change nothing.
pub fn spread(
    aligned: &Aligned,
    odds: &Odds,
    readings: &Groups<LinkReading>,
    flows: &Flows,
    total_weight: f64,
) -> Option<Hints> {
    let new = &aligned.new;
    let split = |node: u32| taken_share(aligned, odds, readings, flows, node);
    let least = (LEAST_SHARE * total_weight).max(2.0);
    if !new.indices().any(|node| flows.nodes[node as usize] >= least && split(node).is_some()) {
        return None;
    }
    let walk = Walk::from(new.entry, new.nodes.len(), |node, at| new.node(node).links.get(at).map(|link| link.to));
    let mut hints =
        Hints { nodes: flows.nodes.clone(), links: flows.links.values().iter().map(|link| (link.0, 0.0)).collect() };
    let mut is_stale: Vec<bool> = flows.nodes.iter().map(|&flow| flow > 0.0).collect();
    for _ in 0..SWEEPS {
        for &node in walk.postorder.iter().rev() {
            if !std::mem::take(&mut is_stale[node as usize]) {
                continue;
            }
            let (flow, solved, split) = (hints.nodes[node as usize].max(0.0), flows.nodes[node as usize], split(node));
            for ((link, row), at) in new.node(node).links.iter().zip(readings.rows(node)).zip(0..) {
                let (share, hold) = match split {
                    Some((taken, hold)) => (f64::from(if at == 0 { taken } else { 1.0 - taken }), hold),
                    None if solved > 0.0 => (flows.links.values()[row].0 / solved, 0.0),
                    None => (f64::from(Some(at) == likeliest(readings.of(node))), 0.0),
                };
                let change = share * flow - std::mem::replace(&mut hints.links[row], (share * flow, hold)).0;
                // A block with a sure count keeps it, whatever is guessed upstream.
                if change.abs() > 0.01 * flow && !is_sure(aligned, link.to) {
                    hints.nodes[link.to as usize] += change;
                    is_stale[link.to as usize] = true;
                }
            }
        }
    }
    Some(hints)
}

fn is_sure(aligned: &Aligned, node: u32) -> bool {
    aligned.of_new(node).is_some_and(|pair| pair.confidence > SURE)
}

fn likeliest(readings: &[LinkReading]) -> Option<usize> {
    (0..readings.len()).rev().max_by(|&a, &b| readings[a].odds.total_cmp(&readings[b].odds))
}

/// The share that a branch's taken edge should get, and how firmly; `None` to leave it as solved.
fn taken_share(
    aligned: &Aligned,
    odds: &Odds,
    readings: &Groups<LinkReading>,
    flows: &Flows,
    node: u32,
) -> Option<(f32, f32)> {
    let [taken, other] = readings.of(node) else { return None };
    let share = probability(taken.odds);
    let (function, block) = (FuncId(aligned.new.part_of(node).function), aligned.new.node(node).block);
    if taken.is_borrowed {
        let known = [taken, other].map(|arm| arm.known.map_or(0.0, |(count, _)| count));
        let solved = flows.links.of(node);
        let moved = (solved[0].0 - known[0]).abs() + (solved[1].0 - known[1]).abs();
        let is_off = moved > MOVED_SHARE * (known[0] + known[1]) + 2.0;
        let share = if (share - 0.5).abs() > 0.48 { share.round() } else { share };
        return is_off.then_some((share, BORROWED_HOLD));
    }

    let doubt = share.min(1.0 - share);
    if doubt >= LEAST_LOOP_DOUBT && odds.decides_loop(function, block) {
        return Some((share.clamp(LEAST_LOOP_SHARE, 1.0 - LEAST_LOOP_SHARE), GUESSED_HOLD));
    }
    // Elsewhere the likelier arm takes all: a split would call twice the code hot, and lay it out no better.
    None
}
