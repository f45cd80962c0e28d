//! The lake as other programs read it.

mod engines;
mod files;
mod model;
mod reference;
mod released;
pub mod views;
