//! What no YAML file may hold. serde_yaml takes quadratic time over nested brackets, and copies all that an alias repeats.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use rustc_hash::FxHashMap;
use unsafe_libyaml::*;

use crate::support::Problem;

const DEEPEST_NESTING: usize = 64;
/// The memory that aliases may add to a document, and about what a value takes beside its text.
const MOST_REPEATED_BYTES: u64 = 256 << 20;
const VALUE_BYTES: u64 = 64;

/// Stops at the first excess, of whose cause `refuse` makes a problem. Bad syntax is left for the reader to report.
pub fn check(text: &str, refuse: impl FnOnce(String) -> Problem) -> Result<(), Problem> {
    let (mut open, mut sizes) = (Vec::new(), FxHashMap::default());
    let (mut total, mut repeated) = (0u64, 0u64);
    for (event, anchor, line) in Events::of(text) {
        match event {
            Event::Scalar { length } => {
                sizes.extend(anchor.map(|anchor| (anchor, VALUE_BYTES + length)));
                total += VALUE_BYTES + length;
            }
            Event::Start if open.len() == DEEPEST_NESTING => {
                return Err(refuse(format!("values are nested more than {DEEPEST_NESTING} deep")).at_line(line));
            }
            Event::Start => {
                // An alias inside what it names repeats without end.
                sizes.extend(anchor.clone().map(|anchor| (anchor, u64::MAX)));
                open.push((anchor, total));
                total += VALUE_BYTES;
            }
            Event::End => sizes.extend(open.pop().and_then(|(anchor, start)| Some((anchor?, total - start)))),
            Event::Alias => {
                let size = anchor.and_then(|anchor| sizes.get(&anchor).copied()).unwrap_or(0);
                repeated = repeated.saturating_add(size);
                if repeated > MOST_REPEATED_BYTES {
                    let cause = format!("aliases repeat more than {} MiB of values", MOST_REPEATED_BYTES >> 20);
                    return Err(refuse(cause).at_line(line));
                }
                total += size;
            }
            Event::Other => {}
        }
    }
    Ok(())
}

enum Event {
    Scalar {
        length: u64,
    },
    /// Of a sequence or a mapping.
    Start,
    End,
    Alias,
    Other,
}

/// The events of serde_yaml's own parser, one at a time, each with the anchor that it defines or uses, and its line.
struct Events<'a> {
    /// Boxed, since it points to itself.
    parser: Box<MaybeUninit<yaml_parser_t>>,
    text: PhantomData<&'a str>,
}

impl<'a> Events<'a> {
    fn of(text: &'a str) -> Self {
        let mut events = Self { parser: Box::new_uninit(), text: PhantomData };
        // SAFETY: the parser is initialised before any other use, and the text outlives it.
        unsafe {
            assert!(yaml_parser_initialize(events.parser.as_mut_ptr()).ok);
            yaml_parser_set_encoding(events.parser.as_mut_ptr(), YAML_UTF8_ENCODING);
            yaml_parser_set_input_string(events.parser.as_mut_ptr(), text.as_ptr(), text.len() as u64);
        }
        events
    }
}

impl Iterator for Events<'_> {
    type Item = (Event, Option<Vec<u8>>, u64);

    fn next(&mut self) -> Option<Self::Item> {
        let mut parsed = MaybeUninit::uninit();
        // SAFETY: an event is read only after it was parsed, by the member that its type names, and before it is freed.
        unsafe {
            yaml_parser_parse(self.parser.as_mut_ptr(), parsed.as_mut_ptr()).ok.then_some(())?;
            let parsed = parsed.assume_init_mut();
            let data = &parsed.data;
            let (event, anchor) = match parsed.type_ {
                YAML_STREAM_END_EVENT | YAML_NO_EVENT => return None,
                YAML_SCALAR_EVENT => (Event::Scalar { length: data.scalar.length }, data.scalar.anchor),
                YAML_SEQUENCE_START_EVENT => (Event::Start, data.sequence_start.anchor),
                YAML_MAPPING_START_EVENT => (Event::Start, data.mapping_start.anchor),
                YAML_SEQUENCE_END_EVENT | YAML_MAPPING_END_EVENT => (Event::End, ptr::null_mut()),
                YAML_ALIAS_EVENT => (Event::Alias, data.alias.anchor),
                _ => (Event::Other, ptr::null_mut()),
            };
            let anchor = (!anchor.is_null()).then(|| CStr::from_ptr(anchor.cast()).to_bytes().to_vec());
            let line = parsed.start_mark.line + 1;
            yaml_event_delete(parsed);
            Some((event, anchor, line))
        }
    }
}

impl Drop for Events<'_> {
    fn drop(&mut self) {
        // SAFETY: the parser was initialised, and is not used again.
        unsafe { yaml_parser_delete(self.parser.as_mut_ptr()) }
    }
}
