//! Our own order: functions are banded by density, so that the hot ones fill few pages, then arranged within each
//! band so that call sites lie within a page of their callees.

use rayon::prelude::*;

use super::{Call, Node};
use crate::layout::chains::{Chains, Item, Join, Jump, NO_GAIN, Objective, sort_by_density};

const PAGE: u64 = 4096;
const FUNCTION_ALIGNMENT: u64 = 16;
const LONGEST_CHAIN: usize = 128;
/// The share of all weight that the first band leaves, and of the rest that each later band leaves. On the corpus,
/// leaving ten times as much saves about 1% of the pages at most, and adds up to a quarter to the far calls.
const LEFT_BY_FIRST_BAND: f64 = 0.002;
const LEFT_BY_LATER_BAND: f64 = 0.3;
const SMALLEST_BAND: u64 = 4 * PAGE;
/// How much less a call is worth at a page's distance than at none.
const SLOPE: f64 = 0.1;

pub fn order(nodes: &[Node], weights: &[f64], calls: &[Call]) -> Vec<u32> {
    let item = |(node, &count): (&Node, &f64)| Item {
        size: u64::from(node.size.max(1)).next_multiple_of(FUNCTION_ALIGNMENT),
        count,
    };
    let items: Vec<_> = nodes.iter().zip(weights).map(item).collect();
    let bands = bands(&items);
    let mut places = vec![(0, 0); items.len()];
    for (band, members) in bands.iter().enumerate() {
        for (index, &node) in (0..).zip(members) {
            places[node as usize] = (band, index);
        }
    }
    let mut jumps = vec![Vec::new(); bands.len()];
    for call in calls {
        let ((band, from), (other, to)) = (places[call.caller as usize], places[call.callee as usize]);
        if band == other {
            jumps[band].push(Jump { from, to, offset: call.offset, count: call.weight as f64 });
        }
    }
    let arrange = |(members, jumps): (&Vec<u32>, Vec<Jump>)| {
        let items: Vec<_> = members.iter().map(|&node| items[node as usize]).collect();
        let mut chains =
            Chains::new(&items, &jumps, (0..items.len() as u32).map(|item| vec![item])).join_all(&NearCalls);
        sort_by_density(&mut chains);
        let mut row = Row::new(&items, jumps, chains.into_iter().flat_map(|chain| chain.items).collect());
        row.improve();
        row.order.into_iter().map(|item| members[item as usize]).collect::<Vec<_>>()
    };
    bands.par_iter().zip(jumps).flat_map_iter(arrange).collect()
}

/// The densest functions that hold nearly all the weight, and then bands that each hold most of what is left.
fn bands(items: &[Item]) -> Vec<Vec<u32>> {
    let density = |node: u32| items[node as usize].count / items[node as usize].size as f64;
    let mut densest: Vec<u32> = (0..items.len() as u32).collect();
    densest.sort_by(|&a, &b| density(b).total_cmp(&density(a)));
    let mut left: f64 = items.iter().map(|item| item.count).sum();
    let mut limit = left * LEFT_BY_FIRST_BAND;
    let mut bands = vec![Vec::new()];
    let mut band_size = 0;
    for node in densest {
        if left < limit && band_size >= SMALLEST_BAND {
            bands.push(Vec::new());
            (limit, band_size) = (left * LEFT_BY_LATER_BAND, 0);
        }
        left -= items[node as usize].count;
        band_size += items[node as usize].size;
        let last = bands.len() - 1;
        bands[last].push(node);
    }
    bands
}

/// What a call is worth at this distance: most for being within a page's length, and more the likelier it is that
/// both ends share a page.
fn nearness(distance: u64) -> f64 {
    if distance < PAGE { 1.0 - SLOPE * distance as f64 / PAGE as f64 } else { 0.0 }
}

struct NearCalls;

impl Objective for NearCalls {
    const EAGER_UPDATES: usize = 1_000_000;

