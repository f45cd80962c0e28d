//! The odds of any branch, from how often the lines at the start of each arm ran.
//!
//! This needs no old branch at all, so it serves where the old compiler used a conditional move. It also sees the
//! caller's own counts beyond an inlined function, whose branches the old build counted for all callers together.

use super::graph::{Part, Step};
use super::reader::Target;
use super::reading::BlockCount;

/// How many blocks without a count of their own an arm is followed through.
const DEEPEST: u32 = 4;

/// What the counts of a branch's arms say.
#[derive(Clone, Debug)]
pub struct Ratios {
    pub probabilities: Vec<f32>,
    pub observations: f64,
    /// The share of the arms that nothing else leads to. The count of another is only an upper bound.
    pub exclusive: f32,
    /// 1 if the arms add up to the branch's own count, and less the further they are from it.
    pub balance: f32,
    /// The lowest among the arms.
    pub agreement: f32,
    pub shares_context: bool,
}

#[derive(Clone, Copy)]
struct Arm {
    count: BlockCount,
    is_exclusive: bool,
}

/// `counts` are by node.
pub fn of_arms(target: &Target, counts: &[Option<BlockCount>], node: u32) -> Option<Ratios> {
    let arms: Vec<Option<Arm>> =
        target.code.graph.successors(node).iter().map(|&head| arm(target, counts, node, head, DEEPEST)).collect();
    let own = counts[node as usize].map(|count| count.runs).filter(|&runs| runs > 0.0);
    let exclusive = || arms.iter().flatten().filter(|arm| arm.is_exclusive);
    let rest = own.map(|own| (own - exclusive().map(|arm| arm.count.runs).sum::<f64>()).max(0.0));
    let exclusive_count = exclusive().count();
    let runs = |arm: &Option<Arm>| match arm {
        Some(arm) if arm.is_exclusive => Some(arm.count.runs),
        Some(arm) => Some(arm.count.runs.min(rest.unwrap_or(f64::MAX))),
        None => Some(rest? / (arms.len() - exclusive_count) as f64),
    };
    let runs: Vec<f64> = arms.iter().map(runs).collect::<Option<_>>()?;
    let total: f64 = runs.iter().sum();
    let known = || arms.iter().flatten().map(|arm| arm.count);
    let agreement = known().map(|count| count.agreement).reduce(f32::min)?;
    (total > 0.0).then(|| Ratios {
        probabilities: runs.iter().map(|runs| (runs / total) as f32).collect(),
        observations: total,
        exclusive: exclusive_count as f32 / arms.len() as f32,
        balance: own.map_or(0.0, |own| (own.min(total) / own.max(total)) as f32),
        agreement: agreement * known().count() as f32 / arms.len() as f32,
        shares_context: known().all(|count| count.shares_context),
    })
}

fn arm(target: &Target, counts: &[Option<BlockCount>], branch: u32, head: u32, depth: u32) -> Option<Arm> {
    let (code, graph) = (&target.code, &target.code.graph);
    let is_exclusive = code.predecessors[head as usize].len() == 1 && !graph.nodes[head as usize].is_entry;
    let location = |node| {
        let branch = graph.steps_of(node).iter().rfind(|step| step.part == Part::Branch);
        branch.map(|step: &Step| (step.site, step.column))
    };
    // All compares of one switch have the count of the whole.
    let goes_on_testing = is_exclusive && location(head).is_some() && location(head) == location(branch);
    if let Some(count) = counts[head as usize].filter(|_| !goes_on_testing) {
        return Some(Arm { count, is_exclusive });
    }
    if depth == 0 || graph.successors(head).len() > 2 {
        return None;
    }
    let mut sum: Option<Arm> = None;
    for &next in graph.successors(head) {
        let next = arm(target, counts, branch, next, depth - 1)?;
        let sum = sum.get_or_insert(Arm { count: BlockCount { runs: 0.0, ..next.count }, is_exclusive });
        sum.count.runs += next.count.runs;
        sum.count.agreement = sum.count.agreement.min(next.count.agreement);
        sum.count.shares_context &= next.count.shares_context;
        sum.is_exclusive &= next.is_exclusive;
    }
    sum
}
