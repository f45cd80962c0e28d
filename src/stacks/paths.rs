//! What all paths between two nodes of a graph have in common, in time linear in the part that is reachable.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// A node on a shortest path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop<N> {
    pub node: N,
    /// Whether every path passes through it.
    pub is_shared: bool,
    /// Whether every path goes from it straight to the next stop.
    pub has_one_way_on: bool,
    /// Whether a walk can come back to it from here or further on.
    pub is_on_cycle: bool,
}

/// A shortest path from `start` to `goal`, both included. Nothing is remembered between calls, so that no answer
/// depends on what was asked before.
pub fn survey<N: Copy + Eq + Hash>(start: N, goal: N, mut successors: impl FnMut(N) -> Vec<N>) -> Option<Vec<Stop<N>>> {
    let path = shortest(start, goal, &mut successors)?;
    let places: FxHashMap<N, usize> = path.iter().copied().zip(0..).collect();
    let mut stops: Vec<_> =
        path.iter().map(|&node| Stop { node, is_shared: true, has_one_way_on: true, is_on_cycle: false }).collect();
    let mut visited = FxHashSet::default();
    // The furthest stop that some detour from an earlier one leads to.
    let mut furthest = 0;
    for (place, &node) in path.iter().enumerate() {
        stops[place].is_shared = furthest <= place;
        let mut open = successors(node);
        open.retain(|next| path.get(place + 1) != Some(next));
        while let Some(next) = open.pop() {
            match places.get(&next) {
                Some(&rejoined) if rejoined <= place => stops[rejoined].is_on_cycle = true,
                Some(&rejoined) => furthest = furthest.max(rejoined),
                None if visited.insert(next) => open.extend(successors(next)),
                None => {}
            }
        }
        stops[place].has_one_way_on = furthest <= place;
    }
    Some(stops)
}

fn shortest<N: Copy + Eq + Hash>(start: N, goal: N, successors: &mut impl FnMut(N) -> Vec<N>) -> Option<Vec<N>> {
    let mut previous = FxHashMap::from_iter([(start, start)]);
    let mut queue = VecDeque::from([start]);
    while !previous.contains_key(&goal) {
        let node = queue.pop_front()?;
        for next in successors(node) {
            previous.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    let mut path: Vec<_> =
        std::iter::successors(Some(goal), |&node| (node != start).then(|| previous[&node])).collect();
    path.reverse();
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shared_is_what_no_path_can_do_without() {
        const GOAL: u64 = 6;
        for seed in 0..2000u64 {
            let has_edge = |from: u64, to: u64| {
                xxhash_rust::xxh3::xxh3_64_with_seed(&[from as u8, to as u8], seed).is_multiple_of(4)
            };
            let successors = |from: u64| Vec::from_iter((0..=GOAL).filter(|&to| has_edge(from, to)));
            let is_cut_by = |is_removed: &dyn Fn(u64, u64) -> bool| {
                let mut without = |from| successors(from).into_iter().filter(|&to| !is_removed(from, to)).collect();
                shortest(0, GOAL, &mut without).is_none()
            };
            for pair in survey(0, GOAL, successors).unwrap_or_default().windows(2) {
                assert_eq!(pair[0].is_shared, is_cut_by(&|from, _| from == pair[0].node), "{seed}");
                assert_eq!(
                    pair[0].has_one_way_on,
                    is_cut_by(&|from, to| (from, to) == (pair[0].node, pair[1].node)),
                    "{seed}"
                );
            }
        }
    }
}
