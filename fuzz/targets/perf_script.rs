//! Text from `perf script`, as a profile and as stacks.

#![no_main]

use std::io;
use std::sync::LazyLock;

use profmatch::binary::Binary;
use profmatch::stacks::{self, Labels, Options};
use profmatch_fuzz::{accepted, file_of, load, open, use_one_thread};

static BINARY: LazyLock<Binary> = LazyLock::new(|| open("tests/fixtures/stacks/tails"));

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| {
    let file = file_of(text);
    load(file.path(), &BINARY);
    let options = Options { keep_order: true, ..Options::default() };
    let Some(stacks) = accepted(stacks::recover(&BINARY, file.path(), &options)) else { return };
    assert!(stacks.stacks.iter().all(|stack| !stack.frames.is_empty() && stack.count <= stacks.sample_count()));
    stacks::write_folded(&stacks, &Labels::new(&stacks, &BINARY, true), &mut io::sink()).unwrap();
    stacks::write_samples(&stacks, &BINARY, &mut io::sink()).unwrap();
});
