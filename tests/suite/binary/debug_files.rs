//! Stripped binaries and their separate debug files.

use std::fs;
use std::path::{Path, PathBuf};

use profmatch::binary::{Binary, OpenOptions, debug_file};

use super::{built, ids, open, refusal};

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
    for location in ["bin/stripped.debug", "bin/.debug/stripped.debug", "symbols/stripped.debug", &by_id] {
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
