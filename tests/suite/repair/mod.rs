//! Repairs, through the library and the command line.

mod blocks;
mod command;
mod explain;
mod merge;
mod moved_code;
mod overrides;
mod properties;
mod verdict;
