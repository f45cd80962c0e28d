//! Stripped binaries and their separate debug files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::binary::{Binary, OpenOptions, debug_file};

use super::{built, ids, open, refusal};
use crate::support::{Expect, profmatch, repo};

fn place(fixture: &str, path: PathBuf) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::copy(built(fixture), &path).unwrap();
    path
}

fn searching(folder: &Path) -> OpenOptions {
    OpenOptions { debug_dirs: vec![folder.join("missing"), folder.join("symbols")], ..OpenOptions::default() }
}

fn everything(binary: &Binary) -> Vec<String> {
    let facts = |id| (binary.function(id), binary.cfg(id), binary.lines(id), binary.source_file(id), binary.parent(id));
    ids(binary).map(|id| format!("{:?}", facts(id))).collect()
}

#[test]
fn with_its_debug_file_a_stripped_binary_reads_like_the_original() {
    let original = open("throws-gcc");
    let build_id = original.build_id().unwrap();
    let by_id = format!("symbols/.build-id/{}/{}.debug", &build_id[..2], &build_id[2..]);
    let from_debuginfod = format!("symbols/{build_id}/debuginfo");
    for location in
        ["bin/stripped.debug", "bin/.debug/stripped.debug", "symbols/stripped.debug", &by_id, &from_debuginfod]
    {
        let folder = tempfile::tempdir().unwrap();
        let stripped = place("stripped", folder.path().join("bin/service"));
        let debug = place("stripped.debug", folder.path().join(location));
        let options = searching(folder.path());
        assert_eq!(everything(&Binary::open(&stripped, &options).unwrap()), everything(&original), "{location}");
        assert_eq!(debug_file(&stripped, &options).unwrap().canonicalize().unwrap(), debug.canonicalize().unwrap());
    }
}

#[test]
fn another_builds_debug_file_is_refused_unless_the_right_one_is_found_too() {
    let folder = tempfile::tempdir().unwrap();
    let stripped = place("stripped", folder.path().join("service"));
    place("throws-clang", folder.path().join("stripped.debug"));
    let problem = refusal(Binary::open(&stripped, &searching(folder.path())));
    assert_eq!(problem.code, "wrong_debug_file");
    assert!(problem.input.unwrap().ends_with("stripped.debug"));

    place("stripped.debug", folder.path().join("symbols/stripped.debug"));
    assert!(!Binary::open(&stripped, &searching(folder.path())).unwrap().is_stripped());
}

#[test]
fn without_a_build_id_the_checksum_decides() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(built("stripped")).unwrap();
    let owner = bytes.windows(4).position(|window| window == b"GNU\0").unwrap();
    bytes[owner] = b'X';
    let stripped = folder.path().join("service");
    fs::write(&stripped, bytes).unwrap();
    let debug = place("stripped.debug", folder.path().join("stripped.debug"));
    let binary = Binary::open(&stripped, &OpenOptions::default()).unwrap();
    assert!(binary.build_id().is_none() && !binary.is_stripped());

    drop(binary);
    fs::write(&debug, [fs::read(&debug).unwrap(), vec![0]].concat()).unwrap();
    assert_eq!(refusal(Binary::open(&stripped, &OpenOptions::default())).code, "wrong_debug_file");
}

#[test]
fn without_a_debug_file_functions_come_from_unwind_data() {
    let folder = tempfile::tempdir().unwrap();
    let stripped = Binary::open(&place("stripped", folder.path().join("service")), &OpenOptions::default()).unwrap();
    let original = open("throws-gcc");
    assert!(stripped.is_stripped());
    for id in ids(&original).filter(|&id| !original.function(id).is_plt_stub) {
        assert_eq!(stripped.function(id).name, format!("__BOLT_FDE_FUNCat{:x}", original.function(id).address));
        assert_eq!(stripped.cfg(id).unwrap().hash, original.cfg(id).unwrap().hash);
    }
}

#[test]
fn nothing_is_made_for_a_stripped_binary() {
    let folder = tempfile::tempdir().unwrap();
    let (stripped, output) = (place("stripped", folder.path().join("service")), folder.path().join("out"));
    let [profile, old] = ["old.yaml", "old"].map(|name| repo("tests/fixtures/propeller").join(name));
    for arguments in [
        &["repair", "--profile"][..],
        &["merge", "--profile"],
        &["order", "--profile"],
        &["order", "--stale-order"],
        &["clusters", "build", "--profile"],
        &["clusters", "repair", "--clusters"],
    ] {
        let mut command = profmatch();
        command.args(arguments).arg(&profile).arg("--old-binary").arg(&old).arg("--binary").arg(&stripped);
        assert!(command.arg("--output").arg(&output).fails().contains("is stripped"), "{arguments:?}");
        assert!(!output.exists());
    }
}

#[test]
#[ignore = "needs cc, binutils and xz"]
fn mini_debug_info_and_the_loaders_symbols_name_all_functions() {
    let folder = tempfile::tempdir().unwrap();
    let source = "static int hidden(int x) { return x + 1; } int exported(int x) { return hidden(x); }";
    fs::write(folder.path().join("a.c"), source).unwrap();
    let script = "cc -shared -fPIC a.c -o a.so && objcopy --only-keep-debug a.so mini && objcopy -S -K hidden mini && xz mini \
        && strip a.so && objcopy --add-section .gnu_debugdata=mini.xz a.so";
    Command::new("sh").current_dir(&folder).args(["-c", script]).succeeds();
    let binary = Binary::open(&folder.path().join("a.so"), &OpenOptions::default()).unwrap();
    assert!(binary.find("hidden/1").is_some() && binary.find("exported").is_some());
    assert_eq!(binary.require_symbols().unwrap_err().code, "stripped_binary");
}
