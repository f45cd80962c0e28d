//! What a symbol's name says: which parts survive a rebuild, and where it sits in the source.

mod bytes;
mod demangle;
mod stable;

pub use bytes::{from_bytes, to_bytes};

pub use demangle::{Demangled, base, demangle, outer_scopes, readable};
pub(crate) use stable::without_alias_count;
pub use stable::{is_clone, is_fragment, stable, symbol};
