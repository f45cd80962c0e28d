//! Where every input count went, and the verdict that follows from it.

mod account;
mod rows;
mod verdict;

pub(crate) use account::{Accountant, close, mark_dropped, mark_moved};
pub use rows::*;
pub use verdict::Verdict;
pub(crate) use verdict::{Judgement, judge};
