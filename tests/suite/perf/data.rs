//! perf.data in the forms that `perf record` writes.

use profmatch::profile::{Kind, recorded_build_id};
use profmatch::stacks::Options;

use super::recording::{Recording, record};
use crate::profile::{load, recorded_on};
use crate::stacks::program::{BASE, Program};
use crate::support::repo;

pub const SAMPLES: [&str; 3] = [
    "libc main:3 leaf:2 | main:3>diamond diamond>left left>join join>leaf leaf:3>leaf:2",
    "main:7 middle:3 | middle:2>chain_b chain_b>leaf leaf:3>leaf:2 leaf:5>middle:3",
    "main:2 leaf:3 | main:2>chain_a chain_a>chain_b chain_b>leaf",
];

#[test]
fn every_form_gives_the_profile_and_the_stacks_of_its_text() {
    let program = Program::open();
    let text = program.text(&SAMPLES);
    let expected = (load(&[&text], recorded_on(&program.binary)).unwrap().profile, program.names(&text, None));
    for (has_counters, branch_types, compression) in
        [(false, 9, None), (true, 9, Some(false)), (false, 9 | 1 << 17, Some(true))]
    {
        let mut recording = Recording::new(&program);
        (recording.has_counters, recording.branch_types) = (has_counters, branch_types);
        recording.run(&SAMPLES).end_round();
        if let Some(states_sizes) = compression {
            recording.compress(states_sizes);
        }
        for bytes in [recording.file(), recording.pipe(), zstd::encode_all(&recording.file()[..], 1).unwrap()] {
            let profile = load(&[&bytes], recorded_on(&program.binary)).unwrap().profile;
            assert_eq!((profile, program.names(&bytes, None)), expected);
        }
    }
}

#[test]
fn processes_inherit_mappings_at_a_fork_and_lose_them_at_an_exec() {
    let (program, sample) = (Program::open(), "main:7 middle:2");
    let mut recording = Recording::new(&program);
    recording.run(&[sample]).fork(7, 8).fork(7, 9).exec(9).map(9, BASE, "/bin/other");
    recording
        .map(8, BASE + 0x10_0000, "/lib/late.so")
        .sample(8, BASE, sample)
        .sample(9, BASE, sample)
        .sample(7, BASE, sample);
    assert_eq!(program.names(recording.file(), None), ["main middle", "main middle", "[external]", "main middle"]);
    assert_eq!(program.recover(recording.file(), &Options::default()).unwrap().warnings, []);
}

#[test]
fn records_are_put_in_order_of_time_across_rounds() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    // One processor's buffer, larger than a round is cut to, and only then the one that saw the program start.
    recording.time = 2000;
    recording.sample(7, BASE, "main:7 middle:2");
    recording.records = recording.records.repeat(30_000);
    recording.end_round().time = 1000;
    recording.run(&["main:6 leaf:2"]).end_round();
    let names = program.names(recording.file(), None);
    assert_eq!((names.len(), &*names[0]), (30_001, "main leaf"));
    assert!(names[1..].iter().all(|stack| stack == "main middle"));
}

#[test]
fn a_build_id_counts_for_more_than_a_file_name() {
    let program = Program::open();
    let hex = program.binary.build_id().unwrap();
    let ours = Vec::from_iter((0..20).map(|byte| u8::from_str_radix(&hex[2 * byte..][..2], 16).unwrap()));
    let bolted = [&ours[..19], &[ours[19] ^ 1]].concat();
    let outcome = |path, id| {
        let mut recording = Recording::new(&program);
        recording.listed = Some((path, id));
        let bytes = recording.map(7, BASE, path).sample(7, BASE, SAMPLES[0]).file();
        load(&[bytes], recorded_on(&program.binary)).err().map(|problem| problem.cause).unwrap_or_default()
    };
    let mut recording = Recording::new(&program);
    recording.listed = Some(("/opt/app/tails", ours.clone()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, recording.run(&SAMPLES).file()).unwrap();
    assert_eq!(["tails", "other"].map(|name| recorded_build_id(file.path(), name)), [Some(hex), None]);
    assert_eq!(outcome("/srv/renamed", ours), "");
    assert!(outcome("/srv/tails", vec![1; 20]).contains("another build id"));
    assert!(outcome("/srv/tails", bolted).contains("BOLT's output"));
}

#[test]
fn two_events_are_never_summed_but_two_kinds_of_core_are() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    (recording.events, recording.branch_types) = (vec!["cache-misses", "cpu_core/cycles/P", "cpu_atom/cycles/P"], 0);
    recording.run(&["leaf:2"; 5]).event = 1;
    recording.sample(7, BASE, "leaf:2").event = 2;
    recording.sample(7, BASE, "leaf:2");
    for bytes in [recording.file(), recording.pipe()] {
        let loaded = load(&[bytes], recorded_on(&program.binary)).unwrap();
        assert_eq!((loaded.profile.weight(), &*loaded.profile.header.events), (2, "cycles"));
        assert!(loaded.warnings[0].cause.contains("`cache-misses` left out"));
    }
}

