//! Pre-aggregated text, with addresses in a build or in what BOLT made of it.

#![no_main]

use std::sync::LazyLock;

use profmatch::binary::Binary;
use profmatch::profile::{self, Builds};
use profmatch_fuzz::{accepted, file_of, load, open, repo, use_one_thread};

static BINARY: LazyLock<Binary> = LazyLock::new(|| open("tests/suite/binary/fixtures/built/names"));

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| {
    let (file, bolted) = (file_of(text), repo("tests/suite/binary/fixtures/built/names.bolted"));
    load(file.path(), &BINARY);
    accepted(profile::load(&[file.path().into()], Builds { new: &BINARY, old: None, bolted: Some(&bolted) }));
});
