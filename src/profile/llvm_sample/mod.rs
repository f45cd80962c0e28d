//! LLVM's sample profiles (AutoFDO) in their text form. They speak of source lines, not of any binary's blocks.

mod read;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use read::{read, recognises, refusal};

/// By the function's linkage name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SampleProfile(pub BTreeMap<Arc<str>, Record>);

/// The counts of a function, or of one inlined call of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The sum over its instructions, inlined ones included, of count times size.
    pub total: u64,
    /// How often it was called. 0 for an inlined call.
    pub head: u64,
    pub lines: BTreeMap<Location, LineCount>,
    pub inlined: BTreeMap<(Location, Arc<str>), Record>,
}

/// A block of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// From the line that declares the function, wrapping around.
    pub offset: u16,
    pub discriminator: u32,
}

/// How often a location ran, and whom it called.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineCount {
    pub count: u64,
    pub calls: BTreeMap<Arc<str>, u64>,
}

impl SampleProfile {
    /// Adds another's counts to its own.
    pub fn add(&mut self, other: Self) {
        for (name, record) in other.0 {
            self.0.entry(name).or_default().merge(record, u64::saturating_add);
        }
    }
}

impl Record {
    /// Adds another's counts to its own, except that `combine` gives the count of a line that both have.
    pub(crate) fn merge(&mut self, other: Self, combine: fn(u64, u64) -> u64) {
        self.total = self.total.saturating_add(other.total);
        self.head = self.head.saturating_add(other.head);
        for (location, line) in other.lines {
            self.add_line(location, line, combine);
        }
        for (call, record) in other.inlined {
            self.inlined.entry(call).or_default().merge(record, combine);
        }
    }

    fn add_line(&mut self, location: Location, line: LineCount, combine: fn(u64, u64) -> u64) {
        let own = self.lines.entry(location).or_default();
        own.count = combine(own.count, line.count);
        for (callee, count) in line.calls {
            own.add_calls(callee, count);
        }
    }
}

impl LineCount {
    pub(crate) fn add_calls(&mut self, callee: Arc<str>, count: u64) {
        let own = self.calls.entry(callee).or_default();
        *own = own.saturating_add(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "main:5200:40\n 3.2: 900 emit:600 skip:300\n 65530: 0\n 5: peek:1800\n  0: 450\n  1.1: a::b c:7\n   2: 7 d e::f:7\n";

    fn text(profile: &SampleProfile) -> String {
        let mut bytes = Vec::new();
        profile.write(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn parse(text: &str) -> Result<SampleProfile, crate::support::Problem> {
        read(text.as_bytes(), &mut Vec::new())
    }

    #[test]
    fn what_is_read_is_written_again() {
        let profile = parse(TEXT).unwrap();
        assert_eq!(text(&profile), TEXT);
        assert_eq!(profile.0["main"].lines[&Location { offset: 3, discriminator: 2 }].calls["skip"], 300);
    }

    #[test]
    fn comments_metadata_and_line_ends_change_nothing() {
        let saved = format!("# last week\n\n{TEXT} !Attributes: 1\n 7: vtables _ZTV1A:3\n").replace('\n', " \r\n");
        assert_eq!(parse(&saved), parse(TEXT));
    }

    #[test]
    fn repeated_records_add_up() {
        let twice = parse("f:10:1\n 1: 5 g:5\n 2: h:4\n  0: 2\nf:10:1\n 1: 5 g:5\n 2: h:4\n  0: 2\n").unwrap();
        assert_eq!(text(&twice), "f:20:2\n 1: 10 g:10\n 2: h:8\n  0: 4\n");
    }

    #[test]
    fn a_bad_line_is_named() {
        let deep: String = (1..2000).map(|depth| format!("{}1: g:1\n", " ".repeat(depth))).collect();
        for (body, line, code) in [
            (" 1: 5\n   2: 5\n", 3, "malformed_profile"),
            (" 70000: 5\n", 2, "malformed_profile"),
            (" 1: 5 g\n", 2, "malformed_profile"),
            (" 1: 99999999999999999999\n", 2, "malformed_profile"),
            ("\t1: 5\n", 2, "malformed_profile"),
            (" 1: 5 g:", 2, "truncated_profile"),
            (" 1: 5\n !CFGChecksum: 281479271677951\n", 3, "unsupported_profile"),
            ("[main:3 @ f]:10:1\n", 2, "unsupported_profile"),
            (&deep, 257, "profile_too_large"),
        ] {
            let problem = parse(&format!("f:10:1\n{body}")).unwrap_err();
            assert_eq!((problem.line, &*problem.code), (Some(line), code), "{problem}");
        }
    }
}
