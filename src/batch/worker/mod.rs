//! Inside a worker process: one request in, files in a folder, one answer out. It knows nothing of lakes.

mod backtest;
mod repair;
mod tables;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::job::{InputId, Job, Request, SourceFiles};
use super::problem_of;
use crate::binary::{Binary, OpenOptions};
use crate::repair::ProfileFiles;

/// Answers the request of the `profmatch run` that started this process.
pub(crate) fn serve(input: impl Read, mut output: impl Write) -> Result<()> {
    yield_to_parent();
    // If the run was killed before that took effect, its pipe is closed and this ends the worker.
    writeln!(output)?;
    let Request { job, inputs, debug_dirs, folder } = serde_json::from_reader(input)?;
    let inputs = |bolt_version| Inputs { paths: inputs, opening: OpenOptions { debug_dirs, bolt_version } };
    match job {
        Job::Repair(job) => answer(output, repair::work(&job, &inputs(job.bolt_version), &folder)),
        Job::Backtest(job) => answer(output, backtest::work(&job, &inputs(job.bolt_version))),
    }
}

fn answer(mut output: impl Write, outcome: Result<impl Serialize>) -> Result<()> {
    Ok(output.write_all(&serde_json::to_vec(&outcome.map_err(|error| problem_of(&error)))?)?)
}

/// Dies with the run, and is the kernel's first choice when memory runs out. Neither is needed for correctness.
fn yield_to_parent() {
    #[cfg(target_os = "linux")]
    // SAFETY: this sets a signal number on our own process.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
    drop(fs::write("/proc/self/oom_score_adj", "1000"));
}

struct Inputs {
    paths: Vec<PathBuf>,
    opening: OpenOptions,
}

impl Inputs {
    fn path(&self, id: InputId) -> &Path {
        &self.paths[id.0]
    }

    fn binary(&self, id: InputId) -> Result<Binary> {
        Binary::open(self.path(id), &self.opening)
    }

    fn profiles(&self, files: &SourceFiles) -> Vec<PathBuf> {
        files.profiles.iter().map(|id| self.path(*id).to_owned()).collect()
    }

    fn profile_files(&self, files: &SourceFiles) -> ProfileFiles {
        let [old_binary, bolted_binary] =
            [files.old_binary, files.bolted_binary].map(|id| Some(self.path(id?).to_owned()));
        ProfileFiles { profiles: self.profiles(files), old_binary, bolted_binary, weight: Some(files.weight) }
    }
}
