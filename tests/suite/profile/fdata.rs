use profmatch::binary::FuncId;
use profmatch::profile::{Hashes, Kind, Loaded};

use super::*;

fn from_yaml(build: &str, binary: &Binary) -> Profile {
    load(&[demo_text(build, "profile.yaml")], recorded_on(binary)).unwrap().profile
}

#[test]
fn placed_on_its_binary_it_is_what_llvm_bolt_makes_of_it() {
    for build in DEMO_BUILDS {
        let binary = demo_binary(build);
        for builds in [recorded_on(&binary), only_new(&binary)] {
            let Loaded { profile, unplaced, warnings, .. } =
                load(&[demo_text(build, "profile.fdata")], builds).unwrap();
            assert_same_counts(&profile, &from_yaml(build, &binary));
            assert_eq!((profile.header.hashes, unplaced, warnings), (Hashes::Xxh3, vec![], vec![]));
        }
    }
}

#[test]
fn written_and_read_again_it_has_the_same_counts() {
    for build in DEMO_BUILDS {
        let binary = demo_binary(build);
        let profile = from_yaml(build, &binary);
        assert_same_counts(
            &load(&[saved(&profile, &binary, "out.fdata")], recorded_on(&binary)).unwrap().profile,
            &profile,
        );
    }
}

#[test]
fn entry_counts_survive_callers_that_claim_more_or_fewer() {
    let binary = demo_binary("stackvm/old");
    for entries in [1, 1 << 40] {
        let mut profile = from_yaml("stackvm/old", &binary);
        profile.functions.iter_mut().find(|function| function.name == "table_get").unwrap().entries = entries;
        let again = load(&[saved(&profile, &binary, "out.fdata")], recorded_on(&binary)).unwrap().profile;
        assert_eq!((function(&again, "table_get").entries, again.weight()), (entries, profile.weight()));
    }
}

#[test]
fn other_spellings_give_the_same_profile() {
    let (binary, clean) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.fdata"));
    let expected = load(&[&clean], recorded_on(&binary)).unwrap().profile;
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \n\n"),
        format!("\u{FEFF}# a comment\n{}", clean.trim_end()),
        format!("boltedcollection\n{clean}4 main 0 4 table 8 100\n3 [unknown] 0 3 [unknown] 7fff0000aaaa 1\n"),
        clean.replace("\n1 ", "\n2 "),
        clean.lines().rev().map(|line| format!("{line}\n")).collect(),
    ] {
        assert_eq!(load(&[text], recorded_on(&binary)).unwrap().profile, expected);
    }
}

#[test]
fn samples_keep_their_scale_with_the_headers_in_either_order() {
    let binary = demo_binary("stackvm/old");
    let second = binary.cfg(binary.find("main").unwrap()).unwrap().blocks[1].offset;
    for header in ["no_lbr cycles:u\nboltedcollection\n", "boltedcollection\nno_lbr cycles:u\n"] {
        let text = format!("{header}1 main 0 3\n1 main {second:x} 4\n1 main 0 2\n0 [unknown] 7f00 9\n");
        let profile = load(&[text], recorded_on(&binary)).unwrap().profile;
        assert_eq!(
            (profile.header.kind, &*profile.header.events, profile.functions[0].entries),
            (Kind::Samples, "cycles:u", 5)
        );
        let written = String::from_utf8(saved(&profile, &binary, "out.fdata")).unwrap();
        assert_eq!(written, format!("no_lbr cycles:u\n1 main 0 5\n1 main {second:x} 4\n"));
    }
}

#[test]
fn returns_carry_no_weight() {
    let (binary, clean) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.fdata"));
    let cfg = binary.cfg(binary.find("table_get").unwrap()).unwrap();
    let exit = cfg.blocks.iter().find(|block| block.exit == profmatch::binary::Exit::Return).unwrap();
    let returning =
        format!("{clean}1 table_get {:x} 1 main 9 0 500\n", cfg.instructions_in(exit).last().unwrap().offset);
    let [clean, returning] = [clean, returning].map(|text| load(&[text], recorded_on(&binary)).unwrap());
    assert_eq!((returning.profile, returning.unplaced), (clean.profile, vec![]));
}

