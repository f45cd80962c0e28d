//! A scratch folder with a manifest and a lake, and ways to read the lake back.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::batch::{self, Budget, Manifest, RunOptions};
use profmatch::lake::{Lake, Location, Table};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Expect, profmatch, program, repo};

pub const DATE: &str = "2027-01-02";
pub const PROGRAMS: [&str; 3] = ["router", "stackvm", "wordfreq"];

pub struct Fleet {
    folder: TempDir,
}

/// A manifest's entry that carries a demo program's old profile onto its new build.
pub fn target(name: &str, program: &str) -> String {
    target_with(name, program, "")
}

pub fn target_with(name: &str, program: &str, keys: &str) -> String {
    format!("  - {{ name: {name}, binary: {program}/new/binary, profile: {program}/old/profile.yaml, {keys} }}\n")
}

/// An entry from the folders of a binary and of a profile.
pub fn entry(name: &str, build: &str, recording: &str) -> String {
    format!("  - {{ name: {name}, binary: {build}/binary, profile: {recording}/profile.yaml }}\n")
}

/// A profile of the same functions, in which no count is above 1.
fn thinned(profile: &str) -> String {
    let mut thin = profile.to_owned();
    for key in ["exec:", "cnt:", "mis:"] {
        let (first, rest) = thin.split_once(key).unwrap_or((&thin, ""));
        let rest = rest.split(key).filter(|piece| !piece.is_empty());
        let rest = rest.map(|piece| format!("{key} 1{}", piece.trim_start().trim_start_matches(char::is_numeric)));
        thin = first.to_owned() + &rest.collect::<String>();
    }
    thin
}

impl Fleet {
    /// With a copy of the demo's files and its manifest, and a thin profile of the router in `thin/`.
    pub fn demo() -> Self {
        let fleet = Self { folder: TempDir::new().unwrap() };
        for (name, bytes) in files_under(&repo("datasets/demo")) {
            fleet.write(&name, bytes);
        }
        fleet.write("thin/profile.yaml", thinned(&String::from_utf8_lossy(&fleet.read("router/old/profile.yaml"))));
        fleet
    }

    pub fn of(targets: &[String]) -> Self {
        let fleet = Self::demo();
        fleet.list(targets);
        fleet
    }

    /// The demo's programs under `count` names, each with its own options so that no two share a result.
    pub fn of_size(count: usize) -> Self {
        let entry = |n: usize| target_with(&format!("t{n}"), PROGRAMS[n % 3], &format!("name_distance: {}", 20 + n));
        Self::of(&(0..count).map(entry).collect::<Vec<_>>())
    }

