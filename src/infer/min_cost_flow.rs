//! Minimum-cost flow in which every arc pays a penalty for departing from the values that were observed for it.
//!
//! Arcs start at their own cheapest flow, and what that leaves unbalanced is moved along shortest paths. Imbalances
//! are few and near one another, so a search stays local however large the function is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::support::Ragged;

/// The world beyond the function, which gives and takes any amount.
pub const OUTSIDE: u32 = 0;
/// How many vertices a first search looks at.
const NEARBY: usize = 16;
/// How many steps all searches may look at, for each vertex of the network. Only in code that jumps at random, such as a
/// generated state machine, are imbalances so far apart; those that are left then stay.
const STEPS_PER_VERTEX: usize = 600;
const UNBOUNDED: i64 = i64::MAX / 4;
/// The price of a step with no room.
const CLOSED: i32 = i32::MAX;

/// Costs `above` for each unit over `flow`, and `below` for each unit under it.
#[derive(Clone, Copy, Debug)]
pub struct Penalty {
    pub flow: i64,
    pub above: i32,
    pub below: i32,
}

struct Arc {
    ends: [u32; 2],
    cost: i32,
    penalties: std::ops::Range<u32>,
}

pub struct Network {
    arcs: Vec<Arc>,
    penalties: Vec<Penalty>,
}

/// An arc's index times two, plus one if it is walked against its direction.
type Step = u32;

fn is_forward(step: Step) -> bool {
    step & 1 == 0
}

impl Network {
    pub fn with_capacity(arcs: usize) -> Self {
        Self { arcs: Vec::with_capacity(arcs), penalties: Vec::with_capacity(2 * arcs) }
    }

    /// Returns the arc's index. `cost`, per unit, is not negative. `append` adds its penalties.
    #[inline]
    pub fn add(&mut self, from: u32, to: u32, cost: i32, append: impl FnOnce(&mut Vec<Penalty>)) -> u32 {
        let first = self.penalties.len() as u32;
        append(&mut self.penalties);
        self.arcs.push(Arc { ends: [from, to], cost, penalties: first..self.penalties.len() as u32 });
        self.arcs.len() as u32 - 1
    }

    /// The cost of a unit along this step, and how many units go at that cost.
    #[inline(always)]
    fn price(&self, step: Step, flows: &[i64]) -> (i32, i64) {
        let (arc, flow) = (&self.arcs[step as usize / 2], flows[step as usize / 2]);
        let (mut cost, mut room) = (arc.cost, if is_forward(step) { UNBOUNDED } else { flow });
        for penalty in &self.penalties[crate::binary::rows(&arc.penalties)] {
            let ahead = if is_forward(step) { penalty.flow - flow } else { flow - penalty.flow };
            cost += if (ahead > 0) != is_forward(step) { penalty.above } else { -penalty.below };
            room = if ahead > 0 { room.min(ahead) } else { room };
        }
        if room == 0 {
            return (CLOSED, 0);
        }
        (if is_forward(step) { cost } else { -cost }, room)
    }

    fn tail(&self, step: Step) -> u32 {
        self.arcs[step as usize / 2].ends[step as usize % 2]
    }

    /// Moves an arc that has no flow yet to its own cheapest one. Returns both steps' prices.
    fn relax(&self, forward: Step, flows: &mut [i64]) -> [i32; 2] {
        loop {
            let (cost, room) = self.price(forward, flows);
            if cost >= 0 || room == UNBOUNDED {
                return [cost, self.price(forward + 1, flows).0];
            }
            push(flows, forward, room);
        }
    }

    /// Each arc's flow, balanced at every vertex but [`OUTSIDE`].
    pub fn solve(&self, vertices: usize) -> Vec<i64> {
        let (mut flows, mut excess) = (vec![0; self.arcs.len()], vec![0i64; vertices]);
        let mut prices = Vec::with_capacity(2 * self.arcs.len());
        for (arc, forward) in self.arcs.iter().zip((0..).step_by(2)) {
            prices.extend(self.relax(forward, &mut flows));
            excess[arc.ends[0] as usize] -= flows[forward as usize / 2];
            excess[arc.ends[1] as usize] += flows[forward as usize / 2];
        }
        if excess[1..].iter().all(|&excess| excess == 0) {
            return flows;
        }
        let steps = (0..2 * self.arcs.len() as Step).map(|step| (self.tail(step), (step, self.tail(step ^ 1))));
        let mut search = Search {
            network: self,
            steps: Ragged::group(vertices, steps),
            prices,
            flows,
            potentials: vec![0; vertices],
            excess,
            visits: vec![Visit { distance: UNBOUNDED, arrival: 0 }; vertices],
            seen: Vec::new(),
            level: Vec::new(),
            queue: BinaryHeap::new(),
            steps_left: STEPS_PER_VERTEX * vertices,
        };
        // Neighbours settle their differences first, before anything is sent far away.
        for limit in [NEARBY, usize::MAX] {
            for vertex in 1..vertices as u32 {
                while search.steps_left > 0 && search.excess[vertex as usize] != 0 && search.settle(vertex, limit) {}
            }
        }
        search.flows
    }
}

fn push(flows: &mut [i64], step: Step, amount: i64) {
    flows[step as usize / 2] += if is_forward(step) { amount } else { -amount };
}

#[derive(Clone, Copy)]
struct Visit {
    distance: i64,
    arrival: Step,
}

