use std::io::Write;

use profmatch::binary::BlockHash;
use profmatch::profile::{
    BlockProfile, Call, CallProbe, Edge, FunctionProfile, Hashes, Header, Kind, Profile, Unused, yaml,
};
use profmatch::support::Problem;
use proptest::prelude::*;

use super::{DEMO_BUILDS, demo_binary, demo_text, function, load, only_new};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub const SMALL: &str = "---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: '<unknown>'
  profile-flags:   [ lbr, memevent ]
  profile-origin:  branch profile reader
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            main
    fid:             1
    hash:            0xAB
    exec:            10
    extern:          2
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0x10000
        exec:            10
        calls:           [ { off: 0x5, fid: 2, disc: 1, cnt: 10, mis: 1, pp: 3, ppn: 1, ind: true } ]
        succ:            [ { bid: 2, cnt: 7, mis: 3 }, { bid: 1, cnt: 0 } ]
        probes:          [ {  }, { blk: [ 2, 3 ], ids: [ 1 ] } ]
      - bid:             2
        insns:           1
    inline_tree:     [ {  }, { g: 1, cs: 8 } ]
  - name:            'helper/1'
    fid:             2
    hash:            0xCD
    exec:            10
    nblocks:         1
pseudo_probe_desc: { gs: [ 11, 12 ], gh: [ 0, 1 ], hs: [ 5, 6 ] }
...
";

fn read(text: impl AsRef<[u8]>) -> Result<Profile, Problem> {
    yaml::read(text.as_ref()).map(|loaded| loaded.profile)
}

fn written(profile: &Profile, bolt_version: Option<u32>) -> Vec<u8> {
    let mut text = Vec::new();
    yaml::write(profile, bolt_version, &mut text).unwrap();
    text
}

#[test]
fn what_llvm_bolt_wrote_is_written_back_byte_for_byte() {
    for text in DEMO_BUILDS.map(|build| demo_text(build, "profile.yaml")).iter().map(String::as_str).chain([SMALL]) {
        assert_eq!(String::from_utf8(written(&read(text).unwrap(), None)).unwrap(), text);
        assert_eq!(read(text).unwrap(), yaml::read_generally(text.as_bytes()).unwrap().profile);
    }
}

#[test]
fn release_19_gets_only_the_keys_that_it_knows() {
    let text = String::from_utf8(written(&read(SMALL).unwrap(), Some(19))).unwrap();
    for key in ["extern", "probe", "inline_tree", "pp", "ind"] {
        assert!(!text.contains(&format!(" {key}:")) && !text.contains("probe"), "{key}");
    }
    assert_eq!(read(text).unwrap().weight(), 37);
}

#[test]
fn other_spellings_give_the_same_profile() {
    let json = serde_json::to_string(&serde_yaml::from_str::<serde_yaml::Value>(SMALL).unwrap()).unwrap();
    let (helper_first, main) =
        (SMALL.replace("      - bid:             2\n        insns:           1\n", ""), "    blocks:\n");
    for text in [
        SMALL.replace('\n', "\r\n"),
        SMALL.replace('\n', "  \n\n"),
        SMALL.replace("\n  - ", "\n# next\n  - ").replace("0xAB", "0xab # changed"),
        format!("# a comment\n{}", SMALL.trim_end()),
        SMALL.replace("---\n", ""),
        SMALL.replace("name:            ", "name: ").replace("...\n", ""),
        SMALL.replace(", cnt", ", \n                             cnt"),
        SMALL.replace("exec:            10", "exec:            012"),
        SMALL
            .replace("exec:            10\n    extern", "exec: &n 10\n    extern")
            .replace("exec:            10", "exec: *n"),
        SMALL.replace("'helper/1'", "\"helper\\x2F1(*2)\""),
        SMALL.replace(
            " { gs: [ 11, 12 ], gh: [ 0, 1 ], hs: [ 5, 6 ] }",
            "\n  gs: [ 0xB, 0xC ]\n  gh: [ 0, 1 ]\n  hs: [ 5, 6 ]",
        ),
        helper_first.replace(main, "    blocks:\n      - bid: 2\n        insns: 1\n"),
        json,
    ] {
        assert_eq!(read(&text), read(SMALL), "{text}");
    }
}

#[test]
fn a_silent_header_means_depth_first_order_and_std_hash() {
    let header = read(SMALL.replace("  dfs-order:       false\n  hash-func:       xxh3\n", "")).unwrap().header;
    assert_eq!((header.dfs_order, header.hashes), (true, Hashes::Std));
}

#[test]
fn the_marker_for_no_profile_counts_nothing() {
    let profile = read(SMALL.replace("exec:            10", "exec:            18446744073709551615")).unwrap();
    assert_eq!(profile.weight(), 17);
}

#[test]
fn id_zero_is_replaced_so_that_unknown_callees_stay_unknown() {
    let profile = read(SMALL.replace("fid:             2", "fid:             0")).unwrap();
    assert_eq!(function(&profile, "helper/1").id, 3);
}

