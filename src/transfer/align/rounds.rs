//! Soft assignment: every old block holds a few candidates with a belief in each, and beliefs grow where the
//! neighbours' beliefs agree. A pair that is beyond doubt is fixed, so that later rounds work only where code changed.

use arrayvec::ArrayVec;

use super::likeness::Likeness;
use super::neighbours::{self, Neighbours};
use super::{Pair, rough};
use crate::transfer::body::Body;

/// A new node with more neighbours than this supports existing candidates, but suggests none.
const FAN_OUT: usize = 16;
/// Beliefs below this support nothing.
const FAINT: f32 = 0.1;
/// Keeps the exponential of a score finite.
const TOP_SCORE: f32 = 45.0;
const ROUNDS: usize = 5;

// How steeply belief rises with score.
const SHARPNESS: f32 = 0.486;
const NO_MATCH_SCORE: f32 = 3.43;

// A belief that moves less than this has not moved.
const SETTLED: f32 = 0.05;
const FIXING_BELIEF: f32 = 0.93;
const FIXING_SCORE: f32 = 17.0;

// A candidate this far behind the best is given up.
const OUT_OF_REACH: f32 = 7.1;

// What a sure neighbour adds to a score.
const SUCCESSOR_SUPPORT: f32 = 5.18;
const PREDECESSOR_SUPPORT: f32 = 1.66;
const LAYOUT_SUPPORT: f32 = 1.68;
const BESIDE_SHARE: f32 = 0.505;
const MOST_SUPPORT: f32 = 16.0;
const SUGGESTING_SUPPORT: f32 = 0.873;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub new: u32,
    pub likeness: f32,
    /// The likeness plus the neighbours' support.
    pub score: f32,
    pub belief: f32,
}

pub type Row = ArrayVec<Candidate, 6>;

