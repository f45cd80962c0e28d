//! A new body as a network. Each node is two vertices with an arc between them, so that its own count can be held too.

use super::Flows;
use super::costs::Costs;
use super::network::{Network, OUTSIDE, Solution};
use super::spread::Hints;

pub struct Wiring<'a> {
    costs: &'a Costs<'a>,
    network: Network,
    vertices: usize,
    entry_arc: Option<u32>,
    node_arcs: Vec<Option<u32>>,
    link_arcs: Vec<Option<u32>>,
}

impl<'a> Wiring<'a> {
    /// Only the nodes with some warmth can get any flow.
    pub fn new(costs: &'a Costs<'a>, warmth: &[f64]) -> Self {
        let (new, mut vertices) = (&costs.aligned.new, 1);
        let entrance = |&warmth: &f64| {
            vertices += 2 * u32::from(warmth > 0.0);
            (warmth > 0.0).then(|| vertices - 2)
        };
        let entrances: Vec<_> = warmth.iter().map(entrance).collect();
        let mut network = Network::with_capacity(3 * vertices as usize / 2);
        let (mut node_arcs, mut link_arcs) = (vec![None; new.nodes.len()], vec![None; costs.readings.values().len()]);
        for (node, entrance) in (0..).zip(&entrances).filter_map(|(node, &entrance)| Some((node, entrance?))) {
            let (exit, hold) = (entrance + 1, |pulls: &mut _| costs.node_pulls(node, 0.0, pulls));
            node_arcs[node as usize] = Some(network.add(entrance, exit, 1, hold));
            for (link, row) in new.node(node).links.iter().zip(costs.readings.rows(node)) {
                let add = |target| network.add(exit, target, 0, |pulls| costs.link_pulls(node, row, (0.0, 0.0), pulls));
                link_arcs[row] = entrances[link.to as usize].map(add);
            }
            let [source, sink] = costs.leaks(node);
            source.map(|pull| network.add(OUTSIDE, entrance, 0, |pulls| pulls.push(pull)));
            sink.map(|pull| network.add(exit, OUTSIDE, 0, |pulls| pulls.push(pull)));
        }
        let enter = |entrance| network.add(OUTSIDE, entrance, 0, |pulls| costs.entry_pulls(pulls));
        let entry_arc = entrances[new.entry as usize].map(enter);
        Self { costs, network, vertices: vertices as usize, entry_arc, node_arcs, link_arcs }
    }

    pub fn follow(&mut self, hints: &Hints) {
        let costs = self.costs;
        for (node, arc) in (0..).zip(&self.node_arcs).filter_map(|(node, &arc)| Some((node, arc?))) {
            let hinted = hints.nodes[node as usize];
            if hinted != 0.0 && costs.aligned.of_new(node).is_none() {
                self.network.set_pulls(arc, |pulls| costs.node_pulls(node, hinted, pulls));
            }
            for row in costs.readings.rows(node) {
                let ((hinted, hold), known) =
                    (hints.links[row], costs.readings.values()[row].known.unwrap_or_default().0);
                if let Some(arc) = self.link_arcs[row].filter(|_| hinted > known || hold > 0.0) {
                    self.network.set_pulls(arc, |pulls| costs.link_pulls(node, row, (hinted, hold), pulls));
                }
            }
        }
    }

    /// `earlier` is the solution without hints, a near start for the one with them.
    pub fn solve(&self, earlier: Option<Solution>) -> Solution {
        self.network.solve(self.vertices, earlier)
    }

    pub fn flows(&self, solution: &Solution) -> Flows {
        let count = |arc: &Option<u32>| arc.map_or(0.0, |arc| solution.flows[arc as usize] as f64 * self.costs.unit);
        let links = self.costs.readings.map(|row, reading| (count(&self.link_arcs[row]), reading.mispredicted_share));
        Flows { entries: count(&self.entry_arc), nodes: self.node_arcs.iter().map(count).collect(), links }
    }
}
