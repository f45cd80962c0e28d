//! The tokens of BOLT's layout. Each method gives `None` for text that it is not sure to read as YAML would.

use super::{general, leading_integer};
use crate::names;
use crate::profile::Unused;

/// The text that is left.
pub struct Scanner<'a>(pub &'a [u8]);

/// The keys met in one mapping, each known by a number. Those that are required come first.
#[derive(Default)]
pub struct Seen(u32);

impl Seen {
    #[inline]
    pub fn once<T>(&mut self, key: u32, value: Option<T>) -> Option<T> {
        let is_new = self.0 & 1 << key == 0;
        self.0 |= 1 << key;
        if is_new { value } else { None }
    }

    pub fn has_first(&self, keys: u32) -> bool {
        self.0.trailing_ones() >= keys
    }
}

impl<'a> Scanner<'a> {
    #[inline]
    pub fn expect(&mut self, text: &[u8]) -> Option<()> {
        self.0 = self.0.strip_prefix(text)?;
        Some(())
    }

    #[inline]
    fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|&&byte| belongs(byte)).count());
        taken
    }

    /// Padding is nearly half of a profile, so it is skipped eight bytes at a time.
    #[inline]
    fn spaces(&mut self) -> usize {
        let before = self.0.len();
        while let Some(word) = self.0.first_chunk() {
            let spaces = (u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
            self.0 = &self.0[spaces..];
            if spaces < 8 {
                return before - self.0.len();
            }
        }
        self.take_while(|byte| byte == b' ');
        before - self.0.len()
    }

    /// Steps over the indent if it is exactly this wide.
    #[inline]
    pub fn indented_by(&mut self, width: usize) -> bool {
        let mut ahead = Self(self.0);
        let fits = ahead.spaces() == width;
        if fits {
            self.0 = ahead.0;
        }
        fits
    }

    /// Steps to the start of the next line that is not blank or a comment.
    #[inline(always)]
    pub fn end_line(&mut self) -> Option<()> {
        if let [b'\n', next @ ..] = self.0 {
            let mut ahead = Self(next);
            ahead.spaces();
            if matches!(ahead.0, [b'-' | b'a'..=b'z', ..]) {
                self.0 = next;
                return Some(());
            }
        }
        self.end_unusual_line()
    }

    #[cold]
    fn end_unusual_line(&mut self) -> Option<()> {
        let mut is_apart = false;
        loop {
            if self.expect(b"\n").is_none() {
                is_apart |= self.spaces() > 0;
                if is_apart && self.0.starts_with(b"#") {
                    self.take_while(|byte| matches!(byte, b' '..=b'~'));
                }
                self.expect(b"\n").or_else(|| self.expect(b"\r\n"))?;
            }
            let mut ahead = Self(self.0);
            ahead.spaces();
            if !matches!(ahead.0, [b'\n' | b'\r' | b'#', ..]) {
                return Some(());
            }
            is_apart = true;
        }
    }

    #[inline(always)]
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let key = self.take_while(|byte| byte.is_ascii_lowercase() || byte == b'_');
        self.expect(b":")?;
        (!key.is_empty() && (self.spaces() > 0 || matches!(self.0, [b'\n' | b'\r', ..]))).then_some(key)
    }

    #[inline(always)]
    pub fn integer<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let value;
        (value, self.0) = leading_integer(self.0)?;
        T::try_from(value).ok()
    }

    pub fn name(&mut self) -> Option<String> {
        let line = self.0[..memchr::memchr(b'\n', self.0)?].trim_ascii_end();
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$/@".contains(byte);
        let is_quotable = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != b'\'';
        let name = match line {
            [b'\'', quoted @ .., b'\''] if quoted.iter().all(is_quotable) => names::from_bytes(quoted).into_owned(),
            [b'_' | b'a'..=b'z' | b'A'..=b'Z', rest @ ..] if rest.iter().all(is_plain) => {
                names::from_bytes(line).into()
            }
            // To YAML this is a line break.
            _ if line.contains(&b'\r') => return None,
            _ => general::name(line)?,
        };
        self.0 = &self.0[line.len()..];
        Some(name)
    }

    /// Inside brackets, merge-fdata may break a line at any space.
    #[inline]
    fn flow_space(&mut self) {
        loop {
            self.0 = match self.0 {
                [b' ', rest @ ..] | [b'\n', b' ', rest @ ..] | [b'\r', b'\n', b' ', rest @ ..] => rest,
                _ => return,
            };
        }
    }

    #[inline]
    fn bracketed(&mut self, [open, close]: [u8; 2], mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.expect(&[open])?;
        self.flow_space();
        while self.expect(&[close]).is_none() {
            item(self)?;
            self.flow_space();
            if self.expect(b",").is_none() {
                return self.expect(&[close]);
            }
            self.flow_space();
        }
        Some(())
    }

    #[inline]
    pub fn list(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.bracketed(*b"[]", item)
    }

    #[inline]
    pub fn mapping(&mut self, mut entry: impl FnMut(&mut Self, &[u8]) -> Option<()>) -> Option<()> {
        self.bracketed(*b"{}", |scanner| {
            let key = scanner.key()?;
            entry(scanner, key)
        })
    }

    /// Keeps the value of a key that we do not use.
    pub fn unused(&mut self, key: &[u8], unused: &mut Unused) -> Option<()> {
        const MOST_KEYS: usize = 16;
        let (key, mut value) = (str::from_utf8(key).ok()?, String::new());
        self.copy_value(&mut value, 0)?;
        let is_new = unused.keys().len() < MOST_KEYS && unused.keys().iter().all(|(known, _)| known != key);
        is_new.then(|| unused.push(key.into(), value))
    }

    /// Copies numbers in brackets, which is all that probes and inline trees hold, onto one line.
    fn copy_value(&mut self, out: &mut String, depth: usize) -> Option<()> {
        const DEEPEST: usize = 4;
        let brackets = match self.0.first()? {
            b'[' if depth < DEEPEST => *b"[]",
            b'{' if depth < DEEPEST => *b"{}",
            _ => {
                out.push_str(itoa::Buffer::new().format(self.integer::<u64>()?));
                return Some(());
            }
        };
        out.extend([char::from(brackets[0]), ' ']);
        let mut separator = "";
        self.bracketed(brackets, |scanner| {
            out.push_str(std::mem::replace(&mut separator, ", "));
            if brackets == *b"{}" {
                out.extend([str::from_utf8(scanner.key()?).ok()?, ": "]);
            }
            scanner.copy_value(out, depth + 1)
        })?;
        out.extend([' ', char::from(brackets[1])]);
        Some(())
    }
}
