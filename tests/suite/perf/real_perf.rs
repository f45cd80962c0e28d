//! Against perf and perf2bolt themselves.

use std::process::Command;

use tempfile::TempDir;

use super::data::SAMPLES;
use super::recording::Recording;
use crate::profile::{assert_same_counts, load, recorded_on};
use crate::stacks::program::{self, BASE, Program};
use crate::support::{self, Expect, repo};

const SOURCE: &str = "#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
#define APART __attribute__((noinline))
volatile unsigned long sink;
APART void mark(void) { sink++; }
APART unsigned long leaf(unsigned long n) {
  for (unsigned long i = 0; i < n; i++) if (i % 7) sink += i; else mark();
  return sink;
}
APART unsigned long relay(unsigned long n) { sink++; return leaf(n + 1); }
APART void outer(void) { sink = relay(100000) + rand(); }
int main(void) { int child = fork(); for (int i = 0; i < 1500; i++) outer(); if (child) wait(0); return 0; }
";

/// A folder with a program, in which shell commands run.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        std::fs::write(shell.0.path().join("app.c"), SOURCE).unwrap();
        std::os::unix::fs::symlink(support::program().canonicalize().unwrap(), shell.0.path().join("profmatch"))
            .unwrap();
        shell.run("cc -O2 -g -fno-omit-frame-pointer -Wl,--emit-relocs,--build-id app.c -o app");
        shell
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        let path = format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        // perf keeps a cache in the home folder.
        command
            .current_dir(&self.0)
            .env("PATH", path)
            .env("HOME", self.0.path())
            .args(["-euo", "pipefail", "-c", script]);
        command
    }

    fn run(&self, script: &str) -> String {
        self.command(script).succeeds()
    }
}

#[test]
#[ignore = "needs cc and perf"]
fn a_recording_gives_the_stacks_and_the_profile_of_its_text() {
    let shell = Shell::new();
    for record in [
        "-o perf.data ./app",
        "-z -o perf.data ./app",
        "--buildid-mmap -o - ./app >perf.data",
        "-z -o - ./app >perf.data",
    ] {
        shell.run(&format!("perf record -q -e cpu-clock -g {record}"));
        shell.run("perf script -i perf.data --show-mmap-events >text");
        for command in ["stacks --format samples --samples", "repair --output - --profile"] {
            let [data, text] =
                ["perf.data", "text"].map(|input| shell.run(&format!("profmatch {command} {input} --binary app")));
            assert!(data.contains("leaf") && data == text, "{record}: {command}");
            assert!(data == shell.run(&format!("cat perf.data | profmatch {command} - --binary app")), "{record}");
        }
    }
}

#[test]
#[ignore = "needs cc and perf"]
fn stacks_for_perf_to_unwind_are_refused_with_a_command_that_works() {
    let shell = Shell::new();
    shell.run("perf record -q -e cpu-clock -F 500 --call-graph dwarf,2048 -o perf.data ./app");
    let refusal = shell.command("profmatch stacks --binary app --samples perf.data").fails();
    let folded =
        shell.run(&format!("{} | profmatch stacks --binary app --samples -", refusal.split('`').nth(1).unwrap()));
    assert!(folded.contains(";main;outer;relay;leaf ") && !folded.contains("ambiguous"), "{folded}");
}

#[test]
#[ignore = "needs cc, perf and llvm-bolt-22"]
fn the_manuals_recipe_gives_an_optimised_program() {
    let manual = std::fs::read_to_string(repo("docs/perf.md")).unwrap();
    let recipe =
        manual.lines().skip_while(|line| !line.starts_with("    perf record")).take_while(|line| !line.is_empty());
    let shell = Shell::new();
    let log =
        shell.run(&(Vec::from_iter(recipe).join("\n").replace("llvm-bolt ", "llvm-bolt-22 ") + " 2>&1\n./app.bolt"));
    assert!(log.contains("have non-empty execution profile") && !log.contains("stale"), "{log}");
    assert!(!log.contains(": 0 out of"), "{log}");
}

#[test]
#[ignore = "needs cc, perf and perf2bolt-22"]
fn branch_stacks_are_read_as_perf_script_and_perf2bolt_read_them() {
    let (program, shell) = (Program::open(), Shell::new());
    let mut recording = Recording::new(&program);
    recording.exec(7).map(7, BASE, program::path().to_str().unwrap());
    let mispredicted = SAMPLES[0].replace("diamond>left", "diamond>left@1") + " leaf:3>leaf:2@1";
    for sample in SAMPLES.into_iter().chain([&*mispredicted]).cycle().take(21) {
        recording.sample(7, BASE, sample);
    }
    std::fs::write(shell.0.path().join("perf.data"), recording.file()).unwrap();
    let profile = |bytes: &[u8]| load(&[bytes], recorded_on(&program.binary)).unwrap().profile;
    let ours = profile(&recording.file());
    let text = shell.run("perf script --show-mmap-events -F pid,event,ip,sym,dso,brstack");
    assert_eq!((&ours, program.names(recording.file(), None)), (&profile(text.as_bytes()), program.names(&text, None)));
    let theirs = shell
        .run(&format!("perf2bolt-22 {} -p perf.data -ignore-build-id -o out >&2; cat out", program::path().display()));
    assert_same_counts(&ours, &profile(theirs.as_bytes()));
}
