//! Old counts through source lines and inline chains, for the functions that machine code leaves in doubt.

use crate::binary::FuncId;
use crate::source::{Reading, SourceCounts, SourceReader};
use crate::tables::{Alignment, NewFn, NewFunctions, OldFunctions, Transfer};

/// Reading the source costs more than all else, so it is done for a function only if this share of the profile's weight
/// is in doubt there, and at all only if this share is in doubt in all.
const LEAST_DOUBT: f64 = 2e-5;
const LEAST_TOTAL_DOUBT: f64 = 0.003;
/// Beyond this share, the old weight says little of which new functions are hot.
const ALL_IN_DOUBT: f64 = 0.25;

pub struct SourceLines<'a> {
    reader: SourceReader<'a>,
    /// Sorted.
    doubtful: Vec<FuncId>,
}

impl<'a> SourceLines<'a> {
    /// The old counts by line and the functions to read them onto, unless they would add nothing.
    pub fn prepare(
        old: &OldFunctions,
        transfers: &[Transfer],
        all: &[Alignment],
    ) -> Option<(SourceCounts, Vec<FuncId>)> {
        let (binary, mut doubts, mut sure) = (old.binary?, Vec::new(), 0.0);
        for (transfer, alignment) in transfers.iter().zip(all) {
            let share = old.weight[transfer.old] / old.total_weight;
            let quality = if old.is_entry_only(transfer.old) { 0.0 } else { f64::from(alignment.quality()) };
            if transfer.clone_share.is_none() {
                sure += share * quality;
            }
            if matches!(alignment, Alignment::Changed(_)) {
                doubts.push((FuncId::from(transfer.new), share * (1.0 - quality)));
            }
        }
        if 1.0 - sure < LEAST_TOTAL_DOUBT {
            return None;
        }
        doubts.retain(|&(_, doubt)| doubt >= LEAST_DOUBT || 1.0 - sure > ALL_IN_DOUBT);
        let doubtful = crate::support::sorted_set(doubts.into_iter().map(|(function, _)| function).collect());
        Some((SourceCounts::new(binary, old.profile), doubtful)).filter(|(counts, _)| !counts.is_empty())
    }

    pub fn new((counts, doubtful): &'a (SourceCounts, Vec<FuncId>), new: &NewFunctions<'a>) -> Self {
        Self { reader: SourceReader::new(counts, new.binary, doubtful), doubtful: doubtful.clone() }
    }

    /// `is_new` is for a function that has no old counterpart of its own.
    pub fn read(&self, function: NewFn, is_new: bool) -> Option<Reading> {
        if is_new || self.doubtful.binary_search(&function.into()).is_ok() {
            self.reader.read(function.into())
        } else {
            None
        }
    }
}
