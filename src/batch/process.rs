//! Starts a worker process, so that a crash or running out of memory costs one target.

use std::fs::File;
use std::io::Seek;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result};
use object::Object;
use serde::de::DeserializeOwned;

use super::job::Request;
use crate::support::Problem;
use crate::support::files;

pub(super) struct Program {
    path: PathBuf,
    /// Tells builds of one release apart, so that no build reuses another's results.
    pub version: String,
}

impl Program {
    pub fn at(path: &Path) -> Result<Self> {
        let bytes = files::map(path)?;
        let build_id = object::File::parse(&*bytes).ok().and_then(|file| file.build_id().ok().flatten());
        let build = xxhash_rust::xxh3::xxh3_64(build_id.unwrap_or(&bytes));
        Ok(Self { path: path.to_owned(), version: format!("{} {build:016x}", env!("CARGO_PKG_VERSION")) })
    }

    /// The outer error is the system's. The inner one is the worker's answer, or how it died.
    pub fn ask<Answer: DeserializeOwned>(&self, request: &Request, threads: usize) -> Result<Result<Answer, Problem>> {
        let output = Command::new(&self.path)
            .arg("worker")
            .envs(["RAYON_NUM_THREADS", "POLARS_MAX_THREADS"].map(|variable| (variable, threads.to_string())))
            .env_remove("RUST_BACKTRACE")
            .stdin(request_file(request).context("cannot write a worker's request")?)
            .output()
            .with_context(|| format!("cannot start {}", self.path.display()))?;
        Ok(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| Err(death(&output))))
    }
}

fn request_file(request: &Request) -> Result<File> {
    let mut file = tempfile::tempfile_in(&request.folder)?;
    std::io::Write::write_all(&mut file, &serde_json::to_vec(request)?)?;
    file.rewind()?;
    Ok(file)
}

fn death(output: &Output) -> Problem {
    let last_words = String::from_utf8_lossy(&output.stderr).split_whitespace().take(80).collect::<Vec<_>>().join(" ");
    if output.status.signal() == Some(libc::SIGKILL) || last_words.contains("memory allocation of") {
        let remedy =
            "run again; if it recurs, lower --memory so that fewer targets run at once, or use a larger machine";
        return Problem::new("worker_killed", "the worker was killed, most likely for want of memory", remedy);
    }
    let cause = format!("the worker crashed ({}) {last_words}", output.status);
    Problem::new("worker_crashed", cause.trim_end(), "report this as a bug in profmatch, with the target's inputs")
}
