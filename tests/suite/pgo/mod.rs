//! `profmatch pgo`, and sample profiles as input.

mod input;
mod output;
mod real_tools;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Expect, profmatch, repo};

/// Counts by function, inlined calls, location and any call target.
type Counts = BTreeMap<String, u64>;

/// A scratch folder with the fixtures: `old` and `new`, and a `.yaml` profile of each.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for file in ["old", "new", "old.yaml", "new.yaml"] {
            fs::copy(repo("tests/fixtures/pgo").join(file), folder.path(file)).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn profmatch(&self, arguments: &str) -> Command {
        let mut command = profmatch();
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// The sample profile that `pgo` writes, and its summary.
    fn pgo(&self, arguments: &str) -> (String, Value) {
        let summary = self.profmatch(&format!("pgo {arguments} --output out.prof --summary json")).succeeds();
        (self.read("out.prof"), serde_json::from_str(&summary).unwrap())
    }

    /// A build's own profile, as a sample profile.
    fn fresh(&self, build: &str) -> String {
        self.pgo(&format!("--binary {build} --profile {build}.yaml")).0
    }
}

fn counts(text: &str) -> Counts {
    let (mut counts, mut path) = (Counts::new(), Vec::new());
    for line in text.lines() {
        path.truncate(line.len() - line.trim_start().len());
        let Some((location, rest)) = line.trim_start().split_once(": ") else {
            let fields: Vec<_> = line.split(':').collect();
            counts.insert(format!("{} head", fields[0]), fields[2].parse().unwrap());
            path.push(fields[0].to_owned());
            continue;
        };
        let mut words = rest.split(' ');
        let Ok(count) = words.next().unwrap().parse() else {
            path.push(format!("{location} {}", rest.split(':').next().unwrap()));
            continue;
        };
        let place = format!("{} {location}", path.join(" "));
        for (callee, count) in words.map(|call| call.split_once(':').unwrap()) {
            counts.insert(format!("{place} {callee}"), count.parse().unwrap());
        }
        counts.insert(place, count);
    }
    counts
}

/// The share of two profiles' counts that is in the same place.
fn agreement(a: &str, b: &str) -> f64 {
    let (a, b) = (counts(a), counts(b));
    let shared: u64 = a.iter().map(|(place, &count)| count.min(b.get(place).copied().unwrap_or(0))).sum();
    shared as f64 / (a.values().chain(b.values()).sum::<u64>() - shared) as f64
}
