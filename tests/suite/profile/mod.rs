mod addresses;
mod fdata;
mod many_files;
mod mutation;
mod names;
mod old_binary;
mod releases;
mod tools;
mod yaml;

use std::path::{Path, PathBuf};

use profmatch::binary::{Binary, OpenOptions};
use profmatch::profile::{self, Builds, FunctionProfile, Loaded, Profile};
use profmatch::support::Problem;

use crate::support::repo;

const DEMO_BUILDS: [&str; 6] =
    ["stackvm/old", "stackvm/new", "router/old", "router/new", "wordfreq/old", "wordfreq/new"];

fn demo(build: &str, file: &str) -> PathBuf {
    repo("datasets/demo").join(build).join(file)
}

fn demo_text(build: &str, file: &str) -> String {
    std::fs::read_to_string(demo(build, file)).unwrap()
}

pub fn open(path: &Path) -> Binary {
    Binary::open(path, &OpenOptions::default()).unwrap()
}

fn demo_binary(build: &str) -> Binary {
    open(&demo(build, "binary"))
}

pub fn recorded_on(binary: &Binary) -> Builds<'_> {
    Builds { new: binary, old: Some(binary), bolted: None }
}

fn only_new(binary: &Binary) -> Builds<'_> {
    Builds { new: binary, old: None, bolted: None }
}

/// Loads these contents as files named `0`, `1` and so on.
pub fn load(files: &[impl AsRef<[u8]>], builds: Builds) -> Result<Loaded, Problem> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..files.len()).map(|row| folder.path().join(row.to_string())).collect();
    paths.iter().zip(files).for_each(|(path, content)| std::fs::write(path, content).unwrap());
    profile::load(&paths, builds).map_err(|error| error.downcast().unwrap())
}

fn saved(profile: &Profile, binary: &Binary, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    profile::save(profile, binary, &folder.path().join(name), None).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

pub fn function<'a>(profile: &'a Profile, name: &str) -> &'a FunctionProfile {
    profile.functions.iter().find(|function| function.name == name).unwrap_or_else(|| panic!("no `{name}`"))
}

/// Compares the functions, whatever the order of an indirect call's targets and the ids of callees without a profile.
#[track_caller]
pub fn assert_same_counts(ours: &Profile, theirs: &Profile) {
    let comparable = |profile: &Profile| {
        let ids: std::collections::HashSet<_> = profile.functions.iter().map(|function| function.id).collect();
        let mut functions = profile.functions.clone();
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.calls.iter_mut().filter(|call| !ids.contains(&call.callee)).for_each(|call| call.callee = 0);
            block.calls.sort_by_key(|call| (call.offset, call.callee, call.count));
        }
        functions
    };
    let names = |profile: &Profile| Vec::from_iter(profile.functions.iter().map(|function| function.name.clone()));
    assert_eq!(names(ours), names(theirs));
    for (ours, theirs) in comparable(ours).iter().zip(comparable(theirs)) {
        for (our_block, their_block) in ours.blocks.iter().zip(&theirs.blocks) {
            assert_eq!(our_block, their_block, "in `{}`", ours.name);
        }
        assert_eq!(*ours, theirs);
    }
}
