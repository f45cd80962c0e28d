//! Writes the text form.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use super::{Location, Record, SampleProfile};
use crate::names;
use crate::profile::numbers::push_decimal;
use crate::profile::text;
use crate::support::{Problem, files};

impl SampleProfile {
    /// Writes the file whole, or not at all.
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        files::write_whole(path, |out| self.write(out))
    }

    /// The hottest function first.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut functions: Vec<_> = self.0.iter().collect();
        functions.sort_by_key(|(_, record)| Reverse(record.total));
        text::write_in_order(out, &functions, 64, |out, (name, record)| {
            push_counted(out, name, record.total);
            out.push(b':');
            push_decimal(out, record.head);
            out.push(b'\n');
            push_body(out, record, 1);
        })
    }

    /// Whether a function's name can stand in the text without being read as something else.
    pub(crate) fn can_spell(name: &str) -> bool {
        let is_mark = |first: char| first.is_ascii_digit() || " #![".contains(first);
        !name.is_empty() && !name.starts_with(is_mark) && !name.contains(char::is_control)
    }
}

fn push_counted(out: &mut Vec<u8>, name: &str, count: u64) {
    out.extend_from_slice(&names::to_bytes(name));
    out.push(b':');
    push_decimal(out, count);
}

fn push_location(out: &mut Vec<u8>, location: Location, depth: usize) {
    out.resize(out.len() + depth, b' ');
    push_decimal(out, location.offset);
    if location.discriminator != 0 {
        out.push(b'.');
        push_decimal(out, location.discriminator);
    }
    out.extend_from_slice(b": ");
}

fn push_body(out: &mut Vec<u8>, record: &Record, depth: usize) {
    for (&location, line) in &record.lines {
        push_location(out, location, depth);
        push_decimal(out, line.count);
        let mut calls: Vec<_> = line.calls.iter().collect();
        calls.sort_by_key(|&(_, &count)| Reverse(count));
        for (callee, &count) in calls {
            out.push(b' ');
            push_counted(out, callee, count);
        }
        out.push(b'\n');
    }
    for ((location, callee), inlined) in &record.inlined {
        push_location(out, *location, depth);
        push_counted(out, callee, inlined.total);
        out.push(b'\n');
        push_body(out, inlined, depth + 1);
    }
}
