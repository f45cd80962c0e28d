//! The stubs, thunks and pieces that real compilers and linkers add.

use std::path::{Path, PathBuf};
use std::process::Command;

use profmatch::binary::{Callee, Role};

use super::program::Program;
use crate::profile::{function, load, recorded_on};
use crate::support::{Expect, profmatch};

const SOURCE: &str = "#define APART __attribute__((noinline))
volatile long sink;
APART void mark(void) { sink++; }
APART FAR long leaf(long x) { mark(); sink += x; return x + sink; }
long (*volatile handler)(long) = leaf;
APART long dispatch(long x) { sink += 2; return handler(x); }
APART long work(long n) { for (long i = 0; i < n; i++) if (i % 3) sink += i; else leaf(i); return sink; }
int main(void) { sink = dispatch(1); sink = work(sink); return 0; }
";

fn compile(folder: &Path, command_line: &str) -> PathBuf {
    std::fs::write(folder.join("a.c"), SOURCE).unwrap();
    let mut words = command_line.split_whitespace();
    let mut compiler = Command::new(words.next().unwrap());
    compiler.args([
        "-O2",
        "-g",
        "-fno-omit-frame-pointer",
        "-mno-omit-leaf-frame-pointer",
        "-Wl,-q",
        "a.c",
        "-o",
        "app",
    ]);
    if !command_line.contains("-DFAR") {
        compiler.arg("-DFAR=");
    }
    compiler.current_dir(folder).args(words).succeeds();
    folder.join("app")
}

/// The address of the first call or jump from a function to one whose name holds `callee`, and the address behind it.
fn call(program: &Program, caller: &str, callee: &str) -> (u64, u64) {
    let binary = &program.binary;
    let id = binary.find(caller).or_else(|| binary.find(&format!("{caller}/1"))).unwrap();
    let (start, cfg) = (binary.function(id).address, binary.any_cfg(id).unwrap());
    for block in &cfg.blocks {
        for site in cfg.calls_in(block) {
            if matches!(site.callee, Callee::Direct { function, .. } if binary.function(function).name.contains(callee))
            {
                let offset = block.offset + site.offset;
                let next = cfg.instructions.iter().find(|instruction| instruction.offset > offset);
                return (start + u64::from(offset), start + u64::from(next.map_or(0, |next| next.offset)));
            }
        }
    }
    panic!("{caller} does not call {callee}")
}

/// The stack of a sample that is taken as the last of these calls returns.
fn stack(program: &Program, calls: &[(&str, &str)]) -> String {
    let frames = calls.iter().rev().map(|(caller, callee)| format!("\t{:x}\n", call(program, caller, callee).1));
    program.names(format!("\n{}\n", String::from_iter(frames)), None).remove(0)
}