    pub fn list(&self, targets: &[String]) {
        self.write("fleet.yaml", format!("targets:\n{}", targets.concat()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = profmatch();
        command
            .current_dir(self.folder.path())
            .args(arguments)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("NO_PROXY", "127.0.0.1");
        command
    }

    pub fn run(&self, options: &[&str]) -> Command {
        self.run_on(DATE, options)
    }

    pub fn run_on(&self, date: &str, options: &[&str]) -> Command {
        self.command(&[&["run", "fleet.yaml", "--out", "lake", "--date", date], options].concat())
    }

    /// Runs and publishes through the library. `cases` are arms of a shell's `case` on each worker's request.
    pub fn run_with_workers_that(&self, cases: &str) {
        let worker = format!("printf %s \"$request\" | '{}' worker", program().display());
        self.write("worker", format!("#!/bin/sh\nrequest=$(cat)\ncase $request in {cases} esac\n{worker}\n"));
        fs::set_permissions(self.path("worker"), PermissionsExt::from_mode(0o755)).unwrap();
        let options = RunOptions {
            date: DATE.parse().unwrap(),
            budget: Budget::of_this_machine(),
            only: Vec::new(),
            shard: None,
            use_cache: true,
            prune: false,
            program: self.path("worker"),
            description: String::new(),
        };
        let manifest = Manifest::read(&Location::Local(self.path("fleet.yaml"))).unwrap();
        let lake = Lake::open(&Location::Local(self.path("lake"))).unwrap();
        batch::run(&manifest, &lake, &options, |_| ()).unwrap();
        lake.publish(options.date).unwrap();
    }

    /// The `result.json` of a folder under `outputs`.
    pub fn result(&self, folder: &str) -> Value {
        serde_json::from_slice(&self.read(&format!("lake/outputs/{folder}/result.json"))).unwrap()
    }

    pub fn publish(&self) -> Command {
        self.command(&["publish", "lake", "--date", DATE])
    }

    /// The content of a lake that one undisturbed run has filled.
    pub fn undisturbed(&self) -> Content {
        self.command(&["run", "fleet.yaml", "--out", "undisturbed", "--date", DATE]).succeeds();
        Content::of(&self.path("undisturbed"))
    }

    pub fn content(&self) -> Content {
        Content::of(&self.path("lake"))
    }

    pub fn rows(&self, table: Table) -> Vec<Value> {
        self.rows_on(DATE, table)
    }

    pub fn rows_on(&self, date: &str, table: Table) -> Vec<Value> {
        rows(&self.path("lake"), date, table)
    }

    pub fn rows_of(&self, target: &str, table: Table) -> Vec<Value> {
        self.rows(table).into_iter().filter(|row| row["target"] == target).collect()
    }

    pub fn row(&self, target: &str) -> Value {
        let [row] = self.rows_of(target, Table::Targets).try_into().expect("one row for each target");
        row
    }

    /// The targets that have rows in a table, in the table's order.
    pub fn targets_in(&self, table: Table) -> Vec<String> {
        let mut names: Vec<_> = self.rows(table).iter().map(|row| row["target"].as_str().unwrap().to_owned()).collect();
        names.dedup();
        names
    }

    pub fn last_run(&self) -> Value {
        let started = |run: &Value| run["started_at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
        self.rows(Table::Runs).into_iter().max_by_key(started).unwrap()
    }
}

pub fn rows(lake: &Path, date: &str, table: Table) -> Vec<Value> {
    Lake::open(&Location::Local(lake.to_owned())).unwrap().rows(table, date.parse().unwrap()).unwrap()
}

pub fn sum(rows: &[Value], column: &str) -> u64 {
    rows.iter().map(|row| row[column].as_u64().unwrap()).sum()
}

/// By their paths from `folder`.
pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = glob::glob(&format!("{}/**/*", glob::Pattern::escape(folder.to_str().unwrap()))).unwrap().flatten();
    let name = |path: &Path| path.strip_prefix(folder).unwrap().display().to_string();
    paths.filter(|path| path.is_file()).map(|path| (name(&path), fs::read(&path).unwrap())).collect()
}

/// All that must not depend on how a date was run: rows without run ids, times and memory, and the outputs.
pub struct Content {
    pub tables: Vec<(Table, Vec<Value>)>,
    pub outputs: BTreeMap<String, Vec<u8>>,
}

impl Content {
    pub fn of(lake: &Path) -> Self {
        let stable_rows = |table| {
            let mut rows = rows(lake, DATE, table);
            for row in rows.iter_mut().flat_map(Value::as_object_mut) {
                row.retain(|column, _| !["run_id", "seconds", "peak_memory_bytes"].contains(&column.as_str()));
            }
            (table, rows)
        };
        let tables = Table::all().filter(|table| *table != Table::Runs).map(stable_rows).collect();
        Self { tables, outputs: files_under(&lake.join("outputs")) }
    }

    #[track_caller]
    pub fn assert_equals(&self, expected: &Self) {
        assert!(!expected.outputs.is_empty());
        for ((table, rows), (_, expected)) in self.tables.iter().zip(&expected.tables) {
            assert_eq!(rows.len(), expected.len(), "the rows of {table:?}");
            rows.iter().zip(expected).for_each(|(row, expected)| assert_eq!(row, expected, "in {table:?}"));
        }
        assert_eq!(self.outputs.keys().collect::<Vec<_>>(), expected.outputs.keys().collect::<Vec<_>>());
        self.outputs.iter().for_each(|(name, bytes)| assert!(*bytes == expected.outputs[name], "{name} differs"));
    }
}
