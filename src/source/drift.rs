//! Finds the old line that each new line was, by the columns, fields, constants and calls on them.
//!
//! Lines move in runs. So the lines of a scope are taken in order, and each is given the shift that makes the most of
//! their likeness to old lines, less a price for each change of shift: a Viterbi search.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::feature;
use super::graph::{Line, Part, Scope, SourceGraph};
use crate::binary::rows;

// A mark's kind is in its lowest bits. Compilers agree better on where in a line its code is than on the very column.
const KIND_BITS: u32 = 3;
const COLUMN_KIND: u32 = 0;
const FIELD_KIND: u32 = 4;
const REGION_WIDTH: u32 = 8;

// What a mark weighs by its kind, before its rarity.
const COLUMN: f32 = 1.0;
const REGION: f32 = 0.5;
const BRANCH: f32 = 1.0;
const FIELD: f32 = 1.0;
const CONSTANT: f32 = 1.0;
const CALLEE: f32 = 2.0;
/// Added to the weight of each line's marks, so that lines with few are never very alike.
const DOUBT: f32 = 0.5;

/// A mark on more lines of a scope than this proposes no shift.
const MOST_HOLDERS: usize = 8;
/// How many shifts a line proposes, and to how many lines before it.
const PROPOSALS: usize = 3;
const LOOK_AHEAD: usize = 6;
/// Lines further apart than this move on their own.
const FAR: u32 = 500;

// In units of likeness. Shifts change by a little where lines were edited, and by a lot where code was moved.
const SMALL_CHANGE: f32 = 0.5;
const LARGE_CHANGE: f32 = 1.4;
const BACKWARDS: f32 = 0.42;
const OTHER_SCOPE: f32 = 0.3;
const HAS_CODE: f32 = 0.1;
const SHIFT_ZERO: f32 = 0.01;
/// A line gives up its old one to another that is likelier by this factor.
const OUTBID: f32 = 0.7;

/// Lines in order, each with the marks found on it in any function.
#[derive(Default)]
pub struct LineTable {
    lines: Vec<Line>,
    mark_rows: Vec<Range<u32>>,
    marks: Vec<u32>,
}

impl LineTable {
    pub fn of(graphs: &[&SourceGraph]) -> Self {
        let mut all: Vec<(Line, u32)> = graphs.par_iter().flat_map_iter(|graph| marks(graph)).collect();
        all.par_sort_unstable();
        all.dedup();
        let mut table = Self::default();
        for marks in all.chunk_by(|a, b| a.0 == b.0) {
            let first = table.marks.len() as u32;
            table.marks.extend(marks.iter().map(|&(_, mark)| mark));
            table.mark_rows.push(first..table.marks.len() as u32);
            table.lines.push(marks[0].0);
        }
        table
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn row(&self, line: Line) -> Option<u32> {
        self.lines.binary_search(&line).ok().map(|row| row as u32)
    }

    /// Whether a line is far from the one before it in its scope, as line 0 is among a sample profile's offsets.
    pub fn is_lonely(&self, row: usize) -> bool {
        let (line, before) = (self.lines[row], self.lines[row.saturating_sub(1)]);
        before.scope == line.scope && line.number - before.number > FAR
    }

    fn marks(&self, row: usize) -> &[u32] {
        &self.marks[rows(&self.mark_rows[row])]
    }

    /// The rows of this scope or, if it has none, of its namesakes in other files.
    fn rows_like(&self, scope: Scope) -> Range<usize> {
        let within = |is_before: &dyn Fn(Scope) -> std::cmp::Ordering| {
            let start = self.lines.partition_point(|line| is_before(line.scope).is_lt());
            start..start + self.lines[start..].partition_point(|line| is_before(line.scope).is_eq())
        };
        let own = within(&|other| other.cmp(&scope));
        if own.is_empty() { within(&|other| other.name.cmp(&scope.name)) } else { own }
    }

    /// Hashes of all that is on a line, with its columns and without, if that is enough to know it by.
    fn signatures(&self, row: usize) -> impl Iterator<Item = u32> {
        let sign = move |least_kind: u32| {
            let marks = self.marks(row).iter().filter(|&&mark| kind(mark) >= least_kind);
            let (hash, count) = marks.fold((least_kind, 0), |(hash, count), &mark| (feature(0, hash, mark), count + 1));
            (count >= if least_kind == COLUMN_KIND { 5 } else { 2 }).then_some(hash)
        };
        [COLUMN_KIND, FIELD_KIND].into_iter().filter_map(sign)
    }
}

fn marks(graph: &SourceGraph) -> Vec<(Line, u32)> {
    let mut found = Vec::new();
    for step in &graph.steps {
        let Some(site) = step.site else { continue };
        let values = [
            Some(step.column),
            Some(step.column / REGION_WIDTH),
            Some((step.column + REGION_WIDTH / 2) / REGION_WIDTH),
            (step.part == Part::Branch).then_some(0),
            step.field.map(i32::cast_unsigned),
            step.constant.map(i32::cast_unsigned),
            step.callee,
        ];
        for (value, kind) in values.into_iter().zip(0..) {
            found.extend(value.map(|value| (site, feature(0, kind, value) << KIND_BITS | kind)));
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(site, mark)| (graph.sites[site as usize].line, mark)).collect()
}

fn kind(mark: u32) -> u32 {
    mark % (1 << KIND_BITS)
}

/// The old line that a new one was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub row: u32,
    /// The mean likeness of the lines around it that moved with it.
    pub certainty: f32,
}

/// Where a run of new lines stood: in which scope, and how many lines further down.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shift {
    scope: Scope,
    lines: i32,
}

