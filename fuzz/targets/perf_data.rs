//! perf.data, as a profile and as stacks.

#![no_main]

use profmatch_fuzz::{read_recording, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    if bytes.starts_with(b"PERFILE2") {
        read_recording(bytes);
    }
});
