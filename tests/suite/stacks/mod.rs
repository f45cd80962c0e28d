mod command;
mod inference;
pub mod program;
mod reading;
mod tools;
