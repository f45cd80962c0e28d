//! The odds of any branch, from where the old code went after the branch's line.
//!
//! This needs no old branch of the same shape. It serves where a switch became a table or a tree of compares, where
//! conditions were merged, and where a test was threaded through an inlined function's returns.

use rustc_hash::FxHashMap;

use super::counts::Counted;
use super::reader::Target;
use crate::binary::rows;

const MOST_INSTANCES: usize = 4;
const MOST_STARTS: usize = 64;
/// How many blocks a path may pass before it must have reached an arm.
const LONGEST_PATH: usize = 8;
const WIDEST_FRONT: usize = 512;

// A block belongs to an arm in part once it is this much nearer to it than to any other, and wholly from the second.
const LEAST_LEAD: f32 = 0.05;
const FULL_LEAD: f32 = 0.35;
/// A path that starts at a block unlike the branch's counts less, by this power of their likeness.
const START_POWER: f32 = 2.0;

/// Where the old code went after a new branch's line.
#[derive(Clone, Debug)]
pub struct Paths {
    pub site: u32,
    pub probabilities: Vec<f32>,
    pub observations: f64,
    pub shares_context: bool,
    /// The likeness of the best starting block to the branch's.
    pub start: f32,
    /// The share of the count that reached an arm, and how clearly on average.
    pub arrived: f32,
    pub lead: f32,
}

/// For each feature, the arms along which it lies, and how near.
struct Arms {
    count: usize,
    by_feature: FxHashMap<u32, Vec<(usize, f32)>>,
}

/// The old counts that reached each arm.
struct Arrivals {
    by_arm: Vec<f64>,
    started: f64,
    /// The sum of each arrival's count times its block's lead.
    leads: f64,
}

pub fn follow(target: &Target, node: u32) -> Option<Paths> {
    let site = target.test_sites(node).into_iter().find(|&site| !target.context(site, true).instances.is_empty())?;
    let (context, arms) = (target.context(site, true), Arms::of(target, node));
    let mut arrivals = Arrivals { by_arm: vec![0.0; arms.count], started: 0.0, leads: 0.0 };
    let (mut test_similarity, mut observations) = (0.0f32, 0.0);
    for instance in context.instances.iter().take(MOST_INSTANCES) {
        let old = target.counts.function(instance);
        let ran = old.nodes_of(instance.site).iter().filter(|&&start| old.flow.nodes[start as usize] > 0.0);
        let likeness = |start: u32| target.code.block(node).cosine(old.code.block(start));
        let starts: Vec<(u32, f32)> = ran.take(MOST_STARTS).map(|&start| (start, likeness(start))).collect();
        test_similarity = starts.iter().fold(test_similarity, |most, &(_, likeness)| most.max(likeness));
        if old.flow.is_counted {
            observations += instance.runs;
        }
        arrivals.follow(old, &starts, &arms);
    }
    let arrived: f64 = arrivals.by_arm.iter().sum();
    if arrived <= 0.0 {
        return None;
    }
    Some(Paths {
        site,
        probabilities: arrivals.by_arm.iter().map(|count| (count / arrived) as f32).collect(),
        observations: observations * arrived / arrivals.started,
        shares_context: context.is_shared,
        start: test_similarity,
        arrived: (arrived / arrivals.started) as f32,
        lead: (arrivals.leads / arrived) as f32,
    })
}

impl Arms {
    fn of(target: &Target, node: u32) -> Self {
        let heads = target.code.graph.successors(node);
        let mut by_feature: FxHashMap<u32, Vec<(usize, f32)>> = FxHashMap::default();
        for (arm, &head) in heads.iter().enumerate() {
            for (feature, weight) in target.code.arm(node, head).iter() {
                by_feature.entry(feature).or_default().push((arm, weight));
            }
        }
        Self { count: heads.len(), by_feature }
    }

    /// The arm that an old block most belongs to, and by how much.
    fn nearest(&self, old: &Counted, node: u32) -> (usize, f32) {
        let (block, mut nearness) = (old.code.block(node), vec![0.0; self.count]);
        for (feature, weight) in block.iter() {
            for &(arm, along_arm) in self.by_feature.get(&feature).into_iter().flatten() {
                nearness[arm] += weight * along_arm;
            }
        }
        let best = (0..self.count).max_by(|&a, &b| nearness[a].total_cmp(&nearness[b])).unwrap_or(0);
        let most = std::mem::take(&mut nearness[best]);
        (best, ((most - nearness.into_iter().fold(0.0, f32::max)) / (block.dot(block) + 0.5)).min(1.0))
    }
}

impl Arrivals {
    /// Sends the counts of the starts down the old edges, until they reach a block that belongs to an arm.
    fn follow(&mut self, old: &Counted, starts: &[(u32, f32)], arms: &Arms) {
        let weighted = |&(start, likeness): &(u32, f32)| {
            (start, old.flow.nodes[start as usize] * f64::from(likeness.powf(START_POWER)))
        };
        let mut front: Vec<(u32, f64)> = starts.iter().map(weighted).collect();
        self.started += front.iter().map(|&(_, count)| count).sum::<f64>();
        for _ in 0..LONGEST_PATH {
            front = advance(old, &front);
            for (node, count) in &mut front {
                let (arm, lead) = arms.nearest(old, *node);
                let arriving = *count * f64::from(((lead - LEAST_LEAD) / (FULL_LEAD - LEAST_LEAD)).clamp(0.0, 1.0));
                self.by_arm[arm] += arriving;
                self.leads += arriving * f64::from(lead);
                *count -= arriving;
            }
        }
    }
}

/// Moves counts on by one edge, in the old proportions.
fn advance(old: &Counted, front: &[(u32, f64)]) -> Vec<(u32, f64)> {
    let mut reached: Vec<(u32, f64)> = Vec::new();
    for &(node, count) in front.iter().filter(|&&(_, count)| count > 0.0) {
        for row in
            rows(&old.code.graph.nodes[node as usize].edges).take(WIDEST_FRONT).filter(|&row| old.flow.edges[row] > 0.0)
        {
            reached.push((old.code.graph.edges[row], count * old.flow.edges[row] / old.flow.nodes[node as usize]));
        }
    }
    reached.sort_by_key(|&(node, _)| node);
    let merged =
        reached.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|&(_, count)| count).sum()));
    merged.take(WIDEST_FRONT).collect()
}
