//! Writes a profile in llvm-bolt's own layout.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use crate::names;
use crate::profile::numbers::{push_decimal, push_hex};
use crate::profile::text::write_in_order;
use crate::profile::{BlockProfile, FunctionProfile, Hashes, Header, Kind, Profile, Unused};

/// Keys are padded to this width, colon included.
const KEY_WIDTH: usize = 17;

/// Releases before 21 have no `extern` and other probes, and up to 19 stop at a key that they do not know.
pub fn write(profile: &Profile, bolt_version: Option<u32>, out: &mut dyn Write) -> io::Result<()> {
    let all_keys = bolt_version.is_none_or(|version| version >= 21);
    let mut text = Vec::new();
    Writer { out: &mut text, all_keys }.header(&profile.header);
    text.extend_from_slice(if profile.functions.is_empty() { b"functions:       []\n" } else { b"functions:\n" });
    out.write_all(&text)?;
    write_in_order(out, &profile.functions, 32, |out, function| Writer { out, all_keys }.function(function))?;
    text.clear();
    Writer { out: &mut text, all_keys }.unused("", &profile.header.unused_sections);
    out.write_all(&text)?;
    out.write_all(b"...\n")
}

/// Text as a YAML scalar, quoted where LLVM would quote it.
pub fn scalar(text: &str, is_in_brackets: bool) -> Cow<'_, str> {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"_.- ".contains(&byte) || byte == b',' && !is_in_brackets;
    let is_word = ["true", "false", "null", ".inf", ".nan"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_number = text.starts_with("0x") || text.starts_with("0o") || text.parse::<f64>().is_ok();
    let has_safe_ends = !text.is_empty() && !text.starts_with(['-', ',', ' ']) && !text.ends_with(' ');
    if has_safe_ends && !is_word && !is_number && text.bytes().all(is_safe) {
        return Cow::Borrowed(text);
    }
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Owned(["'", &text.replace('\'', "''"), "'"].concat());
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            // YAML forbids these, or reads them as line breaks.
            ..' ' | '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
                _ = write!(quoted, "\\u{:04X}", character as u32);
            }
            _ => quoted.push(character),
        }
    }
    Cow::Owned(quoted + "\"")
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    all_keys: bool,
}

impl Writer<'_> {
    #[inline]
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn decimal(&mut self, before: &str, value: impl itoa::Integer) {
        self.put(before);
        push_decimal(self.out, value);
    }

    #[inline]
    fn unless_zero(&mut self, before: &str, value: impl Into<u64>) {
        let value = value.into();
        if value != 0 {
            self.decimal(before, value);
        }
    }

    #[inline]
    fn hex(&mut self, before: &str, value: u64) {
        self.put(before);
        self.put("0x");
        push_hex(self.out, value, b"0123456789ABCDEF");
    }

    /// Bytes that are not UTF-8 go out raw, as LLVM would read an escape as a code point.
    fn line(&mut self, indent: &str, key: &str, value: &str) {
        let padding = &"                 "[..KEY_WIDTH.saturating_sub(key.len() + 1).max(1)];
        for text in [indent, key, ":", padding, value, "\n"] {
            self.out.extend_from_slice(&names::to_bytes(text));
        }
    }

    fn unused(&mut self, indent: &str, unused: &Unused) {
        if self.all_keys {
            for (key, value) in unused.keys() {
                self.line(indent, key, value);
            }
        }
    }

    fn header(&mut self, header: &Header) {
        let kind = if header.kind == Kind::Samples { "sample" } else { "lbr" };
        let flags = format!("[ {kind}{} ]", if header.memory_events { ", memevent" } else { "" });
        self.put("---\nheader:\n  profile-version: 1\n");
        self.line("  ", "binary-name", &scalar(&header.binary_name, false));
        self.line("  ", "binary-build-id", &scalar(header.build_id.as_deref().unwrap_or("<unknown>"), false));
        self.line("  ", "profile-flags", &flags);
        self.line("  ", "profile-origin", &scalar(&header.origin, false));
        self.line("  ", "profile-events", &scalar(&header.events, false));
        self.line("  ", "dfs-order", if header.dfs_order { "true" } else { "false" });
        self.line("  ", "hash-func", if header.hashes == Hashes::Xxh3 { "xxh3" } else { "std-hash" });
        self.unused("  ", &header.unused);
    }

    fn function(&mut self, function: &FunctionProfile) {
        self.line("  - ", "name", &scalar(&function.name, false));
        self.decimal("    fid:             ", function.id);
        self.hex("\n    hash:            ", function.hash);
        self.decimal("\n    exec:            ", function.entries);
        if self.all_keys {
            self.unless_zero("\n    extern:          ", function.external_entries);
        }
        self.decimal("\n    nblocks:         ", function.block_count);
        self.put(if function.blocks.is_empty() { "\n" } else { "\n    blocks:\n" });
        for block in &function.blocks {
            self.block(block);
        }
        self.unused("    ", &function.unused);
    }

    fn block(&mut self, block: &BlockProfile) {
        self.decimal("      - bid:             ", block.index);
        self.decimal("\n        insns:           ", block.instructions);
        if block.hash.0 != 0 {
            self.hex("\n        hash:            ", block.hash.0);
        }
        self.unless_zero("\n        exec:            ", block.count);
        self.unless_zero("\n        events:          ", block.samples);
        self.list("\n        calls:           [ { ", &block.calls, |writer, call| {
            writer.hex("off: ", call.offset.into());
            writer.decimal(", fid: ", call.callee);
            writer.unless_zero(", disc: ", call.entry);
            writer.decimal(", cnt: ", call.count);
            writer.unless_zero(", mis: ", call.mispredictions);
            if writer.all_keys {
                writer.unless_zero(", pp: ", call.probe.id);
                writer.unless_zero(", ppn: ", call.probe.inline_node);
                writer.put(if call.probe.is_indirect { ", ind: true" } else { "" });
            }
        });
        self.list("\n        succ:            [ { ", &block.successors, |writer, edge| {
            writer.decimal("bid: ", edge.target);
            writer.decimal(", cnt: ", edge.count);
            writer.unless_zero(", mis: ", edge.mispredictions);
        });
        self.put("\n");
        self.unused("        ", &block.unused);
    }

    #[inline]
    fn list<T>(&mut self, opening: &str, items: &[T], entries: impl Fn(&mut Self, &T)) {
        let Some((first, rest)) = items.split_first() else { return };
        self.put(opening);
        entries(self, first);
        for item in rest {
            self.put(" }, { ");
            entries(self, item);
        }
        self.put(" } ]");
    }
}
