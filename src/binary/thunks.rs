//! Code that compilers and linkers put between a call and its callee.

/// What such code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thunk {
    /// A direct jump, where the callee is out of a call's range.
    Veneer,
    /// An indirect call or jump, hardened against speculation.
    Indirect,
    /// A return, hardened likewise.
    Return,
}

/// Those of GCC, clang and Linux.
const INDIRECT: [&str; 7] = [
    "__x86_indirect_",
    "__llvm_retpoline_",
    "__llvm_external_retpoline_",
    "__llvm_lvi_thunk_",
    "__llvm_slsblr_thunk_",
    "__call_indirect_x",
    "__retpoline_",
];
/// lld's. GNU ld's end in `_veneer`.
const VENEERS: [&str; 3] = ["__AArch64ADRPThunk_", "__AArch64AbsLongThunk_", "__AArch64AbsXOLongThunk_"];

impl Thunk {
    pub fn named(symbol: &str) -> Option<Self> {
        let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| symbol.starts_with(prefix));
        if starts_with_any(&INDIRECT) {
            Some(Self::Indirect)
        } else if starts_with_any(&VENEERS) || symbol.starts_with("__") && symbol.ends_with("_veneer") {
            Some(Self::Veneer)
        } else if symbol.ends_with("_return_thunk") {
            Some(Self::Return)
        } else {
            None
        }
    }
}
