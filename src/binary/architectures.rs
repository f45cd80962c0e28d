//! The one place that names every architecture.

use super::abi::Abi;
use super::decoder::Decoder;
use super::elf::Architecture;
use super::{aarch64, x86_64};

pub fn abi(architecture: Architecture) -> &'static dyn Abi {
    match architecture {
        Architecture::X86_64 => &x86_64::Conventions,
        Architecture::AArch64 => &aarch64::Conventions,
    }
}

pub fn decoder(architecture: Architecture, release: u32) -> Box<dyn Decoder> {
    match architecture {
        Architecture::X86_64 => Box::new(x86_64::X86_64::new(release)),
        Architecture::AArch64 => Box::new(aarch64::AArch64::new(release)),
    }
}
