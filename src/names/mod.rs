//! What a symbol's name says: which parts survive a rebuild, and where it sits in the source.

use std::borrow::Cow;

/// A symbol's bytes as text. Bytes that are not UTF-8 are kept in a form that [`to_bytes`] undoes.
pub fn from_bytes(_bytes: &[u8]) -> Cow<'_, str> {
    todo!()
}

pub fn to_bytes(_name: &str) -> Cow<'_, [u8]> {
    todo!()
}

/// The ELF symbol behind a BOLT name: without `/N`, `/file/N` and `(*N)`.
pub fn symbol(_name: &str) -> &str {
    todo!()
}

/// The name without the parts that change from build to build. It names a set of functions, and keeps `.cold` apart.
pub fn stable(_name: &str) -> Cow<'_, str> {
    todo!()
}

/// Whether this names a piece split off another function, such as `f.cold/1`.
pub fn is_fragment(_name: &str) -> bool {
    todo!()
}

/// Whether this names a compiler's specialised or partial copy: `.constprop`, `.isra`, `.part`, `.specialized`.
pub fn is_clone(_name: &str) -> bool {
    todo!()
}

/// A name as its author wrote it. A name that is not mangled is its own `full` and `base`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demangled {
    /// `ns::Class<int>::method(long) const`
    pub full: String,
    /// `ns::Class`, without template arguments; empty for C.
    pub namespace: String,
    /// `method`, without template arguments or parameters.
    pub base: String,
}

pub fn demangle(_name: &str) -> Demangled {
    todo!()
}
