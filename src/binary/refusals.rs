//! ELF files that no profile can be made for.

use super::elf::{self, Elf};
use crate::support::Problem;

/// The problem of a binary that was stripped, with the remedy.
pub fn without_symbols(code: &str, cause: &str) -> Problem {
    Problem::new(code, cause, "give the unstripped binary, or the folder of its debug file with --debug-dir")
}

pub fn check_is_original(elf: &Elf) -> Result<(), Problem> {
    if elf.section(".note.bolt_info").is_some() || elf.section(".bolt.org.text").is_some() {
        let remedy =
            "give the binary that was llvm-bolt's input; samples taken on this one need it as the bolted binary";
        return Err(Problem::new("bolted_binary", "has already been optimised by BOLT", remedy));
    }
    let mut code = elf.sections.iter().filter(|section| section.is_loaded() && section.is_code() && section.size > 0);
    if code.clone().next().is_none() {
        return Err(elf::unsupported("has no section of code", "give a program or library with its section headers"));
    }
    if !code.any(elf::Section::has_contents) {
        let remedy = "give the binary itself, and this file's folder with --debug-dir";
        return Err(elf::unsupported("is a debug file, without the code", remedy));
    }
    Ok(())
}
