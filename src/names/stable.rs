//! The part of a name that survives a rebuild.

use std::borrow::Cow;

use super::demangle::rust_path;
use super::suffixes::{Parts, before_legacy_hash};

/// The name without the parts that change from build to build. It names a set of functions, and keeps `.cold` apart.
pub fn stable(name: &str) -> Cow<'_, str> {
    let Parts { core, fragment, .. } = Parts::of(name);
    if let Some(path) = before_legacy_hash(core) {
        return Cow::Owned([path, "E", fragment].concat());
    }
    // A v0 name refers back to its own bytes by position, so a crate id of another length changes all of it.
    if let Some(path) = core.starts_with("_R").then(|| rust_path(core)).flatten() {
        return Cow::Owned(path + fragment);
    }
    if name[core.len()..].starts_with(fragment) {
        Cow::Borrowed(&name[..core.len() + fragment.len()])
    } else {
        Cow::Owned([core, fragment].concat())
    }
}
