//! What the general reader refuses before it starts, since it holds a whole document as events.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::names;
use crate::problem::Problem;

/// serde_yaml needs about 18 bytes of memory for each byte of a profile.
const LARGEST_DOCUMENT: usize = 64 << 20;
const DEEPEST_NESTING: usize = 64;
/// How many values aliases may add to a document.
const MOST_REPEATED_VALUES: usize = 1 << 20;

pub fn check(text: &[u8]) -> Result<(), Problem> {
    let cause = if text.len() > LARGEST_DOCUMENT {
        format!("the profile leaves BOLT's layout, and other YAML is read only up to {} MiB", LARGEST_DOCUMENT >> 20)
    } else if nesting(text) > DEEPEST_NESTING {
        format!("brackets are nested more than {DEEPEST_NESTING} deep")
    } else if text.contains(&b'&') && expands_too_far(text) {
        format!("aliases repeat more than {MOST_REPEATED_VALUES} values")
    } else {
        return Ok(());
    };
    Err(Problem::new("profile_too_large", cause, super::REGENERATE))
}

fn nesting(text: &[u8]) -> usize {
    let depths = text.iter().scan(0usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn expands_too_far(text: &[u8]) -> bool {
    let left = Cell::new(text.len() + MOST_REPEATED_VALUES);
    Budget(&left).deserialize(serde_yaml::Deserializer::from_str(&names::from_bytes(text))).is_err() && left.get() == 0
}

/// Walks a document, aliases expanded, and fails once it has seen this many values and bytes of text.
#[derive(Clone, Copy)]
struct Budget<'a>(&'a Cell<usize>);

impl Budget<'_> {
    fn spend<E: Error>(self, amount: usize) -> Result<(), E> {
        self.0.set(self.0.get().saturating_sub(amount));
        if self.0.get() == 0 { Err(E::custom("too many values")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Budget<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.spend(1)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Budget<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    accept!(visit_i128(i128), visit_u128(u128));

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: serde::de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        serde::de::VariantAccess::newtype_variant_seed(tagged.variant_seed(self)?.1, self)
    }
}
