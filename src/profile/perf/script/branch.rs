//! One branch record, `0xFROM/0xTO/FLAGS/...`. These are nine tenths of the text.

use memchr::memmem;

use super::fields::hex;
use crate::profile::perf::sample::Record;

/// Enough for two user addresses and the first flag.
const KEY_SIZE: usize = 32;
const SLOT_BITS: u32 = 12;

/// Most records are of a few hot branches, and knowing their text again is three times as quick as parsing it.
pub struct RecordReader {
    slots: Box<[([u64; 4], Record); 1 << SLOT_BITS]>,
    /// How much of the last record's text decided it, as a length and as a mask. The next is likely the same.
    key_length: usize,
    key_mask: [u64; 4],
}

fn words(bytes: &[u8; KEY_SIZE]) -> [u64; 4] {
    std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
}

impl RecordReader {
    pub fn new() -> Self {
        // No text has this key while the mask is 0.
        Self { slots: Box::new([([1; 4], Record::default()); _]), key_length: 0, key_mask: [0; 4] }
    }

    /// The record that `text` starts with, and the text from the next one on.
    #[inline]
    pub fn read<'t>(&mut self, text: &'t [u8]) -> Option<(Record, &'t [u8])> {
        let Some(start) = text.first_chunk().map(words) else {
            return parse(text).map(|(record, length)| (record, after_record(&text[length..])));
        };
        let key: [u64; 4] = std::array::from_fn(|word| start[word] & self.key_mask[word]);
        let mixed =
            key.iter().fold(0u64, |mixed, word| mixed.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = &mut self.slots[(mixed >> (64 - SLOT_BITS)) as usize];
        if slot.0 == key {
            return Some((slot.1, after_record(&text[self.key_length..])));
        }
        let (record, length) = parse(text)?;
        let rest = &text[length..];
        // A record without flags could be the start of a longer one.
        if length == self.key_length && matches!(text[..length], [.., b'/', _, b'/' | b'N']) {
            *slot = (key, record);
        } else if length <= KEY_SIZE {
            self.key_length = length;
            self.key_mask = words(&std::array::from_fn(|at| if at < length { 0xFF } else { 0 }));
        }
        Some((record, after_record(rest)))
    }
}

/// The record, and how many bytes decide it.
fn parse(text: &[u8]) -> Option<(Record, usize)> {
    let (from, rest) = hex(text)?;
    let (to, rest) = hex(after_file(rest)?.strip_prefix(b"/")?)?;
    let rest = after_file(rest)?;
    let flags = match rest {
        [b'/', flag, b'/' | b'N', ..] if *flag != b' ' => &rest[..3],
        [b'/', b'M', ..] => &rest[..2],
        [] | [b'/' | b' ' | b'\r', ..] => &[],
        _ => return None,
    };
    let record = Record { from, to, is_mispredicted: flags.starts_with(b"/M"), is_taken: !flags.ends_with(b"N") };
    Some((record, text.len() - rest.len() + flags.len()))
}

/// With `dso` among the fields, each address is followed by its file, with or without a space.
fn after_file(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'(', ..] | [b' ', b'(', ..] => Some(&text[memmem::find(text, b")/")? + 1..]),
        _ => Some(text),
    }
}

#[inline]
fn after_record(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| byte == b' ').unwrap_or(text.len());
    text[end..].trim_ascii_start()
}
