//! Soft assignment: every old block holds a few candidates with a belief in each, and beliefs grow where the
//! neighbours' beliefs agree. A pair that is beyond doubt is fixed, so that later rounds work only where code changed.

use smallvec::{SmallVec, smallvec};

use super::Pair;
use super::likeness::Likeness;
use super::neighbours::Neighbours;
use crate::transfer::body::Body;

/// A new node with more neighbours than this supports existing candidates, but suggests none.
const FAN_OUT: usize = 16;
/// Beliefs below this support nothing.
const FAINT: f32 = 0.05;
/// Keeps the exponential of a score finite.
const TOP_SCORE: f32 = 45.0;
const ROUNDS: usize = 8;
const SCALINGS_PER_ROUND: usize = 4;

// How steeply belief rises with score, in the first round and in the last.
const FIRST_SHARPNESS: f32 = 0.79;
const LAST_SHARPNESS: f32 = 0.91;
const NO_MATCH_SCORE: f32 = 2.2;

// A belief that moves less than this has not moved.
const SETTLED: f32 = 0.05;
const FIXING_BELIEF: f32 = 0.93;
const FIXING_SCORE: f32 = 13.0;

// A candidate this far behind the best is given up.
const OUT_OF_REACH: f32 = 7.1;

// What a sure neighbour adds to a score.
const SUCCESSOR_SUPPORT: f32 = 3.0;
const PREDECESSOR_SUPPORT: f32 = 2.8;
const LAYOUT_SUPPORT: f32 = 0.8;
const LAYOUT_REACH: u32 = 2;
const MOST_SUPPORT: f32 = 16.0;
const SUGGESTING_SUPPORT: f32 = 0.53;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub new: u32,
    pub likeness: f32,
    /// The likeness plus the neighbours' support.
    pub score: f32,
    pub belief: f32,
}

pub type Row = SmallVec<[Candidate; 6]>;

