//! What the old profile says of each new function as a whole.

use crate::support::Column;
use crate::tables::{Fid, Fingerprints, NewFn, NewFunctions, OldFn, OldFunctions, Transfer};

/// `None` if the function is new or never ran.
pub type History = Column<NewFn, Option<Summary>>;

#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub entries: f64,
    /// The entries that no recorded call accounts for. They came from functions that have only an entry count.
    pub unexplained: f64,
    /// How many such functions can call it.
    pub entry_only_callers: u32,
    pub blocks_run: u32,
}

pub fn summarise(old: &OldFunctions, new: &NewFunctions, prints: &Fingerprints, transfers: &[Transfer]) -> History {
    let mut called = Column::<OldFn, _>::filled(0.0, old.fid.len());
    for call in old.counts.all_calls() {
        if let Some(callee) = old.find(Fid(call.callee)) {
            called[callee] += call.count as f64;
        }
    }
    let mut history = History::filled(None, new.target.len());
    for transfer in transfers {
        let (entries, summary) = (old.entries(transfer.old), history[transfer.new].get_or_insert_default());
        summary.entries += entries;
        summary.unexplained += (entries - called[transfer.old]).max(0.0);
        summary.blocks_run = summary.blocks_run.max(old.counts.indices(transfer.old).len() as u32);
    }
    let entry_only = transfers.iter().filter(|transfer| old.is_entry_only(transfer.old));
    for &callee in entry_only.flat_map(|transfer| &prints.of_new(transfer.new).callees) {
        if let Some(summary) = &mut history[callee] {
            summary.entry_only_callers += 1;
        }
    }
    history
}