/// Dijkstra's search, on costs that potentials keep from being negative.
struct Search<'a> {
    network: &'a Network,
    /// By the vertex that they leave, each with the vertex that it reaches.
    steps: Ragged<u32, (Step, u32)>,
    prices: Vec<i32>,
    flows: Vec<i64>,
    potentials: Vec<i64>,
    excess: Vec<i64>,
    visits: Vec<Visit>,
    seen: Vec<u32>,
    /// The vertices at the current distance. Most steps cost nothing, and these bypass the queue.
    level: Vec<u32>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    steps_left: usize,
}

impl Search<'_> {
    /// Moves as much of this vertex's imbalance as goes at one price to the nearest vertex that can take it, if that
    /// is among the `limit` nearest.
    fn settle(&mut self, start: u32, limit: usize) -> bool {
        // A deficit is searched from backwards, along the steps that lead to it.
        let sign = self.excess[start as usize].signum();
        let backwards = Step::from(sign < 0);
        let Some(end) = self.nearest(start, sign, limit) else { return false };
        let (network, visits) = (self.network, &self.visits);
        let back = |&vertex: &u32| Some(network.tail(visits[vertex as usize].arrival));
        let vertices = std::iter::successors(Some(end), back).take_while(|&vertex| vertex != start);
        let path = vertices.map(|vertex| visits[vertex as usize].arrival ^ backwards);

        let (flows, potentials) = (&mut self.flows, &mut self.potentials);
        let wanted = if end == OUTSIDE { UNBOUNDED } else { self.excess[end as usize].abs() };
        let amount = path
            .clone()
            .map(|step| network.price(step, flows).1)
            .fold(wanted.min(self.excess[start as usize].abs()), i64::min);
        for step in path {
            push(flows, step, amount);
            [step, step ^ 1].into_iter().for_each(|step| self.prices[step as usize] = network.price(step, flows).0);
        }
        self.excess[start as usize] -= sign * amount;
        self.excess[end as usize] += sign * amount;
        let reach = visits[end as usize].distance;
        self.seen.iter().for_each(|&vertex| {
            potentials[vertex as usize] += sign * (visits[vertex as usize].distance - reach).min(0)
        });
        true
    }

    fn nearest(&mut self, start: u32, sign: i64, limit: usize) -> Option<u32> {
        self.seen.drain(..).for_each(|vertex| self.visits[vertex as usize].distance = UNBOUNDED);
        self.queue.clear();
        self.level.clear();
        self.visits[start as usize].distance = 0;
        self.seen.push(start);
        self.level.push(start);
        let (backwards, potentials) = (Step::from(sign < 0), &self.potentials);
        let takes = |vertex: u32| vertex == OUTSIDE || self.excess[vertex as usize] * sign < 0;
        for done in 0..limit {
            while done == self.level.len() {
                let Reverse((distance, vertex)) = self.queue.pop()?;
                if distance == self.visits[vertex as usize].distance {
                    if takes(vertex) {
                        return Some(vertex);
                    }
                    self.level.push(vertex);
                }
            }
            let vertex = self.level[done];
            let distance = self.visits[vertex as usize].distance;
            for &(step, next) in self.steps.of(vertex) {
                self.steps_left = self.steps_left.saturating_sub(1);
                let (price, visit) = (self.prices[(step ^ backwards) as usize], &mut self.visits[next as usize]);
                let further = distance
                    + (i64::from(price) + sign * (potentials[vertex as usize] - potentials[next as usize])).max(0);
                if price == CLOSED || further >= visit.distance {
                    continue;
                }
                if visit.distance == UNBOUNDED {
                    self.seen.push(next);
                }
                *visit = Visit { distance: further, arrival: step };
                match further == distance {
                    true if takes(next) => return Some(next),
                    true => self.level.push(next),
                    false => self.queue.push(Reverse((further, next))),
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Spec = (u32, u32, i32, i64, i32, i32);

    fn cost(arcs: &[Spec], flows: &[i64]) -> i64 {
        let one = |(&(_, _, cost, target, above, below), &flow): (&Spec, &i64)| {
            i64::from(cost) * flow
                + i64::from(above) * (flow - target).max(0)
                + i64::from(below) * (target - flow).max(0)
        };
        arcs.iter().zip(flows).map(one).sum()
    }

    fn is_balanced(arcs: &[Spec], flows: &[i64]) -> bool {
        let net = |node| {
            arcs.iter()
                .zip(flows)
                .map(|(arc, flow)| flow * (i64::from(arc.0 == node) - i64::from(arc.1 == node)))
                .sum::<i64>()
        };
        (1..4).all(|node| net(node) == 0)
    }

    proptest! {
        #![proptest_config(crate::support::seeded(200))]
        #[test]
        fn no_balanced_flow_is_cheaper(arcs in prop::collection::vec((0..4u32, 0..4u32, 0..3i32, 0..4i64, 0..6i32, 0..6i32), 1..6)) {
            let mut network = Network::with_capacity(0);
            for &(from, to, cost, flow, above, below) in &arcs {
                network.add(from, to, cost, |penalties| penalties.push(Penalty { flow, above, below }));
            }
            let flows = network.solve(4);
            prop_assert!(is_balanced(&arcs, &flows) && flows.iter().all(|&flow| flow >= 0));
            for code in 0..5i64.pow(arcs.len() as u32) {
                let other: Vec<_> = (0..arcs.len() as u32).map(|at| code / 5i64.pow(at) % 5).collect();
                prop_assert!(!is_balanced(&arcs, &other) || cost(&arcs, &other) >= cost(&arcs, &flows));
            }
        }
    }
}
