//! BOLT's fdata: one count a line, between offsets in named functions.

mod read;
mod write;

pub use read::{Fdata, recognises};
pub use write::write;
