//! One profile in many files, and profiles from pipes.

use std::io::Write;
use std::process::Stdio;

use super::*;
use crate::support::profmatch;

#[test]
fn one_file_in_a_hundred_may_be_bad_and_all_bad_ones_are_named() {
    let binary = demo_binary("stackvm/old");
    let good = "0 [unknown] 0 1 main 0 0 1\n";
    let mut files = vec![good; 300];
    (files[0], files[17], files[299]) = ("", "1 main 0 1 ma", "T 1 2\n");
    let loaded = load(&files, recorded_on(&binary)).unwrap();
    let names = loaded.warnings.iter().map(|warning| warning.input.as_ref().unwrap().rsplit('/').next().unwrap());
    assert_eq!((loaded.profile.weight(), Vec::from_iter(names)), (297, vec!["0", "17", "299"]));

    files[200] = "hello\n";
    let problem = load(&files, recorded_on(&binary)).unwrap_err().to_string();
    assert!(["/0:", "/17", "/200", "/299", "4 of the 300"].iter().all(|part| problem.contains(part)), "{problem}");
    assert_eq!(load(&files[..99], recorded_on(&binary)).unwrap_err().code, "empty_profile");
}

#[test]
fn many_files_that_share_lines_sum_as_one_file_of_all_their_lines() {
    let (binary, text) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.fdata"));
    let file = |seed: usize| {
        let kept = text.lines().enumerate().filter(|(row, _)| (row * 7 + seed) % 5 > 1);
        let mut lines: Vec<_> =
            kept.map(|(_, line)| format!("{line}{seed}{}\n", if seed == 9 { "\r" } else { "" })).collect();
        lines.rotate_left(seed);
        lines.concat()
    };
    let files: Vec<_> = (0..20).map(file).collect();
    let many = load(&files.iter().map(String::as_str).collect::<Vec<_>>(), recorded_on(&binary)).unwrap();
    assert_eq!(many.profile, load(&[files.concat().as_str()], recorded_on(&binary)).unwrap().profile);
}

#[test]
fn a_file_that_is_named_twice_counts_once() {
    let (binary, path) = (demo_binary("stackvm/old"), demo("stackvm/old", "profile.fdata"));
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let weight = |paths: &[PathBuf]| profile::load(paths, recorded_on(&binary)).unwrap().profile.weight();
    assert_eq!(weight(&[path.clone(), link, demo("stackvm/new/../old", "profile.fdata")]), weight(&[path]));
}

#[test]
fn standard_input_gives_what_a_file_does() {
    let repair = |profile: &Path, input: &[u8]| {
        let mut command = profmatch();
        command.args(["repair", "--output", "-", "--binary"]).arg(demo("stackvm/new", "binary"));
        command.arg("--profile").arg(profile).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    for file in ["profile.yaml", "profile.fdata"] {
        let (expected, text) = (repair(&demo("stackvm/old", file), b""), demo_text("stackvm/old", file));
        assert!(expected.contains("name:            main"));
        assert_eq!(repair("-".as_ref(), text.as_bytes()), expected);
        assert_eq!(repair("/dev/stdin".as_ref(), &zstd::encode_all(text.as_bytes(), 1).unwrap()), expected);
    }
}
