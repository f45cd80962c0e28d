//! What the functions that an unpaired block calls say of how often it runs.

use super::history::History;
use crate::model;
use crate::tables::{Bound, Fingerprints, NewFn, OldFunctions};

pub struct Callees<'a> {
    pub old: &'a OldFunctions<'a>,
    pub prints: &'a Fingerprints<'a>,
    pub history: &'a History,
    pub weights: &'a model::Callees,
    /// The caller's entries, if they are all that is known of it.
    pub only_entries: Option<f64>,
}

impl Callees<'_> {
    /// Unknown code is unlikely to call a function much more often than the whole old build did, or to call one that
    /// never ran. A function that has only an entry count made the calls that nothing else accounts for.
    pub fn add_bounds(&self, callee: NewFn, bounds: &mut Vec<Bound>) {
        let (weights, at_most) = (self.weights, |count, above| Bound { count, above, below: 0.0 });
        match (self.history[callee], self.only_entries) {
            (Some(old), None) => bounds.push(at_most(old.entries * weights.excess_factor, weights.excess)),
            (Some(old), Some(entries)) => {
                bounds.push(at_most(old.unexplained * weights.excess_factor, weights.entry_only_excess));
                bounds.push(Bound {
                    count: old.unexplained.min(entries) * weights.entry_only_expected_share,
                    above: 0.0,
                    below: weights.entry_only_missing / old.entry_only_callers.max(1) as f32,
                });
            }
            (None, Some(_)) => bounds.push(at_most(0.0, weights.entry_only_unprofiled)),
            // A function without a profile either never ran or is new, and only the old binary tells which.
            (None, None) if self.old.binary.is_none() => bounds.push(at_most(0.0, weights.unprofiled)),
            (None, None) if self.prints.is_preexisting(callee) => bounds.push(at_most(0.0, weights.cold)),
            (None, None) => bounds.push(at_most(0.0, weights.new)),
        }
    }
}
