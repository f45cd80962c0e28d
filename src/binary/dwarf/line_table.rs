//! One unit's line program, run once.

use std::ops::Range;

use gimli::ColumnType;

use super::{Dwarf, LineRow, Unit, by_start, covering, files};

struct Place {
    /// From the start of the sequence.
    offset: u32,
    file: u32,
    line: u32,
    column: u32,
}

#[derive(Default)]
pub struct LineTable {
    places: Vec<Place>,
    /// For each sequence its addresses, and its rows of `places`.
    sequences: Vec<(Range<u64>, Range<usize>)>,
    file_hashes: Vec<u64>,
}

impl LineTable {
    /// Damage ends the table at the last whole sequence.
    pub fn read(dwarf: &Dwarf, unit: &Unit) -> Self {
        let Some(program) = unit.line_program.clone() else { return Self::default() };
        let (mut places, mut sequences) = (Vec::<Place>::new(), Vec::new());
        let (mut start, mut first) = (None, 0);
        let mut rows = program.rows();
        while let Ok(Some((_, row))) = rows.next_row() {
            let sequence_start = *start.get_or_insert(row.address());
            let offset = row.address().saturating_sub(sequence_start).min(u32::MAX.into()) as u32;
            // Of several rows at one address, only the last has any code.
            if places.len() > first && places.last().is_some_and(|last| last.offset >= offset) {
                places.pop();
            }
            if row.end_sequence() {
                sequences.push((sequence_start..row.address(), first..places.len()));
                (start, first) = (None, places.len());
                continue;
            }
            let column = match row.column() {
                ColumnType::Column(column) => column.get() as u32,
                ColumnType::LeftEdge => 0,
            };
            let line = row.line().map_or(0, |line| line.get() as u32);
            places.push(Place { offset, file: row.file_index() as u32, line, column });
        }
        Self { places, sequences: by_start(sequences), file_hashes: files::hashes(dwarf, unit) }
    }

    /// The place in force at this address and the rest of its sequence, with their distances from the address.
    fn from(&self, address: u64) -> Option<impl Iterator<Item = (u64, &Place)>> {
        let (addresses, rows) = covering(&self.sequences, address)?;
        let (places, offset) = (&self.places[rows.clone()], address - addresses.start);
        let first = places.partition_point(|place| u64::from(place.offset) <= offset).checked_sub(1)?;
        Some(places[first..].iter().map(move |place| (u64::from(place.offset).saturating_sub(offset), place)))
    }

    /// All in frame 0.
    pub fn rows(&self, code: Range<u64>) -> Option<Vec<LineRow>> {
        let places = self.from(code.start)?.take_while(|(offset, _)| *offset < code.end - code.start);
        let rows = places.map(|(offset, &Place { file, line, column, .. })| {
            let file = self.file_hashes.get(file as usize).copied().unwrap_or(0);
            LineRow { offset: offset as u32, frame: 0, file, line, column }
        });
        Some(rows.collect())
    }

    pub fn file_at(&self, address: u64) -> Option<u64> {
        self.from(address)?.next().map(|(_, place)| place.file.into())
    }
}
