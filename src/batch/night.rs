//! What all targets of a run share, and how they put a job to a worker.

use std::path::Path;

use anyhow::Result;
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::history::History;
use super::job::{Job, Request};
use super::plan::Plan;
use super::process::Program;
use crate::lake::Lake;
use crate::store::{self, LocalFile};
use crate::support::{Deadline, Problem};

pub(super) struct Night<'a> {
    pub lake: &'a Lake,
    pub date: Date,
    pub program: Program,
    pub use_cache: bool,
    /// Nothing may be written to the lake.
    pub is_dry: bool,
    pub history: History,
}

/// One target's turn.
pub(super) struct Turn<'a> {
    pub night: &'a Night<'a>,
    pub plan: &'a Plan,
    pub threads: usize,
    pub deadline: Deadline,
}

impl Turn<'_> {
    pub fn scratch(&self) -> Result<TempDir> {
        if self.night.is_dry { store::temporary_folder() } else { self.night.lake.scratch() }
    }

    pub fn fetch_inputs(&self) -> Result<Vec<LocalFile>> {
        self.plan.inputs.iter().map(|input| input.location.fetch(self.deadline)).collect()
    }

    /// `files` begins with the plan's inputs.
    pub fn ask<Answer: DeserializeOwned>(&self, job: Job, files: &[LocalFile], folder: &Path) -> Result<Answer> {
        let inputs = files.iter().map(|file| file.path().to_owned()).collect();
        let request = Request { job, inputs, debug_dirs: self.plan.debug_dirs.clone(), folder: folder.to_owned() };
        let answer = self.night.program.ask(&request, self.threads, self.deadline)?;
        Ok(answer.map_err(|problem| relabel(problem, &names_of(files), self.plan))?)
    }
}

pub(super) fn names_of(files: &[LocalFile]) -> Vec<String> {
    files.iter().map(|file| file.path().display().to_string()).collect()
}

/// Names the inputs as this manifest does. The worker may have read downloads, or another target's equal files.
pub(super) fn relabel(mut problem: Problem, worker_names: &[String], plan: &Plan) -> Problem {
    let pairs = worker_names.iter().zip(&plan.inputs).map(|(from, input)| (from.as_str(), input.location.to_string()));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
    if let Some((_, to)) = pairs.iter().find(|(from, _)| problem.input.as_deref() == Some(from)) {
        problem.input = Some(to.clone());
    }
    // A bare file name could be an ordinary word of the message, and is right as it stands.
    pairs.retain(|(from, _)| from.contains('/'));
    problem.cause = replace_all(&problem.cause, &pairs);
    problem.remedy = replace_all(&problem.remedy, &pairs);
    problem
}

/// Never replaces inside a replacement.
fn replace_all(text: &str, pairs: &[(&str, String)]) -> String {
    let Some(found) = pairs.iter().position(|(from, _)| text.contains(from)) else { return text.to_owned() };
    let (from, to) = &pairs[found];
    text.split(from).map(|piece| replace_all(piece, &pairs[found + 1..])).collect::<Vec<_>>().join(to)
}
