//! YAML profiles. The quick reader must agree with the general one, and what is written must read back.

#![no_main]

use std::sync::LazyLock;

use profmatch::binary::Binary;
use profmatch::profile::{Loaded, Profile, yaml};
use profmatch_fuzz::{file_of, load, open, use_one_thread};

static BINARY: LazyLock<Binary> = LazyLock::new(|| open("tests/fixtures/propeller/old"));

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |text: &[u8]| {
    let Ok(Loaded { profile, .. }) = yaml::read(text) else { return };
    let written = to_yaml(&profile);
    assert_eq!(to_yaml(&yaml::read_generally(text).unwrap().profile), written);
    assert_eq!(yaml::read(written.as_bytes()).unwrap().profile.weight(), profile.weight());
    load(file_of(text).path(), &BINARY);
});

/// For release 19, which has no pseudo probes: the two readers space their text differently.
fn to_yaml(profile: &Profile) -> String {
    let mut text = Vec::new();
    yaml::write(profile, Some(19), &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}
