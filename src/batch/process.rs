//! Starts a worker process, so that a crash, a hang or running out of memory costs one target.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};
use object::Object;
use serde::de::DeserializeOwned;

use super::job::Request;
use crate::support::{Deadline, Problem, files};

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
    pub fn ask<Answer: DeserializeOwned>(
        &self,
        request: &Request,
        threads: usize,
        deadline: Deadline,
    ) -> Result<Result<Answer, Problem>> {
        let mut messages = tempfile::tempfile_in(&request.folder)?;
        let (mut answer, output) = io::pipe()?;
        let mut worker = Command::new(&self.path)
            .arg("worker")
            .envs(["RAYON_NUM_THREADS", "POLARS_MAX_THREADS"].map(|variable| (variable, threads.to_string())))
            .env_remove("RUST_BACKTRACE")
            .stdin(request_file(request).context("cannot write a worker's request")?)
            .stdout(output)
            .stderr(Stdio::from(messages.try_clone()?))
            .spawn()
            .with_context(|| format!("cannot start {}", self.path.display()))?;
        let (finish, finished) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = Vec::new();
            drop(finish.send(answer.read_to_end(&mut bytes).map(|_| bytes)));
        });
        let Ok(answer) = finished.recv_timeout(deadline.left()) else {
            worker.kill()?;
            // A worker that is stuck in the kernel, as on a dead mount, does not die at once.
            thread::spawn(move || worker.wait());
            return Ok(Err(deadline.missed("the worker did not finish")));
        };
        let status = worker.wait()?;
        if let Ok(answer) = serde_json::from_slice(&answer?) {
            return Ok(answer);
        }
        let mut last_words = Vec::new();
        messages.rewind()?;
        messages.read_to_end(&mut last_words)?;
        Ok(Err(death(status, &last_words)))
    }
}

fn request_file(request: &Request) -> Result<File> {
    let mut file = tempfile::tempfile_in(&request.folder)?;
    std::io::Write::write_all(&mut file, &serde_json::to_vec(request)?)?;
    file.rewind()?;
    Ok(file)
}

fn death(status: ExitStatus, messages: &[u8]) -> Problem {
    let last_words = String::from_utf8_lossy(messages).split_whitespace().take(80).collect::<Vec<_>>().join(" ");
    if status.signal() == Some(libc::SIGKILL) || last_words.contains("memory allocation of") {
        let remedy =
            "run again; if it recurs, lower --memory so that fewer targets run at once, or use a larger machine";
        return Problem::new("worker_killed", "the worker was killed, most likely for want of memory", remedy);
    }
    let cause = format!("the worker crashed ({status}) {last_words}");
    Problem::new("worker_crashed", cause.trim_end(), "report this as a bug in profmatch, with the target's inputs")
}