#[test]
fn entries_of_one_name_are_summed() {
    let again = "  - name:            main(*2)\n    fid: 9\n    hash: 0xAB\n    exec: 5\n    nblocks: 3\npseudo";
    let profile = read(SMALL.replace("pseudo", again)).unwrap();
    assert_eq!((profile.functions.len(), function(&profile, "main").entries), (2, 15));
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, line, cause) in [
        ("cnt: 7", "cnt: seven", 24, "whole number"),
        ("cnt: 7", "cnt: -7", 24, "whole number"),
        ("cnt: 7", "cnt: 18446744073709551616", 24, "whole number"),
        ("        insns:           1\n", "", 26, "missing field `insns`"),
        ("    nblocks:         1\n", "    nblocks: 1\n    nblocks: 1\n", 29, "duplicate field"),
        ("    'helper/1'", "\r    'helper/1'", 31, "not a BOLT YAML profile"),
        ("[ lbr, memevent ]", "[ branches ]", 6, "unknown variant"),
    ] {
        let problem = read(SMALL.replace(from, to)).unwrap_err();
        assert_eq!((problem.line, problem.cause.contains(cause)), (Some(line), true), "{to}: {problem}");
    }
}

#[test]
fn an_inconsistent_function_is_dropped_with_its_line_and_its_weight() {
    let whole = read(SMALL).unwrap().weight();
    for (from, to, line, cause) in [
        ("{ bid: 1,", "{ bid: 3,", 24, "has 3 blocks but refers to block 3"),
        ("bid:             2", "bid:             8", 26, "refers to block 8"),
        ("bid:             2", "bid:             0", 19, "lists block 0 twice"),
        ("nblocks:         1", "nblocks:         4000000000", 33, "the limit is"),
        ("fid:             2", "fid:             1", 30, "same `fid`, 1, as `main`"),
    ] {
        let loaded = yaml::read(SMALL.replace(from, to).as_bytes()).unwrap();
        let ([warning], [(_, dropped)]) = (&loaded.warnings[..], &loaded.unplaced[..]) else { panic!("{loaded:?}") };
        assert_eq!((warning.line, warning.cause.contains(cause)), (Some(line), true), "{to}: {warning}");
        assert_eq!((loaded.profile.functions.len(), loaded.profile.weight() + dropped), (1, whole));
    }
    let all_bad = SMALL.replace("nblocks:         ", "nblocks:         400000000");
    assert_eq!(read(all_bad).unwrap_err().code, "malformed_profile");
}

#[test]
fn a_dropped_function_costs_its_callers_nothing() {
    let (binary, text) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.yaml"));
    let (before, rest) = text.split_at(text.find("name:            table_get").unwrap());
    let damaged = before.to_owned() + &rest.replacen("{ bid: ", "{ bid: 999", 1);
    let [mut whole, loaded] = [text, damaged].map(|text| load(&[text], super::recorded_on(&binary)).unwrap());
    let lost = function(&whole.profile, "table_get").clone();
    whole.profile.functions.retain(|function| *function != lost);
    assert_eq!(loaded.profile.functions, whole.profile.functions);
    assert_eq!(loaded.unplaced, [(lost.name.clone(), lost.weight(Kind::Branches))]);
}

#[test]
fn a_cut_anywhere_is_an_error() {
    let text = demo_text("stackvm/old", "profile.yaml");
    let line_ends = text.match_indices('\n').map(|(at, _)| at + 1).filter(|&end| end < text.len());
    for length in (1..text.len() - 2).step_by(53).chain(line_ends) {
        assert!(!read(&text[..length]).is_ok_and(|profile| profile.weight() > 0), "{length}");
    }
}

#[test]
fn functions_within_quotes_are_only_text() {
    let lookalike = "functions:\n  - name:  other\n    fid: 9\n    hash: 1\n    exec: 1\n    nblocks: 1\n";
    for quote in ['\'', '"'] {
        let profile = read(SMALL.replace("header:", &format!("note: {quote}\n{lookalike}{quote}\nheader:"))).unwrap();
        assert_eq!(profile.functions, read(SMALL).unwrap().functions);
    }
}

#[test]
fn nesting_and_aliases_are_limited() {
    let repeats = format!("a: &a [{}]\nb: [{}]\n", "1,".repeat(3000), "*a,".repeat(3000));
    let nested = ["[", "[ ']', ", "{ # }\n"].map(|level| format!("a: {}\n", level.repeat(100_000)));
    for extra in nested.into_iter().chain([repeats, "a: &a [1, *a]\n".into()]) {
        assert_eq!(read(SMALL.replace("header:", &(extra + "header:"))).unwrap_err().code, "profile_too_large");
    }
}

#[test]
fn files_are_summed_by_name_whatever_their_ids() {
    let renumbered =
        SMALL.replace("fid:             1", "fid:             7").replace("fid:             2", "fid:             1");
    let binary = demo_binary("stackvm/old");
    let sum = load(&[SMALL, &renumbered.replace("fid: 2,", "fid: 1,")], only_new(&binary)).unwrap().profile;
    let entry = &function(&sum, "main").blocks[0];
    assert_eq!((sum.functions.len(), sum.weight(), entry.count), (2, 74, 20));
    assert_eq!(Vec::from_iter(entry.calls.iter().map(|call| (call.callee, call.count))), [(2, 20)]);
}

