//! The answers in `fixtures/answers` were recorded from LLVM's tools by `fixtures/build.sh`.

mod bolted;
mod command;
mod damage;
mod debug_files;
mod graphs;
mod hashes;
mod instructions;
mod lines;
mod names;

use std::path::PathBuf;

use profmatch::binary::{Binary, Cfg, FuncId, OpenOptions};
use profmatch::support::Problem;

use crate::support::repo;

fn fixture(path: &str) -> PathBuf {
    repo("tests/suite/binary/fixtures").join(path)
}

fn built(name: &str) -> PathBuf {
    fixture("built").join(name)
}

fn answers(name: &str) -> String {
    std::fs::read_to_string(fixture("answers").join(name)).unwrap()
}

fn open(name: &str) -> Binary {
    Binary::open(&built(name), &OpenOptions::default()).unwrap()
}

fn id(binary: &Binary, name: &str) -> FuncId {
    binary.find(name).unwrap_or_else(|| panic!("{} has no {name}", binary.path().display()))
}

fn cfg<'a>(binary: &'a Binary, name: &str) -> &'a Cfg {
    binary.cfg(id(binary, name)).unwrap_or_else(|| panic!("{name} has no CFG"))
}

fn ids(binary: &Binary) -> impl Iterator<Item = FuncId> + use<> {
    (0..binary.functions().len() as u32).map(FuncId)
}

fn refusal<T>(outcome: anyhow::Result<T>) -> Problem {
    outcome.err().expect("it should be refused").downcast().unwrap()
}
