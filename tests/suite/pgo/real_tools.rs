use std::fmt::Write;
use std::fs;
use std::process::Command;

use profmatch::binary::{Binary, Exit, FuncId, Role};
use profmatch::profile::{self, Builds};

use super::{Folder, counts};
use crate::support::{Expect, program, repo};

const RUST: &str = "#[inline(never)]
fn steps(mut n: u64) -> u64 {
    let mut steps = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { std::hint::black_box(3 * n + 1) };
        steps += 1;
    }
    steps
}

fn main() {
    println!(\"{}\", (1..10_000).map(steps).sum::<u64>());
}";

impl Folder {
    /// With LLVM 22 and the program under test on the path, and the stackvm's sources in `old` and `new`.
    fn with_sources() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for release in ["old", "new"] {
            std::os::unix::fs::symlink(repo("datasets/demo/stackvm").join(release), folder.path(release)).unwrap();
        }
        folder
    }

    fn shell(&self, script: &str) -> Command {
        let prelude = "set -e; PATH=$(llvm-config-22 --bindir):$PATH; profmatch() { \"$UNDER_TEST\" \"$@\"; }\n";
        let mut bash = Command::new("bash");
        bash.current_dir(&self.0).env("UNDER_TEST", program()).arg("-c").arg([prelude, script].concat());
        for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "CARGO_ENCODED_RUSTFLAGS"] {
            bash.env_remove(variable);
        }
        bash
    }
}

#[test]
#[ignore = "needs clang-22, lld-22, llvm-22, bolt-22, libbolt-22-dev and cargo"]
fn the_manuals_commands_run_without_a_warning() {
    let manual = fs::read_to_string(repo("docs/pgo.md")).unwrap();
    let blocks: Vec<_> = manual.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let [first, later, cargo, as_input] = blocks[..] else { panic!("the manual has {} blocks", blocks.len()) };
    let folder = Folder::with_sources();
    fs::create_dir_all(folder.path("rust/src")).unwrap();
    folder.write("rust/src/main.rs", RUST);
    folder.write("rust/Cargo.toml", "[package]\nname = \"app\"\nedition = \"2024\"\n");
    let checks = "./shipped >ours; ./plain | cmp - ours; if cmp -s plain shipped; then exit 9; fi\n";
    let script = [
        first,
        checks,
        later,
        as_input,
        "llvm-profdata merge --sample app.prof -o app.afdo\n",
        "cd rust\n",
        cargo,
        checks,
    ];
    let output = folder.shell(&script.concat()).exits_with(0);
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(!messages.contains("warning:"), "{messages}");

    // The names in the profile are those of the build that reads it.
    let shipped = fs::read(folder.path("rust/shipped")).unwrap();
    let rust = folder.read("rust/app.prof");
    let hottest = rust.split_once(':').unwrap().0;
    assert!(hottest.starts_with('_') && memchr::memmem::find(&shipped, hottest.as_bytes()).is_some(), "{hottest}");
}

/// A build's profile as llvm-profgen's `--unsymbolized-profile`: ranges of addresses that ran, and calls.
fn unsymbolized(folder: &Folder, build: &str) -> String {
    let binary = Binary::open(&folder.path(build), &Default::default()).unwrap();
    let builds = Builds { new: &binary, old: Some(&binary), bolted: None };
    let profile = profile::load(&[folder.path(&format!("{build}.fdata"))], builds).unwrap().profile;
    let (mut ranges, mut calls) = (String::new(), String::new());
    for function in &profile.functions {
        let id = FuncId(function.id - 1);
        let (start, cfg) = (binary.function(id).address, binary.cfg(id).unwrap());
        let mut runs = vec![0; cfg.blocks.len()];
        runs[0] = function.entries;
        for edge in function.blocks.iter().flat_map(|block| &block.successors) {
            runs[edge.target as usize] += edge.count;
        }
        for block in &function.blocks {
            let runs = &mut runs[block.index as usize];
            *runs = block.successors.iter().map(|edge| edge.count).sum::<u64>().max(*runs);
        }
        for (block, runs) in cfg.blocks.iter().zip(runs).filter(|&(_, runs)| runs > 0) {
            let last = cfg
                .instructions_in(block)
                .iter()
                .rfind(|each| each.role != Role::Nop || block.exit == Exit::FallThrough);
            let [first, last] = [block.offset, last.map_or(block.offset, |last| last.offset)].map(u64::from);
            writeln!(ranges, "{:x}-{:x}:{runs}", start + first, start + last).unwrap();
        }
        for block in &function.blocks {
            for call in block.calls.iter().filter(|call| call.callee != 0) {
                let from = start + u64::from(cfg.blocks[block.index as usize].offset + call.offset);
                writeln!(calls, "{from:x}->{:x}:{}", binary.function(FuncId(call.callee - 1)).address, call.count)
                    .unwrap();
            }
        }
    }
    [ranges, calls].map(|lines| format!("{}\n{lines}", lines.lines().count())).concat()
}

