//! The files of one build repeat one another's lines but for their counts. A line that is known needs no parsing.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::profile::numbers::leading_number;
use crate::profile::sum::grow;
use crate::profile::text::content_lines;
use crate::support::Ragged;

/// The distinct starts of a few files' branch records, each up to its mispredictions and count.
#[derive(Default)]
pub struct KnownLines {
    starts: Ragged<u32, u8>,
    rows: FxHashMap<u64, u32>,
}

/// How many known lines after the last one are tried before the hash.
const LOOK_AHEAD: usize = 2;

impl KnownLines {
    /// Takes the lines that `is_record`.
    pub fn of(texts: &[&[u8]], mut is_record: impl FnMut(&[u8]) -> bool) -> Self {
        let mut known = Self::default();
        for (_, line) in texts.iter().flat_map(|text| content_lines(text)) {
            let Some(start) = start_of(line).filter(|start| !known.rows.contains_key(&xxh3_64(start))) else {
                continue;
            };
            if is_record(line) {
                known.rows.insert(xxh3_64(start), known.starts.row_count() as u32);
                known.starts.push(start.iter().copied());
            }
        }
        known
    }

    /// For each known line its mispredictions and count, if it occurs. `other` gets every other line, with its offset.
    pub fn tally<E>(&self, text: &[u8], mut other: impl FnMut(usize, &[u8]) -> Result<(), E>) -> Result<Tally, E> {
        let (mut tally, mut rest, mut next) = (vec![None; self.starts.row_count()], text, 0);
        while !rest.is_empty() {
            let read = |row: usize| {
                Some((
                    row,
                    counts(rest.strip_prefix((row < self.starts.row_count()).then(|| self.starts.of(row as u32))?)?)?,
                ))
            };
            let line = || &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)];
            let by_hash = || read(*self.rows.get(&xxh3_64(start_of(line())?))? as usize);
            if let Some((row, (counts, after))) = (next..next + LOOK_AHEAD).find_map(read).or_else(by_hash) {
                add(&mut tally[row], counts);
                (rest, next) = (after, row + 1);
            } else {
                other(text.len() - rest.len(), line())?;
                rest = &rest[line().len()..];
            }
        }
        Ok(tally)
    }
}

pub type Tally = Vec<Option<[u64; 2]>>;

#[inline]
pub fn add(total: &mut Option<[u64; 2]>, counts: [u64; 2]) {
    total.get_or_insert_default().iter_mut().zip(counts).for_each(|(total, count)| grow(total, count));
}

fn start_of(line: &[u8]) -> Option<&[u8]> {
    let last_space = |text: &[u8]| text.iter().rposition(|&byte| byte == b' ');
    Some(&line[..=last_space(&line[..last_space(line)?])?])
}

/// Two numbers and the end of the line, and what follows.
#[inline(always)]
fn counts(text: &[u8]) -> Option<([u64; 2], &[u8])> {
    let (mispredictions, rest) = leading_number::<10>(text)?;
    let (count, rest) = leading_number::<10>(rest.strip_prefix(b" ")?)?;
    Some(([mispredictions, count], rest.strip_prefix(b"\n")?))
}
