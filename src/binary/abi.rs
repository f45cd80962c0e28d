//! What an architecture's ELF conventions say, whichever release of llvm-bolt reads them.

use object::elf::RelocationType;

use super::elf::{FrameRule, RelocationKind};
use super::functions::Stub;

pub trait Abi: Sync {
    fn relocation_kind(&self, r_type: RelocationType) -> RelocationKind;

    /// Whether llvm-bolt ignores a relocation that `--emit-relocs` kept where the loader has one too.
    fn loader_overrides_linker(&self) -> bool;

    /// For the name of a mapping symbol, whether data follows it.
    fn marks_data(&self, name: &[u8]) -> Option<bool>;

    fn plt_stubs(&self, section: &str, address: u64, code: &[u8]) -> Vec<Stub>;

    /// Whether the function has linked its own frame into the chain of frame pointers, given a way to ask its unwind
    /// data about a register.
    fn has_frame(&self, rule: &dyn Fn(gimli::Register) -> Option<FrameRule>) -> Option<bool>;
}
