use profmatch::binary::{Binary, OpenOptions};
use profmatch::propeller::{MappedFunction, parse_address_map};

use super::{Scratch, fixture};
use crate::support::Expect;

const ADDRESS: [u8; 8] = 0x1000u64.to_le_bytes();

fn record(parts: &[&[u8]]) -> MappedFunction {
    parse_address_map(&parts.concat()).unwrap().remove(0)
}

fn places(function: &MappedFunction) -> Vec<(u32, u64, u32)> {
    function.blocks.iter().map(|block| (block.id, block.address, block.size)).collect()
}

fn section(binary: &str) -> Vec<u8> {
    Binary::open(&fixture(binary), &OpenOptions::default()).unwrap().section(".llvm_bb_addr_map").unwrap().to_vec()
}

#[test]
fn versions_1_to_4_are_read() {
    assert_eq!(places(&record(&[&[1, 0], &ADDRESS, &[2, 0, 4, 8, 3, 0x80, 1, 1]])), [(0, 0x1000, 4), (1, 0x1007, 128)]);
    let second = record(&[&[2, 7], &ADDRESS, &[1, 9, 0, 4, 16], &[50, 20, 1, 9, 100]]);
    assert_eq!((places(&second), second.entry_count), (vec![(9, 0x1000, 4)], Some(50)));
    let block = &second.blocks[0];
    assert_eq!(
        (block.has_indirect_branch, block.frequency, &block.successors),
        (true, Some(20), &Some(vec![(9, 100, None)]))
    );
    let third = record(&[&[3, 0x20], &ADDRESS, &[1, 0, 0, 2, 5, 7, 1, 4]]);
    assert_eq!((places(&third), &third.blocks[0].call_ends[..]), (vec![(0, 0x1000, 13)], &[5, 12][..]));
    assert_eq!(record(&[&[4, 0x40], &ADDRESS, &[1, 0, 0, 1, 1], &7u64.to_le_bytes()]).blocks[0].hash, Some(7));
    let without_blocks = record(&[&[2, 0x11], &ADDRESS, &[3, 42]]);
    assert_eq!((without_blocks.blocks.len(), without_blocks.entry_count), (0, Some(42)));
}

#[test]
fn version_5_is_read_with_ranges_clones_and_counts() {
    let scan = parse_address_map(&section("split"))
        .unwrap()
        .into_iter()
        .find(|function| function.blocks.iter().any(|block| block.range == 2))
        .unwrap();
    let ids = |range| scan.blocks.iter().filter(|block| block.range == range).map(|block| block.id).collect::<Vec<_>>();
    assert_eq!([0, 1, 2].map(ids), [vec![0, 1, 3, 5, 8, 2], vec![4, 8, 5], vec![7, 9]]);
    assert_eq!(scan.blocks[2].count, Some(21225));
    assert!(scan.blocks[0].successors.iter().flatten().any(|&(id, _, count)| (id, count) == (1, Some(50))));
}

#[test]
fn a_cut_or_damaged_map_is_an_error_and_never_a_panic() {
    let section = section("split");
    let whole = parse_address_map(&section).unwrap().len();
    assert_eq!((0..section.len()).filter(|&end| parse_address_map(&section[..end]).is_ok()).count(), whole);
    let damaged = |place: usize| [&section[..place], &[0xff], &section[place + 1..]].concat();
    assert!(
        (0..section.len())
            .any(|place| parse_address_map(&damaged(place)).is_err_and(|problem| problem.code == "bad_address_map"))
    );
    assert!(parse_address_map(&[2, 0x20]).unwrap_err().cause.contains("features 0x20, which version 2 cannot have"));
}

#[test]
fn an_unknown_version_fails_by_name() {
    let (mut bytes, section) = (std::fs::read(fixture("old")).unwrap(), section("old"));
    let start = bytes.windows(section.len()).position(|window| window == section).unwrap();
    bytes[start] = 6;
    let scratch = Scratch::with(&[("cc", "v1\nf scan\nc 0\n")]);
    std::fs::write(scratch.path("future"), bytes).unwrap();
    let error = scratch.repair(&scratch.path("future"), &fixture("new")).fails();
    assert!(error.contains("future: the record at byte 0 of .llvm_bb_addr_map has version 6"), "{error}");
}
