//! Rows of a binary's tables.

use std::ops::Range;

/// A row of [`Binary::functions`](super::Binary::functions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FuncId(pub u32);

impl FuncId {
    /// Its row in [`Binary::functions`](crate::binary::Binary::functions).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) fn rows(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
