use profmatch::propeller::{ClusterFile, Version};

use super::{Scratch, clusters_of, fixture};
use crate::support::Expect;

fn read(text: &str) -> ClusterFile {
    ClusterFile::read(&Scratch::with(&[("cc", text)]).path("cc")).unwrap()
}

fn warnings(text: &str) -> String {
    let scratch = Scratch::with(&[("cc", text)]);
    String::from_utf8(scratch.clusters(&["check", "cc", "--binary"]).arg(fixture("old")).exits_with(0).stderr).unwrap()
}

#[test]
fn both_versions_are_written_as_they_were_read() {
    let version_1 = "v1\nm a.c\nf f g\np 1 2 1\nc 0 2.1\nc 3\ng 0:5,1:5 2.1:4\nh 0:ff 1:0\nt 2.1,3\nf empty\n";
    for text in [version_1, "!f/g M=my dir/a.c\n!!0 2\n!!3\n!empty\n", ""] {
        assert_eq!(read(text).to_string(), text);
    }
    assert_eq!(read("").version, Version::V0);
}

#[test]
fn a_file_may_be_saved_in_any_editor() {
    let clean = read("v1\nm a.c\nf f\nc 0 1\n");
    assert_eq!(read("\u{feff}# hot\r\n\r\nv01\r\n@ note\r\nm ./a.c\r\nf f \r\nc00\x201.0\t"), clean);
    assert!(warnings("\u{feff}v1\nf scan\nc 0\n").contains("cc:1: it starts with a byte-order mark"));
}

#[test]
fn lookups_follow_aliases_and_tell_an_empty_entry_from_none() {
    let file = read("v1\nf hidden\nc 0 9\nf f hidden\np 0 1\nc 0 1.1\nf empty\nm a.c\nf local\nc 0\n");
    let lookup = file.lookup(Some("./b.c"));
    assert_eq!(clusters_of(&file, "hidden"), "0 1.1");
    assert_eq!(lookup.clone_paths("hidden"), [[0, 1]]);
    assert_eq!((lookup.clusters("empty").map(<[_]>::len), lookup.clusters("absent")), (Some(0), None));
    assert_eq!(["f", "empty", "local"].map(|name| lookup.is_hot(name)), [true, false, false]);
    assert!(file.lookup(Some("a.c")).is_hot("local"));
}

#[test]
fn each_error_has_its_file_line_and_cause() {
    for (text, expected) in [
        ("v1 \n", "cc:1: version number expected: '1 '"),
        ("\n#\nv2\n", "cc:3: invalid profile version: 2"),
        ("v1\n \n", "cc:2: invalid specifier: ' '"),
        ("v1\né\n", "cc:2: invalid specifier: 'é'"),
        ("v1\nm a b\n", "cc:2: invalid module name value"),
        ("!f M=\n", "cc:1: empty module name specifier"),
        ("!f x\n", "cc:1: unknown string found: 'x'"),
        ("!f\n!!0 \n", "cc:2: unsigned integer expected: ''"),
        ("v1\nf f\nm a.c\nf f g\n", "cc:4: duplicate profile for function 'f'"),
        ("v1\nf f\nc 1\nc 4294967297\n", "cc:4: duplicate basic block id found '4294967297'"),
        ("v1\nf f\nc 1.2.3\n", "cc:3: unable to parse basic block id"),
        ("v1\nf f\nc +1\n", "cc:3: unable to parse BB id: '+1'"),
        ("v1\nf f\nc 1.\n", "cc:3: unable to parse clone id: ''"),
        ("v1\nf f\ng 1\n", "cc:3: unsigned integer expected: ''"),
        ("v1\nf f\nh 1:0x1\n", "cc:3: unsigned integer expected in hex format"),
        ("v1\nf f\np 1 2 1 2\nx\n", "cc:3: duplicate cloned block in path: '2'"),
        ("v1\nf f\nt 1\n", "cc:3: Callsite target expected"),
        ("!\0f\0\n\0", "UTF-16"),
    ] {
        let error = Scratch::with(&[("cc", text)]).clusters(&["check", "cc"]).fails();
        assert!(error.contains(expected), "{text:?} gave {error}");
    }
}

#[test]
fn with_a_binary_what_clang_passes_in_silence_is_a_warning() {
    for (text, expected) in [
        ("v1\nf gone\nc 0 0 junk\n", "cc:2: `gone` is not in the binary"),
        ("v1\nm src/scan.c\nf scan\nc 0\n", "cc:3: `scan` is in scan.c, not src/scan.c"),
        ("v1\nf scan\nc 0 6 1 3.1\n", "cc:3: `scan` has no block 6, 3.1"),
        ("v1\nf scan\nc 0\nf main scan\nc 0\n", "cc:2: `scan` is also named at line 4"),
        (
            "v1\nf scan\np 4 5\nc 0\n",
            "cc:3: clang will drop this path: in `scan`, block 5 is not a successor of block 4",
        ),
        ("v1\nf scan\np 3 5\np 1 3 5\nc 0\n", "cc:4: clang will drop this path: in `scan`, an earlier path took"),
        ("v1\nf scan\nc 1 3\n", "cc:2: the entry block of `scan` is in no cluster"),
        ("!scan\n!!0\nf main\n", "cc:3: a line that is not `!NAME` or `!!BLOCKS` ends a version 0 file"),
        ("v1\nc 0\n", "cc:2: this line comes before any function"),
    ] {
        let warnings = warnings(text);
        assert!(warnings.contains(expected) && warnings.lines().count() == 1, "{text:?} gave {warnings}");
    }
}

#[test]
fn a_sound_file_gives_no_warning() {
    assert_eq!(warnings(&std::fs::read_to_string(fixture("old.clusters")).unwrap()), "");
    assert_eq!(warnings("v1\nm scan.c\nf weigh\nc 0 2\nm tally.c\nf weigh\nc 0 6 5\nf tally tally_again\nc 0\n"), "");
}
