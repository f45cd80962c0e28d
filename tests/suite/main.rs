//! Every test through the command line and the library, in one program so that it links once.

mod batch;
mod binary;
mod evaluate;
mod help;
mod lake;
mod layers;
mod matching;
mod order;
mod outputs;
mod perf;
mod pgo;
mod profile;
mod propeller;
mod repair;
mod report;
mod stacks;
mod support;
