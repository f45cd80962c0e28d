//! Lines and inline chains against llvm-symbolizer's.

use profmatch::binary::{Binary, Lines};

use super::{answers, id, ids, open};
use crate::support::{Expect, repo};

/// In the form of the recorded answers: innermost first, and the function itself without its name.
fn chain(lines: &Lines, offset: u32) -> String {
    let row = lines.rows.iter().rfind(|row| row.offset <= offset).unwrap();
    let (mut frame, mut line, mut column) = (&lines.frames[row.frame as usize], row.line, row.column);
    let mut text = String::new();
    while let Some(parent) = frame.parent {
        text += &format!("{}:{line}:{column} ", frame.name);
        (line, column, frame) = (frame.call_line, frame.call_column, &lines.frames[parent as usize]);
    }
    text + &format!(":{line}:{column}")
}

#[test]
fn every_byte_has_the_recorded_chain() {
    // DWARF 4 from GCC under zlib, clang's line tables under zstd, and full DWARF 5 with basic-block sections.
    for name in ["throws-gcc", "throws-clang", "throws-sections"] {
        let (binary, recorded) = (open(name), answers(&format!("{name}.lines")));
        let parse =
            |(address, chain)| (u64::from_str_radix(str::trim_start_matches(address, "0x"), 16).unwrap(), chain);
        let recorded: Vec<(u64, &str)> = recorded.lines().flat_map(|line| line.split_once(' ')).map(parse).collect();
        assert!(recorded.iter().any(|(_, chain)| chain.split(' ').count() == 3));
        for id in ids(&binary).filter(|&id| !binary.function(id).is_plt_stub) {
            let (function, lines) = (binary.function(id), binary.lines(id).unwrap());
            assert!(
                lines.rows.windows(2).all(|pair| pair[0].offset < pair[1].offset && pair[1].offset < function.size)
            );
            for (address, offset) in function.addresses().zip(0..) {
                let (_, expected) = recorded.iter().rfind(|(start, _)| *start <= address).unwrap();
                assert_eq!(chain(&lines, offset), *expected, "{name} at {address:#x}");
            }
        }
    }
}

#[test]
fn a_file_has_one_hash_whatever_the_compiler() {
    let file = |binary: &Binary, name| binary.lines(id(binary, name)).unwrap().rows[0].file;
    assert_eq!(file(&open("throws-gcc"), "_Z5twicei"), file(&open("throws-clang"), "_Z5totali"));
    assert_ne!(file(&open("names"), "first"), file(&open("names"), "second"));
}

#[test]
fn split_dwarf_without_its_files_loses_only_the_inline_chains() {
    let binary = open("throws-split-dwarf");
    let lines = binary.lines(id(&binary, "_Z5totali")).unwrap();
    assert_eq!((lines.frames.len(), &*lines.frames[0].name), (1, "total"));
    assert!(lines.rows.iter().any(|row| row.line == 10));
}

#[test]
fn source_files_come_from_dwarf_or_file_symbols() {
    for name in ["throws-gcc", "throws-clang", "throws-sections", "throws-split-dwarf"] {
        let binary = open(name);
        for id in ids(&binary).filter(|&id| !binary.function(id).is_plt_stub) {
            assert_eq!(binary.source_file(id).as_deref(), Some("throws.cpp"), "{name}");
        }
    }
    let names = open("names");
    assert_eq!(names.unit_name(id(&names, "helper/2")).as_deref(), Some("second.c"));
    let assembled = open("x86-pie");
    assert_eq!(assembled.source_file(id(&assembled, "leaf")), None);
    assert_eq!(assembled.lines(id(&assembled, "leaf")), None);
}

#[test]
#[ignore = "needs clang-22, llvm-22 and g++"]
fn split_dwarf_gives_the_same_lines_from_dwo_files_and_from_a_package() {
    for compiler in ["clang++-22 -gdwarf-5", "g++ -gdwarf-4"] {
        let folder = tempfile::tempdir().unwrap();
        let run = |script: &str| {
            let mut bash = std::process::Command::new("bash");
            bash.current_dir(&folder).env("SOURCE", repo("datasets/demo/router/new/router.cpp"));
            bash.args(["-ec", script]).succeeds();
        };
        let lines = |name: &str| {
            let binary = Binary::open(&folder.path().join(name), &Default::default()).unwrap();
            binary.lines(id(&binary, "main")).unwrap()
        };
        run(&format!(
            "{compiler} -O2 \"$SOURCE\" -o whole; {compiler} -O2 -gsplit-dwarf -c \"$SOURCE\" -o split.o; {compiler} split.o -o split"
        ));
        let whole = lines("whole");
        assert!(whole.frames.len() > 3 && whole == lines("split"), "{compiler}");
        run("mkdir moved; mv split split.dwo moved");
        assert!(whole == lines("moved/split"), "{compiler}");
        run("llvm-dwp-22 moved/split.dwo -o moved/split.dwp; rm moved/split.dwo");
        assert!(whole == lines("moved/split"), "{compiler}");
    }
}