#[test]
#[ignore = "needs gcc and clang-22"]
fn a_retpoline_is_an_indirect_jump() {
    let folder = tempfile::tempdir().unwrap();
    for compiler in ["clang-22 -mretpoline", "gcc -mindirect-branch=thunk -mfunction-return=thunk -fcf-protection=none"]
    {
        let program = Program::at(&compile(folder.path(), compiler));
        assert_eq!(stack(&program, &[("main", "dispatch"), ("leaf", "mark")]), "main dispatch [ambiguous] leaf");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn a_retpolines_records_fit_its_binary_and_join_a_call_with_its_callee() {
    let folder = tempfile::tempdir().unwrap();
    let program = Program::at(&compile(folder.path(), "clang-22 -mretpoline"));
    let (binary, thunk) = (&program.binary, "__llvm_retpoline_r11");
    let id = binary.find(thunk).or_else(|| binary.find(&format!("{thunk}/1"))).unwrap();
    let (start, cfg) = (binary.function(id).address, binary.cfg(id).unwrap());
    let at = |offset: u32| start + u64::from(offset);
    let exit = cfg.instructions.iter().rfind(|instruction| instruction.role != Role::Nop).unwrap().offset;
    let branches = [
        (at(exit), program.address("leaf", 0)),
        (start, at(cfg.blocks[cfg.block_at(exit).unwrap() as usize].offset)),
        (call(&program, "dispatch", thunk).0, start),
        (call(&program, "main", "dispatch").0, program.address("dispatch", 0)),
    ];
    let records = String::from_iter(branches.map(|(from, to)| format!(" {from:#x}/{to:#x}/P/-/-/0 "))) + "\n";
    assert_eq!(program.names(&records, None), ["main dispatch leaf"]);
    let loaded = load(&[records], recorded_on(binary)).unwrap();
    assert_eq!((loaded.warnings, loaded.unplaced), (vec![], vec![]));
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_basic_block_section_runs_in_its_functions_frame() {
    let folder = tempfile::tempdir().unwrap();
    let program = Program::at(&compile(folder.path(), "clang-22 -fuse-ld=lld -fbasic-block-sections=all"));
    let binary = &program.binary;
    let calls_leaf = |id| {
        let to_leaf = Callee::Direct { function: binary.find("leaf").unwrap(), entry: 0 };
        binary.any_cfg(id).is_some_and(|cfg| cfg.calls.iter().any(|site| site.callee == to_leaf))
    };
    let piece = binary
        .functions()
        .iter()
        .find(|it| it.name.starts_with("work.__part") && calls_leaf(binary.find(&it.name).unwrap()));
    let stack = stack(&program, &[("main", "work"), (&piece.unwrap().name, "leaf"), ("leaf", "mark")]);
    assert_eq!(stack, "main work.__part leaf");
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_veneer_is_neither_a_frame_nor_a_node_of_the_call_graph() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "clang-22 --target=aarch64-linux-gnu -nostdlib -static-pie -fPIE -fuse-ld=lld -Wl,-e,main \
        -DFAR=__attribute__((section(\".far\"))) -Wl,--section-start=.text=0x400000,--section-start=.far=0x20000000";
    let program = Program::at(&compile(folder.path(), flags));
    assert_eq!(stack(&program, &[("main", "work"), ("work", "Thunk_leaf"), ("leaf", "mark")]), "main work leaf");

    let (veneer, leaf) = (program.address("__AArch64ADRPThunk_leaf", 0), program.address("leaf", 0));
    let branches =
        format!("B {:x} {veneer:x} 5000 0\nB {:x} {leaf:x} 5000 0\n", call(&program, "work", "leaf").0, veneer + 8);
    std::fs::write(folder.path().join("branches"), branches).unwrap();
    let arguments = "order --binary app --profile branches --format lld-graph --output -".split(' ');
    assert!(profmatch().current_dir(&folder).args(arguments).succeeds().lines().any(|line| line == "work leaf 5000"));
}

#[test]
#[ignore = "needs gcc and the static C library"]
fn perf2bolts_name_for_a_static_programs_stubs_fits() {
    let folder = tempfile::tempdir().unwrap();
    let program = Program::at(&compile(folder.path(), "gcc -static"));
    let binary = &program.binary;
    let name = &binary.function(binary.find("strdup").unwrap()).name;
    let offset = call(&program, "strdup", "PLT").0 - program.address("strdup", 0);
    let loaded = load(&[format!("1 {name} {offset:x} 1 __BOLT_PSEUDO_.plt 48 0 7\n")], recorded_on(binary)).unwrap();
    assert_eq!(function(&loaded.profile, name).blocks[0].calls[0].count, 7);
}

#[test]
#[ignore = "needs gcc"]
fn debug_frame_tells_where_a_function_has_no_frame() {
    let folder = tempfile::tempdir().unwrap();
    let program = Program::at(&compile(folder.path(), "gcc -fno-asynchronous-unwind-tables -fcf-protection=none"));
    assert!(program.binary.section(".debug_frame").is_some());
    let has_frame = |address| program.binary.has_frame_at(address);
    assert_eq!(
        [program.address("leaf", 1), call(&program, "leaf", "mark").1].map(has_frame),
        [Some(false), Some(true)]
    );
}

#[test]
#[ignore = "needs gcc"]
fn a_function_keeps_its_blocks_when_code_takes_an_address_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let source = "void *peek(void) { void *at; asm(\"lea work+1(%%rip), %0\" : \"=r\"(at)); return at; }";
    std::fs::write(folder.path().join("b.c"), source).unwrap();
    let [alone, pointed_into] = ["gcc", "gcc b.c"].map(|command_line| {
        let Program { binary } = Program::at(&compile(folder.path(), command_line));
        binary.cfg(binary.find("work").unwrap()).unwrap().hash
    });
    assert_eq!(alone, pointed_into);
}