#[test]
fn a_branch_on_the_wrong_path_never_ran() {
    let program = Program::open();
    let speculated = SAMPLES[2].replace("chain_a>", "main:7>middle@1000002 chain_a>");
    let [with, without] = [&speculated, SAMPLES[2]].map(|sample| Recording::new(&program).run(&[sample]).file());
    let profile = |bytes| load(&[bytes], recorded_on(&program.binary)).unwrap().profile;
    assert_eq!(profile(with), profile(without));
}

#[test]
fn a_branch_stack_of_open_calls_is_a_stack_and_no_history() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    recording.branch_types = 1 | 1 << 11;
    let bytes = recording.run(&["leaf:0 | main:7>middle middle:2>chain_b"]).file();
    assert_eq!(program.names(&bytes, None), ["main middle chain_b leaf"]);
    assert_eq!(load(&[bytes], recorded_on(&program.binary)).unwrap().profile.header.kind, Kind::Samples);
}

#[test]
fn a_trace_that_only_perf_decodes_is_refused_with_the_command() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    recording.records = record(70, 0, &[4, 0, 0, 0, 0, 0, 0, 0]);
    let problem = load(&[recording.run(&SAMPLES).file()], recorded_on(&program.binary)).unwrap_err();
    assert!(problem.cause.contains("SPE") && problem.remedy.contains("perf script --show-mmap-events --itrace=bl"));
}

#[test]
fn a_cut_is_an_error_and_no_damage_a_panic() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    let (file, pipe) = (recording.run(&SAMPLES).file(), recording.pipe());
    let compressed = recording.compress(true).file();
    let read = |bytes: &[u8]| program.recover(bytes, &Options::default());
    for length in (8..file.len()).step_by(7) {
        assert!(read(&file[..length]).is_err(), "{length}");
    }
    assert_eq!(read(&pipe[..pipe.len() - 9]).unwrap_err().code, "truncated_profile");
    for whole in [file, pipe, compressed] {
        for (at, byte) in (8..whole.len()).step_by(3).flat_map(|at| [(at, 0), (at, 0xFF)]) {
            let mut bytes = whole.clone();
            bytes[at] = byte;
            assert!(read(&bytes).map_or_else(|problem| problem.input.is_some(), |stacks| stacks.sample_count() <= 3));
        }
    }
}

#[test]
fn the_fuzzers_seeds_are_these_recordings() {
    let program = Program::open();
    let mut recording = Recording::new(&program);
    (recording.events, recording.has_counters) = (vec!["cycles", "branches"], true);
    recording.listed = Some(("/lib/other.so", vec![1; 20]));
    recording.run(&SAMPLES).fork(7, 8).end_round();
    let (file, pipe) = (recording.file(), recording.pipe());
    for (name, bytes) in [("file", file), ("pipe", pipe)] {
        let path = repo("tests/fixtures/perf").join(name).with_extension("data");
        if std::env::var_os("PROFMATCH_REWRITE_FIXTURES").is_some() {
            std::fs::write(&path, &bytes).unwrap();
        }
        assert!(std::fs::read(path).unwrap() == bytes && program.names(&bytes, None).len() == 3, "{name}");
    }
}
