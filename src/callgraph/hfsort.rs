//! Call-chain clustering (Ottoni and Maher, 2017), with llvm-bolt's limits.

use super::CallGraph;

const LEAST_CALL_SHARE: f64 = 0.1;
const LARGEST_CLUSTER: u64 = 1 << 20;
/// How many times less dense a caller's cluster may become by taking a callee's in.
const MOST_THINNING: f64 = 8.0;

#[derive(Clone, Copy)]
struct Cluster {
    samples: f64,
    size: u64,
    last: u32,
}

impl Cluster {
    fn density(&self) -> f64 {
        self.samples / self.size as f64
    }
}

/// Every node once. Those without samples come last.
pub fn hfsort(graph: &CallGraph) -> Vec<u32> {
    let nodes = graph.nodes();
    // A cluster goes by its first node, which `leader` leads to from any other.
    let mut clusters: Vec<_> = (0..)
        .zip(nodes)
        .map(|(last, node)| Cluster { samples: node.samples as f64, size: node.size.max(1).into(), last })
        .collect();
    let mut leader: Vec<u32> = (0..nodes.len() as u32).collect();
    let mut next = vec![None; nodes.len()];
    let mut densest = leader.clone();
    let by_density = |order: &mut [u32], clusters: &[Cluster]| {
        order.sort_by(|&a, &b| clusters[b as usize].density().total_cmp(&clusters[a as usize].density()));
    };
    by_density(&mut densest, &clusters);
    for &node in &densest {
        let likeliest = graph.callers(node).min_by(|a, b| b.normalized_weight.total_cmp(&a.normalized_weight));
        let Some(arc) = likeliest.filter(|arc| arc.normalized_weight >= LEAST_CALL_SHARE) else { continue };
        let first = first_of(&mut leader, arc.caller);
        let (front, back) = (clusters[first as usize], clusters[node as usize]);
        let joined = Cluster { samples: front.samples + back.samples, size: front.size + back.size, last: back.last };
        let fits = joined.size <= LARGEST_CLUSTER && front.density() <= joined.density() * MOST_THINNING;
        if first != node && front.samples > 0.0 && fits {
            next[front.last as usize] = Some(node);
            leader[node as usize] = first;
            clusters[first as usize] = joined;
        }
    }
    densest.retain(|&node| leader[node as usize] == node);
    by_density(&mut densest, &clusters);
    densest.into_iter().flat_map(|first| std::iter::successors(Some(first), |&node| next[node as usize])).collect()
}

fn first_of(leader: &mut [u32], mut node: u32) -> u32 {
    while leader[node as usize] != node {
        leader[node as usize] = leader[leader[node as usize] as usize];
        node = leader[node as usize];
    }
    node
}
