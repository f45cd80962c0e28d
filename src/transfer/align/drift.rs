//! How far each old source line has moved. Columns and opcodes stay as they are when lines are added above them.

use rustc_hash::FxHashMap;

use crate::transfer::body::Place;

/// A column and opcode found on more lines than this says nothing about any of them.
const MOST_LINES: usize = 6;
/// How many witnesses on each side of a line have a say in its drift.
const NEIGHBOURS: usize = 16;

// How fast a witness's say falls with each line between them.
const DECAY: f32 = 0.299;

pub struct Drift(FxHashMap<(u32, u32), i32>);

struct Witness {
    source: u32,
    line: u32,
    drift: i32,
    weight: f32,
}

impl Drift {
    /// Works out the drift of the `wanted` old places only.
    pub fn between(old: &[(Place, u16)], new: &[(Place, u16)], wanted: impl Iterator<Item = Place>) -> Self {
        let witnesses = std::cell::LazyCell::new(|| witnesses(old, new));
        let mut drifts = FxHashMap::default();
        let mut tally: Vec<(i32, f32)> = Vec::new();
        for place in wanted {
            drifts.entry((place.source, place.line)).or_insert_with(|| {
                let middle = witnesses.partition_point(|each| (each.source, each.line) < (place.source, place.line));
                let near = &witnesses[middle.saturating_sub(NEIGHBOURS)..witnesses.len().min(middle + NEIGHBOURS)];
                tally.clear();
                for each in near.iter().filter(|each| each.source == place.source) {
                    let say = each.weight / (1.0 + DECAY * each.line.abs_diff(place.line) as f32);
                    match tally.iter_mut().find(|(drift, _)| *drift == each.drift) {
                        Some((_, total)) => *total += say,
                        None => tally.push((each.drift, say)),
                    }
                }
                tally.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |&(drift, _)| drift)
            });
        }
        Self(drifts)
    }

    /// Where an old place is now.
    pub fn follow(&self, place: Place) -> Place {
        let drift = self.0.get(&(place.source, place.line)).copied().unwrap_or(0);
        Place { line: place.line.wrapping_add_signed(drift), ..place }
    }
}

/// Pairs of lines that have a rare column and opcode in common, sorted by the old line.
fn witnesses(old: &[(Place, u16)], new: &[(Place, u16)]) -> Vec<Witness> {
    let marks = |places: &[(Place, u16)]| {
        let mark = |&(place, opcode): &(Place, u16)| {
            (u64::from(place.source) << 32 | u64::from(place.column as u16) << 16 | u64::from(opcode), place.line)
        };
        let mut marks: Vec<_> = places.iter().map(mark).collect();
        marks.dedup();
        marks.sort_unstable();
        marks.dedup();
        marks
    };
    let (old, new) = (marks(old), marks(new));
    let mut found = Vec::new();
    for ours in old.chunk_by(|a, b| a.0 == b.0).filter(|ours| ours.len() <= MOST_LINES) {
        let from = &new[new.partition_point(|mark| mark.0 < ours[0].0)..];
        let theirs = &from[..from.partition_point(|mark| mark.0 == ours[0].0)];
        let weight = 1.0 / ours.len().max(theirs.len()) as f32;
        for &(mark, line) in ours.iter().filter(|_| theirs.len() <= MOST_LINES) {
            let witness =
                |to: u32| Witness { source: (mark >> 32) as u32, line, drift: to.wrapping_sub(line) as i32, weight };
            found.extend(theirs.iter().map(|&(_, to)| witness(to)));
        }
    }
    found.sort_by_key(|each| (each.source, each.line));
    found
}
