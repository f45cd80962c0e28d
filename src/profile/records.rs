//! Counts between named offsets: what fdata holds, and what raw addresses become.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Kind;
use super::sum::grow;

/// An offset in the function whose name is a row of [`Records::names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub name: u32,
    pub offset: u32,
}

impl Place {
    /// Outside every symbol of the binary.
    pub const UNKNOWN: Self = Self { name: 0, offset: 0 };

    pub fn is_known(self) -> bool {
        self.name != 0
    }
}

/// A branch, or else a sample at `from`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub from: Place,
    pub to: Place,
    pub count: u64,
    pub mispredictions: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Records {
    pub kind: Kind,
    pub events: String,
    /// Recorded on BOLT's output and mapped back, so that a source may be only the start of its block.
    pub is_from_bolted: bool,
    /// Row 0 stands for no symbol.
    pub names: Vec<String>,
    /// In any order until [`Self::aggregate`].
    pub records: Vec<Record>,
}

impl Records {
    /// Sorts the records and sums those between the same places.
    pub fn aggregate(&mut self) {
        aggregate(&mut self.records);
    }

    /// Gives each name a new row, which it may share.
    pub fn rename(&mut self, rows: &[u32]) {
        rename(&mut self.records, rows);
    }
}

fn aggregate(records: &mut Vec<Record>) {
    let packed = |place: Place| u64::from(place.name) << 32 | u64::from(place.offset);
    records.par_sort_unstable_by_key(|record| (packed(record.from), packed(record.to)));
    records.dedup_by(|repeat, first| {
        let is_same = (repeat.from, repeat.to) == (first.from, first.to);
        if is_same {
            grow(&mut first.count, repeat.count);
            grow(&mut first.mispredictions, repeat.mispredictions);
        }
        is_same
    });
}

fn rename(records: &mut [Record], rows: &[u32]) {
    for place in records.iter_mut().flat_map(|record| [&mut record.from, &mut record.to]) {
        place.name = rows[place.name as usize];
    }
}

/// Gathers records from any number of files, in memory that follows the distinct ones.
#[derive(Default)]
pub struct Collector {
    rows: FxHashMap<Box<[u8]>, u32>,
    records: Vec<Record>,
    /// How many records were left when they were last summed.
    aggregated: usize,
}

impl Collector {
    pub fn row(&mut self, name: &[u8]) -> u32 {
        let next = self.rows.len() as u32 + 1;
        self.rows.get(name).copied().unwrap_or_else(|| *self.rows.entry(name.into()).or_insert(next))
    }

    pub fn push(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Its records with other mispredictions and counts, less those that get none.
    pub fn recounted(&self, counts: Vec<Option<[u64; 2]>>) -> Self {
        let recount = |(&record, counts): (&Record, Option<[u64; 2]>)| {
            counts.map(|[mispredictions, count]| Record { count, mispredictions, ..record })
        };
        Self {
            rows: self.rows.clone(),
            records: self.records.iter().zip(counts).filter_map(recount).collect(),
            aggregated: 0,
        }
    }

    pub fn absorb(mut self, mut other: Self) -> Self {
        const FEW: usize = 1 << 19;
        if self.rows.is_empty() && self.records.is_empty() {
            return other;
        }
        let mut rows = vec![0; other.rows.len() + 1];
        for (name, &row) in &other.rows {
            rows[row as usize] = self.row(name);
        }
        rename(&mut other.records, &rows);
        self.records.append(&mut other.records);
        if self.records.len() > 2 * self.aggregated + FEW {
            aggregate(&mut self.records);
            self.aggregated = self.records.len();
        }
        self
    }

    /// Numbers the names in alphabetical order, so that it does not matter which thread met them first.
    pub fn finish(self, spell: impl Fn(&[u8]) -> Cow<str>, mut into: Records) -> Records {
        let mut names: Vec<_> = self.rows.iter().map(|(name, &row)| (spell(name), row)).collect();
        names.sort_unstable();
        let mut rows = vec![0; names.len() + 1];
        into.names = vec![String::new()];
        for (name, row) in names {
            if into.names.len() == 1 || into.names.last().is_some_and(|last| *last != name) {
                into.names.push(name.into_owned());
            }
            rows[row as usize] = into.names.len() as u32 - 1;
        }
        into.records = self.records;
        into.rename(&rows);
        into
    }
}
