mod command;
mod compiled;
mod inference;
pub mod program;
mod reading;
mod tools;
