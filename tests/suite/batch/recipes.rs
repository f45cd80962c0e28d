//! The recipes of `docs/builds.md`, run as they stand there.

use std::fs;
use std::process::Command;

use super::fleet::Fleet;
use crate::support::{Expect, program, repo};

/// The code blocks under a heading.
fn blocks(heading: &str) -> Vec<String> {
    let manual = fs::read_to_string(repo("docs/builds.md")).unwrap();
    let section = manual.split_once(&format!("\n## {heading}\n")).unwrap().1.split("\n## ").next().unwrap();
    section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

fn shell(fleet: &Fleet, script: &str) -> Command {
    let path = format!("{}:{}", program().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(fleet.path("")).env("PATH", path).env("LLVM_BOLT", "llvm-bolt-22");
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "RUSTFLAGS"] {
        shell.env_remove(variable);
    }
    shell
}

/// `source` has `STEP` where one build differs from the next.
fn follow(recipe: &str, fleet: &Fleet, file: &str, source: &str, binary: &str) {
    fs::copy(repo("deploy/optimize.sh"), fleet.path("optimize.sh")).unwrap();
    fleet.list(&[format!("  - {{ name: app, binary: {binary}, old_binary: profiled, profile: app.fdata }}\n")]);
    let is_optimized = |step: &str| {
        fleet.write(file, source.replace("STEP", step));
        shell(fleet, recipe).succeeds();
        let optimized = format!("{binary}.optimized");
        assert_eq!(shell(fleet, &optimized).succeeds(), shell(fleet, binary).succeeds());
        fleet.read(&optimized) != fleet.read(binary)
    };
    assert!(!is_optimized("3"), "there is no profile yet");
    let instrument = "llvm-bolt-22 profiled -instrument -instrumentation-file=app.fdata -o instrumented";
    shell(fleet, &format!("cp {binary} profiled; {instrument}; ./instrumented")).succeeds();
    assert!(is_optimized("5"));
    fleet.write("app.fdata", "");
    assert!(is_optimized("5"), "the last good files are for this build");
    assert!(!is_optimized("7"), "the last good files are for another build");
}

#[test]
#[ignore = "needs cmake, jq and llvm-bolt"]
fn cmake() {
    let (fleet, [lists, recipe]) = (Fleet::demo(), blocks("CMake").try_into().unwrap());
    fleet.write("CMakeLists.txt", lists);
    let source = r#"#include <stdio.h>
        __attribute__((noinline)) long next(long n) { if (n % 1000 == 999) puts("rare"); return n + STEP; }
        int main(void) { long n = 0; while (n < 90000) n = next(n); printf("%ld\n", n); }"#;
    follow(&recipe, &fleet, "main.c", source, "build/app");
}

#[test]
#[ignore = "needs jq and llvm-bolt"]
fn cargo() {
    let (fleet, [config, recipe]) = (Fleet::demo(), blocks("Cargo").try_into().unwrap());
    fleet.write(".cargo/config.toml", config);
    fleet.write("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2024\"\n");
    let source = r#"#[inline(never)] fn next(n: u64) -> u64 { if n % 1000 == 999 { println!("rare") } n + STEP }
        fn main() { let mut n = 0; while n < 90000 { n = next(n) } println!("{n}") }"#;
    follow(&recipe, &fleet, "src/main.rs", source, "target/release/app");
}