struct Weighed {
    line: Line,
    marks: Vec<(u32, f32)>,
    total: f32,
}

/// A shift for one line, with the best path that ends in it.
#[derive(Clone, Copy)]
struct State {
    shift: Shift,
    old: Option<u32>,
    likeness: f32,
    score: f32,
    previous: usize,
}

/// The old lines, and an index for code that changed its scope.
pub struct Aligner<'a> {
    old: &'a LineTable,
    rows: FxHashMap<Line, u32>,
    /// Of the marks on old lines. Rare ones weigh more.
    weights: FxHashMap<u32, f32>,
    old_weights: Vec<f32>,
    /// Sorted pairs of a signature and a row.
    by_signature: Vec<(u32, u32)>,
}

impl<'a> Aligner<'a> {
    pub fn new(old: &'a LineTable) -> Self {
        let signed = |row| old.signatures(row).map(move |signature| (signature, row as u32));
        let mut by_signature: Vec<_> = (0..old.len()).flat_map(signed).collect();
        by_signature.par_sort_unstable();
        let mut weights: FxHashMap<u32, f32> = FxHashMap::default();
        for &mark in &old.marks {
            *weights.entry(mark).or_default() += 1.0;
        }
        for (&mark, weight) in &mut weights {
            let rarity = ((old.len() as f32 + 50.0) / *weight).ln() / 50f32.ln();
            *weight = [COLUMN, REGION, REGION, BRANCH, FIELD, CONSTANT, CALLEE][kind(mark) as usize] * rarity.min(1.5);
        }
        let old_weights = (0..old.len()).map(|row| old.marks(row).iter().map(|mark| weights[mark]).sum()).collect();
        Self { old, rows: old.lines.iter().copied().zip(0..).collect(), weights, old_weights, by_signature }
    }

    /// A new line's marks that some old line has, with their weights.
    fn weigh(&self, new: &LineTable, row: usize) -> Weighed {
        let marks: Vec<_> =
            new.marks(row).iter().map(|mark| (*mark, self.weights.get(mark).copied().unwrap_or(1.0))).collect();
        Weighed { line: new.lines[row], total: marks.iter().map(|&(_, weight)| weight).sum(), marks }
    }

    /// By row of `new`.
    pub fn align(&self, new: &LineTable) -> Vec<Option<Origin>> {
        let mut scopes: Vec<Range<usize>> = Vec::new();
        for lines in new.lines.chunk_by(|a, b| a.scope == b.scope) {
            let start = scopes.last().map_or(0, |last| last.end);
            scopes.push(start..start + lines.len());
        }
        scopes.into_par_iter().flat_map_iter(|rows| origins(&self.best_path(new, rows))).collect()
    }

