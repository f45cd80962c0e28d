//! Ext-TSP block ordering (Newell and Pupyrev, 2020), with the weights and limits that LLVM 22 gives it.

use super::chains::{Chain, Chains, Item, Join, Jump, NO_GAIN, Objective, Shape, sort_by_density};
use super::{Flow, rows_of_runs};

const LONGEST_CHAIN: usize = 511;
/// Longer chains are cut only where that makes a new fall-through.
const LONGEST_CUT_ANYWHERE: usize = 128;
const MOST_DENSITY_RATIO: f64 = 100.0;

pub fn order(flow: &Flow) -> Vec<u32> {
    let mut items: Vec<_> =
        flow.blocks.iter().map(|block| Item { size: block.size.max(1).into(), count: block.count as f64 }).collect();
    items[0].count = items[0].count.max(1.0);
    let mut jumps = Vec::new();
    for edge in flow.edges.iter().filter(|edge| edge.from != edge.to && edge.count > 0) {
        let count = edge.count as f64;
        for end in [edge.from, edge.to] {
            items[end as usize].count = items[end as usize].count.max(count);
        }
        jumps.push(Jump { from: edge.from, to: edge.to, offset: items[edge.from as usize].size as u32, count });
    }
    let mut exits = vec![0u32; items.len()];
    flow.edges.iter().for_each(|edge| exits[edge.from as usize] += 1);
    let (runs, bound_to_next) = straight_runs(flow);
    let chains = Chains::new(&items, &jumps, runs.into_iter()).join_all(&ExtTsp { exits, bound_to_next });
    let mut chains = join_along_edges(flow, chains);
    sort_by_density(&mut chains);
    chains.sort_by_key(|chain| chain.items[0] != 0);
    chains.into_iter().flat_map(|chain| chain.items).collect()
}

/// Runs of blocks in which each is the only way out of the one before, and that one the only way into it.
/// Also tells which blocks are followed by another of their run.
fn straight_runs(flow: &Flow) -> (Vec<Vec<u32>>, Vec<bool>) {
    let count = flow.blocks.len();
    let edges = || flow.edges.iter().filter(|edge| edge.from != edge.to);
    let (mut ways_out, mut ways_in) = (vec![0u32; count], vec![0u32; count]);
    for edge in edges() {
        ways_out[edge.from as usize] += 1;
        ways_in[edge.to as usize] += 1;
    }
    let (mut next, mut follows) = (vec![None; count], vec![false; count]);
    for edge in edges().filter(|edge| edge.to != 0 && ways_out[edge.from as usize] == 1) {
        if ways_in[edge.to as usize] == 1 {
            next[edge.from as usize] = Some(edge.to);
            follows[edge.to as usize] = true;
        }
    }
    let (mut runs, mut placed, mut bound_to_next) = (Vec::new(), vec![false; count], vec![false; count]);
    // Blocks that are left after the runs with a start form rings, which open at their first block.
    for start in (0..count).filter(|&block| !follows[block]).chain(0..count) {
        let mut run = Vec::new();
        let mut block = Some(start as u32);
        while let Some(here) = block.filter(|&here| !placed[here as usize]) {
            placed[here as usize] = true;
            run.push(here);
            block = next[here as usize];
        }
        if let Some((_, bound)) = run.split_last() {
            bound.iter().for_each(|&block| bound_to_next[block as usize] = true);
            runs.push(run);
        }
    }
    (runs, bound_to_next)
}

/// Joins the remaining chains end to start along any edge, hot with hot and cold with cold, to save jumps.
fn join_along_edges(flow: &Flow, chains: Vec<Chain>) -> Vec<Chain> {
    let edges = flow.edges.chunk_by(|a, b| a.from == b.from).flat_map(|edges| edges.iter().rev());
    let runs: Vec<_> = chains.iter().map(|chain| &chain.items[..]).collect();
    let rows = rows_of_runs(&runs, edges, |a, b| (chains[a].count == 0.0) == (chains[b].count == 0.0));
    let concatenate = |row: Vec<usize>| {
        let mut joined = Chain::default();
        for chain in row.into_iter().map(|id| &chains[id]) {
            joined.items.extend(&chain.items);
            joined.size += chain.size;
            joined.count += chain.count;
        }
        joined
    };
    rows.into_iter().map(concatenate).collect()
}

struct ExtTsp {
    /// Each block's number of successors.
    exits: Vec<u32>,
    bound_to_next: Vec<bool>,
}

impl ExtTsp {
    /// What a jump is worth when its block starts at `from` and its target at `to`.
    fn score(&self, jump: &Jump, from: u64, to: u64) -> f64 {
        let site = from + u64::from(jump.offset);
        if site == to {
            return jump.count * if self.exits[jump.from as usize] > 1 { 1.0 } else { 1.05 };
        }
        let reach = if site < to { 1024.0 } else { 640.0 };
        0.1 * (1.0 - site.abs_diff(to) as f64 / reach).max(0.0) * jump.count
    }