#[test]
#[ignore = "needs clang-22, lld-22, llvm-22, bolt-22 and libbolt-22-dev"]
fn every_line_of_inlined_and_unrolled_cpp_is_as_llvm_profgen_has_it() {
    let folder = Folder::with_sources();
    fs::copy(repo("datasets/demo/router/new/router.cpp"), folder.path("router.cpp")).unwrap();
    let build = "clang++ -O3 -g -fdebug-info-for-profiling -flto=thin -fuse-ld=lld -Wl,-q router.cpp -o app
        llvm-bolt app -instrument -instrumentation-file=$PWD/app.fdata -o counting; ./counting";
    folder.shell(build).succeeds();
    folder.write("ranges.txt", unsymbolized(&folder, "app"));
    let profgen =
        "llvm-profgen --binary=app --unsymbolized-profile=ranges.txt --use-offset=0 --format=text --output=theirs";
    folder.shell(profgen).succeeds();
    let (ours, theirs) = (counts(&folder.pgo("--binary app --profile app.fdata").0), counts(&folder.read("theirs")));
    assert!(theirs.keys().any(|place| place.split(' ').count() >= 6), "nothing is inlined: {theirs:?}");
    // Instrumentation misses a few counts, which llvm-profgen does not fill in.
    let differing: Vec<_> = theirs.iter().filter(|&(place, count)| ours.get(place) != Some(count)).collect();
    let listed: Vec<_> = differing.iter().map(|&(place, count)| (place, count, ours.get(place))).collect();
    let weight = |counts: &mut dyn Iterator<Item = &u64>| counts.sum::<u64>() as f64;
    let share = weight(&mut differing.iter().map(|(_, count)| *count)) / weight(&mut theirs.values());
    assert!(share < 0.01 && differing.len() * 10 < theirs.len(), "{share}: {listed:?}");
}

#[test]
#[ignore = "needs clang-22, lld-22, llvm-22 and libclang-rt-22-dev"]
fn llvms_other_profiles_and_builds_are_refused_by_name() {
    let (folder, fixtures) = (Folder::with_sources(), Folder::new());
    folder.write("lines.prof", fixtures.fresh("new"));
    folder.write("contexts.prof", "[main:11 @ table_put]:90000:9000\n 0: 9000\n[main]:10:1\n 0: 1\n");
    let script = "clang -O2 -g -fdebug-info-for-profiling new/*.c -o app
        clang -O2 -g new/*.c -o plain
        clang -O2 -g -fpseudo-probe-for-profiling new/*.c -o probes
        clang -O2 -g -fdebug-info-for-profiling -mllvm -enable-fs-discriminator new/*.c -o sensitive
        clang -O2 -fprofile-generate new/*.c -o counting; LLVM_PROFILE_FILE=a.profraw ./counting
        llvm-profdata merge a.profraw -o a.profdata; llvm-profdata merge --text a.profraw -o a.proftext
        llvm-profdata merge --sample --extbinary lines.prof -o a.ext; llvm-profdata merge --sample --binary lines.prof -o a.bin";
    folder.shell(script).succeeds();
    let pgo = |binary: &str, profile: &str| {
        folder.profmatch(&format!("pgo --binary {binary} --profile {profile} --output out"))
    };
    for (binary, profile, cause) in [
        ("app", "a.profraw", "instrumented profile"),
        ("app", "a.profdata", "instrumented profile"),
        ("app", "a.proftext", "instrumented profile"),
        ("probes", "lines.prof", "pseudo-probes"),
        ("sensitive", "lines.prof", "flow-sensitive"),
    ] {
        let message = pgo(binary, profile).fails();
        assert!(message.contains(cause), "{message}");
    }
    for profile in ["a.ext", "a.bin", "contexts.prof"] {
        let message = pgo("app", profile).fails();
        let remedy = message.split('`').nth(1).unwrap_or_else(|| panic!("{message}"));
        folder.shell(&remedy.replace("IN", profile).replace("OUT", "converted")).succeeds();
        pgo("app", "converted").succeeds();
    }
    let messages = pgo("plain", "lines.prof").exits_with(0).stderr;
    assert!(String::from_utf8_lossy(&messages).contains("has no discriminators"));
}

#[test]
#[ignore = "needs clang-22, lld-22, bolt-22 and libbolt-22-dev"]
fn a_profile_of_very_deep_inlining_can_be_read_back() {
    let level =
        |at| format!("static inline __attribute__((always_inline)) void f{at}(void) {{\n v++; f{}();\n}}\n", at - 1);
    let levels: String = (1..300).map(level).collect();
    let folder = Folder::with_sources();
    let main = "int main(void) { for (int i = 0; i < 2000; i++) f299(); }";
    folder.write("deep.c", format!("volatile int v;\nstatic void f0(void) {{ v--; }}\n{levels}{main}"));
    let build = "clang -O1 -g -fdebug-info-for-profiling -fuse-ld=lld -Wl,-q deep.c -o app
        llvm-bolt app -instrument -instrumentation-file=$PWD/app.fdata -o counting; ./counting";
    folder.shell(build).succeeds();
    folder.write("first.prof", folder.pgo("--binary app --profile app.fdata").0);
    assert!(folder.pgo("--binary app --profile first.prof").0.contains("f299:"));
}
