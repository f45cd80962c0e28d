//! ELF files of both architectures: symbols, unwind data, CFGs and DWARF.

#![no_main]

use profmatch::binary::{Binary, FuncId, OpenOptions};
use profmatch_fuzz::{accepted, file_of, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let file = file_of(bytes);
    let Some(binary) = accepted(Binary::open(file.path(), &OpenOptions::default())) else { return };
    let _ = (binary.compiler(), binary.data_symbols().count(), binary.address_of_file_offset(0x1000));
    for (function, id) in binary.functions().iter().zip((0..).map(FuncId)) {
        let address = function.address;
        let _ = (binary.lines(id), binary.source_file(id), binary.unit_name(id));
        let _ = (binary.stub_target(id), binary.find(&function.name), profmatch::names::readable(&function.name));
        let _ = (binary.has_frame_at(address), binary.symbol_at(address), binary.constant_at(address));
        let Some(cfg) = binary.any_cfg(id) else { continue };
        assert!(binary.dfs_order(cfg).0.len() <= cfg.blocks.len());
        let mut successors = cfg.blocks.iter().flat_map(|block| cfg.successors(block));
        assert!(successors.all(|&target| (target as usize) < cfg.blocks.len()));
    }
});
