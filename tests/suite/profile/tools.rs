//! Against the real tools.

use std::process::Command;

use super::*;
use crate::support::Expect;

/// The profile that llvm-bolt makes of this file, which it must take without calling anything stale.
fn through_bolt(release: u32, binary: &Binary, profile: &[u8]) -> Profile {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), profile).unwrap();
    let mut bolt = Command::new(format!("llvm-bolt-{release}"));
    bolt.current_dir(&folder).arg(binary.path()).args(["-data", "in", "-w", "out.yaml", "-o", "/dev/null"]);
    let output = bolt.exits_with(0);
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    // In fdata, llvm-bolt takes `[unknown]` for a function that it cannot find.
    let ignores_only_unknown = !profile.starts_with(b"---") && log.contains("profile for 1 objects was ignored");
    assert!(!log.contains("stale") && (ignores_only_unknown || !log.contains("was ignored")), "{log}");
    profile::load(&[folder.path().join("out.yaml")], recorded_on(binary)).unwrap().profile
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn llvm_bolt_reads_our_fdata_as_it_reads_our_yaml() {
    for build in DEMO_BUILDS {
        let binary = demo_binary(build);
        let profile = load(&[demo_text(build, "profile.yaml")], recorded_on(&binary)).unwrap().profile;
        for name in ["out.yaml", "out.fdata"] {
            assert_same_counts(&through_bolt(22, &binary, &saved(&profile, &binary, name)), &profile);
        }
    }
}

#[test]
#[ignore = "needs llvm-bolt-22"]
fn llvm_bolt_finds_functions_with_odd_names() {
    let binary = open(&repo("tests/fixtures/profile/odd_names"));
    let profile = load(&[fdata::odd_records()], recorded_on(&binary)).unwrap().profile;
    for name in ["out.yaml", "out.fdata"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, saved(&profile, &binary, name)).unwrap();
        let log = Command::new("llvm-bolt-22")
            .arg(binary.path())
            .arg("-data")
            .arg(file.path())
            .args(["-o", "/dev/null"])
            .succeeds();
        assert!(log.contains("4 out of 5 functions"), "{name}: {log}");
    }
}

#[test]
#[ignore = "needs llvm-bolt-19"]
fn llvm_bolt_19_takes_what_we_write_for_it() {
    let binary =
        Binary::open(&demo("stackvm/old", "binary"), &OpenOptions { bolt_version: Some(19), ..OpenOptions::default() })
            .unwrap();
    let profile = load(&[demo_text("stackvm/old", "profile.fdata")], recorded_on(&binary)).unwrap().profile;
    let mut text = Vec::new();
    profile::yaml::write(&profile, Some(19), &mut text).unwrap();
    assert_eq!(through_bolt(19, &binary, &text).weight(), profile.weight());
}

#[test]
#[ignore = "needs merge-fdata-22"]
fn the_wrapped_lines_of_merge_fdata_are_read() {
    let path = demo("router/old", "profile.yaml");
    let merged = Command::new("merge-fdata-22").arg(&path).succeeds();
    assert!(merged.contains(", \n"));
    let binary = demo_binary("router/old");
    let ours = load(&[merged], recorded_on(&binary)).unwrap().profile;
    assert_same_counts(&ours, &profile::load(&[path], recorded_on(&binary)).unwrap().profile);
}

