//! Symbols are bytes and our names are text. This maps one to the other without loss.

use std::borrow::Cow;

/// A byte from 0x80 up stands as this private-use code point plus its value.
const ESCAPES: u32 = 0x10_FF00;
/// The first UTF-8 byte of every such code point.
const ESCAPE_LEAD: u8 = 0xF4;

fn escaped_byte(character: char) -> Option<u8> {
    (character as u32).checked_sub(ESCAPES).filter(|&byte| byte >= 0x80).map(|byte| byte as u8)
}

fn escape(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|&byte| char::from_u32(ESCAPES + u32::from(byte)))
}

/// A symbol's bytes as text. Bytes that are not UTF-8 are kept in a form that [`to_bytes`] undoes.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let (Ok(text), None) = (str::from_utf8(bytes), memchr::memchr(ESCAPE_LEAD, bytes)) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                Some(_) => text.extend(escape(character.encode_utf8(&mut [0; 4]).as_bytes())),
                None => text.push(character),
            }
        }
        text.extend(escape(chunk.invalid()));
    }
    Cow::Owned(text)
}

/// The symbol's own bytes: the reverse of [`from_bytes`].
pub fn to_bytes(name: &str) -> Cow<'_, [u8]> {
    if memchr::memchr(ESCAPE_LEAD, name.as_bytes()).is_none() {
        return Cow::Borrowed(name.as_bytes());
    }
    let mut bytes = Vec::with_capacity(name.len());
    for character in name.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Cow::Owned(bytes)
}
