//! `profmatch clusters` and the files that it reads.

mod address_map;
mod build;
mod check;
mod real_clang;
mod repair;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::propeller::ClusterFile;
use tempfile::TempDir;

use crate::support::{Expect, profmatch, repo};

/// From `old` to `new`, the blocks of `scan` go 0>0, 1>3, 2>4, 3>5, 4>6, 5>7, 7>9, 8>10 and 9>11; 1 and 2 are new.
/// Blocks 7 and 9 of `old` never run.
fn fixture(file: &str) -> PathBuf {
    repo(&format!("tests/fixtures/propeller/{file}"))
}

/// A folder in which commands run.
struct Scratch(TempDir);

impl Scratch {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(scratch.path(name), text).unwrap());
        scratch
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn clusters(&self, arguments: &[&str]) -> Command {
        let mut command = profmatch();
        command.current_dir(&self.0).arg("clusters").args(arguments);
        command
    }

    /// Carries `cc` from `old` to `new`, into `cc2` and `ld2`.
    fn repair(&self, old: &Path, new: &Path) -> Command {
        let mut command = self.clusters(&["repair", "--clusters", "cc", "--output", "cc2", "--output-order", "ld2"]);
        command.arg("--old-binary").arg(old).arg("--binary").arg(new);
        command.args(self.path("ld").exists().then_some("--symbol-order=ld"));
        command
    }

    /// Writes `cc` and `ld`.
    fn build(&self, binary: &Path, profile: &Path) -> ClusterFile {
        let mut command = self.clusters(&["build", "--output", "cc", "--output-order", "ld"]);
        command.arg("--binary").arg(binary).arg("--profile").arg(profile).succeeds();
        ClusterFile::read(&self.path("cc")).unwrap()
    }
}

/// A function's clusters, as `0 1 | 2`.
fn clusters_of(file: &ClusterFile, function: &str) -> String {
    let line = |cluster: &Vec<_>| cluster.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    file.lookup(None)
        .clusters(function)
        .unwrap_or_else(|| panic!("no {function} in\n{file}"))
        .iter()
        .map(line)
        .collect::<Vec<_>>()
        .join(" | ")
}
