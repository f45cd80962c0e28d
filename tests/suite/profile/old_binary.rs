use profmatch::profile::Hashes;

use super::*;

fn without_build_id(yaml: &str) -> String {
    yaml.lines().filter(|line| !line.contains("binary-build-id")).map(|line| format!("{line}\n")).collect()
}

#[test]
fn another_build_is_refused_in_every_format() {
    for target in ["stackvm", "router", "wordfreq"] {
        let (build, other) = (format!("{target}/old"), demo_binary(&format!("{target}/new")));
        let yaml = demo_text(&build, "profile.yaml");
        let std_hash = without_build_id(&yaml).replace("xxh3", "std-hash");
        for text in [demo_text(&build, "profile.fdata"), without_build_id(&yaml), std_hash, yaml] {
            assert_eq!(load(&[text], recorded_on(&other)).unwrap_err().code, "wrong_old_binary");
        }
    }
}

#[test]
fn hashes_that_we_cannot_compute_are_replaced() {
    let (binary, text) = (demo_binary("router/old"), demo_text("router/old", "profile.yaml"));
    let expected = load(&[&text], recorded_on(&binary)).unwrap().profile;
    let mut scrambled = expected.clone();
    scrambled.header.hashes = Hashes::Std;
    for function in &mut scrambled.functions {
        function.hash = 1;
        function.blocks.iter_mut().for_each(|block| block.hash.0 = 0);
    }
    assert_eq!(load(&[saved(&scrambled, &binary, "old.yaml")], recorded_on(&binary)).unwrap().profile, expected);
}

#[test]
fn a_depth_first_profile_is_put_in_layout_order() {
    let binary = demo_binary("stackvm/old");
    let depth_first =
        profile::load(&[repo("tests/fixtures/profile/stackvm-dfs.yaml")], recorded_on(&binary)).unwrap().profile;
    assert_eq!(depth_first, load(&[demo_text("stackvm/old", "profile.yaml")], recorded_on(&binary)).unwrap().profile);
}

#[test]
fn one_function_that_does_not_fit_keeps_its_counts_and_loses_its_hash() {
    let (binary, text) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.yaml"));
    let loaded = load(&[text.replace("table_get", "table_gone")], recorded_on(&binary)).unwrap();
    assert_eq!(function(&loaded.profile, "table_gone").hash, 0);
    assert_eq!(loaded.profile.weight(), load(&[text], only_new(&binary)).unwrap().profile.weight());
    assert!(loaded.warnings[0].cause.contains("`table_gone`"));
}

#[test]
fn perf2bolts_entry_for_a_static_programs_stubs_fits() {
    let (binary, text) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.yaml"));
    let stubs = "  - { name: __BOLT_PSEUDO_.iplt, fid: 900, hash: 0, exec: 0, nblocks: 0 }\n...";
    assert_eq!(load(&[text.replace("...", stubs)], recorded_on(&binary)).unwrap().warnings, []);
}
