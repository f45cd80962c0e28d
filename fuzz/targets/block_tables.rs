//! BOLT's address translation table and the basic-block address map. The input replaces each in a sound binary.

#![no_main]

use std::fs;
use std::mem::offset_of;

use object::LittleEndian;
use object::elf::SectionHeader64;
use object::read::elf::{ElfFile64, FileHeader};
use object::{Object, ObjectSection};
use profmatch::binary::{Binary, OpenOptions, Translation};
use profmatch::propeller::{check_clusters, parse_address_map};
use profmatch_fuzz::{accepted, file_of, repo, use_one_thread};
use tempfile::NamedTempFile;

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |table: &[u8]| {
    translate(table);
    check_against(table);
});

fn translate(table: &[u8]) {
    let file = with_section("tests/suite/binary/fixtures/built/names.bolted", ".note.bolt_bat", table);
    let Some(translation) = accepted(Translation::open(file.path(), None, &OpenOptions::default())) else { return };
    // The code that BOLT wrote.
    for address in 0x3000..0x30B0 {
        translation.locate(address, address % 2 == 0);
        translation.blocks_between(address, address + 9);
    }
}

fn check_against(map: &[u8]) {
    if parse_address_map(map).is_ok() {
        let file = with_section("tests/fixtures/propeller/old", ".llvm_bb_addr_map", map);
        let binary = Binary::open(file.path(), &OpenOptions::default()).unwrap();
        accepted(check_clusters(&repo("tests/fixtures/propeller/old.clusters"), Some(&binary)));
    }
}

/// A copy of a binary whose section `name` has other contents, which lie at the end of the file.
fn with_section(path: &str, name: &str, contents: &[u8]) -> NamedTempFile {
    type Header = SectionHeader64<LittleEndian>;
    let mut bytes = fs::read(repo(path)).unwrap();
    let elf = ElfFile64::<LittleEndian>::parse(&*bytes).unwrap();
    let index = elf.section_by_name(name).unwrap().index().0;
    let header = elf.elf_header().e_shoff(LittleEndian) as usize + index * size_of::<Header>();
    for (field, value) in [(offset_of!(Header, sh_offset), bytes.len()), (offset_of!(Header, sh_size), contents.len())]
    {
        bytes[header + field..][..8].copy_from_slice(&(value as u64).to_le_bytes());
    }
    file_of(&[&bytes, contents].concat())
}
