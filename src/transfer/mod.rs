//! Carries counts from old blocks to new ones: fit each pair, follow moved code, infer the rest.

mod align;
mod assemble;
mod body;
mod callees;
mod carry;
mod counts;
mod fit;
mod groups;
mod history;
mod infer;
mod scale;
mod shares;
mod splice;
mod unchanged;

pub use assemble::Assembly;
use carry::{Carried, Carrier};
pub use carry::{Landing, Route};
use fit::{Fit, Fitter};
use history::History;
use infer::{Counting, Inference, Odds};
use rayon::prelude::*;
pub use scale::scaled;
use splice::Splicer;

use crate::matching::{Matches, Sides};
use crate::profile::{FunctionProfile, Kind, Profile};
use crate::tune;

pub struct Transferred {
    pub assembly: Assembly,
    pub landings: Vec<Landing>,
    /// The weight on code that no old block was paired with.
    pub inferred: f64,
}

/// May change `matches`, where blocks and call sites show a better one.
pub fn transfer<'a>(sides: &'a Sides<'a>, matches: &mut Matches) -> Transferred {
    let t = crate::tune::Timer::new("unchanged");
    let mut fitter = Fitter::new(sides, matches);
    drop(t);
    let evidence = fitter.fit_and_revise(matches);
    let t = crate::tune::Timer::new("odds");
    let jobs = shares::jobs(sides, matches, evidence.iter().filter_map(|each| fitter.vote(each)));
    fitter.fit(matches, jobs.iter().map(|job| (job.old, job.new)));
    let fits: Vec<Fit> = jobs.iter().map(|job| fitter.take(job.old, job.new)).collect();

    let is_fresh = matches.unmatched_old().next().is_none() && fits.iter().all(|fit| matches!(fit, Fit::Unchanged(_)));
    let examples = jobs.par_iter().zip(&fits).filter(|_| !is_fresh).flat_map_iter(|(job, fit)| fit.examples(job.new));
    let history = History::new(sides, &jobs);
    let odds = Odds::learn(sides, &history, examples.collect());
    drop(t);
    let t = crate::tune::Timer::new("carry");
    let counting =
        if is_fresh && sides.profile.header.kind == Kind::Branches { Counting::Exact } else { counting(sides.profile) };

    let inference = Inference {
        binary: sides.new,
        odds: &odds,
        counting,
        least_guess: sides.profile.weight() as f64 * f64::from(tune!("least_guess", 1e-6)),
        history: &history,
    };

    let callees = fitter.callees(matches);
    let weights: Vec<u64> = sides.profile.functions.iter().map(|each| each.weight(sides.profile.header.kind)).collect();
    let total = weights.iter().sum::<u64>() as f64;
    let redirected = jobs.iter().map(|job| (sides.old(job.old).id, job.new)).collect();
    let splicer = Splicer {
        callees,
        redirected: &redirected,
        least_weight: total * f64::from(tune!("least_splice", 1e-6)),
        weights: &weights,
    };
    let carrier = Carrier { sides, callees, mnemonics: &fitter.mnemonics, inference, splicer };
    let carried: Vec<Carried> =
        jobs.par_iter().zip(fits).with_max_len(1).map(|(job, fit)| carrier.carry(job.old, job.new, fit)).collect();
    drop(t);
    let _t = crate::tune::Timer::new("assemble");

    let (mut assembly, mut landings, mut inferred) = (Assembly::default(), Vec::new(), 0.0);
    for (share, carried) in shares::settle(&jobs, &carried, weights.len()).into_iter().zip(carried) {
        assembly.add_scaled(carried.profiles, share);
        landings.extend(carried.landings.into_iter().map(|each| Landing { share: each.share * share, ..each }));
        inferred += carried.inferred * share;
    }
    if !is_fresh {
        inferred += assembly.guess_callees(callees, inference);
    }
    Transferred { assembly, landings, inferred }
}

/// Whether a function was entered but none of its branches recorded, as instrumentation leaves one that it cannot
/// rewrite. Its edges are unknown, not cold.
fn is_blind(function: &FunctionProfile) -> bool {
    let has_branches =
        function.block_count != 1 && function.blocks.first().is_none_or(|entry| !entry.successors.is_empty());
    has_branches && function.blocks.iter().all(|block| block.weight() == 0)
}

/// Tells sampled branches from counted ones by how many blocks take in another count than they give out.
fn counting(profile: &Profile) -> Counting {
    if profile.header.kind == Kind::Samples {
        return Counting::SampledBlocks;
    }
    let (mut inner, mut unbalanced) = (0.0, 0.0);
    let mut inflows = Vec::new();
    for function in &profile.functions {
        inflows.clear();
        inflows.resize(function.blocks.len(), 0u64);
        for edge in function.blocks.iter().flat_map(|block| &block.successors).filter(|edge| edge.count > 0) {
            let target = function.blocks.binary_search_by_key(&edge.target, |block| block.index);
            target.into_iter().for_each(|target| inflows[target] += edge.count);
        }
        for (block, &inflow) in
            function.blocks.iter().zip(&inflows).filter(|(block, _)| block.index != 0 && !block.successors.is_empty())
        {
            inner += 1.0;
            // A repair's own rounding leaves blocks out by a count or so in thousands.
            let outflow: u64 = block.successors.iter().map(|edge| edge.count).sum();
            unbalanced += f32::from(inflow.abs_diff(outflow) > inflow / 1000);
        }
    }
    if tune!("time", 0.0) > 0.0 {
        eprintln!("unbalanced {}", unbalanced / inner);
    }
    if unbalanced > tune!("sampled_share", 0.3) * inner { Counting::SampledBranches } else { Counting::Exact }
}
