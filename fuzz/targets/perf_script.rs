//! Text from `perf script`, as a profile and as stacks.

#![no_main]

use profmatch_fuzz::{read_recording, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| read_recording(text));
