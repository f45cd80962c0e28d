use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use profmatch::binary::{Binary, OpenOptions};

use super::{Scratch, fixture};
use crate::support::{Expect, profmatch, repo};

fn clang(folder: &Path) -> Command {
    let mut clang = Command::new("clang-22");
    clang.current_dir(folder).args([
        "-O2",
        "-g1",
        "-ffunction-sections",
        "-fbasic-block-address-map",
        "-fno-crash-diagnostics",
    ]);
    clang
}

fn link(folder: &Path, arguments: &[&str], output: &Path) -> Command {
    let mut clang = clang(folder);
    clang.args(["-fuse-ld=lld", "-Wl,-q"]).args(arguments).arg("-o").arg(output);
    clang
}

/// The number after `mark` in a failed command's messages.
fn failing_line(output: &Output, mark: &str) -> Option<u32> {
    let messages = String::from_utf8_lossy(&output.stderr);
    let number = || messages.split_once(mark)?.1.split(':').next()?.parse().ok();
    (!output.status.success()).then(|| number().unwrap_or_else(|| panic!("no line in {messages}")))
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn every_worked_case_is_accepted_or_refused_at_the_same_line() {
    let (samples, scratch) = (repo("tests/fixtures/propeller/cases"), Scratch::with(&[]));
    let table = fs::read_to_string(samples.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> =
        table.lines().filter(|line| !line.starts_with('#')).skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() >= 12);
    for row in rows {
        let (file, source, message, binary) = (row[0], row[1], row[5], scratch.path(row[1]));
        if !binary.exists() {
            link(&samples, &[source], &binary).succeeds();
        }
        let ours = profmatch()
            .current_dir(&samples)
            .args(["clusters", "check", file, "--binary"])
            .arg(binary)
            .output()
            .unwrap();
        let messages = String::from_utf8_lossy(&ours.stderr);
        match message.split_once(" at line ") {
            Some((_, rest)) => {
                assert!(ours.status.code() == Some(1) && messages.contains(&format!("{file}:{rest}")), "{messages}")
            }
            None => assert!(
                ours.status.success() && messages.contains("not a successor") == message.contains("not a successor")
            ),
        }
    }
}

#[test]
#[ignore = "needs clang-22"]
fn generated_files_are_accepted_and_refused_as_clang_does() {
    let sound_1 = [
        "f tally",
        "f weigh",
        "m tally.c",
        "m other.c",
        "f gone tally_x",
        "c 0 1",
        "c 2",
        "c5 6.1",
        "p 0 1 2",
        "g 0:1,1:1  2:0",
        "h 0:aF",
        "t 0,0 x",
        "",
        "# c",
        "@",
    ];
    let sound_0 = ["!tally", "!weigh M=tally.c", "!gone/weigh", "!weigh M=x y", "!!0 1", "!!2", "", "#", "@"];
    let damage = [" ", "\t", ".", ":", ",", "+", "0", "v", "!", "M=", "/", "#", "\r", "99999999999999999999"];
    let scratch = Scratch::with(&[]);
    let mut seed = 7u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let (rounds, mut refused) = (std::env::var("PROFMATCH_ROUNDS").map_or(120, |rounds| rounds.parse().unwrap()), 0);
    for round in 0..rounds {
        let (start, lines) = if round % 4 == 0 { ("!weigh\n", &sound_0[..]) } else { ("v1\nf weigh\n", &sound_1[..]) };
        let mut text = (0..below(6)).fold(start.to_owned(), |text, _| text + lines[below(lines.len())] + "\n");
        if below(3) > 0 {
            text.insert_str(below(text.len()), damage[below(damage.len())]);
        }
        fs::write(scratch.path("cc"), &text).unwrap();
        let list = format!("-fbasic-block-sections=list={}", scratch.path("cc").display());
        let theirs = clang(&fixture("")).args(["-c", "tally.c", "-o", "/dev/null", &list]).output().unwrap();
        let ours = scratch.clusters(&["check", "cc", "--binary"]).arg(fixture("old")).output().unwrap();
        assert_eq!(failing_line(&ours, "error: cc:"), failing_line(&theirs, " at line "), "{text:?}");
        refused += usize::from(!ours.status.success());
    }
    assert!((rounds / 5..rounds * 4 / 5).contains(&refused), "{refused}");
}

/// Builds with the scratch folder's clusters and order, without a warning, and returns the program's output.
fn output_with(scratch: &Scratch, sources: (&Path, &[&str]), clusters: &str, order: &str) -> String {
    let binary: PathBuf = scratch.path("optimised");
    let mut clang = link(sources.0, sources.1, &binary);
    clang.arg(format!("-fbasic-block-sections=list={}", scratch.path(clusters).display()));
    let messages =
        clang.arg(format!("-Wl,--symbol-ordering-file={}", scratch.path(order).display())).exits_with(0).stderr;
    assert_eq!(String::from_utf8_lossy(&messages), "");
    Command::new(binary).succeeds()
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn repaired_clones_and_pieces_compile_and_link_without_a_warning() {
    let scratch = Scratch::with(&[("cc", &fs::read_to_string(fixture("old.clusters")).unwrap())]);
    scratch.repair(&fixture("old"), &fixture("new")).succeeds();
    assert!(scratch.text("ld2").contains("scan.__part.1\n"));
    let output = output_with(&scratch, (&fixture(""), &["-DNEW", "scan.c", "tally.c"]), "cc2", "ld2");
    assert_eq!(output, Command::new(fixture("new")).succeeds());
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_cpp_program_with_exceptions_goes_from_profile_to_clusters_to_its_next_version() {
    let (scratch, demo) = (Scratch::with(&[]), repo("datasets/demo/router"));
    let sources = ["--driver-mode=g++", "router.cpp"];
    ["old", "new"].iter().for_each(|build| drop(link(&demo.join(build), &sources, &scratch.path(build)).succeeds()));
    let expected = |build: &str| Command::new(scratch.path(build)).succeeds();
    scratch.build(&scratch.path("old"), &demo.join("old/profile.yaml"));
    assert_eq!(output_with(&scratch, (&demo.join("old"), &sources), "cc", "ld"), expected("old"));
    scratch.repair(&scratch.path("old"), &scratch.path("new")).succeeds();
    assert_eq!(output_with(&scratch, (&demo.join("new"), &sources), "cc2", "ld2"), expected("new"));
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn the_old_binary_may_have_its_cold_blocks_split_off() {
    let scratch = Scratch::with(&[("cc", "v1\nf scan\nc 0 1 5 8 3 4 2\n"), ("ld", "scan\nscan.cold\n")]);
    output_with(&scratch, (&fixture(""), &["scan.c", "tally.c"]), "cc", "ld");
    scratch.repair(&fixture("old"), &fixture("new")).succeeds();
    let repaired = || {
        let file = profmatch::propeller::ClusterFile::read(&scratch.path("cc2")).unwrap();
        (super::repair::scan_clusters(&file), ["audit", "settle_up"].map(|name| super::clusters_of(&file, name)))
    };
    let from_base_build = repaired();
    scratch.repair(&scratch.path("optimised"), &fixture("new")).succeeds();
    assert_eq!(repaired(), from_base_build);
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn inline_functions_and_variables_in_two_modules_link_without_a_warning() {
    let header = "extern volatile int sink; inline int start = sink + 1;
        [[gnu::noinline]] inline int twice(int x) { if (x > 1000) sink = sink * x; return 2 * x + start; }";
    let one = format!("{header} volatile int sink; int other(int); int main() {{ return twice(1) - other(1); }}");
    let scratch =
        Scratch::with(&[("one.cpp", &one), ("two.cpp", &format!("{header} int other(int x) {{ return twice(x); }}"))]);
    let (folder, sources) = (scratch.path(""), ["--driver-mode=g++", "-O1", "one.cpp", "two.cpp"]);
    link(&folder, &sources, &scratch.path("base")).succeeds();
    let entries = "0 [unknown] 0 1 __cxx_global_var_init/1 0 0 1\n0 [unknown] 0 1 main 0 0 1\n";
    let binary = Binary::open(&scratch.path("base"), &OpenOptions::default()).unwrap();
    let twice = binary.cfg(binary.find("_Z5twicei").unwrap()).unwrap();
    let (branch, exit) =
        (twice.instructions_in(&twice.blocks[0]).last().unwrap().offset, twice.blocks[twice.edges[0] as usize].offset);
    fs::write(scratch.path("profile"), format!("{entries}1 _Z5twicei {branch:x} 1 _Z5twicei {exit:x} 0 2000\n"))
        .unwrap();
    assert_eq!(
        scratch.build(&scratch.path("base"), &scratch.path("profile")).lookup(None).clusters("_Z5twicei").unwrap()[0]
            .len(),
        2
    );
    output_with(&scratch, (&folder, &sources), "cc", "ld");
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn namesakes_that_no_module_can_tell_apart_get_no_entry() {
    let (scratch, sources) = (Scratch::with(&[]), ["-g0", "scan.c", "tally.c"]);
    link(&fixture(""), &sources, &scratch.path("base")).succeeds();
    let file = scratch.build(&scratch.path("base"), &fixture("old.yaml"));
    assert_eq!(["scan", "weigh"].map(|name| file.lookup(None).is_hot(name)), [true, false]);
    output_with(&scratch, (&fixture(""), &sources), "cc", "ld");
}
