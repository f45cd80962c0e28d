//! Soft assignment: every old block holds a few candidates with a belief in each, and beliefs grow where the
//! neighbours' beliefs agree. A pair that is beyond doubt is fixed, so that later rounds work only where code changed.

use arrayvec::ArrayVec;

use super::neighbours::{self, Neighbours};
use super::rough;
use super::similarity::{Free, Similarity};
use crate::model;
use crate::support::{Column, Id};
use crate::tables::{BlockMap, Edge, FlowGraph, New, NewNode, Old, OldNode, Pair};

/// A new node with more neighbours than this supports existing candidates, but suggests none.
const FAN_OUT: usize = 16;
/// Beliefs below this support nothing.
const FAINT: f32 = 0.1;
/// Keeps the exponential of a score finite.
const TOP_SCORE: f32 = 45.0;
const ROUNDS: usize = 5;
/// A belief that moves less than this has not moved.
const SETTLED: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub new: NewNode,
    pub similarity: f32,
    /// The similarity plus the neighbours' support.
    pub score: f32,
    pub belief: f32,
}

pub type Row = ArrayVec<Candidate, 6>;

/// Each old node's candidates. The `known` pairs are taken as they are.
pub fn of(
    map: &BlockMap,
    similarity: &Similarity,
    known: &[Pair],
    free: Free,
    weights: &model::Assignment,
) -> Column<OldNode, Row> {
    let mut state = State::seed(map, similarity, known, free, weights);
    let nodes = map.new.nodes.len();
    let mut support = Support { totals: Column::filled(0.0, nodes), touched: vec![NewNode(0); nodes + 1], count: 0 };
    state.normalise();
    for round in 0..ROUNDS {
        state.fix_sure_pairs();
        for at in 0..state.open.len() {
            if round == 0 || state.has_news[state.open[at]] {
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
    old: &'a FlowGraph<'a, Old>,
    new: &'a FlowGraph<'a, New>,
    similarity: &'a Similarity<'a>,
    weights: &'a model::Assignment,
    old_neighbours: Neighbours<OldNode>,
    new_neighbours: Neighbours<NewNode>,
    rows: Column<OldNode, Row>,
    /// The old nodes that are not fixed yet.
    open: Vec<OldNode>,
    is_free: Column<NewNode, bool>,
    /// Whether any belief that its scores rest on has moved.
    has_news: Column<OldNode, bool>,
    /// What its column is scaled by.
    scales: Column<NewNode, f32>,
    /// The open nodes' candidates in a row, each with its odds.
    cells: Vec<(NewNode, f32)>,
}

/// The support for one old node's pairing with each new node.
struct Support {
    totals: Column<NewNode, f32>,
    /// The first `count` are the nodes that have any.
    touched: Vec<NewNode>,
    count: usize,
}

impl Support {
    /// `amount` is above 0. Without a branch, since no processor could predict this one.
    fn add(&mut self, new: NewNode, amount: f32) {
        let total = &mut self.totals[new];
        self.touched[self.count] = new;
        self.count += usize::from(*total == 0.0);
        *total += amount;
    }
}

impl<'a> State<'a> {
    fn seed(
        map: &'a BlockMap,
        similarity: &'a Similarity,
        known: &[Pair],
        free: Free,
        weights: &'a model::Assignment,
    ) -> Self {
        let (old, new) = (&map.old, &map.new);
        let mut rows = Column::filled(Row::new(), old.nodes.len());
        for pair in known {
            rows[pair.old].push(Candidate { new: pair.new, similarity: TOP_SCORE, score: TOP_SCORE, belief: 1.0 });
        }
        let open: Vec<_> = old.nodes.ids().filter(|&node| free.old[node]).collect();
        similarity.suggest(&open, &free.new, |node, suggested| {
            for &new in suggested {
                let similarity = similarity.score(node, new);
                offer(&mut rows[node], Candidate { new, similarity, score: similarity, belief: 0.0 });
            }
        });
        // An old edge counts for more the more of its block's count it carries.
        let by_count = |edge: &Edge<Old>, end: OldNode| {
            let share = (edge.counts.count as f32 / old.count(end) as f32).min(1.0);
            if old.count(end) == 0.0 { 1.0 } else { 1.0 + weights.hot_edge_support * (share - 0.6) }
        };
        let (old_neighbours, new_neighbours) = if open.is_empty() {
            Default::default()
        } else {
            (neighbours::of(old, by_count), neighbours::of(new, |_, _| 1.0))
        };
        let (has_news, scales) = (Column::filled(false, old.nodes.len()), Column::filled(1.0, new.nodes.len()));
        let (is_free, cells) = (free.new, Vec::with_capacity(4 * open.len()));
        Self {
            old,
            new,
            similarity,
            weights,
            old_neighbours,
            new_neighbours,
            rows,
            open,
            is_free,
            has_news,
            scales,
            cells,
        }
    }

    /// Turns scores into beliefs, which are lower for a new node that others want too. What a row lacks of 1 is the
    /// belief in no match. Returns whether any belief moved.
    fn normalise(&mut self) -> bool {
        let model::Assignment { sharpness, no_match_score, .. } = *self.weights;
        let odds = |candidate: &Candidate| rough::exp(sharpness * (candidate.score.min(TOP_SCORE) - no_match_score));
        self.cells.clear();
        for &node in &self.open {
            self.cells.extend(self.rows[node].iter().map(|each| (each.new, odds(each))));
        }

        // A column's sum starts at 1, for no match.
        self.scales.fill(1.0);
        let mut rest = &self.cells[..];
        for &node in &self.open {
            let row = rest.split_off(..self.rows[node].len()).unwrap_or_default();
            let scale = 1.0 / row.iter().fold(1.0, |sum, &(_, odds)| sum + odds);
            row.iter().for_each(|&(new, odds)| self.scales[new] += odds * scale);
        }
        self.scales.iter_mut().for_each(|scale| *scale = scale.recip());
        let mut has_news = std::mem::take(&mut self.has_news);
        has_news.fill(false);
        let (mut rest, mut any_moved) = (&self.cells[..], false);
        for &node in &self.open {
            let row = rest.split_off(..self.rows[node].len()).unwrap_or_default();
            let scale = 1.0 / row.iter().fold(1.0, |sum, &(new, odds)| sum + odds * self.scales[new]);
            let mut has_moved = false;
            for (candidate, &(new, odds)) in self.rows[node].iter_mut().zip(row) {
                let belief = odds * scale * self.scales[new];
                has_moved |= (belief - std::mem::replace(&mut candidate.belief, belief)).abs() > SETTLED;
            }
            if has_moved {
                let in_graph = self.old_neighbours.iter().flat_map(|side| side.of(node)).map(|&(other, _)| other);
                in_graph.chain(self.in_layout(node)).for_each(|other| has_news[other] = true);
                any_moved = true;
            }
        }
        self.has_news = has_news;
        any_moved
    }

    fn fix_sure_pairs(&mut self) {
        let Self { rows, open, is_free, weights, .. } = self;
        open.retain(|&node| {
            let is_sure = |each: &&Candidate| each.belief > weights.fixing_belief && each.score > weights.fixing_score;
            let row = &mut rows[node];
            let Some(&sure) = row.iter().find(is_sure).filter(|each| is_free[each.new]) else { return true };
            is_free[sure.new] = false;
            row.iter_mut().for_each(|each| each.belief = f32::from(each.new == sure.new));
            false
        });
        for &node in open.iter() {
            let row = &mut rows[node];
            let is_open = |each: &Candidate| is_free[each.new];
            let best = row.iter().filter(|each| is_open(each)).map(|each| each.score).fold(f32::MIN, f32::max);
            row.retain(|each| is_open(each) && each.score > best - weights.out_of_reach);
        }
    }

    fn in_layout(&self, node: OldNode) -> impl Iterator<Item = OldNode> {
        let span = &self.old.instance_of(node).span;
        [node.0.wrapping_sub(1), node.0 + 1].into_iter().map(OldNode).filter(|other| span.contains(&other.index()))
    }

    fn strong(&self, old: OldNode) -> impl Iterator<Item = &Candidate> {
        self.rows[old].iter().filter(|candidate| candidate.belief > FAINT)
    }

    fn rescore(&mut self, node: OldNode, support: &mut Support) {
        self.gather_from_graph(node, support);
        self.gather_from_layout(node, support);
        let row = &mut self.rows[node];
        // An interpreter's dispatch has hundreds of neighbours, which must not drown all else.
        let capped = |total: f32| total.min(self.weights.most_support);
        for candidate in row.iter_mut() {
            candidate.score = candidate.similarity + capped(std::mem::take(&mut support.totals[candidate.new]));
        }
        for &new in &support.touched[..std::mem::take(&mut support.count)] {
            let total = std::mem::take(&mut support.totals[new]);
            if total >= self.weights.suggesting_support && self.is_free[new] {
                let similarity = self.similarity.score(node, new);
                offer(row, Candidate { new, similarity, score: similarity + capped(total), belief: 0.0 });
            }
        }
    }

    fn gather_from_graph(&self, node: OldNode, support: &mut Support) {
        let weights = [self.weights.successor_support, self.weights.predecessor_support];
        for (direction, weight) in weights.into_iter().enumerate() {
            for &(neighbour, old_weight) in self.old_neighbours[direction].of(node) {
                for held in self.strong(neighbour) {
                    let amount = weight * old_weight * held.belief;
                    let back = self.new_neighbours[1 - direction].of(held.new);
                    if back.len() <= FAN_OUT {
                        back.iter().for_each(|&(new, _)| support.add(new, amount));
                        continue;
                    }
                    for own in &self.rows[node] {
                        let mut onward = self.new_neighbours[direction].of(own.new).iter().take(FAN_OUT);
                        if onward.any(|&(next, _)| next == held.new) {
                            support.add(own.new, amount);
                        }
                    }
                }
            }
        }
    }

    fn gather_from_layout(&self, node: OldNode, support: &mut Support) {
        for other in self.in_layout(node) {
            let gap = i64::from(self.old.nodes[node].block) - i64::from(self.old.nodes[other].block);
            // Cold code of unknown length lies between two outlines, unless the first falls into the second.
            let outlines = self.old.outline(node).zip(self.old.outline(other));
            let apart = outlines.filter(|(ours, theirs)| !if gap < 0 { ours } else { theirs }.falls_through);
            for held in self.strong(other) {
                let mut amount = self.weights.layout_support * held.belief;
                let mut gap = gap;
                if let Some((ours, theirs)) = apart
                    && let Some((found, is_exact)) =
                        self.new.node_beside(held.new, i64::from(ours.offset) - i64::from(theirs.offset))
                {
                    gap = i64::from(found.0) - i64::from(held.new.0);
                    amount *= if is_exact { self.weights.exact_distance } else { self.weights.rough_distance };
                }
                for (shift, share) in [(-1, self.weights.beside_share), (0, 1.0), (1, self.weights.beside_share)] {
                    let new = i64::from(held.new.0) + gap + shift;
                    if (0..self.new.nodes.len() as i64).contains(&new) && gap + shift != 0 {
                        support.add(NewNode(new as u32), amount * share);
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
    if let Some(worst) = worst.filter(|worst| worst.score < candidate.score) {
        *worst = candidate;
    }
}
