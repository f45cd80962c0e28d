//! fdata, placed on the profiled build and on a later one.

#![no_main]

use std::sync::LazyLock;

use profmatch::binary::Binary;
use profmatch_fuzz::{file_of, load, open, use_one_thread};

static BINARY: LazyLock<Binary> = LazyLock::new(|| open("datasets/demo/router/old/binary"));

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| load(file_of(text).path(), &BINARY));
