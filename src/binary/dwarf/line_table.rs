//! One unit's line program, run once.

use std::ops::Range;

use gimli::ColumnType;

use super::{Dwarf, LineRow, Unit, by_start, files};

struct Place {
    /// From the start of the sequence.
    offset: u32,
    file: u32,
    line: u32,
    column: u32,
    discriminator: u32,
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
            let (file, discriminator) = (row.file_index() as u32, row.discriminator() as u32);
            places.push(Place { offset, file, line, column, discriminator });
        }
        Self { places, sequences: by_start(sequences), file_hashes: files::hashes(dwarf, unit) }
    }

    /// The places in force in this code, with their distances from its start; `None` where a sequence ends.
    fn within(&self, code: Range<u64>) -> impl Iterator<Item = (u32, Option<&Place>)> {
        let later = &self.sequences[self.sequences.partition_point(|(addresses, _)| addresses.end <= code.start)..];
        let places = later.iter().flat_map(move |(addresses, rows)| {
            let (places, skipped) = (&self.places[rows.clone()], code.start.saturating_sub(addresses.start));
            let first = places.partition_point(|place| u64::from(place.offset) <= skipped).saturating_sub(1);
            let located =
                places[first..].iter().map(|place| (addresses.start.saturating_add(place.offset.into()), Some(place)));
            located.chain([(addresses.end, None)])
        });
        let own = places.take_while(move |(address, _)| *address < code.end);
        own.map(move |(address, place)| (address.saturating_sub(code.start) as u32, place))
    }

    /// All in frame 0. They cover all the code, or none of it.
    pub fn rows(&self, code: Range<u64>) -> Option<Vec<LineRow>> {
        let nowhere = LineRow::default();
        let mut places = self.within(code).peekable();
        places.peek()?;
        let mut rows = vec![nowhere.clone()];
        for (offset, place) in places {
            while rows.pop_if(|last| last.offset >= offset).is_some() {}
            rows.push(place.map_or(
                LineRow { offset, ..nowhere },
                |&Place { file, line, column, discriminator, .. }| LineRow {
                    offset,
                    frame: 0,
                    file: self.file_hash(file),
                    line,
                    column,
                    discriminator,
                },
            ));
        }
        Some(rows)
    }

    pub fn file_hash(&self, file: u32) -> u64 {
        self.file_hashes.get(file as usize).copied().unwrap_or(0)
    }

    pub fn first_file(&self, code: Range<u64>) -> Option<u64> {
        self.within(code).next()?.1.map(|place| place.file.into())
    }
}
