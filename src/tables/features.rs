//! The features of code that survive a rebuild, each as a 32-bit token.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64;

use crate::binary::{Binary, BlockHash, Callee, FuncId, Instruction, Memory, Role};
use crate::names;
use crate::profile::Outline;

/// Rust's strings have no terminator, so a longer prefix would run on into a neighbour that changes.
const STRING_PREFIX: usize = 16;

/// Never 0, which callers keep for "unknown".
pub fn token(parts: impl Hash) -> u32 {
    (FxBuildHasher.hash_one(parts).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32 | 1
}

pub fn name_key(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// Equal for the functions of one [`names::family`].
pub fn stable_key(name: &str) -> u64 {
    name_key(&names::family(name))
}

pub fn loose(hash: BlockHash) -> u32 {
    token((b'l', hash.loose()))
}

pub fn strict(hash: BlockHash) -> u32 {
    token((b's', hash.loose(), hash.strict()))
}

/// A block's length, its size, and its length with its jump; 0 for what is not known.
pub fn of_outline(outline: &Outline) -> [u32; 3] {
    let jump = outline.length.zip(outline.jump).map(|both| token((b'j', both)));
    [outline.length.map(|it| token((b'o', it))), outline.room.map(|it| token((b'r', it))), jump]
        .map(|it| it.unwrap_or(0))
}

pub fn callee(stable_key: u64) -> u32 {
    token((b'c', stable_key))
}

/// The function that a call is sure to reach.
pub fn known_callee(callee: Callee) -> Option<FuncId> {
    match callee {
        Callee::Direct { function, .. } => Some(function),
        Callee::Slot { function, .. } => function,
        Callee::Indirect => None,
    }
}

/// The string, named data or large number that an instruction refers to.
pub fn literal(binary: &Binary, function: FuncId, instruction: &Instruction) -> Option<u32> {
    if matches!(instruction.role, Role::Call | Role::Jump | Role::Nop) {
        return None;
    }
    let Memory::Global(distance) = instruction.memory else {
        return instruction.immediate.filter(|value| value.unsigned_abs() > 255).map(|value| token((b'n', value)));
    };
    let address = binary.function(function).address.wrapping_add_signed(distance.into());
    if let Some((name, offset)) = binary.symbol_at(address).filter(|(name, _)| !name.starts_with(b".L")) {
        return Some(token((b'd', stable_key(&names::from_bytes(name)), offset)));
    }
    let bytes = binary.constant_at(address)?;
    let bytes = &bytes[..bytes.len().min(STRING_PREFIX)];
    let text = bytes.split(|&byte| byte == 0).next().filter(|text| !text.is_empty() && text.is_ascii());
    Some(token((b't', text.unwrap_or(&bytes[..bytes.len().min(8)]))))
}
