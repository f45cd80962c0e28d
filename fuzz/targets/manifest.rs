//! The manifest. It is only read, so nothing that it names is opened.

#![no_main]

use std::path::{Component, Path};

use profmatch::batch::Manifest;
use profmatch::lake::Location;
use profmatch_fuzz::{accepted, file_of};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let file = file_of(text);
    let Some(manifest) = accepted(Manifest::read(&Location::Local(file.path().into()))) else { return };
    assert!(manifest.targets.is_sorted_by(|one, next| one.name < next.name));
    for target in manifest.targets {
        let Some(spec) = accepted(target.spec) else { continue };
        assert!(matches!(Path::new(&target.name).components().collect::<Vec<_>>()[..], [Component::Normal(_)]));
        let mut weights = spec.profiles.iter().map(|profile| profile.weight).chain([spec.service_weight]);
        assert!(weights.all(|weight| weight.is_finite() && weight >= 0.0));
    }
});
