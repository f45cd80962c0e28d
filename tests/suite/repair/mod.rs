//! Repairs, through the library and the command line.

mod blocks;
mod command;
mod merge;
mod moved_code;
