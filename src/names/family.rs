//! The parts of a name that only number things: lambdas, outlined bodies, versions of a namespace and ABI tags.

use std::borrow::Cow;
use std::ops::Range;

use super::stable::stable;
use super::suffixes::{before_legacy_hash, symbol};

/// A counter follows each of these, in names that a compiler makes up.
const COUNTED: [&str; 5] =
    ["OUTLINED_FUNCTION_", "outlined_ir_func_", "__unnamed_", "_block_invoke_", "__omp_outlined__"];
/// A namespace is a version if digits and underscores follow one of these: `v2`, `__1`, `lts_20240116`, `icu_74`.
const VERSION_MARKS: [&str; 6] = ["v", "V", "_V", "__cxx", "__ndk", "abi"];

/// The stable name without its numbering. The functions of one family must be told apart by their bodies and callers.
pub fn family(name: &str) -> Cow<'_, str> {
    let stable = stable(name);
    let numbering = if stable.starts_with("_Z") { in_mangled(&stable) } else { in_plain(&stable) };
    if numbering.is_empty() {
        return stable;
    }
    let (mut kept, mut from) = (String::with_capacity(stable.len()), 0);
    for cut in numbering {
        kept += &stable[from..cut.start];
        from = cut.end;
    }
    Cow::Owned(kept + &stable[from..])
}

/// Whether this name may pass to another function of its family when one is added or removed.
pub fn is_numbered(name: &str) -> bool {
    let (symbol, stable) = (symbol(name), stable(name));
    // A Rust name ends in a hash of what it stands for.
    let is_hashed = symbol.split('.').next().and_then(before_legacy_hash).is_some();
    !is_hashed && (symbol != name || symbol != stable || family(name) != stable)
}

fn digits_at(text: &[u8], at: usize) -> Range<usize> {
    at..at + text[at.min(text.len())..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Also takes Rust's paths, which number their closures as `{closure#2}`.
fn in_plain(name: &str) -> Vec<Range<usize>> {
    let uncounted = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    if COUNTED.iter().any(|mark| uncounted.ends_with(mark.trim_end_matches('_'))) {
        return vec![Range { start: uncounted.len(), end: name.len() }];
    }
    memchr::memchr_iter(b'#', name.as_bytes()).map(|at| digits_at(name.as_bytes(), at + 1)).collect()
}

/// Skims an Itanium name, which is many times quicker than parsing it. A misreading only leaves a number in.
fn in_mangled(name: &str) -> Vec<Range<usize>> {
    let (text, mut cuts, mut at, mut open_lambdas) = (name.as_bytes(), Vec::new(), 2, 0);
    while at + 1 < text.len() {
        let number = digits_at(text, at + 1);
        let is_closed = text.get(number.end) == Some(&b'_');
        at = match (text[at], text[at + 1]) {
            (b'1'..=b'9', _) => {
                let length = name[at..number.end].parse().unwrap_or(0);
                let Some(identifier) = name[number.end..].get(..length) else { break };
                let end = number.end + length;
                if text[at - 1] == b'B' {
                    cuts.push(at - 1..end);
                } else if let Some(stem) = unnumbered(identifier, text.get(end)) {
                    cuts.extend([at..number.end, number.end + stem.len()..end]);
                }
                end
            }
            (b'U', b'l') => {
                open_lambdas += 1;
                at + 2
            }
            (b'E', _) if open_lambdas > 0 && is_closed => {
                open_lambdas -= 1;
                cuts.push(number.clone());
                number.end + 1
            }
            (b'U', b't') => {
                cuts.push(digits_at(text, at + 2));
                digits_at(text, at + 2).end
            }
            // Substitutions, array sizes and literals hold numbers that are no lengths, as constructors do.
            (b'S' | b'T' | b'A', _) if is_closed => number.end + 1,
            (b'S', b'0'..=b'9') => number.end + 1,
            (b'L', b'a'..=b'z') => digits_at(text, at + 2).end,
            (b'C' | b'D', b'0'..=b'9') => at + 2,
            _ => at + 1,
        };
    }
    cuts
}

/// What is left of clang's `$_3`, or of a namespace that is a version. `next` follows the identifier.
fn unnumbered<'a>(identifier: &'a str, next: Option<&u8>) -> Option<&'a str> {
    if !identifier.ends_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let stem = identifier.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    let is_version = VERSION_MARKS.contains(&stem) || identifier[stem.len()..].starts_with('_');
    (stem == "$" || is_version && next.is_some_and(u8::is_ascii_digit)).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_numbering_are_one_family() {
        for (a, b) in [
            ("_ZZ4mainENK3$_0clEl", "_ZZ4mainENK4$_12clEl"),
            ("_ZZ4mainENKUllE_clEl", "_ZZ4mainENKUllE10_clEl"),
            ("_ZN1aUt_1fEv", "_ZN1aUt0_1fEv"),
            ("_ZN3fmt2v96detail5writeEi", "_ZN3fmt3v106detail5writeEi"),
            ("_ZN4absl12lts_202301255Mutex4LockEv", "_ZN4absl12lts_202401165Mutex4LockEv"),
            ("_ZNSt3__14sortB8ne180100IPiEEvT_", "_ZNSt3__24sortB8ne190107IPiEEvT_"),
            ("_ZN1a1fB5cxx11Ev", "_ZN1a1fEv"),
            ("OUTLINED_FUNCTION_0/1", "OUTLINED_FUNCTION_17/2"),
            ("main._omp_fn.0/1", "main._omp_fn.3/1"),
            ("_RNCNvCs1_1a4main0B3_", "_RNCNvCs1_1a4mains_0B3_"),
        ] {
            assert_eq!(family(a), family(b));
            assert!(is_numbered(a) || is_numbered(b), "{a}");
        }
    }

    #[test]
    fn numbers_that_mean_something_are_kept() {
        for (a, b) in [("_Z1fILi3EEvv", "_Z1fILi4EEvv"), ("_ZN1a6sha_32Ev", "_ZN1a6sha_64Ev"), ("md_4", "md_5")] {
            assert_ne!(family(a), family(b));
            assert!(!is_numbered(a), "{a}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(2000))]
        #[test]
        fn a_family_is_never_longer_than_its_name(name in "_Z[NUltESLiBCv$_0-39é]{0,16}") {
            proptest::prop_assert!(family(&name).len() <= name.len());
        }
    }
}
