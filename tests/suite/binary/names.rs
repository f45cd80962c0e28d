//! Finding functions by name and by address.

use std::collections::BTreeSet;
use std::process::Command;

use profmatch::binary::Binary;
use profmatch::names;

use super::{id, open};
use crate::support::Expect;

#[test]
fn namesakes_are_numbered_by_address_and_found_by_file() {
    let binary = open("names");
    assert!(id(&binary, "helper/1") < id(&binary, "helper/2"));
    assert_eq!(id(&binary, "helper/second.c/1"), id(&binary, "helper/2"));
    assert_eq!(binary.find("helper"), None);
    // A constant has the first number.
    assert_eq!((binary.find("shared_name/1"), binary.find("shared_name/2").is_some()), (None, true));
    assert!(binary.data_symbols().any(|name| name == "shared_name"));
}

#[test]
fn aliases_and_folded_functions_are_one_function() {
    let binary = open("names");
    assert_eq!(id(&binary, "first_alias"), id(&binary, "first"));
    assert_eq!(id(&binary, "twin_b"), id(&binary, "twin_a"));
}

#[test]
fn a_name_keeps_bytes_that_are_not_utf8() {
    let binary = open("names");
    let name = &binary.function(id(&binary, &names::from_bytes(b"caf\xe9"))).name;
    assert_eq!(*names::to_bytes(name), *b"caf\xe9");
}

#[test]
fn a_fragment_knows_its_parent() {
    let binary = open("throws-gcc");
    assert_eq!(binary.parent(id(&binary, "_Z5totali.cold/1")), binary.find("_Z5totali"));
    assert_eq!(binary.parent(id(&binary, "_Z5totali")), None);
}

#[test]
fn padding_belongs_to_no_function() {
    let binary = open("x86-pie");
    let function = id(&binary, "past_the_end");
    let addresses = binary.function(function).addresses();
    assert_eq!([addresses.start, addresses.end - 1].map(|address| binary.containing(address)), [Some(function); 2]);
    assert_eq!([0, addresses.end, u64::MAX].map(|address| binary.containing(address)), [None; 3]);
}

#[test]
fn file_offsets_lead_to_the_addresses_of_code() {
    let binary = open("x86-fixed");
    let function = id(&binary, "vectors");
    let file = std::fs::read(binary.path()).unwrap();
    let offset = file.windows(binary.code(function).len()).position(|bytes| bytes == binary.code(function)).unwrap();
    assert_eq!(binary.address_of_file_offset(offset as u64), Some(binary.function(function).address));
    assert_eq!(binary.address_of_file_offset(0), None);
}

#[test]
#[ignore = "needs clang-22, lld-22 and llvm-bolt-22"]
fn a_stub_takes_the_primary_name_of_its_function() {
    let scratch = tempfile::tempdir().unwrap();
    let (source, library) = (scratch.path().join("a.c"), scratch.path().join("a.so"));
    let code = "int first(int x) { return x + 1; } int second(int) __attribute__((alias(\"first\")));
        int puts(const char *); int both(int x) { return first(x) * second(puts(\"\")); }";
    std::fs::write(&source, code).unwrap();
    Command::new("clang-22").args(["-shared", "-fPIC", "-fuse-ld=lld", "-o"]).args([&library, &source]).succeeds();
    let log = Command::new("llvm-bolt-22").arg(&library).args(["-v=1", "-o", "/dev/null"]).succeeds();
    let theirs: BTreeSet<_> = log.split_whitespace().filter(|word| word.ends_with("@PLT")).collect();

    let binary = Binary::open(&library, &Default::default()).unwrap();
    let ours = binary.functions().iter().map(|function| function.name.as_str()).filter(|name| name.ends_with("@PLT"));
    assert_eq!(ours.collect::<BTreeSet<_>>(), theirs);
    assert!(theirs.contains("puts@PLT") && theirs.contains("first@PLT") != theirs.contains("second@PLT"));
}