    /// For each line, the shifts that would put it on the old lines most like it.
    fn proposals(&self, new: &LineTable, rows: Range<usize>, lines: &[Weighed]) -> Vec<Vec<Shift>> {
        let namesakes = self.old.rows_like(new.lines[rows.start].scope);
        let lonely: Vec<usize> = namesakes.clone().filter(|&row| self.old.is_lonely(row)).take(MOST_HOLDERS).collect();
        let mut by_mark: Vec<(u32, u32)> =
            namesakes.flat_map(|row| self.old.marks(row).iter().map(move |&mark| (mark, row as u32))).collect();
        by_mark.sort_unstable();
        let propose = |(row, weighed): (usize, &Weighed)| {
            let mut holders: Vec<u32> = new.marks(row).iter().flat_map(|&mark| few_rows(&by_mark, mark)).collect();
            holders.extend(new.signatures(row).flat_map(|signature| few_rows(&self.by_signature, signature)));
            if new.is_lonely(row) {
                holders.extend(lonely.iter().map(|&row| row as u32));
            }
            holders.sort_unstable();
            holders.dedup();
            let mut scored: Vec<(f32, Shift)> = Vec::new();
            for holder in holders {
                let (line, old) = (new.lines[row], self.old.lines[holder as usize]);
                let shift = Shift { scope: old.scope, lines: old.number.wrapping_sub(line.number).cast_signed() };
                scored.push((self.state(weighed, shift).score, shift));
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.lines.unsigned_abs().cmp(&b.1.lines.unsigned_abs())));
            scored.into_iter().take(PROPOSALS).map(|(_, shift)| shift).collect()
        };
        rows.zip(lines).map(propose).collect()
    }

    /// Scored for this line alone.
    fn state(&self, new: &Weighed, shift: Shift) -> State {
        let line = new.line;
        let old = self.rows.get(&Line { scope: shift.scope, number: line.number.wrapping_add_signed(shift.lines) });
        let likeness = old.map_or(0.0, |&old| {
            let theirs = self.old.marks(old as usize);
            let shared = new.marks.iter().filter(|(mark, _)| theirs.binary_search(mark).is_ok());
            let lengths = (new.total + DOUBT) * (self.old_weights[old as usize] + DOUBT);
            shared.map(|&(_, weight)| weight).sum::<f32>() / lengths.sqrt()
        });
        let mut score = likeness;
        if old.is_some() {
            score += HAS_CODE;
        }
        if shift.lines == 0 {
            score += SHIFT_ZERO;
        }
        if shift.scope.name != line.scope.name {
            score -= OTHER_SCOPE;
        }
        State { shift, old: old.copied(), likeness, score, previous: 0 }
    }

    fn best_path(&self, new: &LineTable, rows: Range<usize>) -> Vec<State> {
        let lines: Vec<Weighed> = rows.clone().map(|row| self.weigh(new, row)).collect();
        let proposals = self.proposals(new, rows.clone(), &lines);
        let unmoved = Shift { scope: new.lines[rows.start].scope, lines: 0 };
        let mut steps: Vec<Vec<State>> = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let gap = line.line.number - lines[at.saturating_sub(1)].line.number;
            let before = steps.last().map_or(&[][..], Vec::as_slice);
            let best = before.iter().map(|state| state.score).fold(f32::MIN, f32::max);
            let kept = before.iter().filter(|state| state.score > best - SMALL_CHANGE).take(2 * LOOK_AHEAD);
            let proposed = proposals[at..].iter().take(LOOK_AHEAD).flatten().copied();
            let mut states: Vec<State> = Vec::new();
            for shift in kept.map(|state| state.shift).chain(proposed).chain([unmoved]) {
                if states.iter().any(|state| state.shift == shift) {
                    continue;
                }
                let mut state = self.state(line, shift);
                let reached = before.iter().map(|from| from.score - price(from.shift, shift, gap)).enumerate();
                let (previous, score) = match reached.min_by(|a, b| b.1.total_cmp(&a.1)) {
                    Some(best) => best,
                    None if shift.scope == unmoved.scope => (0, 0.0),
                    None => (0, -SMALL_CHANGE),
                };
                (state.previous, state.score) = (previous, state.score + score);
                states.push(state);
            }
            states.sort_by(|a, b| b.score.total_cmp(&a.score));
            steps.push(states);
        }
        let (mut path, mut chosen) = (Vec::new(), 0);
        for states in steps.iter().rev() {
            path.push(states[chosen]);
            chosen = states[chosen].previous;
        }
        path.reverse();
        path
    }
}

/// Of a change of shift between two new lines that lie `gap` apart.
fn price(from: Shift, to: Shift, gap: u32) -> f32 {
    if from == to {
        0.0
    } else if gap > FAR && from.scope == to.scope {
        HAS_CODE
    } else if from.scope == to.scope && from.lines.abs_diff(to.lines) <= 30 + gap {
        let keeps_order = i64::from(to.lines) + i64::from(gap) > i64::from(from.lines);
        if keeps_order { SMALL_CHANGE } else { SMALL_CHANGE + BACKWARDS }
    } else {
        LARGE_CHANGE
    }
}

/// The rows that a sorted index has for a key, unless they are too many to say anything.
fn few_rows(index: &[(u32, u32)], key: u32) -> impl Iterator<Item = u32> {
    let rest = &index[index.partition_point(|&(other, _)| other < key)..];
    let count = rest.iter().take(MOST_HOLDERS + 1).take_while(|&&(other, _)| other == key).count();
    rest[..if count > MOST_HOLDERS { 0 } else { count }].iter().map(|&(_, row)| row)
}

/// An inserted line takes its neighbours' shift, and so lands on an old line that a likelier new one has too.
fn origins(path: &[State]) -> Vec<Option<Origin>> {
    let mut best_claims: FxHashMap<Option<u32>, f32> = FxHashMap::default();
    for state in path {
        let best = best_claims.entry(state.old).or_default();
        *best = best.max(state.likeness);
    }
    let origin = |(at, state): (usize, &State)| {
        if state.likeness < OUTBID * best_claims[&state.old] {
            return None;
        }
        let around = path[at.saturating_sub(2)..].iter().take(5).filter(|other| other.shift == state.shift);
        let (sum, count) =
            around.fold((state.likeness, 1.0), |(sum, count), other| (sum + other.likeness, count + 1.0));
        Some(Origin { row: state.old?, certainty: sum / count })
    };
    path.iter().enumerate().map(origin).collect()
}
