//! Most instructions recur byte for byte all over a program, so each thread keeps what it made of the latest.

use std::cell::RefCell;

use crate::binary::cfg::Instruction;

const SLOTS: usize = 1 << 12;
const MOST_TEXT: usize = 24;
/// In bytes, so that a key has room for its setting.
const LONGEST: usize = 7;

/// What an instruction adds to a listing, wherever it stands.
#[derive(Clone, Copy)]
pub struct Repeat {
    key: u64,
    pub row: Instruction,
    pub text: [u8; MOST_TEXT],
    pub text_length: u8,
    pub is_epilogue: bool,
}

pub struct Repeats(Vec<Option<Repeat>>);

thread_local! {
    pub static REPEATS: RefCell<Repeats> = RefCell::new(Repeats(vec![None; SLOTS]));
}

/// `word` starts with the instruction, and `setting` stands for all else that its reading depends on.
#[inline(always)]
pub fn key(word: u64, length: usize, setting: u8) -> Option<u64> {
    (length <= LONGEST).then(|| (word & !(u64::MAX << (8 * length))) << 8 | u64::from(setting))
}

fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
}

impl Repeats {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&Repeat> {
        self.0[slot(key)].as_ref().filter(|known| known.key == key)
    }

    pub fn keep(&mut self, key: u64, row: Instruction, text: &[u8], is_epilogue: bool) {
        let mut padded = [0; MOST_TEXT];
        if let Some(start) = padded.get_mut(..text.len()) {
            start.copy_from_slice(text);
            self.0[slot(key)] = Some(Repeat { key, row, text: padded, text_length: text.len() as u8, is_epilogue });
        }
    }
}
