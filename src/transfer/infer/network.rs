//! Minimum-cost flow in which every arc is pulled towards the values that were observed for it.
//!
//! Arcs start at their own cheapest flow, and what that leaves unbalanced is moved along shortest paths. Imbalances
//! are few and near one another, so a search stays local however large the function is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::transfer::groups::Groups;

/// The world beyond the function, which gives and takes any amount.
pub const OUTSIDE: u32 = 0;
const UNBOUNDED: i64 = i64::MAX / 4;

/// Costs `above` for each unit over `flow`, and `below` for each unit under it.
#[derive(Clone, Copy, Debug)]
pub struct Pull {
    pub flow: i64,
    pub above: i32,
    pub below: i32,
}

struct Arc {
    ends: [u32; 2],
    cost: i32,
    pulls: std::ops::Range<u32>,
    flow: i64,
}

#[derive(Default)]
pub struct Network {
    arcs: Vec<Arc>,
    pulls: Vec<Pull>,
}

/// An arc's index times two, plus one if it is walked against its direction.
type Step = u32;

fn is_forward(step: Step) -> bool {
    step & 1 == 0
}

impl Network {
    /// Returns the arc's index. `cost`, per unit, is not negative.
    pub fn add(&mut self, from: u32, to: u32, cost: i32, pulls: impl IntoIterator<Item = Pull>) -> usize {
        let first = self.pulls.len() as u32;
        self.pulls.extend(pulls);
        self.arcs.push(Arc { ends: [from, to], cost, pulls: first..self.pulls.len() as u32, flow: 0 });
        self.arcs.len() - 1
    }

    /// The cost of a unit along this step, and how many units go at that cost.
    fn price(&self, step: Step) -> (i64, i64) {
        let arc = &self.arcs[step as usize / 2];
        let pulls = &self.pulls[crate::binary::rows(&arc.pulls)];
        let (mut cost, mut room) = (i64::from(arc.cost), if is_forward(step) { UNBOUNDED } else { arc.flow });
        for pull in pulls {
            let ahead = if is_forward(step) { pull.flow - arc.flow } else { arc.flow - pull.flow };
            let is_above = (ahead > 0) != is_forward(step);
            cost += i64::from(if is_above { pull.above } else { -pull.below });
            room = if ahead > 0 { room.min(ahead) } else { room };
        }
        (if is_forward(step) { cost } else { -cost }, room)
    }

    fn tail(&self, step: Step) -> usize {
        self.arcs[step as usize / 2].ends[step as usize % 2] as usize
    }

    /// The flow on each arc, balanced at every node but [`OUTSIDE`].
    pub fn solve(mut self, nodes: usize) -> Vec<i64> {
        let mut excess = vec![0i64; nodes];
        for index in 0..self.arcs.len() {
            while let (..0, room) = self.price(2 * index as Step) {
                self.arcs[index].flow += room;
            }
            let Arc { ends: [from, to], flow, .. } = self.arcs[index];
            excess[from as usize] -= flow;
            excess[to as usize] += flow;
        }
        if excess[1..].iter().any(|&excess| excess != 0) {
            let mut search = Search::new(&self, nodes);
            for sign in [1, -1] {
                for node in 1..nodes {
                    while excess[node] * sign > 0 && search.settle(&mut self, &mut excess, node) {}
                }
            }
        }
        self.arcs.iter().map(|arc| arc.flow).collect()
    }
}

/// Dijkstra's search, on costs that potentials keep from being negative.
struct Search {
    /// By the node that they leave.
    steps: Groups<Step>,
    potentials: Vec<i64>,
    distances: Vec<i64>,
    arrivals: Vec<Step>,
    seen: Vec<usize>,
    /// Distance, then the order of discovery, so that a plateau is searched breadth first.
    queue: BinaryHeap<Reverse<(i64, u32, u32)>>,
}

impl Search {
    fn new(network: &Network, nodes: usize) -> Self {
        let steps =
            Groups::new(nodes, (0..2 * network.arcs.len() as Step).map(|step| (network.tail(step) as u32, step)));
        let (potentials, distances, arrivals) = (vec![0; nodes], vec![UNBOUNDED; nodes], vec![0; nodes]);
        Self { steps, potentials, distances, arrivals, seen: Vec::new(), queue: BinaryHeap::new() }
    }

    /// Moves as much of this node's imbalance as goes at one price to the nearest node that can take it.
    fn settle(&mut self, network: &mut Network, excess: &mut [i64], start: usize) -> bool {
        // A deficit is searched from backwards, along the steps that lead to it.
        let (sign, backwards) = (excess[start].signum(), Step::from(excess[start] < 0));
        let Some(end) = self.nearest(network, start, backwards, |node| excess[node] * sign < 0) else { return false };
        let path = |network: &Network| {
            let back = |&node: &usize| (node != start).then(|| network.tail(self.arrivals[node]));
            let nodes = std::iter::successors(Some(end), back).filter(|&node| node != start);
            nodes.map(|node| self.arrivals[node] ^ backwards).collect::<smallvec::SmallVec<[Step; 32]>>()
        };
        let path = path(network);
        let taken = if end == OUTSIDE as usize { UNBOUNDED } else { excess[end].abs() };
        let amount = path.iter().map(|&step| network.price(step).1).fold(taken.min(excess[start].abs()), i64::min);
        path.iter()
            .for_each(|&step| network.arcs[step as usize / 2].flow += if is_forward(step) { amount } else { -amount });
        excess[start] -= sign * amount;
        excess[end] += sign * amount;
        let reach = self.distances[end];
        for &node in &self.seen {
            self.potentials[node] += sign * (self.distances[node] - reach).min(0);
        }
        true
    }

    fn nearest(
        &mut self,
        network: &Network,
        start: usize,
        backwards: Step,
        takes: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        self.seen.drain(..).for_each(|node| self.distances[node] = UNBOUNDED);
        self.queue.clear();
        self.distances[start] = 0;
        self.seen.push(start);
        self.queue.push(Reverse((0, 0, start as u32)));
        let mut discovered = 0;
        while let Some(Reverse((distance, _, node))) = self.queue.pop() {
            let node = node as usize;
            if distance > self.distances[node] {
                continue;
            }
            if node == OUTSIDE as usize || takes(node) {
                return Some(node);
            }
            for &step in self.steps.of(node as u32) {
                let next = network.tail(step ^ 1);
                if self.distances[next] <= distance {
                    continue;
                }
                let (cost, room) = network.price(step ^ backwards);
                let rise = self.potentials[node] - self.potentials[next];
                let further = distance + cost + if backwards == 0 { rise } else { -rise };
                if room > 0 && further < self.distances[next] {
                    if self.distances[next] == UNBOUNDED {
                        self.seen.push(next);
                    }
                    (self.distances[next], self.arrivals[next]) = (further, step);
                    discovered += 1;
                    self.queue.push(Reverse((further, discovered, next as u32)));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_balanced_flow_is_cheaper(arcs in prop::collection::vec((0..4u32, 0..4u32, 0..3i32, 0..4i64, 0..6i32, 0..6i32), 1..6)) {
            let mut network = Network::default();
            for &(from, to, cost, flow, above, below) in &arcs {
                network.add(from, to, cost, [Pull { flow, above, below }]);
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
