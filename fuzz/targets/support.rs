//! What the fuzz targets share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use profmatch::binary::{Binary, OpenOptions};
use profmatch::profile::{self, Builds, Profile, yaml};
use profmatch::stacks::{self, Labels, Options};
use profmatch::support::Problem;
use tempfile::NamedTempFile;

/// Runs parallel work on the fuzzer's own thread, so that an input's coverage is repeatable.
pub fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn open(path: &str) -> Binary {
    Binary::open(&repo(path), &OpenOptions::default()).unwrap()
}

pub fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

/// The value, or else nothing, once the refusal is seen to name a file.
pub fn accepted<T>(result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
    let check = |error: anyhow::Error| {
        assert!(error.downcast_ref::<Problem>().is_some_and(|problem| problem.input.is_some()), "{error:#}");
    };
    result.map_err(|error| check(error.into())).ok()
}

/// Loads a profile of any format, with `binary` as the profiled build and as a later one.
pub fn load(path: &Path, binary: &Binary) {
    for old in [Some(binary), None] {
        let Some(loaded) = accepted(profile::load(&[path.into()], Builds { new: binary, old, bolted: None })) else {
            continue;
        };
        check_indices(&loaded.profile);
        yaml::write(&loaded.profile, None, &mut io::sink()).unwrap();
    }
}

/// Reads what perf recorded, in either form, as a profile and as stacks.
pub fn read_recording(bytes: &[u8]) {
    static BINARY: LazyLock<Binary> = LazyLock::new(|| open("tests/fixtures/stacks/tails"));
    let file = file_of(bytes);
    load(file.path(), &BINARY);
    let options = Options { keep_order: true, ..Options::default() };
    let Some(stacks) = accepted(stacks::recover(&BINARY, file.path(), &options)) else { return };
    assert!(stacks.stacks.iter().all(|stack| !stack.frames.is_empty() && stack.count <= stacks.sample_count()));
    stacks::write_folded(&stacks, &Labels::new(&stacks, &BINARY, true), &mut io::sink()).unwrap();
    stacks::write_samples(&stacks, &BINARY, &mut io::sink()).unwrap();
}

/// What a repair relies on.
fn check_indices(profile: &Profile) {
    for function in &profile.functions {
        let targets = function.blocks.iter().flat_map(|block| &block.successors).map(|edge| edge.target);
        let limit = function.block_count.max(function.blocks.len() as u32);
        assert!(function.id > 0 && function.blocks.is_sorted_by(|one, next| one.index < next.index));
        assert!(function.blocks.iter().map(|block| block.index).chain(targets).all(|index| index < limit));
    }
}
