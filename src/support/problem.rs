//! What went wrong with an input, and what the user can do about it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// An error or a warning about an input. Errors travel inside [`anyhow::Error`] and become `diagnostics` rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// A stable snake_case name for this kind of problem, for SQL and scripts.
    pub code: String,
    /// The file or URL at fault.
    pub input: Option<String>,
    /// Counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl Problem {
    /// A problem with no file or line yet.
    pub fn new(code: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code: code.to_owned(), input: None, line: None, cause: cause.into(), remedy: remedy.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { input: Some(path.display().to_string()), ..self }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.input, self.line) {
            (Some(input), Some(line)) => write!(f, "{input}:{line}: ")?,
            (Some(input), None) => write!(f, "{input}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Problem {}
