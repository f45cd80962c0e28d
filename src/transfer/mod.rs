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

mod shares;
mod splice;
mod unchanged;

pub use assemble::Assembly;
use carry::{Carried, Carrier};
pub use carry::{Landing, Route};
use fit::{Fit, Fitter};
use history::History;
use infer::{Inference, Odds};
use rayon::prelude::*;

use shares::Job;
use splice::Splicer;

use crate::matching::{Matches, Sides};
use crate::profile::FunctionProfile;

#[derive(Default)]
pub struct Transferred {
    pub assembly: Assembly,
    /// For each old function.
    pub landings: Vec<Vec<Landing>>,
    /// The weight on code that no old block was paired with.
    pub inferred: f64,
}

/// May change `matches`, where blocks and call sites show a better one.
pub fn transfer<'a>(sides: &'a Sides<'a>, matches: &mut Matches) -> Transferred {
    let mut fitter = Fitter::new(sides, matches);
    let votes = fitter.fit_and_revise(matches);
    let jobs = shares::jobs(sides, matches, votes);
    let fits = fitter.take_fits(matches, &jobs);
    let is_fresh = matches.unmatched_old().next().is_none() && fits.iter().all(|fit| matches!(fit, Fit::Unchanged(_)));

    let (callees, history) = (fitter.callees(matches), History::new(sides, &jobs));
    let splicer = Splicer::new(callees, &fitter.mnemonics, &jobs);
    let examples =
        jobs.par_iter().zip(&fits).filter(|_| !is_fresh).flat_map_iter(|(job, fit)| fit.examples(job.new)).collect();
    let follow = |fit| match fit {
        Fit::Changed(aligned) => Fit::Changed(Box::new(splicer.follow_moved_code(*aligned))),
        other => other,
    };
    let (fits, odds): (Vec<_>, _) = rayon::join(
        || fits.into_par_iter().with_max_len(1).map(follow).collect(),
        || Odds::learn(sides, &history, examples),
    );

    let inference = Inference::new(sides, &odds, &history, is_fresh);
    let carrier = Carrier { callees, mnemonics: &fitter.mnemonics, inference };
    let carry = |(job, fit): (&Job, _)| carrier.carry(job.old, job.new, fit);
    let carried: Vec<Carried> = jobs.par_iter().zip(fits).with_max_len(1).map(carry).collect();

    let mut all = Transferred { landings: vec![Vec::new(); sides.profile.functions.len()], ..Default::default() };
    for (share, mut carried) in shares::settle(&jobs, &carried, sides.profile.functions.len()).into_iter().zip(carried)
    {
        all.assembly.add_scaled(carried.profiles, share);
        carried.landings.iter_mut().for_each(|landing| landing.share *= share);
        for same in carried.landings.chunk_by(|a, b| a.old == b.old) {
            all.landings[same[0].old as usize].extend_from_slice(same);
        }
        all.inferred += carried.inferred * share;
    }
    if !is_fresh {
        all.inferred += all.assembly.guess_callees(callees, inference);
    }
    all
}

/// Whether a function was entered but none of its branches recorded, as instrumentation leaves one that it cannot
/// rewrite. Its edges are unknown, not cold.
fn is_blind(function: &FunctionProfile) -> bool {
    let has_branches =
        function.block_count != 1 && function.blocks.first().is_none_or(|entry| !entry.successors.is_empty());
    has_branches && function.blocks.iter().all(|block| block.weight() == 0)
}
