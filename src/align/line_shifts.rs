//! How far each old source line has moved. Columns and opcodes stay as they are when lines are added above them.

use rustc_hash::FxHashMap;

use crate::tables::Location;

/// A column and opcode found on more lines than this says nothing about any of them.
const MOST_LINES: usize = 6;
/// How many witnesses on each side of a line vote on its shift.
const NEIGHBOURS: usize = 16;

pub struct LineShifts(FxHashMap<(u32, u32), i32>);

struct Witness {
    source: u32,
    line: u32,
    shift: i32,
    weight: f32,
}

impl LineShifts {
    /// Works out the shift of the `wanted` old locations only.
    pub fn between(
        old: &[(Location, u16)],
        new: &[(Location, u16)],
        wanted: impl Iterator<Item = Location>,
        decay: f32,
    ) -> Self {
        let witnesses = std::cell::LazyCell::new(|| witnesses(old, new));
        let mut shifts = FxHashMap::default();
        let mut tally: Vec<(i32, f32)> = Vec::new();
        for place in wanted {
            shifts.entry((place.source, place.line)).or_insert_with(|| {
                let middle = witnesses.partition_point(|each| (each.source, each.line) < (place.source, place.line));
                let near = &witnesses[middle.saturating_sub(NEIGHBOURS)..witnesses.len().min(middle + NEIGHBOURS)];
                tally.clear();
                for each in near.iter().filter(|each| each.source == place.source) {
                    let weight = each.weight / (1.0 + decay * each.line.abs_diff(place.line) as f32);
                    match tally.iter_mut().find(|(shift, _)| *shift == each.shift) {
                        Some((_, total)) => *total += weight,
                        None => tally.push((each.shift, weight)),
                    }
                }
                tally.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |&(shift, _)| shift)
            });
        }
        Self(shifts)
    }

    /// Where an old location is now.
    pub fn follow(&self, place: Location) -> Location {
        let shift = self.0.get(&(place.source, place.line)).copied().unwrap_or(0);
        Location { line: place.line.wrapping_add_signed(shift), ..place }
    }
}

/// Pairs of lines that have a rare column and opcode in common, sorted by the old line.
fn witnesses(old: &[(Location, u16)], new: &[(Location, u16)]) -> Vec<Witness> {
    let keys = |places: &[(Location, u16)]| {
        let key = |&(place, opcode): &(Location, u16)| {
            (u64::from(place.source) << 32 | u64::from(place.column as u16) << 16 | u64::from(opcode), place.line)
        };
        let mut keys: Vec<_> = places.iter().map(key).collect();
        keys.dedup();
        keys.sort_unstable();
        keys.dedup();
        keys
    };
    let (old, new) = (keys(old), keys(new));
    let mut found = Vec::new();
    for ours in old.chunk_by(|a, b| a.0 == b.0).filter(|ours| ours.len() <= MOST_LINES) {
        let from = &new[new.partition_point(|key| key.0 < ours[0].0)..];
        let theirs = &from[..from.partition_point(|key| key.0 == ours[0].0)];
        let weight = 1.0 / ours.len().max(theirs.len()) as f32;
        for &(key, line) in ours.iter().filter(|_| theirs.len() <= MOST_LINES) {
            let witness =
                |to: u32| Witness { source: (key >> 32) as u32, line, shift: to.wrapping_sub(line) as i32, weight };
            found.extend(theirs.iter().map(|&(_, to)| witness(to)));
        }
    }
    found.sort_by_key(|each| (each.source, each.line));
    found
}

#[test]
fn a_line_moves_with_the_lines_around_it() {
    let at = |line, column| Location { source: 1, line, column };
    let old = [(at(10, 3), 7), (at(11, 5), 8), (at(12, 9), 9), (at(90, 4), 7)];
    let new = [(at(14, 3), 7), (at(15, 6), 1), (at(16, 9), 9), (at(80, 4), 7)];
    let shifts = LineShifts::between(&old, &new, old.iter().map(|&(location, _)| location), 0.3);
    assert_eq!([shifts.follow(at(11, 5)), shifts.follow(at(90, 4))], [at(15, 5), at(80, 4)]);
}