    /// The gain of one way to join, or `None` if it would move the entry from the front.
    fn gain(&self, chains: &Chains, join: &Join, between: &[u32]) -> Option<f64> {
        let (x, y) = (chains.chain(join.x), chains.chain(join.y));
        let first = match join.shape {
            Shape::X1YX2 => x.items[0],
            Shape::YX2X1 => y.items[0],
            Shape::X2X1Y => x.items[join.cut as usize],
        };
        if first != 0 && (x.items[0] == 0 || y.items[0] == 0) {
            return None;
        }
        let x1_size = chains.place(x.items[join.cut as usize]).start;
        let x2_size = x.size - x1_size;
        let (x1_start, x2_start, y_start) = match join.shape {
            Shape::X1YX2 => (0, x1_size + y.size, x1_size),
            Shape::YX2X1 => (y.size + x2_size, y.size, 0),
            Shape::X2X1Y => (x2_size, 0, x.size),
        };
        let moved = |block: u32| match chains.place(block) {
            place if place.chain == join.y => y_start + place.start,
            place if place.index < join.cut => x1_start + place.start,
            place => x2_start + place.start - x1_size,
        };
        let after = |jump: &Jump| self.score(jump, moved(jump.from), moved(jump.to));
        let mut gain: f64 = between.iter().map(|&jump| after(&chains.jumps[jump as usize])).sum();
        for &jump in if join.cut == 0 { &[] } else { &x.inner[..] } {
            let jump = &chains.jumps[jump as usize];
            let (from, to) = (chains.place(jump.from), chains.place(jump.to));
            if (from.index < join.cut) != (to.index < join.cut) {
                gain += after(jump) - self.score(jump, from.start, to.start);
            }
        }
        Some(gain)
    }

    /// The best join that leaves `y` whole.
    fn best_into(&self, chains: &Chains, x: u32, y: u32, between: &[u32]) -> Join {
        let mut best = Join::append(x, y, 0.0);
        let (blocks, other) = (&chains.chain(x).items, &chains.chain(y).items);
        best.gain = self.gain(chains, &best, between).unwrap_or(0.0);
        let mut try_cut = |cut: u32, shapes: &[Shape]| {
            if cut == 0 || cut as usize == blocks.len() || self.bound_to_next[blocks[cut as usize - 1] as usize] {
                return;
            }
            for &shape in shapes {
                let join = Join { cut, shape, ..best };
                if let Some(gain) = self.gain(chains, &join, between).filter(|&gain| gain > best.gain + NO_GAIN) {
                    best = Join { gain, ..join };
                }
            }
        };
        let jumps = || between.iter().map(|&jump| &chains.jumps[jump as usize]);
        for jump in jumps().filter(|jump| jump.to == other[0]) {
            try_cut(chains.place(jump.from).index + 1, &[Shape::X1YX2, Shape::X2X1Y]);
        }
        for jump in jumps().filter(|jump| jump.from == other[other.len() - 1]) {
            try_cut(chains.place(jump.to).index, &[Shape::X1YX2, Shape::YX2X1]);
        }
        if blocks.len() <= LONGEST_CUT_ANYWHERE {
            let mut falls_through = [false; LONGEST_CUT_ANYWHERE];
            for jump in chains.chain(x).inner.iter().map(|&jump| &chains.jumps[jump as usize]) {
                let target = chains.place(jump.to).index;
                falls_through[target as usize] |= chains.place(jump.from).index + 1 == target;
            }
            for cut in (1..blocks.len()).filter(|&cut| !falls_through[cut]) {
                try_cut(cut as u32, &[Shape::X1YX2, Shape::YX2X1, Shape::X2X1Y]);
            }
        }
        best
    }
}

impl Objective for ExtTsp {
    const EAGER_UPDATES: usize = 100_000;

    fn best_join(&self, chains: &Chains, a: u32, b: u32, between: &[u32]) -> Option<Join> {
        let (one, other) = (chains.chain(a), chains.chain(b));
        let ratio = one.density().max(other.density()) / one.density().min(other.density());
        if one.items.len() + other.items.len() > LONGEST_CHAIN || ratio > MOST_DENSITY_RATIO {
            return None;
        }
        let (a, b) = if one.items[0] < other.items[0] { (a, b) } else { (b, a) };
        let (forward, backward) = (self.best_into(chains, a, b, between), self.best_into(chains, b, a, between));
        Some(if backward.gain > forward.gain + NO_GAIN { backward } else { forward })
    }
}
