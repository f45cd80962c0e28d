//! Functions and the calls inlined into them, from a unit's tree of entries.

use std::collections::BinaryHeap;
use std::ops::Range;

use gimli::{AttributeValue, DwAt, UnitOffset};
use rustc_hash::FxHashMap;

use super::{InlineFrame, LazyUnit, LineTable, Reader, Unit, Units, by_start, covering, plain_name_hash};
use crate::binary::functions::Function;
use crate::names;

type Entry<'a> = gimli::DebuggingInformationEntry<Reader<'a>>;

/// A unit's functions, sorted by address.
pub type Subprograms = Vec<(Range<u64>, UnitOffset)>;

/// From a copy to its abstract instance to its declaration is two steps. The limit ends a cycle in damaged data.
const MAX_ORIGINS: usize = 8;
/// Code that is inlined deeper counts as part of the frame at this depth, since each line costs the length of its chain.
const DEEPEST_INLINING: usize = 64;

fn subprogram<'a>(units: &Units<'a>, lazy: &LazyUnit<'a>, unit: &Unit<'a>, address: u64) -> Option<UnitOffset> {
    let subprograms = lazy.subprograms.get_or_init(|| {
        let mut found = Vec::new();
        // What came before any damage is still good.
        let _ = list_subprograms(units, unit, &mut found);
        by_start(found)
    });
    covering(subprograms, address).map(|&(_, offset)| offset)
}

fn list_subprograms<'a>(units: &Units<'a>, unit: &Unit<'a>, found: &mut Subprograms) -> gimli::Result<()> {
    let mut entries = unit.entries_raw(None)?;
    while !entries.is_empty() {
        let offset = entries.next_offset();
        let Some(abbreviation) = entries.read_abbreviation()? else { continue };
        let has_code =
            |spec: &gimli::AttributeSpecification| [gimli::DW_AT_low_pc, gimli::DW_AT_ranges].contains(&spec.name());
        if abbreviation.tag() == gimli::DW_TAG_subprogram && abbreviation.attributes().iter().any(has_code) {
            found.extend(code_of(units, unit, &unit.entry(offset)?).map(|range| (range, offset)));
        }
        entries.skip_attributes(abbreviation.attributes())?;
    }
    Ok(())
}

fn code_of<'a>(units: &Units<'a>, unit: &Unit<'a>, entry: &Entry<'a>) -> impl Iterator<Item = Range<u64>> + use<'a> {
    let mut ranges = units.dwarf.die_ranges(unit, entry).ok();
    std::iter::from_fn(move || ranges.as_mut()?.next().ok()?).map(|range| range.begin..range.end)
}

/// The first entry with this attribute along the chain of origins and declarations, with its unit.
fn inherited<'u, 'a>(
    units: &'u Units<'a>,
    unit: &'u Unit<'a>,
    entry: &Entry<'a>,
    wanted: &[DwAt],
) -> Option<(&'u Unit<'a>, AttributeValue<Reader<'a>>)> {
    let (mut unit, mut entry) = (unit, std::borrow::Cow::Borrowed(entry));
    for _ in 0..MAX_ORIGINS {
        if let Some(value) = wanted.iter().find_map(|&name| entry.attr_value(name)) {
            return Some((unit, value));
        }
        let offset = match entry
            .attr_value(gimli::DW_AT_abstract_origin)
            .or_else(|| entry.attr_value(gimli::DW_AT_specification))?
        {
            AttributeValue::UnitRef(offset) => offset,
            AttributeValue::DebugInfoRef(offset) => {
                unit = units.holding(offset)?;
                offset.to_unit_offset(&unit.header)?
            }
            _ => return None,
        };
        entry = std::borrow::Cow::Owned(unit.entry(offset).ok()?);
    }
    None
}

/// A frame with what the entry says of its function, and nothing of a call.
fn declared<'a>(units: &Units<'a>, unit: &Unit<'a>, entry: &Entry<'a>) -> Option<InlineFrame> {
    let text = |wanted: &[DwAt]| {
        let (unit, value) = inherited(units, unit, entry, wanted)?;
        Some(units.dwarf.attr_string(unit, value).ok()?.slice())
    };
    let plain = text(&[gimli::DW_AT_name]);
    let name = names::from_bytes(text(&[gimli::DW_AT_linkage_name, gimli::DW_AT_MIPS_linkage_name]).or(plain)?);
    let plain_name = plain.map_or_else(|| plain_name_hash(names::base(&name).as_bytes()), plain_name_hash);
    let first_line = inherited(units, unit, entry, &[gimli::DW_AT_decl_line]).and_then(|(_, line)| line.udata_value());
    Some(InlineFrame {
        name: name.into(),
        plain_name,
        first_line: first_line.unwrap_or(0) as u32,
        ..Default::default()
    })
}

/// The unit and the number of the file that declares this function.
pub fn declaration<'u, 'a>(
    units: &'u Units<'a>,
    lazy: &LazyUnit<'a>,
    unit: &'u Unit<'a>,
    function: &Function,
) -> Option<(&'u Unit<'a>, u64)> {
    let offset = subprogram(units, lazy, unit, function.address)?;
    if let Some((unit, AttributeValue::FileIndex(file))) =
        inherited(units, unit, &unit.entry(offset).ok()?, &[gimli::DW_AT_decl_file])
    {
        return Some((unit, file));
    }
    // With line tables alone nothing is declared, but a call inlined straight into the function stands in its file.
    let mut entries = unit.entries_at_offset(offset).ok()?;
    entries.next_dfs().ok()?;
    match entries.next_dfs().ok()?.filter(|child| child.depth() == 1)?.attr_value(gimli::DW_AT_call_file)? {
        AttributeValue::FileIndex(file) => Some((unit, file)),
        _ => None,
    }
}

