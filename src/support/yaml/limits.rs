//! What no YAML file may hold. serde_yaml takes quadratic time over nested brackets, and copies all that an alias repeats.

use std::io::Read;

use libyaml_safer::{Encoding, EventData, Parser};
use rustc_hash::FxHashMap;

use crate::support::Problem;

const DEEPEST_NESTING: usize = 64;
/// serde_yaml holds them all at once, at up to 300 bytes each.
const MOST_VALUES: u64 = 1 << 23;
/// The memory that aliases may add to a document, and about what a value takes beside its text.
const MOST_REPEATED_BYTES: u64 = 256 << 20;
const VALUE_BYTES: u64 = 64;

/// Stops at the first excess, of whose cause `refuse` makes a problem. Bad syntax is left for the reader to report.
pub fn check(text: &str, refuse: impl FnOnce(String) -> Problem) -> Result<(), Problem> {
    let (mut open, mut sizes) = (Vec::new(), FxHashMap::default());
    let (mut values, mut total, mut repeated) = (0u64, 0u64, 0u64);
    // A safe port of serde_yaml's own parser, so that both see the same events.
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    // It panics where the text ends inside a block scalar or an escape, but not behind a line break.
    parser.set_input(text.as_bytes().chain(&b"\n"[..]));
    for event in parser.map_while(Result::ok) {
        let line = event.start_mark.line + 1;
        match event.data {
            EventData::Scalar { anchor, value, .. } => {
                let size = VALUE_BYTES + value.len() as u64;
                sizes.extend(anchor.map(|anchor| (anchor, size)));
                total += size;
            }
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => {
                if open.len() == DEEPEST_NESTING {
                    return Err(refuse(format!("values are nested more than {DEEPEST_NESTING} deep")).at_line(line));
                }
                // An alias inside what it names repeats without end.
                sizes.extend(anchor.clone().map(|anchor| (anchor, u64::MAX)));
                open.push((anchor, total));
                total += VALUE_BYTES;
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                if let Some((Some(anchor), start)) = open.pop() {
                    sizes.insert(anchor, total - start);
                }
            }
            EventData::Alias { anchor } => {
                let size = sizes.get(&anchor).copied().unwrap_or(0);
                repeated = repeated.saturating_add(size);
                if repeated > MOST_REPEATED_BYTES {
                    let cause = format!("aliases repeat more than {} MiB of values", MOST_REPEATED_BYTES >> 20);
                    return Err(refuse(cause).at_line(line));
                }
                total += size;
            }
            _ => {}
        }
        values += 1;
        if values > MOST_VALUES {
            return Err(refuse(format!("it has more than {MOST_VALUES} keys, values and brackets")).at_line(line));
        }
    }
    Ok(())
}

#[test]
fn a_text_may_end_anywhere() {
    let text = "a: |2\n  b\nc: >\n  d\ne: [ \"f\\u00e9\", 'g', &h !t i, *h ] # j\n";
    for end in 0..text.len() {
        assert_eq!(check(&text[..end], |cause| Problem::new("refused", cause, "")), Ok(()));
    }
}
