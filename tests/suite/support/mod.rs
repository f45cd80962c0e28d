//! What all tests share.

pub mod edit;
pub mod program;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The program under test: `$PROFMATCH`, to test an installed one, or else the one just built.
pub fn program() -> PathBuf {
    std::env::var_os("PROFMATCH").map_or(env!("CARGO_BIN_EXE_profmatch").into(), PathBuf::from)
}

pub fn profmatch() -> Command {
    Command::new(program())
}

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub trait Expect {
    fn exits_with(&mut self, status: i32) -> Output;

    /// The standard output of a command that must exit with 0.
    fn succeeds(&mut self) -> String {
        String::from_utf8_lossy(&self.exits_with(0).stdout).into_owned()
    }

    /// The standard error of a command that must exit with 1.
    fn fails(&mut self) -> String {
        String::from_utf8_lossy(&self.exits_with(1).stderr).into_owned()
    }
}

impl Expect for Command {
    fn exits_with(&mut self, status: i32) -> Output {
        let output = self.output().unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        assert_eq!(output.status.code(), Some(status), "{self:?}\n{}", String::from_utf8_lossy(&output.stderr));
        output
    }
}