#[test]
fn files_that_cannot_be_summed_are_refused_by_name() {
    let binary = demo_binary("stackvm/old");
    for (other, code) in [
        (SMALL.replace("lbr", "sample"), "mixed_profile_kinds"),
        (SMALL.replace("0xCD", "0xCE"), "mixed_builds"),
        (SMALL.replace("false", "true"), "mixed_builds"),
        ("no_lbr\n1 main 0 1\n".into(), "mixed_profile_kinds"),
    ] {
        let problem = load(&[SMALL, &other], only_new(&binary)).unwrap_err();
        assert_eq!((&*problem.code, problem.input.unwrap().ends_with("/1")), (code, true));
    }
    let large = SMALL.replace("cnt: 7", "cnt: 5000000000000000000");
    assert!(load(&[&large], only_new(&binary)).is_ok());
    assert_eq!(load(&[&large, &large], only_new(&binary)).unwrap_err().code, "counts_too_large");
}

#[test]
fn compressed_and_marked_files_are_read() {
    let binary = demo_binary("stackvm/old");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(SMALL.as_bytes()).unwrap();
    let marked = format!("\u{FEFF}{SMALL}").into_bytes();
    let zstd = zstd::encode_all(&marked[..], 1).unwrap();
    assert_eq!(load(&[&zstd[..zstd.len() - 9]], only_new(&binary)).unwrap_err().code, "truncated_profile");
    for bytes in [gzip.finish().unwrap(), zstd, marked] {
        assert_eq!(load(&[bytes], only_new(&binary)).unwrap().profile, read(SMALL).unwrap());
    }
}

#[test]
fn foreign_files_are_told_for_what_they_are() {
    let binary = demo_binary("stackvm/old");
    let cases: [(&[u8], _); 5] = [
        (b"", "no records"),
        (b"\x7FELF\x02", "ELF"),
        (b"PERFILE2h", "perf"),
        (b"\xFF\xFE-\0", "UTF-16"),
        (b"hello\n", "hello"),
    ];
    for (content, cause) in cases {
        assert!(load(&[content], only_new(&binary)).unwrap_err().cause.contains(cause), "{cause}");
    }
}

fn any_name() -> impl Strategy<Value = String> {
    let raw =
        prop::collection::vec(any::<u8>(), 0..6).prop_map(|bytes| profmatch::names::from_bytes(&bytes).into_owned());
    prop_oneof!["[a-z_][a-zA-Z0-9_.$/]{0,8}", "[ -~]{0,6}", "true|null|~|0x1F|1e3|-", any::<String>(), raw]
}

fn any_block() -> impl Strategy<Value = BlockProfile> {
    let count = || prop_oneof![Just(0), 0..1000u64, 0..u64::MAX];
    let edge =
        (0..8u32, count(), count()).prop_map(|(target, count, mispredictions)| Edge { target, count, mispredictions });
    let call = (any::<[u32; 2]>(), 0..2u32, count(), count(), 0..2u32).prop_map(
        |([offset, callee], entry, count, mispredictions, id)| Call {
            offset,
            callee,
            entry,
            count,
            mispredictions,
            probe: CallProbe { id, inline_node: id, is_indirect: id > entry },
        },
    );
    let lists = (prop::collection::vec(call, 0..3), prop::collection::vec(edge, 0..4));
    (any::<(u32, u64, bool)>(), count(), count(), lists).prop_map(
        |((instructions, hash, has_probes), count, samples, (calls, edges))| {
            let mut unused = Unused::default();
            if has_probes {
                unused.push("probes".into(), "[ { blx: 9 }, {  } ]".into());
            }
            BlockProfile {
                index: 0,
                instructions,
                hash: BlockHash(hash),
                count,
                samples,
                calls,
                successors: edges.into(),
                unused,
            }
        },
    )
}

fn any_profile() -> impl Strategy<Value = Profile> {
    let body = (any::<(u64, u32)>(), prop::collection::vec(any_block(), 0..4));
    let functions = prop::collection::btree_map(any_name(), body, 0..5).prop_map(|functions| {
        let functions = functions.into_iter().zip(1..).map(|((name, ((hash, entries), mut blocks)), id)| {
            blocks.iter_mut().zip(0..).for_each(|(block, index)| block.index = 2 * index);
            FunctionProfile {
                name,
                id,
                hash,
                entries: entries.into(),
                block_count: 8,
                blocks,
                ..FunctionProfile::default()
            }
        });
        functions.collect()
    });
    (functions, any_name(), any::<[bool; 2]>()).prop_map(|(functions, binary_name, [dfs_order, is_sampled])| {
        let kind = if is_sampled { Kind::Samples } else { Kind::Branches };
        Profile {
            header: Header { binary_name, kind, dfs_order, ..Header::default() },
            functions,
            ..Profile::default()
        }
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_profile_survives_both_readers(profile in any_profile()) {
        let text = written(&profile, None);
        prop_assert_eq!(&read(&text).unwrap(), &profile);
        prop_assert_eq!(&yaml::read_generally(&text).unwrap().profile, &profile);
    }
}