#[test]
fn profiles_of_older_releases_and_typed_ones_parse() {
    let files = std::fs::read_dir(repo("tests/fixtures/profile/dialects")).unwrap().map(|entry| entry.unwrap().path());
    let profiles = Vec::from_iter(files);
    assert!(!profiles.is_empty());
    for path in profiles {
        profile::read(std::slice::from_ref(&path)).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// Each pair of neighbouring branch records as one line for `perf2bolt -pa`.
fn pre_aggregated(samples: &str) -> String {
    let mapping = Vec::from_iter(samples.lines().next().unwrap().split([' ', '[', '(']));
    let number = |hex: &str| u64::from_str_radix(hex.trim_start_matches("0x"), 16).unwrap();
    // lld puts code a page above its file offset, and GNU ld, which starts it on a page of its own, does not.
    let base = number(mapping[3]) - number(mapping[6]).max(0x1000);
    let address = |hex: &str| match number(hex).wrapping_sub(base) {
        ours if ours < 1 << 32 => format!("{ours:x}"),
        _ => "X:7f0000000000".to_owned(),
    };
    let mut counts = std::collections::BTreeMap::<_, u64>::new();
    for line in samples.lines().filter(|line| line.contains("/0x")) {
        let mut end = None;
        for record in line.split_whitespace().map(|record| Vec::from_iter(record.split('/').take(2).map(address))) {
            *counts.entry((record.join(" "), end.replace(record[0].clone()))).or_default() += 1;
        }
    }
    let line = |((branch, end), count)| match end {
        Some(end) => format!("T {branch} {end} {count}\n"),
        None => format!("B {branch} {count} 0\n"),
    };
    counts.into_iter().map(line).collect()
}

/// What perf2bolt makes of these samples, as fdata.
fn through_perf2bolt(binary: &Path, aggregated: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), aggregated).unwrap();
    Command::new("perf2bolt-22").current_dir(&folder).arg(binary).args(["-pa", "-p", "in", "-o", "out"]).succeeds();
    std::fs::read(folder.path().join("out")).unwrap()
}

#[test]
#[ignore = "needs llvm-bolt-22, perf2bolt-22 and cc"]
fn samples_of_bolts_output_give_stacks_and_the_profile_that_perf2bolt_makes() {
    let folder = tempfile::tempdir().unwrap();
    let [sampler, original, profile, bolted, samples] =
        ["sampler", "tails", "profile", "bolted", "samples"].map(|name| folder.path().join(name));
    let compile = |source, output: &Path| {
        Command::new("cc")
            .args(["-O2", "-fno-omit-frame-pointer", "-Wl,-q,--build-id", "-o"])
            .arg(output)
            .arg(repo(source))
            .succeeds()
    };
    compile("datasets/corpus/tools/branch-sampler.c", &sampler);
    compile("datasets/tails/tails.c", &original);
    let sample = |program: &Path| {
        // Stepped throughout, so that the samples do not depend on timing.
        let stepped = ["-t", "/dev/null", "-p", "100", "--"];
        Command::new(&sampler).arg("-o").arg(&samples).args(stepped).arg(program).arg("200").succeeds();
        pre_aggregated(&std::fs::read_to_string(&samples).unwrap())
    };
    std::fs::write(&profile, through_perf2bolt(&original, &sample(&original))).unwrap();
    let mut bolt = Command::new("llvm-bolt-22");
    bolt.arg(&original).arg("-data").arg(&profile).arg("-o").arg(&bolted);
    bolt.args(["-enable-bat", "-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions"]).succeeds();

    let (binary, theirs) = (open(&original), through_perf2bolt(&bolted, &sample(&bolted)));
    let ours = profile::load(std::slice::from_ref(&samples), Builds { bolted: Some(&bolted), ..recorded_on(&binary) });
    assert!(theirs.starts_with(b"boltedcollection"));
    let mut stacks = crate::support::profmatch();
    stacks
        .arg("stacks")
        .arg("--binary")
        .arg(&original)
        .arg("--bolted-binary")
        .arg(&bolted)
        .arg("--samples")
        .arg(&samples);
    assert!(stacks.succeeds().contains(";main;case_chain;chain_a;chain_b;chain_c;leaf_chain "));
    assert_same_counts(&ours.unwrap().profile, &load(&[theirs], recorded_on(&binary)).unwrap().profile);
    assert_eq!(
        profile::load(&[samples], recorded_on(&binary)).unwrap_err().downcast::<Problem>().unwrap().code,
        "no_mapping"
    );
}

#[test]
#[ignore = "needs perf2bolt-22 and llvm-bolt-22"]
fn branch_records_give_the_profile_that_perf2bolt_makes() {
    let case = repo("datasets/tails");
    let samples = zstd::decode_all(std::fs::File::open(case.join("samples.txt.zst")).unwrap()).unwrap();
    let aggregated = pre_aggregated(str::from_utf8(&samples).unwrap());
    let binary = open(&case.join("tails"));
    let theirs = through_bolt(22, &binary, &through_perf2bolt(binary.path(), &aggregated));
    for text in [samples, aggregated.into_bytes()] {
        assert_same_counts(&load(&[text], recorded_on(&binary)).unwrap().profile, &theirs);
    }
}
