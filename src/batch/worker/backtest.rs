//! Scores an earlier repair against the profile that was later recorded on its build.

use anyhow::Result;

use super::Inputs;
use crate::batch::job::{BacktestJob, Score};
use crate::evaluate;
use crate::profile::{self, Builds};

pub(super) fn work(job: &BacktestJob, inputs: &Inputs) -> Result<Score> {
    let binary = inputs.binary(job.build.unwrap_or(job.new_binary))?;
    let build = job.build.map(|_| &binary);
    let builds = Builds { new: &binary, old: build, bolted: job.truth.bolted_binary.map(|id| inputs.path(id)) };
    let truth = profile::load(&inputs.profiles(&job.truth), builds)?.profile;
    let repaired = profile::load(&[inputs.path(job.repaired).to_owned()], Builds { bolted: None, ..builds })?.profile;
    let evaluation = match build {
        Some(build) => evaluate::evaluate(build, &truth, &repaired)?,
        None => evaluate::evaluate_without_binary(&truth, &repaired)?,
    };
    Ok(Score { overlap: evaluation.overlap(), gain_kept: evaluation.gain_kept() })
}
