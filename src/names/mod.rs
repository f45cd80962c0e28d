//! What a symbol's name says: which parts survive a rebuild, and where it sits in the source.

mod bytes;
mod demangle;
mod family;
pub(crate) mod lookup;
mod stable;
mod suffixes;

pub use bytes::{from_bytes, to_bytes};

pub use demangle::{Demangled, base, demangle, identifiers, outer_scopes, readable};
pub use family::{family, is_numbered};
pub use stable::stable;
pub(crate) use suffixes::{before_numbered, without_alias_count};
pub use suffixes::{is_clone, is_fragment, symbol};
