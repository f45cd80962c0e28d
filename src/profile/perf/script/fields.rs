//! The fields of a line. Any may be left out, so each is told by its form.

use memchr::memmem;

use crate::profile::numbers::leading_number;

/// perf pads a sampled address to this width.
const ADDRESS_WIDTH: usize = 16;
/// How the fields start that come behind the address, the stack and the branch records, and that are of no use here.
const TRAILING: [&[u8]; 4] = [b"ilen:", b"insn:", b"ABI:", b"IPC:"];

#[inline(always)]
pub fn hex(text: &[u8]) -> Option<(u64, &[u8])> {
    leading_number::<16>(text.strip_prefix(b"0x").unwrap_or(text))
}

pub fn whole_hex(word: &[u8]) -> Option<u64> {
    hex(word).and_then(|(value, rest)| rest.is_empty().then_some(value))
}

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub fn after<'a>(text: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    memmem::find(text, mark).map(|at| &text[at + mark.len()..])
}

pub fn is_trailing(text: &[u8]) -> bool {
    TRAILING.iter().any(|start| text.starts_with(start))
}

/// Where the line's branch records start. A frame, which perf indents with a tab, has none.
pub fn records_start(line: &[u8]) -> Option<usize> {
    if line.starts_with(b"\t") {
        return None;
    }
    let slash = memchr::memchr_iter(b'/', line).find(|&slash| line[slash..].starts_with(b"/0x"))?;
    let mut source = &line[..slash];
    if source.ends_with(b")") {
        source = source[..rfind_file(source)?].trim_ascii_end();
    }
    let start = memchr::memrchr(b' ', source).map_or(0, |space| space + 1);
    source[start..].starts_with(b"0x").then_some(start)
}

/// Where the last file in brackets starts.
fn rfind_file(text: &[u8]) -> Option<usize> {
    memchr::memrchr_iter(b'(', text).find(|&open| matches!(text[open + 1..], [b'/' | b'[', ..]))
}

/// The file in `SYMBOL (FILE)` or `SYMBOL (FILE+OFFSET)`.
pub fn file(text: &[u8]) -> Option<&[u8]> {
    let text = &text[rfind_file(text)? + 1..];
    let path = &text[..memchr::memrchr(b')', text)?];
    let offset = memchr::memrchr(b'+', path).filter(|&plus| path[plus + 1..].starts_with(b"0x"));
    Some(&path[..offset.unwrap_or(path.len())])
}

/// A line of source code, or the place in it that `srcline` puts below an address: `  app.c:8`, `  libc.so[3fd35]`.
pub fn is_source(line: &[u8]) -> bool {
    let [b' ', b' ', rest @ ..] = line else { return line.starts_with(b"|") };
    let mut words = words(rest);
    let (Some(place), false) = (words.next(), rest.starts_with(b" ")) else { return false };
    let digits = place.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let is_place = digits > 0 && place[..place.len() - digits].ends_with(b":") || place.ends_with(b"]");
    // A command's name may look the same, but a number or an event comes behind it.
    is_place && words.next().is_none_or(|next| next == b"(inlined)" || next.starts_with(b"0x") || is_trailing(next))
}

/// The event in `[COMMAND] [PID] [CPU] [TIME:] [PERIOD] EVENT: ...`; empty if it is left out.
pub fn event(heading: &[u8]) -> &[u8] {
    let is_time = |word: &[u8]| word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b':'));
    let labels = || words(heading).filter(|word| word.ends_with(b":") && !is_trailing(word));
    // A command's name may end in a colon too.
    let after_time = labels().position(is_time).map_or(0, |time| time + 1);
    labels().nth(after_time).unwrap_or_default()
}

/// Where the sampled address starts in a line that has no stack below it.
pub fn address_start(line: &[u8]) -> Option<usize> {
    padded_address_start(line).or_else(|| {
        // In text that perf did not print, it is the last of the numbers that follow the event.
        let mut rest = line[memmem::rfind(line, b": ").map_or(0, |colon| colon + 2)..].trim_ascii_start();
        while let (Some(first), Some(_)) = (words(rest).next(), words(rest).nth(1).and_then(whole_hex)) {
            rest = rest[first.len()..].trim_ascii_start();
        }
        (!rest.is_empty()).then(|| line.len() - rest.len())
    })
}

/// The last number of an address's width. A symbol such as `add` is a number too, but is not padded.
pub fn padded_address_start(line: &[u8]) -> Option<usize> {
    let (mut found, mut field_start, mut start) = (None, 0, 0);
    for word in line.trim_ascii_end().split(|&byte| byte == b' ') {
        let end = start + word.len();
        if is_trailing(word) {
            break;
        }
        if !word.is_empty() {
            if end - field_start >= ADDRESS_WIDTH && whole_hex(word).is_some() {
                found = Some(start);
            }
            field_start = end + 1;
        }
        start = end + 1;
    }
    found
}

/// The field that this line comes from, if it is one that has no addresses to go by.
pub fn unreadable_field(line: &[u8]) -> Option<&'static str> {
    if line.starts_with(b"\t") {
        let is_listing = line.trim_ascii_end().ends_with(b":")
            || memchr::memchr(b'\t', &line[1..]).is_some_and(|tab| tab >= ADDRESS_WIDTH);
        is_listing.then_some("brstackinsn")
    } else {
        memmem::find(line, b"/-/-/").map(|_| "brstacksym")
    }
}