/// Each old node's candidates. The `known` pairs are taken as they are.
pub fn believe(old: &Body, new: &Body, likeness: &Likeness, known: &[Pair], is_free: &[Vec<bool>; 2]) -> Vec<Row> {
    let mut state = State::seed(old, new, likeness, known, is_free);
    let mut support = Support { totals: vec![0.0; new.nodes.len()], touched: vec![0; new.nodes.len() + 1], count: 0 };
    state.normalise();
    for round in 0..ROUNDS {
        state.fix_sure_pairs();
        for at in 0..state.open.len() {
            if round == 0 || state.has_news[state.open[at] as usize] {
                state.rescore(state.open[at], &mut support);
            }
        }
        if !state.normalise() {
            break;
        }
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
    /// For each old node, whether any belief that its scores rest on has moved.
    has_news: Vec<bool>,
    /// For each new node, what its column is scaled by.
    scales: Vec<f32>,
    /// The open nodes' candidates in a row: the new node, and the odds.
    cells: Vec<(u32, f32)>,
}

/// The support for one old node's pairing with each new node.
struct Support {
    totals: Vec<f32>,
    /// The first `count` are the nodes that have any.
    touched: Vec<u32>,
    count: usize,
}

impl Support {
    /// `amount` is above 0. Without a branch, since no processor could predict this one.
    fn add(&mut self, new: u32, amount: f32) {
        let total = &mut self.totals[new as usize];
        self.touched[self.count] = new;
        self.count += usize::from(*total == 0.0);
        *total += amount;
    }
}

impl<'a> State<'a> {
    fn seed(old: &'a Body, new: &'a Body, likeness: &'a Likeness, known: &[Pair], is_free: &[Vec<bool>; 2]) -> Self {
        let mut rows = vec![Row::new(); old.nodes.len()];
        let is_taken: Vec<bool> = is_free[1].iter().map(|is_free| !is_free).collect();
        for pair in known {
            rows[pair.old as usize].push(Candidate {
                new: pair.new,
                likeness: TOP_SCORE,
                score: TOP_SCORE,
                belief: 1.0,
            });
        }
        let open: Vec<u32> = old.indices().filter(|&node| is_free[0][node as usize]).collect();
        likeness.suggest(&open, &is_taken, |node, suggested| {
            for &other in suggested {
                let likeness = likeness.score(node, other);
                offer(&mut rows[node as usize], Candidate { new: other, likeness, score: likeness, belief: 0.0 });
            }
        });
        let [old_neighbours, new_neighbours] =
            [old, new].map(|body| if open.is_empty() { Default::default() } else { neighbours::of(body) });
        let scales = vec![1.0; new.nodes.len()];
        let (has_news, cells) = (vec![false; old.nodes.len()], Vec::with_capacity(4 * open.len()));
        Self { old, new, likeness, old_neighbours, new_neighbours, rows, open, is_taken, has_news, scales, cells }
    }

    /// Turns scores into beliefs, which are lower for a new node that others want too. What a row lacks of 1 is the
    /// belief in no match.
    /// Returns whether any belief moved.
    fn normalise(&mut self) -> bool {
        let odds = |candidate: &Candidate| rough::exp(SHARPNESS * (candidate.score.min(TOP_SCORE) - NO_MATCH_SCORE));
        self.cells.clear();
        for &node in &self.open {
            self.cells.extend(self.rows[node as usize].iter().map(|each| (each.new, odds(each))));
        }

        // A column's sum starts at 1, for no match.
        self.scales.fill(1.0);
        let mut rest = &self.cells[..];
        for &node in &self.open {
            let row = rest.split_off(..self.rows[node as usize].len()).unwrap_or_default();
            let scale = 1.0 / row.iter().fold(1.0, |sum, &(_, odds)| sum + odds);
            row.iter().for_each(|&(new, odds)| self.scales[new as usize] += odds * scale);
        }
        self.scales.iter_mut().for_each(|scale| *scale = scale.recip());
        let mut has_news = std::mem::take(&mut self.has_news);
        has_news.fill(false);
        let (mut rest, mut any_moved) = (&self.cells[..], false);
        for &node in &self.open {
            let row = rest.split_off(..self.rows[node as usize].len()).unwrap_or_default();
            let scale = 1.0 / row.iter().fold(1.0, |sum, &(new, odds)| sum + odds * self.scales[new as usize]);
            let mut has_moved = false;
            for (candidate, &(new, odds)) in self.rows[node as usize].iter_mut().zip(row) {
                let belief = odds * scale * self.scales[new as usize];
                has_moved |= (belief - std::mem::replace(&mut candidate.belief, belief)).abs() > SETTLED;
            }
            if has_moved {
                let in_graph = self.old_neighbours.iter().flat_map(|side| side.of(node)).map(|&(other, _)| other);
                in_graph.chain(self.in_layout(node)).for_each(|other| has_news[other as usize] = true);
                any_moved = true;
            }
        }
        self.has_news = has_news;
        any_moved
    }

    fn fix_sure_pairs(&mut self) {
        let Self { rows, open, is_taken, .. } = self;
        open.retain(|&node| {
            let is_sure = |each: &&Candidate| each.belief > FIXING_BELIEF && each.score > FIXING_SCORE;
            let row = &mut rows[node as usize];
            let Some(&sure) = row.iter().find(is_sure).filter(|each| !is_taken[each.new as usize]) else { return true };
            is_taken[sure.new as usize] = true;
            row.iter_mut().for_each(|each| each.belief = f32::from(each.new == sure.new));
            false
        });
        for &node in open.iter() {
            let row = &mut rows[node as usize];
            let is_open = |each: &Candidate| !is_taken[each.new as usize];
            let best = row.iter().filter(|each| is_open(each)).map(|each| each.score).fold(f32::MIN, f32::max);
            row.retain(|each| is_open(each) && each.score > best - OUT_OF_REACH);
        }
    }

    fn in_layout(&self, node: u32) -> impl Iterator<Item = u32> {
        let part = &self.old.part_of(node).nodes;
        [node.wrapping_sub(1), node + 1].into_iter().filter(|other| part.contains(other))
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
        for &new in &support.touched[..std::mem::take(&mut support.count)] {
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
            for &(neighbour, old_weight) in self.old_neighbours[direction].of(node) {
                for held in self.strong(neighbour) {
                    let amount = weight * old_weight * held.belief;
                    let back = self.new_neighbours[1 - direction].of(held.new);
                    if back.len() <= FAN_OUT {
                        back.iter().for_each(|&(new, _)| support.add(new, amount));
                        continue;
                    }
                    for own in &self.rows[node as usize] {
                        let mut onward = self.new_neighbours[direction].of(own.new).iter().take(FAN_OUT);
                        if onward.any(|&(next, _)| next == held.new) {
                            support.add(own.new, amount);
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
                let amount = LAYOUT_SUPPORT * held.belief;
                for (shift, share) in [(-1, BESIDE_SHARE), (0, 1.0), (1, BESIDE_SHARE)] {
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
    if !row.is_full() {
        return row.push(candidate);
    }
    let worst = row.iter_mut().min_by(|a, b| a.score.total_cmp(&b.score));
    worst.filter(|worst| worst.score < candidate.score).into_iter().for_each(|worst| *worst = candidate);
}
