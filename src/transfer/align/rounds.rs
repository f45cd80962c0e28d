//! Soft assignment: every old block holds a few candidates with a belief in each, and beliefs grow where the
//! neighbours' beliefs agree.

use smallvec::SmallVec;

use super::likeness::Likeness;
use super::neighbours::Neighbours;
use crate::transfer::body::Body;
use crate::tune;

/// A new node with more neighbours than this supports existing candidates, but suggests none.
const FAN_OUT: usize = 16;
/// Beliefs below this support nothing.
const FAINT: f32 = 0.05;
/// Keeps the exponential of a score finite.
const TOP_SCORE: f32 = 45.0;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub new: u32,
    pub likeness: f32,
    /// The likeness plus the neighbours' support.
    pub score: f32,
    pub belief: f32,
}

pub type Row = SmallVec<[Candidate; 8]>;

pub fn believe(old: &Body, new: &Body, likeness: &Likeness) -> Vec<Row> {
    let mut state = State {
        old,
        new,
        likeness,
        old_neighbours: Neighbours::of(old),
        new_neighbours: Neighbours::of(new),
        rows: Vec::new(),
        columns: vec![1.0; new.nodes.len()],
    };
    state.seed();
    let mut support = Support { totals: vec![0.0; new.nodes.len()], touched: Vec::new() };
    let rounds = tune!("rounds", 8.0) as usize;
    let mut moved = vec![true; old.nodes.len()];
    for round in 0..=rounds {
        let sharpness =
            tune!("beta0", 0.8) + (tune!("beta1", 1.5) - tune!("beta0", 0.8)) * round as f32 / rounds as f32;
        state.normalise(sharpness, &mut moved);
        if round == rounds || !moved.contains(&true) {
            break;
        }
        for node in old.indices().filter(|&node| old.node(node).is_described && !old.node(node).is_pass) {
            if round == 0 || state.hears_of(node, &moved) {
                state.rescore(node, &mut support);
            }
        }
        moved.fill(false);
    }
    state.rows
}

struct State<'a> {
    old: &'a Body<'a>,
    new: &'a Body<'a>,
    likeness: &'a Likeness<'a>,
    old_neighbours: [Neighbours; 2],
    new_neighbours: [Neighbours; 2],
    rows: Vec<Row>,
    /// What each new node's column was last scaled by.
    columns: Vec<f32>,
}

/// The support for one old node's pairing with each new node.
struct Support {
    totals: Vec<f32>,
    touched: Vec<u32>,
}

impl Support {
    fn add(&mut self, new: u32, amount: f32) {
        let total = &mut self.totals[new as usize];
        if *total == 0.0 {
            self.touched.push(new);
        }
        *total += amount;
    }
}

