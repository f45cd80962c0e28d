//! Cache-directed sort, with the model of the instruction TLB that LLVM 22 gives it.

use super::CallGraph;
use crate::layout::chains::{Chains, Item, Join, Jump, NO_GAIN, Objective, sort_by_density};

const CACHE_ENTRIES: i32 = 16;
const CACHE_ENTRY_SIZE: f64 = 2048.0;
const MISS_WEIGHT: f64 = 0.25;
const LONGEST_CHAIN: usize = 128;

/// Every node once.
pub fn cdsort(graph: &CallGraph) -> Vec<u32> {
    let (mut items, mut total_samples, mut hot_size) = (Vec::new(), 0.0, 0);
    for (id, node) in (0..).zip(graph.nodes()) {
        let (size, samples) = (u64::from(node.size.max(1)), graph.adjusted_samples(id));
        total_samples += samples as f64;
        hot_size += if samples > 0 { size } else { 0 };
        let calls_out: u64 = graph.callees(id).filter(|arc| arc.callee != id).map(|arc| arc.weight).sum();
        items.push(Item { size, count: samples.max(calls_out) as f64 });
    }
    let arcs = graph.arcs().iter().filter(|arc| arc.weight > 0 && arc.caller != arc.callee);
    let jumps: Vec<_> = arcs
        .map(|arc| Jump {
            from: arc.caller,
            to: arc.callee,
            offset: arc.avg_call_offset as u32,
            count: arc.weight as f64,
        })
        .collect();
    let objective = CacheModel { total_samples, nearness_apart: nearness(hot_size) };
    let mut chains = Chains::new(&items, &jumps, (0..items.len() as u32).map(|node| vec![node])).join_all(&objective);
    sort_by_density(&mut chains);
    chains.into_iter().flat_map(|chain| chain.items).collect()
}

fn nearness(distance: u64) -> f64 {
    (distance as f64).max(0.1).sqrt().sqrt().recip()
}

struct CacheModel {
    total_samples: f64,
    /// The nearness of functions in different chains.
    nearness_apart: f64,
}

impl CacheModel {
    fn misses(&self, samples: f64, size: u64) -> f64 {
        let share = samples / size as f64 * CACHE_ENTRY_SIZE / self.total_samples;
        samples * (1.0 - share.min(1.0)).powi(CACHE_ENTRIES)
    }
}

impl Objective for CacheModel {
    const EAGER_UPDATES: usize = 2_000_000;

    fn best_join(&self, chains: &Chains, a: u32, b: u32, between: &[u32]) -> Option<Join> {
        let (one, other) = (chains.chain(a), chains.chain(b));
        if one.items.len() + other.items.len() > LONGEST_CHAIN {
            return None;
        }
        let misses_saved = self.misses(one.count, one.size) + self.misses(other.count, other.size)
            - self.misses(one.count + other.count, one.size + other.size);
        let append = |x: u32, y: u32| {
            let jumps = between.iter().map(|&jump| &chains.jumps[jump as usize]);
            let near: f64 =
                jumps.map(|jump| jump.count * (nearness(chains.distance(jump, x)) - self.nearness_apart)).sum();
            Join::append(x, y, (near + MISS_WEIGHT * misses_saved) / one.size.min(other.size) as f64)
        };
        let (a, b) = if one.items[0] < other.items[0] { (a, b) } else { (b, a) };
        let (forward, backward) = (append(a, b), append(b, a));
        Some(if backward.gain > forward.gain + NO_GAIN { backward } else { forward })
    }

    fn rank(&self, chains: &Chains, a: u32, b: u32, _: &Join) -> (u32, u32) {
        (chains.chain(a).items[0], chains.chain(b).items[0])
    }
}
