//! Which llvm-bolt wrote a profile, and which is to read the repair.

use std::process::Command;

use profmatch::repair::{Inputs, ProfileFiles};

use super::*;
use crate::support::Expect;

fn inputs(binary: &Path, profile: &str, old: Option<PathBuf>, bolt_version: Option<u32>) -> Inputs {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, profile).unwrap();
    let files = ProfileFiles { profiles: vec![file.path().into()], old_binary: old, ..ProfileFiles::default() };
    Inputs::open(binary, &[files], &OpenOptions { bolt_version, ..OpenOptions::default() }).unwrap()
}

/// A profile with every block, from the hashes that this release of llvm-bolt was recorded to give.
fn as_recorded(fixture: &str, release: u32) -> (PathBuf, String) {
    let fixtures = repo("tests/suite/binary/fixtures");
    let answers = std::fs::read_to_string(fixtures.join(format!("answers/{fixture}.{release}.tsv"))).unwrap();
    let mut text = "---\nheader:\n  profile-version: 1\n  binary-name: a\n  profile-flags: [ lbr ]\n".to_owned();
    text += "  dfs-order: false\n  hash-func: xxh3\nfunctions:\n";
    for (line, id) in answers.lines().zip(1..) {
        let columns = Vec::from_iter(line.split('\t'));
        let (name, hash) = (columns[0].split('|').next().unwrap(), columns[2]);
        let blocks = Vec::from_iter(columns[5].split(' ').zip(0..).map(|(block, index)| {
            let (hash, instructions) = block.split_once('/').unwrap();
            format!("{{ bid: {index}, insns: {instructions}, hash: {hash} }}")
        }));
        let (count, blocks, external) = (blocks.len(), blocks.join(", "), u32::from(release >= 21));
        text += &format!("- {{ name: '{name}', fid: {id}, hash: {hash}, exec: 9, extern: {external}, ");
        text += &format!("nblocks: {count}, blocks: [ {blocks} ] }}\n");
    }
    (fixtures.join("built").join(fixture), text)
}

#[test]
fn the_release_that_is_detected_hashes_as_the_one_that_wrote_the_profile() {
    for (fixture, release) in
        ["x86-pie", "arm"].into_iter().flat_map(|it| [18, 19, 21, 22, 23].map(|release| (it, release)))
    {
        let (binary, text) = as_recorded(fixture, release);
        let inputs = inputs(&binary, &text, None, None);
        let detected = inputs.bolt_version.unwrap();
        assert!(inputs.assumed_release.is_none() && (detected >= 21) == (release >= 21), "{release}: {detected}");
        for function in &inputs.sources[0].loaded.profile.functions {
            let cfg = inputs.binary.cfg(inputs.binary.find(&function.name).unwrap()).unwrap();
            assert_eq!(cfg.hash, function.hash, "`{}` of {fixture}: {release} taken for {detected}", function.name);
        }
    }
}

#[test]
fn a_release_is_never_assumed_or_overruled_in_silence() {
    let (binary, yaml) = (demo("router/old", "binary"), demo_text("router/old", "profile.yaml"));
    for text in [demo_text("router/old", "profile.fdata"), yaml.replace("xxh3", "std-hash")] {
        assert_eq!(inputs(&binary, &text, None, None).assumed_release.unwrap().code, "assumed_bolt_release");
        assert!(inputs(&binary, &text, None, Some(19)).assumed_release.is_none());
    }
    let (binary, text) = as_recorded("arm", 21);
    let warnings = |release| inputs(&binary, &text, None, Some(release)).sources.remove(0).loaded.warnings;
    assert_eq!((&*warnings(22)[0].code, warnings(21).len()), ("other_bolt_release", 0));
}

#[test]
fn other_code_of_the_same_shape_is_no_unknown_release_unless_it_is_the_profiled_build() {
    // As a new compiler might leave them: every block in its place, and other instructions in it.
    let rehash = |line: &str| match line.split_once("hash:            0x") {
        Some((indent, hash)) if indent.len() == 4 || hash.len() > 13 => {
            format!("{indent}hash: {:#x}\n", u64::from_str_radix(hash.trim(), 16).unwrap() ^ 1 << 40)
        }
        _ => line.to_owned(),
    };
    let text: String = demo_text("router/old", "profile.yaml").split_inclusive('\n').map(rehash).collect();
    let refusal = |old| {
        let repair = inputs(&demo("router/new", "binary"), &text, old, None).repair(&Default::default());
        repair.err().map(|error| error.downcast::<Problem>().unwrap().code)
    };
    assert_eq!(refusal(None), None);
    assert_eq!(refusal(Some(demo("router/old", "binary"))).unwrap(), "unknown_bolt_release");
}

#[test]
fn a_profile_of_this_very_build_is_restated_whatever_its_hashes() {
    let binary = demo("stackvm/old", "binary");
    let text =
        std::fs::read_to_string(repo("tests/fixtures/profile/stackvm-dfs.yaml")).unwrap().replace("xxh3", "std-hash");
    let profile = |text: &str, old| inputs(&binary, text, old, None).sources.remove(0).loaded.profile;
    assert_eq!(profile(&text, None), profile(&text, Some(binary.clone())));
    // A build id that every build shares.
    assert!(profile(&text.replacen("nblocks:         ", "nblocks:         1", 1), None).header.dfs_order);
}

#[test]
#[ignore = "needs llvm-bolt-19"]
fn a_profile_from_llvm_bolt_19_is_repaired_for_it() {
    let written = tempfile::NamedTempFile::new().unwrap();
    let mut bolt = Command::new("llvm-bolt-19");
    bolt.arg(demo("stackvm/old", "binary")).arg("-data").arg(demo("stackvm/old", "profile.fdata"));
    bolt.arg("-w").arg(written.path()).args(["-o", "/dev/null"]).succeeds();
    let text = std::fs::read_to_string(&written).unwrap();
    assert_eq!(inputs(&demo("stackvm/new", "binary"), &text, None, None).bolt_version, Some(19));
}