    /// Room near a hot function is scarce, so a join that takes much of it counts for less.
    fn best_join(&self, chains: &Chains, a: u32, b: u32, between: &[u32]) -> Option<Join> {
        let (one, other) = (chains.chain(a), chains.chain(b));
        if one.items.len() + other.items.len() > LONGEST_CHAIN {
            return None;
        }
        let append = |x: u32, y: u32| {
            let jumps = between.iter().map(|&jump| &chains.jumps[jump as usize]);
            let near: f64 = jumps.map(|jump| jump.count * nearness(chains.distance(jump, x))).sum();
            Join::append(x, y, near / (one.size.min(other.size) as f64).sqrt())
        };
        let (forward, backward) = (append(a, b), append(b, a));
        Some(if backward.gain > forward.gain { backward } else { forward })
    }
}

/// An order that is improved by sliding one function at a time to its best place nearby.
struct Row<'a> {
    items: &'a [Item],
    /// The heaviest jumps that each item is an end of.
    jumps: Vec<Vec<Jump>>,
    order: Vec<u32>,
    starts: Vec<u64>,
    indices: Vec<usize>,
}

impl<'a> Row<'a> {
    const MOST_JUMPS: usize = 20_000;
    const ROUNDS: usize = 4;
    /// In functions, to either side.
    const REACH: usize = 64;

    fn new(items: &'a [Item], mut jumps: Vec<Jump>, order: Vec<u32>) -> Self {
        let count = items.len();
        let mut row =
            Self { items, jumps: vec![Vec::new(); count], order, starts: vec![0; count], indices: vec![0; count] };
        jumps.sort_by(|a, b| b.count.total_cmp(&a.count));
        for jump in jumps.into_iter().take(Self::MOST_JUMPS) {
            row.jumps[jump.from as usize].push(jump);
            row.jumps[jump.to as usize].push(jump);
        }
        let mut end = 0;
        for (index, &item) in row.order.iter().enumerate() {
            (row.starts[item as usize], row.indices[item as usize]) = (end, index);
            end += items[item as usize].size;
        }
        row
    }

    fn improve(&mut self) {
        for _ in 0..Self::ROUNDS {
            let mut moved = false;
            for item in 0..self.order.len() {
                moved |= !self.jumps[item].is_empty() && self.slide(item);
            }
            if !moved {
                break;
            }
        }
    }

    fn slide(&mut self, item: usize) -> bool {
        let home = self.indices[item];

        let (mut best_gain, mut best_place) = (NO_GAIN, home);
        for end in [home.saturating_sub(Self::REACH), (home + Self::REACH).min(self.order.len() - 1)] {
            let mut gain = 0.0;
            while self.indices[item] != end {
                let other = self.order[self.next_towards(item, end)] as usize;
                gain -= self.score(item, other);
                self.step(item, end);
                gain += self.score(item, other);
                if gain > best_gain {
                    (best_gain, best_place) = (gain, self.indices[item]);
                }
            }
            self.go(item, home);
        }
        self.go(item, best_place);
        best_place != home
    }

    /// The worth of the jumps that either item is an end of.
    fn score(&self, one: usize, other: usize) -> f64 {
        let rest = self.jumps[other].iter().filter(|jump| jump.from as usize != one && jump.to as usize != one);
        let site = |jump: &Jump| self.starts[jump.from as usize] + u64::from(jump.offset);
        self.jumps[one]
            .iter()
            .chain(rest)
            .map(|jump| jump.count * nearness(site(jump).abs_diff(self.starts[jump.to as usize])))
            .sum()
    }

    fn next_towards(&self, item: usize, place: usize) -> usize {
        if place < self.indices[item] { self.indices[item] - 1 } else { self.indices[item] + 1 }
    }

    fn step(&mut self, item: usize, place: usize) {
        let index = self.indices[item].min(self.next_towards(item, place));
        let (first, second) = (self.order[index] as usize, self.order[index + 1] as usize);
        self.order.swap(index, index + 1);
        self.indices.swap(first, second);
        self.starts[second] = self.starts[first];
        self.starts[first] += self.items[second].size;
    }

    fn go(&mut self, item: usize, place: usize) {
        while self.indices[item] != place {
            self.step(item, place);
        }
    }
}
