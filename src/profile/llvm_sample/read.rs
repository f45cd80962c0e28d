//! Reads the text form, and names LLVM's other profiles.

use std::sync::Arc;

use super::{LineCount, Location, Record, SampleProfile};
use crate::names;
use crate::profile::numbers::number;
use crate::profile::text;
use crate::support::Problem;

/// Records are walked by recursion. Compilers inline a few dozen calls deep.
const DEEPEST: usize = 256;

/// "SPROF42" and a byte for the variant, as a LEB128 number: all but its first two bytes.
const BINARY_SAMPLES: &[u8] = b"\xD0\xB1\xF4\xC9\x94\xA8\x53";

pub fn recognises(first_line: &[u8]) -> bool {
    header(first_line).is_some()
}

/// The problem with a file that starts so, if it is a compiler's profile of a kind that cannot be read.
pub fn refusal(start: &[u8]) -> Option<Problem> {
    let first_line = text::content_lines(start).next().map_or(&[][..], |(_, line)| line);
    let is_instrumented = start.starts_with(b"\xFFlprofi\x81")
        || start.starts_with(b"\x81rforpl\xFF")
        || [&b":ir"[..], b":fe", b":csir"].contains(&first_line);
    let (cause, remedy) = if is_instrumented {
        (
            "this is an instrumented profile (.profdata or .profraw), whose counters only the compiler can place",
            "record the program with perf, or instrument it with llvm-bolt",
        )
    } else if start.get(2..).is_some_and(|rest| rest.starts_with(BINARY_SAMPLES)) {
        ("this is a sample profile in a binary form", "convert it with `llvm-profdata merge --sample --text IN -o OUT`")
    } else if start.starts_with(b"adcg") {
        ("this is a profile for GCC (.gcda or .afdo)", "give the recording from perf or llvm-bolt in its place")
    } else {
        return None;
    };
    Some(Problem::new("unsupported_profile", cause, remedy))
}

enum Entry {
    Function(Arc<str>, Record),
    Inlined(Location, Arc<str>, Record),
    Line(Location, LineCount),
    Ignored,
}

/// The records that the next line may belong to, the outermost first.
#[derive(Default)]
struct Open {
    profile: SampleProfile,
    records: Vec<(Location, Arc<str>, Record)>,
}

impl Open {
    fn close_to(&mut self, depth: usize) {
        while self.records.len() > depth
            && let Some((location, name, record)) = self.records.pop()
        {
            let place = match self.records.last_mut() {
                Some((_, _, caller)) => caller.inlined.entry((location, name)).or_default(),
                None => self.profile.0.entry(name).or_default(),
            };
            place.merge(record, u64::saturating_add);
        }
    }
}

pub fn read(bytes: &[u8], warnings: &mut Vec<Problem>) -> Result<SampleProfile, Problem> {
    let mut open = Open::default();
    for (at, line) in text::lines(bytes) {
        let content = line.trim_ascii();
        if matches!(content, [] | [b'#', ..]) {
            continue;
        }
        let depth = line.iter().take_while(|&&byte| byte == b' ').count();
        check_supported(content, depth).map_err(|problem| problem.at_line(text::line_at(bytes, at)))?;
        let (entry, expected) = match depth {
            0 => (header(content), "a function as `name:total:head`, or a line that starts with a space"),
            _ if depth > open.records.len() => (None, "a line that is one space deeper than its function at most"),
            _ => (body(content), "`offset: count callee:count...` or `offset: callee:total`"),
        };
        let entry = entry.ok_or_else(|| text::bad_record(bytes, at, expected))?;
        open.close_to(depth);
        match (entry, open.records.last_mut()) {
            (Entry::Function(name, record), _) => open.records.push((Location::default(), name, record)),
            (Entry::Inlined(location, name, record), _) => open.records.push((location, name, record)),
            (Entry::Line(location, line), Some((_, _, record))) => record.add_line(location, line, u64::saturating_add),
            _ => {}
        }
    }
    open.close_to(0);
    warnings.extend(text::unfinished(bytes));
    Ok(open.profile)
}

fn check_supported(line: &[u8], depth: usize) -> Result<(), Problem> {
    let (cause, remedy) = if line.starts_with(b"!CFGChecksum") {
        (
            "this sample profile counts pseudo-probes, not lines",
            "record a build that has -fdebug-info-for-profiling in place of -fpseudo-probe-for-profiling",
        )
    } else if depth == 0 && line.starts_with(b"[") {
        (
            "this sample profile is context-sensitive",
            "flatten it with `llvm-profdata merge --sample --text --convert-sample-profile-layout=nest IN -o OUT`",
        )
    } else if depth >= DEEPEST {
        let cause = format!("calls are inlined {DEEPEST} deep");
        return Err(Problem::new("profile_too_large", cause, "write the file again"));
    } else {
        return Ok(());
    };
    Err(Problem::new("unsupported_profile", cause, remedy))
}

fn name(bytes: &[u8]) -> Arc<str> {
    names::from_bytes(bytes).into()
}

/// `text:number`. A name may hold colons itself.
fn split_count(text: &[u8]) -> Option<(&[u8], u64)> {
    let colon = memchr::memrchr(b':', text).filter(|&colon| colon > 0)?;
    Some((&text[..colon], number::<10>(&text[colon + 1..])?))
}

fn header(line: &[u8]) -> Option<Entry> {
    let (rest, head) = split_count(line)?;
    let (function, total) = split_count(rest)?;
    Some(Entry::Function(name(function), Record { total, head, ..Record::default() }))
}

fn body(line: &[u8]) -> Option<Entry> {
    if line.starts_with(b"!") {
        return Some(Entry::Ignored);
    }
    let (place, rest) = line.split_at(memchr::memchr(b':', line)?);
    let mut numbers = place.splitn(2, |&byte| byte == b'.').map(number::<10>);
    let offset = numbers.next()??.try_into().ok()?;
    let location = Location { offset, discriminator: numbers.next().unwrap_or(Some(0))?.try_into().ok()? };
    let rest = rest[1..].trim_ascii_start();
    if rest.starts_with(b"vtables ") {
        return Some(Entry::Ignored);
    }
    if !rest.first()?.is_ascii_digit() {
        let (callee, total) = split_count(rest)?;
        return Some(Entry::Inlined(location, name(callee), Record { total, ..Record::default() }));
    }
    let mut words = rest.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    let mut line = LineCount { count: number::<10>(words.next()?)?, ..LineCount::default() };
    // A name that is not mangled may hold spaces, so a call ends only with a word that ends in a count.
    let mut call = Vec::new();
    for word in words {
        call.push(word);
        if split_count(word).is_some() {
            let text = std::mem::take(&mut call).join(&b' ');
            let (callee, count) = split_count(&text)?;
            line.add_calls(name(callee), count);
        }
    }
    call.is_empty().then_some(Entry::Line(location, line))
}