#[test]
fn many_files_are_summed_and_a_truncated_one_is_named() {
    let (binary, text) = (demo_binary("stackvm/old"), demo_text("stackvm/old", "profile.fdata"));
    let mut files = vec![text.as_str(); 100];
    let one = load(&files[..1], recorded_on(&binary)).unwrap().profile.weight();
    assert_eq!(load(&files, recorded_on(&binary)).unwrap().profile.weight(), 100 * one);
    let yaml = demo_text("stackvm/old", "profile.yaml");
    assert_eq!(load(&[&text, &yaml], recorded_on(&binary)).unwrap().profile.weight(), 2 * one);

    files[73] = &text[..text.match_indices('\n').nth(4).unwrap().0 + 6];
    files[90] = "1 main";
    let problem = load(&files, recorded_on(&binary)).unwrap_err();
    assert_eq!((&*problem.code, problem.line), ("truncated_profile", Some(6)));
    assert!(problem.input.unwrap().ends_with("/73"));
}

#[test]
fn bad_records_are_named_with_their_line() {
    let binary = demo_binary("stackvm/old");
    for record in
        ["1 main 0 1 main 4 0", "1 main 0 1 main 4 0 -1", "1 main zz 1 main 4 0 1", "7 main 0 1 main 4 0 1", "no_lbr"]
    {
        let problem = load(&[format!("0 [unknown] 0 1 main 0 0 1\n\n{record}\n")], only_new(&binary)).unwrap_err();
        assert_eq!((&*problem.code, problem.line), ("malformed_profile", Some(3)), "{record}");
    }
    assert_eq!(load(&["no_lbr\n"], only_new(&binary)).unwrap_err().code, "empty_profile");
    assert!(load(&["no_lbr\r1 main 0 1\r"], only_new(&binary)).unwrap_err().cause.contains("carriage return"));
    let events = load(&["no_lbr cycles\n1 main 0 1\n", "no_lbr branches\n1 main 0 1\n"], only_new(&binary));
    assert_eq!(events.unwrap_err().code, "mixed_profile_kinds");
}

#[test]
fn without_the_old_binary_changed_functions_are_outlined_and_nothing_is_lost() {
    for target in ["stackvm", "router", "wordfreq"] {
        let build = format!("{target}/old");
        let (truth, new) = (from_yaml(&build, &demo_binary(&build)), demo_binary(&format!("{target}/new")));
        let loaded = load(&[demo_text(&build, "profile.fdata")], only_new(&new)).unwrap();
        assert_eq!((loaded.profile.header.hashes, loaded.profile.weight()), (Hashes::Absent, truth.weight()));
        for found in &loaded.profile.functions {
            let offsets =
                |function: &FunctionProfile| Vec::from_iter(function.blocks.iter().map(|block| block.hash.offset()));
            match found.block_count {
                0 => assert_eq!(offsets(found), offsets(function(&truth, &found.name)), "{}", found.name),
                _ => assert_eq!(new.function(FuncId(found.id - 1)).name, found.name),
            }
        }
    }
}

#[test]
fn an_outline_has_edges_and_named_callees() {
    let text =
        "0 [unknown] 0 1 gone 0 0 9\n1 gone 8 1 gone a 0 2\n1 gone 8 1 gone 20 1 7\n1 gone 24 1 puts@PLT 0 0 7\n";
    let profile = load(&[text], only_new(&demo_binary("stackvm/old"))).unwrap().profile;
    let gone = function(&profile, "gone");
    assert_eq!(
        Vec::from_iter(gone.blocks[0].successors.iter().map(|edge| (edge.target, edge.count))),
        [(2, 7), (1, 2)]
    );
    assert_eq!(profile.callee_names, [(gone.blocks[2].calls[0].callee, "puts@PLT".to_owned())]);
    assert_eq!(
        (gone.entries, gone.external_entries, gone.blocks[0].count, gone.blocks[2].calls[0].offset),
        (9, 9, 9, 4)
    );
}

pub const ODD_NAMES: [&[u8]; 4] = [b"a\\ b", b"it's\\ \"so\"", b"a\\\\b", b"caf\xE9"];

pub fn odd_records() -> Vec<u8> {
    ODD_NAMES.map(|name| [b"0 [unknown] 0 1 ", name, b" 0 0 5\n"].concat()).concat()
}

#[test]
fn odd_names_survive_both_formats() {
    let binary = open(&repo("tests/fixtures/profile/odd_names"));
    let profile = load(&[odd_records()], recorded_on(&binary)).unwrap().profile;
    assert_eq!(function(&profile, "it's \"so\"").entries, 5);
    let through_yaml = load(&[saved(&profile, &binary, "out.yaml")], recorded_on(&binary)).unwrap().profile;
    assert_eq!(saved(&through_yaml, &binary, "out.fdata"), odd_records());
}
