//! A damaged file is read or refused, and never panics.

use std::fs;
use std::path::{Path, PathBuf};

use profmatch::binary::{Binary, OpenOptions, Translation};
use profmatch::support::Problem;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{built, ids, open, refusal};

fn ask_everything(path: &Path) -> anyhow::Result<()> {
    if let Ok(translation) = Translation::open(path, None, &OpenOptions::default()) {
        for address in 0x3000..0x3100 {
            translation.locate(address, address % 2 == 0);
            translation.blocks_between(address, address + 9);
        }
    }
    let binary = Binary::open(path, &OpenOptions::default())?;
    binary.compiler();
    for id in ids(&binary) {
        let address = binary.function(id).address;
        let _ =
            (binary.lines(id), binary.source_file(id), binary.stub_target(id), binary.find(&binary.function(id).name));
        let _ = (binary.has_frame_at(address), binary.symbol_at(address), binary.constant_at(address));
        let Some(cfg) = binary.any_cfg(id) else { continue };
        assert!(binary.dfs_order(cfg).0.len() <= cfg.blocks.len());
        assert!(cfg.edges.iter().all(|&target| (target as usize) < cfg.blocks.len()));
    }
    Ok(())
}

/// Returns how many of the damaged copies could still be opened.
fn damage(original: &Path, rounds: usize) -> usize {
    let (bytes, folder) = (fs::read(original).unwrap(), tempfile::tempdir().unwrap());
    let copy = folder.path().join("damaged");
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u64() as usize % limit;
    let mut opened = 0;
    for round in 0..rounds {
        let mut damaged = bytes.clone();
        for _ in 0..1 + below(8) {
            // The section headers at the end steer everything else.
            let place = if below(4) == 0 { bytes.len() - 8 - below(2048) } else { below(bytes.len() - 8) };
            match below(4) {
                0 => {
                    damaged[place & !7..][..8].copy_from_slice(&[u64::MAX, 1 << 63, 1 << 31, 0][below(4)].to_le_bytes())
                }
                _ => damaged[place] = below(256) as u8,
            }
        }
        if round % 10 == 0 {
            damaged.truncate(below(bytes.len()));
        }
        fs::write(&copy, damaged).unwrap();
        match ask_everything(&copy) {
            Ok(()) => opened += 1,
            Err(error) => assert!(error.downcast_ref::<Problem>().is_some_and(|problem| problem.input.is_some())),
        }
    }
    opened
}

/// `DAMAGE_ROUNDS` makes this a longer run, and `DAMAGE_BINARY` aims it at another file.
#[test]
fn seeded_damage_never_panics() {
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let fixtures =
        ["x86-pie", "x86-fixed", "x86-kernel", "arm", "names", "throws-sections", "throws-gcc", "names.bolted"];
    let originals =
        std::env::var_os("DAMAGE_BINARY").map_or(fixtures.map(built).to_vec(), |path| vec![PathBuf::from(path)]);
    let opened: usize = originals.iter().map(|original| damage(original, rounds)).sum();
    assert!(opened > originals.len() * rounds / 4, "only {opened} copies got past the headers");
}

#[test]
fn files_of_other_kinds_are_refused_by_name() {
    let (good, folder) = (fs::read(built("x86-pie")).unwrap(), tempfile::tempdir().unwrap());
    let with = |place: usize, byte: u8| [&good[..place], &[byte], &good[place + 1..]].concat();
    let cases = [
        (Vec::new(), "not_elf", "is empty"),
        (b"#!/bin/sh\n".to_vec(), "not_elf", "not an ELF file"),
        (good[..10].to_vec(), "damaged_binary", "truncated"),
        (good[..good.len() - 1].to_vec(), "damaged_binary", "truncated"),
        (with(4, 1), "unsupported_binary", "64-bit"),
        (with(5, 2), "unsupported_binary", "big-endian"),
        (with(16, 1), "unsupported_binary", "object file"),
        (with(18, 243), "unsupported_binary", "architecture, number 243"),
        (fs::read(built("stripped.debug")).unwrap(), "unsupported_binary", "debug file"),
    ];
    for (bytes, code, cause) in cases {
        let path = folder.path().join("input");
        fs::write(&path, bytes).unwrap();
        let problem = refusal(Binary::open(&path, &OpenOptions::default()));
        assert!(problem.code == code && problem.cause.contains(cause), "{problem}");
    }
}

#[test]
fn broken_dwarf_costs_only_the_lines() {
    let (good, folder) = (open("names"), tempfile::tempdir().unwrap());
    let (mut bytes, info) = (fs::read(good.path()).unwrap(), good.section(".debug_info").unwrap());
    let start = bytes.windows(info.len()).position(|window| window == info).unwrap();
    bytes[start..][..info.len()].fill(0xff);
    fs::write(folder.path().join("input"), bytes).unwrap();
    let binary = Binary::open(&folder.path().join("input"), &OpenOptions::default()).unwrap();
    let helper = binary.find("helper/2").unwrap();
    assert_eq!(binary.cfg(helper).unwrap().hash, good.cfg(helper).unwrap().hash);
    assert_eq!((binary.lines(helper), binary.source_file(helper).as_deref()), (None, Some("second.c")));
}
