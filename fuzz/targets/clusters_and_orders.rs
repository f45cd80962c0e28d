//! Propeller's two files. Clusters are checked against a binary, and must read back as they are written.

#![no_main]

use std::sync::LazyLock;

use profmatch::binary::Binary;
use profmatch::callgraph::read_order;
use profmatch::propeller::{ClusterFile, check_clusters};
use profmatch_fuzz::{accepted, file_of, open, use_one_thread};

static BINARY: LazyLock<Binary> = LazyLock::new(|| open("tests/fixtures/propeller/old"));

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| {
    let file = file_of(text);
    let names = accepted(read_order(file.path())).unwrap_or_default();
    assert!(names.iter().all(|name| !name.is_empty() && !name.contains(['\n', '\r'])));
    accepted(check_clusters(file.path(), Some(&BINARY)));
    let Some((clusters, _)) = accepted(check_clusters(file.path(), None)) else { return };
    // Only plain names are ever written: neither version has quoting.
    let mut names = clusters.entries.iter().flat_map(|entry| entry.names.iter().chain(&entry.module));
    if names.all(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic())) {
        assert_eq!(ClusterFile::read(file_of(clusters.to_string().as_bytes()).path()).unwrap(), clusters);
    }
});
