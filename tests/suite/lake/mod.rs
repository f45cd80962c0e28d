//! The lake as other programs read it.

mod engines;
mod files;
mod reference;
pub mod views;
