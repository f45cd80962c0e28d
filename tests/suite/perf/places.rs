//! The places where code really runs.

use profmatch::stacks::Options;

use crate::profile::{load, open, recorded_on};
use crate::stacks::program::{BASE, Program};
use crate::support::repo;

#[test]
fn a_kernel_is_found_wherever_it_was_loaded() {
    let kernel = open(&repo("tests/suite/binary/fixtures/built/x86-kernel"));
    let decoded = |name: &&str| kernel.cfg(kernel.find(name).unwrap()).is_some() && !name.contains('/');
    let names = Vec::from_iter(kernel.functions().iter().map(|function| &*function.name).filter(decoded));
    let [symbol, sampled] = [names[0], names[2]].map(|name| kernel.function(kernel.find(name).unwrap()).address);
    for shift in [0, 0x1960_0000] {
        let start = symbol + shift;
        let mapping =
            format!("PERF_RECORD_MMAP -1/0: [{start:#x}(0x100000) @ {start:#x}]: x [kernel.kallsyms]{}\n", names[0]);
        let text = format!("{mapping} {0:x}\n {0:x} f ([kernel.kallsyms])\n     7f0000001000\n", sampled + shift);
        let profile = load(&[text], recorded_on(&kernel)).unwrap().profile;
        assert_eq!((&*profile.functions[0].name, profile.weight()), (names[2], 2));
    }
}

#[test]
fn code_that_was_copied_onto_huge_pages_keeps_its_samples() {
    let program = Program::open();
    let (file, sample) = (program.mapping(7, BASE), format!("    7 \n{}\n", program.frames("main:7 middle:2", BASE)));
    let leaf = BASE + program.address("leaf", 0);
    for name in ["//anon", "/anon_hugepage (deleted)", "/mnt/huge/libhugetlbfs.tmp.x3 (deleted)"] {
        let copy = format!(
            "PERF_RECORD_MMAP2 7/7: [{0:#x}(0x200000) @ {0:#x} 00:00 0 0]: r-xp {name}\n",
            BASE + program.shift() + 8
        );
        // When perf attaches later, it sees only what is left of the file's mapping.
        let remainder = file.replace("(0x1000)", &format!("({:#x})", leaf & 0xFFF));
        for mappings in [file.clone() + &copy, copy.clone() + &remainder] {
            assert_eq!(program.names(mappings.clone() + &sample, None), ["main middle"]);
            assert_eq!(program.names(mappings + &sample[6..], None), ["main middle"]);
        }
        // perf 6.1 prints the frames in the file as offsets, and those in the copy as addresses.
        let (middle, main) = (BASE + program.address("middle:2", 0), program.address("main:7", 1) - program.shift());
        let caller = format!("\t{main:x} main (/opt/app/tails)\n");
        let mixed =
            format!("{file}{copy}\n\t{middle:x} [unknown] (/tmp/perf-7.map)\n{caller}\t2724a (/lib/libc.so)\n\n");
        assert_eq!(program.names(&mixed, None), ["[external] main middle"]);
        assert_eq!(load(&[mixed], recorded_on(&program.binary)).unwrap().profile.weight(), 1);
        let of_another_process =
            file.clone() + &copy.replace("7/7", "8/8") + &sample + &sample.replace("    7 \n", "    8 \n");
        assert_eq!(program.names(of_another_process, None), ["main middle", "[external]"]);
    }
}

#[test]
fn two_programs_at_one_address_need_process_ids() {
    let program = Program::open();
    let mappings = program.mapping(9, BASE).replace("tails", "other") + &program.mapping(7, BASE);
    let warnings = |heading| {
        let text = format!("{mappings}{heading}\n{}\n", program.frames("main:7 middle:2", BASE));
        Vec::from_iter(program.recover(text, &Options::default()).unwrap().warnings.into_iter().map(|it| it.code))
    };
    assert_eq!((warnings(""), warnings("    7 ")), (vec!["overlapping_mappings".into()], vec![]));
}

#[test]
fn an_offset_that_is_an_address_too_is_read_as_the_other_frames_are() {
    let program = Program::open();
    let [leaf, recur] = ["leaf:3", "recur:3"].map(|place| program.address(place, 0) - program.shift());
    // Loaded so low that the offset of one function is the address of another.
    let mapping = program.mapping(7, (recur - leaf).wrapping_sub(program.shift()));
    let libc = "PERF_RECORD_MMAP2 7/7: [0x7f0000000000(0x100000) @ 0 00:00 0 0]: r-xp /lib/libc.so\n";
    for (root, expected) in [(0x2724a, "recur/1"), (0x7f00_0002_724a_u64, "leaf/1")] {
        let text = format!("{mapping}{libc}\n\t{recur:x} f (/opt/app/tails)\n\t{root:x} g (/lib/libc.so)\n\n");
        assert_eq!(load(&[text], recorded_on(&program.binary)).unwrap().profile.functions[0].name, expected);
    }
}
