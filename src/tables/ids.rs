//! Row numbers. Old and new ones are different types, so that neither can index the other's table.

use crate::binary::FuncId;
use crate::support::define_id;

define_id! {
    /// A function of the profile.
    OldFn
}
define_id! {
    /// A function of the new binary.
    NewFn
}
define_id! {
    /// A node of an old flow graph.
    OldNode
}
define_id! {
    /// A node of a new flow graph.
    NewNode
}

/// What a profile's calls refer to: BOLT's `fid`. In a profile placed on a binary, the function's row there plus 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fid(pub u32);

impl Fid {
    pub const UNKNOWN: Self = Self(0);

    pub fn of(function: impl Into<FuncId>) -> Self {
        Self(function.into().0 + 1)
    }

    /// The function's row in the binary that the profile was placed on.
    pub fn row(self) -> Option<FuncId> {
        self.0.checked_sub(1).map(FuncId)
    }
}

impl From<NewFn> for FuncId {
    fn from(function: NewFn) -> Self {
        Self(function.0)
    }
}

impl From<FuncId> for NewFn {
    fn from(function: FuncId) -> Self {
        Self(function.0)
    }
}
