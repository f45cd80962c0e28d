//! Among a fleet's many files of one profile, a few are always empty or cut off by a process that was killed.

use crate::support::Problem;

/// One file in this many may be bad.
const FILES_PER_BAD_ONE: usize = 100;

#[derive(Default)]
pub struct BadFiles {
    all_files: usize,
    problems: Vec<Problem>,
}

impl BadFiles {
    pub fn among(all_files: usize) -> Self {
        Self { all_files, problems: Vec::new() }
    }

    pub fn push(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Fails with the first file's problem and the names of all the others, if there are too many.
    pub fn check(&self) -> Result<(), Problem> {
        let [first, others @ ..] = &self.problems[..] else { return Ok(()) };
        if self.problems.len() * FILES_PER_BAD_ONE <= self.all_files {
            return Ok(());
        }
        let mut problem = first.clone();
        if !others.is_empty() {
            let names = Vec::from_iter(others.iter().filter_map(|other| other.input.as_deref())).join(", ");
            let (bad, all) = (self.problems.len(), self.all_files);
            problem.cause += &format!(" ({bad} of the {all} files are bad, and at most 1% may be; also {names})");
        }
        Err(problem)
    }

    pub fn into_warnings(self) -> impl Iterator<Item = Problem> {
        let left_out = |problem: Problem| Problem { cause: problem.cause + ", so the file is left out", ..problem };
        self.problems.into_iter().map(left_out)
    }
}