/// The frames that have code in this function, and the offsets at which the innermost one changes.
pub fn inline_frames<'a>(
    units: &Units<'a>,
    lazy: &LazyUnit<'a>,
    unit: &Unit<'a>,
    table: &LineTable,
    function: &Function,
) -> (Vec<InlineFrame>, Vec<(u32, u32)>) {
    let offset = subprogram(units, lazy, unit, function.address);
    // clang's line tables describe only functions that have inlined calls, and by their plain names.
    let own = offset.and_then(|offset| declared(units, unit, &unit.entry(offset).ok()?)).unwrap_or_else(|| {
        let name = names::base(&function.name);
        InlineFrame { plain_name: plain_name_hash(name.as_bytes()), name: name.into(), ..Default::default() }
    });
    let mut frames = vec![own];
    let mut spans = Vec::new();
    if let Some(offset) = offset {
        // What came before any damage is still good.
        let _ = collect_calls(units, unit, table, offset, function, &mut frames, &mut spans);
    }
    (frames, innermost(spans, function.size))
}

fn collect_calls<'a>(
    units: &Units<'a>,
    unit: &Unit<'a>,
    table: &LineTable,
    subprogram: UnitOffset,
    function: &Function,
    frames: &mut Vec<InlineFrame>,
    spans: &mut Vec<(Range<u32>, u32)>,
) -> gimli::Result<()> {
    let mut callees: FxHashMap<(bool, usize), InlineFrame> = FxHashMap::default();
    // The depth and frame of each enclosing call; no frame where the entries below are not this function's.
    let mut enclosing: Vec<(isize, Option<u32>)> = Vec::new();
    let (mut entries, mut entry) = (unit.entries_raw(Some(subprogram))?, Entry::null());
    entries.read_entry(&mut entry)?;
    while entries.next_depth() > 0 {
        let depth = entries.next_depth();
        let mut ahead = entries.clone();
        let Some(abbreviation) = entries.read_abbreviation()? else { continue };
        entries.skip_attributes(abbreviation.attributes())?;
        while enclosing.pop_if(|(outer, _)| *outer >= depth).is_some() {}
        match (abbreviation.tag(), enclosing.last().map_or(Some(0), |&(_, frame)| frame)) {
            (gimli::DW_TAG_subprogram, _) => enclosing.push((depth, None)),
            (gimli::DW_TAG_inlined_subroutine, Some(parent)) if enclosing.len() < DEEPEST_INLINING => {
                ahead.read_entry(&mut entry)?;
                let (frame, known_spans) = (frames.len() as u32, spans.len());
                let offset = |address: u64| address.saturating_sub(function.address).min(function.size.into()) as u32;
                let own = code_of(units, unit, &entry).map(|range| offset(range.start)..offset(range.end));
                spans.extend(own.filter(|span| !span.is_empty()).map(|span| (span, frame)));
                enclosing.push((depth, (spans.len() > known_spans).then_some(frame)));
                if spans.len() == known_spans {
                    continue;
                }
                let origin = match entry.attr_value(gimli::DW_AT_abstract_origin) {
                    Some(AttributeValue::UnitRef(offset)) => (false, offset.0),
                    Some(AttributeValue::DebugInfoRef(offset)) => (true, offset.0),
                    _ => (false, entry.offset().0),
                };
                let callee = callees.entry(origin).or_insert_with(|| declared(units, unit, &entry).unwrap_or_default());
                let number = |name| entry.attr(name).and_then(|value| value.udata_value()).unwrap_or(0) as u32;
                let call_file = match entry.attr_value(gimli::DW_AT_call_file) {
                    Some(AttributeValue::FileIndex(file)) => table.file_hash(file as u32),
                    _ => 0,
                };
                frames.push(InlineFrame {
                    parent: Some(parent),
                    call_file,
                    call_line: number(gimli::DW_AT_call_line),
                    call_column: number(gimli::DW_AT_call_column),
                    call_discriminator: number(gimli::DW_AT_GNU_discriminator),
                    ..callee.clone()
                });
            }
            _ => {}
        }
    }
    Ok(())
}

/// The offsets before `size` at which the innermost frame changes. A frame's row is higher than its ancestors'.
fn innermost(mut spans: Vec<(Range<u32>, u32)>, size: u32) -> Vec<(u32, u32)> {
    spans.sort_unstable_by_key(|(span, _)| span.start);
    let mut spans = spans.into_iter().peekable();
    let (mut changes, mut open, mut offset) = (Vec::new(), BinaryHeap::from([(0, size)]), 0);
    while offset < size {
        while let Some((span, frame)) = spans.next_if(|(span, _)| span.start <= offset) {
            open.push((frame, span.end));
        }
        while open.peek().is_some_and(|&(_, end)| end <= offset) {
            open.pop();
        }
        let Some(&(frame, end)) = open.peek() else { break };
        changes.push((offset, frame));
        offset = spans.peek().map_or(end, |(next, _)| end.min(next.start));
    }
    changes
}
