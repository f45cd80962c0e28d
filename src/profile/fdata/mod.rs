//! BOLT's fdata: one count a line, between offsets in named functions.

mod read;
mod repeats;
mod write;

pub use read::{Fdata, Pattern, recognises};
pub use write::write;
