//! The line of each key in a YAML document, which serde_yaml's values do not keep.
//!
//! The parser lends unescaped keys straight from the text, so a key's address gives its place.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// Mirrors the document's mappings and sequences.
#[derive(Default)]
pub struct Lines {
    /// Of the key that leads here.
    line: Option<u64>,
    keys: BTreeMap<String, Lines>,
    items: Vec<Lines>,
}

static UNKNOWN: Lines = Lines { line: None, keys: BTreeMap::new(), items: Vec::new() };

impl Lines {
    pub fn of(text: &str) -> Self {
        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Walk { text, line_ends: &line_ends }.deserialize(serde_yaml::Deserializer::from_str(text)).unwrap_or_default()
    }

    pub fn key(&self, key: &str) -> &Self {
        self.keys.get(key).unwrap_or(&UNKNOWN)
    }

    pub fn item(&self, index: usize) -> &Self {
        self.items.get(index).unwrap_or(&UNKNOWN)
    }

    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// Where a mapping begins.
    pub fn first(&self) -> Option<u64> {
        self.line.or_else(|| self.keys.values().filter_map(Self::line).min())
    }
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    text: &'a str,
    line_ends: &'a [usize],
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = Lines;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Lines, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars_have_no_keys {
    ($($visit:ident($($type:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $type)?) -> Result<Lines, E> { Ok(Lines::default()) })*
    };
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = Lines;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars_have_no_keys!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Lines, A::Error> {
        let items = std::iter::from_fn(|| sequence.next_element_seed(self).transpose());
        Ok(Lines { items: items.collect::<Result<_, _>>()?, ..Lines::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Lines, A::Error> {
        let mut lines = Lines::default();
        while let Some(key) = mapping.next_key::<&str>()? {
            let offset = key.as_ptr().addr() - self.text.as_ptr().addr();
            let line = Some(self.line_ends.partition_point(|end| *end < offset) as u64 + 1);
            lines.keys.insert(key.to_owned(), Lines { line, ..mapping.next_value_seed(self)? });
        }
        Ok(lines)
    }
}