impl State<'_> {
    fn seed(&mut self) {
        let row = |(mut suggested, old): (SmallVec<[u32; 8]>, u32)| {
            if !self.old.node(old).is_described || self.old.node(old).is_pass {
                return Row::new();
            }
            if self.new.nodes.len() <= 8 {
                suggested = self.new.indices().collect();
            }
            suggested.sort_unstable();
            suggested.dedup();
            let mut row = Row::new();
            for new in suggested.into_iter().filter(|&new| !self.new.node(new).is_pass) {
                offer(&mut row, self.candidate(old, new, 0.0));
            }
            row
        };
        self.rows = self.likeness.suggestions().into_iter().zip(0..).map(row).collect();
    }

    fn candidate(&self, old: u32, new: u32, support: f32) -> Candidate {
        let likeness = self.likeness.score(old, new);
        Candidate { new, likeness, score: likeness + support, belief: 0.0 }
    }

    /// Scales rows and columns in turn until each sums to at most 1, the rest being the belief in no match.
    fn normalise(&mut self, sharpness: f32, moved: &mut [bool]) {
        let odds = |candidate: &Candidate| (sharpness * (candidate.score.min(TOP_SCORE) - tune!("slack", 2.5))).exp();
        let odds: Vec<(u32, f32)> = self.rows.iter().flatten().map(|each| (each.new, odds(each))).collect();
        let mut scales = vec![1.0; self.rows.len()];
        let mut sums = vec![1.0; self.columns.len()];
        self.columns.fill(1.0);
        for _ in 0..tune!("sinkhorn", 4.0) as usize {
            sums.fill(1.0);
            let mut rest = &odds[..];
            for (row, scale) in self.rows.iter().zip(&mut scales) {
                let own;
                (own, rest) = rest.split_at(row.len());
                *scale = 1.0 / own.iter().fold(1.0, |sum, &(new, odds)| sum + odds * self.columns[new as usize]);
                own.iter().for_each(|&(new, odds)| sums[new as usize] += odds * *scale);
            }
            self.columns.iter_mut().zip(&sums).for_each(|(column, sum)| *column = 1.0 / sum);
        }
        let mut odds = odds.into_iter();
        for ((row, scale), moved) in self.rows.iter_mut().zip(scales).zip(moved) {
            for (candidate, (new, odds)) in row.iter_mut().zip(&mut odds) {
                let belief = odds * scale * self.columns[new as usize];
                *moved |= (belief - candidate.belief).abs() > tune!("settled", 0.03);
                candidate.belief = belief;
            }
        }
    }

    /// Whether any belief that this node's scores rest on has moved.
    fn hears_of(&self, node: u32, moved: &[bool]) -> bool {
        let in_graph = self.old_neighbours.iter().flat_map(|side| side.around(node)).map(|&(other, _)| other);
        in_graph.chain(self.in_layout(node)).any(|other| moved[other as usize])
    }

    fn in_layout(&self, node: u32) -> impl Iterator<Item = u32> {
        let (part, reach) = (&self.old.part_of(node).nodes, tune!("layout_reach", 2.0) as u32);
        (node.saturating_sub(reach).max(part.start)..part.end.min(node + reach + 1)).filter(move |&other| other != node)
    }

    fn strong(&self, old: u32) -> impl Iterator<Item = &Candidate> {
        self.rows[old as usize].iter().filter(|candidate| candidate.belief > FAINT)
    }

    fn rescore(&mut self, node: u32, support: &mut Support) {
        self.gather_from_graph(node, support);
        self.gather_from_layout(node, support);
        let mut row = std::mem::take(&mut self.rows[node as usize]);
        // An interpreter's dispatch has hundreds of neighbours, which must not drown all else.
        let capped = |total: f32| total.min(tune!("support_cap", 16.0));
        for candidate in &mut row {
            candidate.score = candidate.likeness + capped(std::mem::take(&mut support.totals[candidate.new as usize]));
        }
        for new in support.touched.drain(..) {
            let total = std::mem::take(&mut support.totals[new as usize]);
            if total >= tune!("suggest", 0.6) && !self.new.node(new).is_pass {
                offer(&mut row, self.candidate(node, new, capped(total)));
            }
        }
        self.rows[node as usize] = row;
    }

    fn gather_from_graph(&self, node: u32, support: &mut Support) {
        let weights = [tune!("succ_support", 3.0), tune!("pred_support", 3.0)];
        for (direction, weight) in weights.into_iter().enumerate() {
            for &(neighbour, old_weight) in self.old_neighbours[direction].around(node) {
                for held in self.strong(neighbour) {
                    let amount = weight * old_weight * held.belief;
                    let back = self.new_neighbours[1 - direction].around(held.new);
                    if back.len() <= FAN_OUT {
                        back.iter().for_each(|&(new, new_weight)| support.add(new, amount * new_weight));
                        continue;
                    }
                    for own in &self.rows[node as usize] {
                        if let Ok(at) = back.binary_search_by_key(&own.new, |&(new, _)| new) {
                            support.add(own.new, amount * back[at].1);
                        }
                    }
                }
            }
        }
    }

    fn gather_from_layout(&self, node: u32, support: &mut Support) {
        for other in self.in_layout(node) {
            let gap = i64::from(self.old.node(node).block) - i64::from(self.old.node(other).block);
            for held in self.strong(other) {
                let amount = tune!("layout", 0.7) * held.belief / node.abs_diff(other) as f32;
                for (shift, share) in [(-1, 0.5), (0, 1.0), (1, 0.5)] {
                    let new = i64::from(held.new) + gap + shift;
                    if (0..self.new.nodes.len() as i64).contains(&new) && gap + shift != 0 {
                        support.add(new as u32, amount * share);
                    }
                }
            }
        }
    }
}

/// Adds a candidate, in place of the worst one if the row is full.
fn offer(row: &mut Row, candidate: Candidate) {
    if row.len() < tune!("row", 8.0) as usize {
        return row.push(candidate);
    }
    let worst = row.iter_mut().min_by(|a, b| a.score.total_cmp(&b.score));
    worst.filter(|worst| worst.score < candidate.score).into_iter().for_each(|worst| *worst = candidate);
}