/// Each old node's candidates. The `known` pairs are taken as they are.
pub fn believe(old: &Body, new: &Body, likeness: &Likeness, known: &[Pair], is_free: &[Vec<bool>; 2]) -> Vec<Row> {
    let mut state = State::seed(old, new, likeness, known, is_free);
    let mut support = Support { totals: vec![0.0; new.nodes.len()], touched: Vec::new() };
    let rounds = ROUNDS;
    let mut moved = vec![false; old.nodes.len()];
    for round in 0..=rounds {
        let sharpness = FIRST_SHARPNESS + (LAST_SHARPNESS - FIRST_SHARPNESS) * round as f32 / rounds as f32;
        if round == rounds || (!state.normalise(sharpness, &mut moved) && round > 0) {
            state.normalise(LAST_SHARPNESS, &mut moved);
            break;
        }
        state.fix_sure_pairs();
        for at in 0..state.open.len() {
            if round == 0 || state.hears_of(state.open[at], &moved) {
                state.rescore(state.open[at], &mut support);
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
    /// The old nodes that are not fixed yet.
    open: Vec<u32>,
    /// For each new node, whether it is out of the running.
    is_taken: Vec<bool>,
    /// For each new node, its column's scale and sum.
    columns: Vec<[f32; 2]>,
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

impl<'a> State<'a> {
    fn seed(old: &'a Body, new: &'a Body, likeness: &'a Likeness, known: &[Pair], is_free: &[Vec<bool>; 2]) -> Self {
        let mut rows = vec![Row::new(); old.nodes.len()];
        let is_taken: Vec<bool> = is_free[1].iter().map(|is_free| !is_free).collect();
        for pair in known {
            rows[pair.old as usize] =
                smallvec![Candidate { new: pair.new, likeness: TOP_SCORE, score: TOP_SCORE, belief: 1.0 }];
        }
        let open: Vec<u32> = old.indices().filter(|&node| is_free[0][node as usize]).collect();
        likeness.suggest(&open, &is_taken, |node, suggested| {
            for &other in suggested {
                let likeness = likeness.score(node, other);
                offer(&mut rows[node as usize], Candidate { new: other, likeness, score: likeness, belief: 0.0 });
            }
        });
        let (old_neighbours, new_neighbours) = (Neighbours::of(old), Neighbours::of(new));
        let columns = vec![[1.0; 2]; new.nodes.len()];
        Self { old, new, likeness, old_neighbours, new_neighbours, rows, open, is_taken, columns }
    }

    /// Scales rows and columns in turn until each sums to at most 1, the rest being the belief in no match.
    /// Returns whether any belief moved.
    fn normalise(&mut self, sharpness: f32, moved: &mut [bool]) -> bool {
        let odds = |candidate: &Candidate| (sharpness * (candidate.score.min(TOP_SCORE) - NO_MATCH_SCORE)).exp();
        let mut cells = Vec::with_capacity(4 * self.open.len());
        for &node in &self.open {
            cells.extend(self.rows[node as usize].iter().map(|each| (node, each.new as usize, odds(each))));
        }
        for _ in 0..SCALINGS_PER_ROUND {
            // The slack of 1 in each sum is scaled along with its column.
            for row in cells.chunk_by(|a, b| a.0 == b.0) {
                let scale = 1.0 / row.iter().fold(1.0, |sum, &(_, new, odds)| sum + odds * self.columns[new][0]);
                row.iter().for_each(|&(_, new, odds)| self.columns[new][1] += odds * scale);
            }
            self.columns.iter_mut().for_each(|column| *column = [1.0 / column[1], 1.0]);
        }
        let mut any_moved = false;
        for row in cells.chunk_by(|a, b| a.0 == b.0) {
            let scale = 1.0 / row.iter().fold(1.0, |sum, &(_, new, odds)| sum + odds * self.columns[new][0]);
            for (candidate, &(node, new, odds)) in self.rows[row[0].0 as usize].iter_mut().zip(row) {
                let belief = odds * scale * self.columns[new][0];
                let has_moved = (belief - std::mem::replace(&mut candidate.belief, belief)).abs() > SETTLED;
                moved[node as usize] |= has_moved;
                any_moved |= has_moved;
            }
        }
        self.columns.fill([1.0; 2]);
        any_moved
    }

    fn fix_sure_pairs(&mut self) {
        let Self { rows, open, is_taken, .. } = self;
        open.retain(|&node| {
            let is_sure = |each: &&mut Candidate| each.belief > FIXING_BELIEF && each.score > FIXING_SCORE;
            let mut sure = rows[node as usize].iter_mut().find(is_sure).filter(|each| !is_taken[each.new as usize]);
            sure.iter_mut().for_each(|each| (each.belief, is_taken[each.new as usize]) = (1.0, true));
            sure.is_none()
        });
        for &node in open.iter() {
            let row = &mut rows[node as usize];
            row.retain(|each| !is_taken[each.new as usize]);
            let best = row.iter().map(|each| each.score).fold(f32::MIN, f32::max);
            row.retain(|each| each.score > best - OUT_OF_REACH);
        }
    }

    /// Whether any belief that this node's scores rest on has moved.
    fn hears_of(&self, node: u32, moved: &[bool]) -> bool {
        let in_graph = self.old_neighbours.iter().flat_map(|side| side.around(node)).map(|&(other, _)| other);
        in_graph.chain(self.in_layout(node)).chain([node]).any(|other| moved[other as usize])
    }

    fn in_layout(&self, node: u32) -> impl Iterator<Item = u32> {
        let (part, reach) = (&self.old.part_of(node).nodes, LAYOUT_REACH);
        (node.saturating_sub(reach).max(part.start)..part.end.min(node + reach + 1)).filter(move |&other| other != node)
    }

    fn strong(&self, old: u32) -> impl Iterator<Item = &Candidate> {
        self.rows[old as usize].iter().filter(|candidate| candidate.belief > FAINT)
    }

    fn rescore(&mut self, node: u32, support: &mut Support) {
        self.gather_from_graph(node, support);
        self.gather_from_layout(node, support);
        let row = &mut self.rows[node as usize];
        // An interpreter's dispatch has hundreds of neighbours, which must not drown all else.
        let capped = |total: f32| total.min(MOST_SUPPORT);
        for candidate in row.iter_mut() {
            candidate.score = candidate.likeness + capped(std::mem::take(&mut support.totals[candidate.new as usize]));
        }
        for new in support.touched.drain(..) {
            let total = std::mem::take(&mut support.totals[new as usize]);
            if total >= SUGGESTING_SUPPORT && !self.is_taken[new as usize] {
                let likeness = self.likeness.score(node, new);
                offer(row, Candidate { new, likeness, score: likeness + capped(total), belief: 0.0 });
            }
        }
    }

    fn gather_from_graph(&self, node: u32, support: &mut Support) {
        let weights = [SUCCESSOR_SUPPORT, PREDECESSOR_SUPPORT];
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
                let amount = LAYOUT_SUPPORT * held.belief / node.abs_diff(other) as f32;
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
    if row.len() < row.inline_size() {
        return row.push(candidate);
    }
    let worst = row.iter_mut().min_by(|a, b| a.score.total_cmp(&b.score));
    worst.filter(|worst| worst.score < candidate.score).into_iter().for_each(|worst| *worst = candidate);
}
