//! The functions that a person means by a name.

use rayon::prelude::*;

use super::{demangle, is_fragment, readable, symbol};

const MOST_LISTED: usize = 8;

/// Those of `all` that bear it as their BOLT name; else as their symbol or signature; else as their plain name.
pub fn meant<'a, T: Copy + Send + Sync>(name: &str, all: &[(&'a str, T)]) -> Vec<(&'a str, T)> {
    // Demangling every name would take longer than a repair. A plain name's last word stands in its mangled form.
    let word = last_word(name);
    let likely: Vec<_> =
        all.par_iter().filter(|(other, _)| word.starts_with("operator") || other.contains(word)).collect();
    let is_plain = |other: &str| {
        let plain = demangle(other);
        !is_fragment(other) && (plain.base == name || format!("{}::{}", plain.namespace, plain.base) == name)
    };
    let tests: [&(dyn Fn(&str) -> bool + Sync); 3] =
        [&|other| other == name, &|other| symbol(other) == name || readable(other) == name, &is_plain];
    let passing = |test: &(dyn Fn(&str) -> bool + Sync)| -> Vec<_> {
        likely.par_iter().filter(|(other, _)| test(other)).map(|&&found| found).collect()
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Without its scope, template arguments and parameters.
pub fn last_word(name: &str) -> &str {
    name.split(['(', '<']).next().and_then(|path| path.rsplit([':', '~']).next()).unwrap_or(name)
}

/// The first few, for a message.
pub fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.take(MOST_LISTED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
