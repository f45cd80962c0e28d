//! The odds of every branch of a new function.

use rustc_hash::FxHashMap;

use super::paths::{self, Paths};
use super::ratios::{self, Ratios};
use super::reader::Target;
use super::reading::{BlockCount, BranchOdds, Method, Trust};
use super::twins::{self, Twin};
use super::weigh::{self, Consensus};

/// One way of finding a branch's odds, with what came of it.
struct Opinion {
    probabilities: Vec<f32>,
    score: f32,
    trust: Trust,
}

/// `counts` and the result are by node.
pub fn of_branches(target: &Target, counts: &[Option<BlockCount>]) -> Vec<Option<BranchOdds>> {
    let judge = |(twins, node): (&Vec<Twin>, u32)| {
        if target.code.graph.successors(node).len() < 2 {
            return None;
        }
        let consensus = Consensus::of(twins);
        let mut opinions = Vec::from_iter(consensus.map(|consensus| by_twins(target, &consensus)));
        if !consensus.is_some_and(|consensus| consensus.is_sure()) {
            opinions.extend(paths::follow(target, node).map(|paths| by_paths(target, paths)));
            opinions.extend(ratios::of_arms(target, counts, node).map(|ratios| by_ratios(target, node, ratios)));
        }
        let scored: Vec<_> = opinions.iter().map(|opinion| (&opinion.probabilities[..], opinion.score)).collect();
        let (probabilities, confidence) = weigh::blend(&scored)?;
        let surest = opinions.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
        Some(BranchOdds { probabilities, trust: Trust { confidence, ..surest.trust } })
    };
    all_twins(target).iter().zip(0..).map(judge).collect()
}

/// An old branch that the compiler has turned into a conditional move leaves its neighbour as the likeliest twin.
/// That neighbour then fits another new branch better, which its shortfall shows.
fn all_twins(target: &Target) -> Vec<Vec<Twin>> {
    let graph = &target.code.graph;
    let find = |node| if graph.successors(node).len() == 2 { twins::find(target, node) } else { Vec::new() };
    let mut all: Vec<Vec<Twin>> = (0..graph.nodes.len() as u32).map(find).collect();
    let mut best_scores: FxHashMap<(u32, u32), f32> = FxHashMap::default();
    for twin in all.iter().flatten() {
        let best = best_scores.entry(twin.id).or_insert(f32::MIN);
        *best = best.max(twin.score());
    }
    for twin in all.iter_mut().flatten() {
        twin.shortfall = best_scores[&twin.id] - twin.score();
    }
    all
}

fn by_twins(target: &Target, consensus: &Consensus) -> Opinion {
    let &Consensus { leader, first, spread, .. } = consensus;
    let (method, observations) =
        if leader.is_counted { (Method::Twins, leader.count) } else { (Method::OldLayout, 0.0) };
    let trust = Trust {
        test_similarity: leader.test,
        arm_similarity: leader.arms.abs(),
        spread,
        ..trust_in(target, Some(leader.site), method, observations)
    };
    Opinion { probabilities: vec![first, 1.0 - first], score: consensus.score(), trust }
}

fn by_paths(target: &Target, paths: Paths) -> Opinion {
    let trust = trust_in(target, Some(paths.site), Method::Paths, paths.observations);
    let trust = Trust { test_similarity: paths.start, arm_similarity: paths.lead, ..trust };
    Opinion { score: paths.score(), probabilities: paths.probabilities, trust }
}

fn by_ratios(target: &Target, node: u32, ratios: Ratios) -> Opinion {
    let trust = trust_in(target, target.known_sites(node).next_back(), Method::Ratios, ratios.observations);
    let trust = Trust { shares_context: ratios.shares_context, arm_similarity: ratios.agreement, ..trust };
    Opinion { score: ratios.score(), probabilities: ratios.probabilities, trust }
}

/// With what is known of the site that the odds were found by.
fn trust_in(target: &Target, site: Option<u32>, method: Method, observations: f64) -> Trust {
    let context = site.map(|site| target.context(site, true));
    Trust {
        method,
        confidence: 0.0,
        observations,
        depth: context.map_or(0, |context| context.depth),
        shared_depth: context.map_or(0, |context| context.shared_depth),
        shares_context: context.is_some_and(|context| context.is_shared),
        line_certainty: site.map_or(0.0, |site| target.certainties[site as usize]),
        test_similarity: 0.0,
        arm_similarity: 0.0,
        spread: 0.0,
    }
}
