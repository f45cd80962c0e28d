//! How an old function's counts are divided between its match, its clones and the callers that inlined it.

use super::carry::Carried;
use crate::binary::FuncId;
use crate::matching::{Matches, Sides, Stage, Vote};

/// Shares depend on those of the callers, so they settle one level of inlining a round.
const ROUNDS: usize = 6;
/// Less than this is rounding.
const NOTHING: f64 = 1e-6;
const LEAST_NAMESAKE_LIKENESS: f32 = 0.14;
const LEAST_LIKENESS: f32 = 0.74;

pub struct Job {
    pub old: u32,
    pub new: FuncId,
    /// A clone's share of the calls. The match itself gets what is left.
    pub clone_share: Option<f64>,
}

/// One job for each match, and one for each other copy of a function that its callers now reach.
pub fn jobs(sides: &Sides, matches: &Matches, votes: Vec<Vote>) -> Vec<Job> {
    let is_clone = |vote: &Vote| {
        let likeness = || sides.likeness(vote.old, vote.new).unwrap_or(0.0);
        let least = if sides.share_stable_name(vote.old, vote.new) { LEAST_NAMESAKE_LIKENESS } else { LEAST_LIKENESS };
        // Beside a function that has kept its name, a look-alike under another name is its sibling, not its copy.
        let has_kept_name = matches.new_of(vote.old).is_some_and(|new| sides.share_stable_name(vote.old, new));
        let is_sibling = has_kept_name && !sides.share_stable_name(vote.old, vote.new);
        !is_sibling
            && sides.options.runs(Stage::CallGraph)
            && matches.new_of(vote.old) != Some(vote.new)
            && likeness() >= least
    };
    let clones = votes.into_iter().filter(is_clone).map(|vote| Job {
        old: vote.old,
        new: vote.new,
        clone_share: Some(vote.share.into()),
    });
    matches.pairs().map(|(old, new)| Job { old, new, clone_share: None }).chain(clones).collect()
}

/// The share of its old function that each job carries.
pub fn settle(jobs: &[Job], carried: &[Carried], functions: usize) -> Vec<f64> {
    let mut shares: Vec<f64> = jobs.iter().map(|job| job.clone_share.unwrap_or(1.0)).collect();
    for _ in 0..ROUNDS {
        let mut left = vec![1.0; functions];
        for ((job, carried), share) in jobs.iter().zip(carried).zip(&shares) {
            left[job.old as usize] -= job.clone_share.unwrap_or(0.0);
            carried.taken.iter().for_each(|&(callee, part)| left[callee as usize] -= part * share);
        }
        for (job, share) in jobs.iter().zip(&mut shares) {
            *share = job.clone_share.unwrap_or(left[job.old as usize]);
        }
        shares.iter_mut().filter(|share| **share < NOTHING).for_each(|share| *share = 0.0);
    }
    shares
}
