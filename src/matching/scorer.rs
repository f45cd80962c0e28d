//! The two function tables as the stages see them: who is still to be matched, and what speaks for a pair.

use anyhow::Result;
use polars::prelude::DataFrame;
use rayon::prelude::*;

use super::buckets::{self, Buckets, Pairs};
use super::options::MatchOptions;
use crate::support::Column;
use crate::tables::{Fid, Fingerprints, Matches, NewFn, NewFunctions, OldFn, OldFunctions};
use crate::{model, names};

/// Decoding candidates is most of the time that matching takes. So a function is looked for under other names only among its
/// callers' new callees, and so many rows around its old place: a hundred for a thousandth of the weight.
fn reach(share: f64) -> i64 {
    (4.0 + 3e3 * share.sqrt() + 2e6 * share * share) as i64
}

pub struct Scorer<'a> {
    pub old: &'a OldFunctions<'a>,
    pub new: &'a NewFunctions<'a>,
    pub prints: &'a Fingerprints<'a>,
    pub options: &'a MatchOptions,
    pub weights: &'a model::Matching,
}

impl Scorer<'_> {
    /// Everything but the stable name that speaks for a pair: the body, the very symbol, the place in the binary.
    pub fn score(&self, matches: &Matches, old: OldFn, new: NewFn) -> f32 {
        self.prints.similarity(old, new).unwrap_or(0.0)
            + self.weights.same_symbol * f32::from(self.share_symbol_but_for_numbers(old, new))
            + self.weights.same_numbers * f32::from(self.share_symbol(old, new))
            + self.weights.in_place * self.nearness(matches, old, new)
    }

    pub fn nearness(&self, matches: &Matches, old: OldFn, new: NewFn) -> f32 {
        if self.old.is_outlined() { 0.0 } else { matches.anchors.nearness(self.old.fid[old], new) }
    }

    /// Duplicates are many, and most can be told by their size without being decoded.
    pub fn may_agree(&self, old: OldFn, new: NewFn) -> bool {
        self.old.size(old).is_none_or(|it| it.if_unchanged.contains(&self.new.function(new).size))
    }

    fn share_symbol_but_for_numbers(&self, old: OldFn, new: NewFn) -> bool {
        let letters = |name| names::symbol(name).bytes().filter(|byte| !byte.is_ascii_digit());
        self.prints.share_stable_name(old, new) && letters(self.old.name[old]).eq(letters(&self.new.function(new).name))
    }

    pub fn share_symbol(&self, old: OldFn, new: NewFn) -> bool {
        names::symbol(self.old.name[old]) == names::symbol(&self.new.function(new).name)
    }

    /// A fragment is never taken for a whole function, nor the reverse.
    pub fn are_same_sort(&self, old: OldFn, new: NewFn) -> bool {
        names::is_fragment(self.old.name[old]) == names::is_fragment(&self.new.function(new).name)
    }

    pub fn unmatched_old(&self, matches: &Matches) -> Result<DataFrame> {
        buckets::keep(&self.old.frame, "old", |old| matches.get(old).is_none())
    }

    pub fn nearby(&self, matches: &Matches, buckets: &Buckets) -> Pairs {
        buckets.nearby(|old| matches.anchors.expected(self.old.fid[old]))
    }

    /// The unmatched functions that share a stable name.
    pub fn same_stable_name(&self, matches: &Matches) -> Result<Pairs> {
        self.families(matches, &self.unmatched_old(matches)?)
    }

    /// These old functions, each with the unmatched new ones of its stable name.
    pub fn families(&self, matches: &Matches, old: &DataFrame) -> Result<Pairs> {
        let is_open = |new: NewFn| matches.old_of(new).is_none() && self.new.target[new] == new;
        let new = buckets::keep(&self.new.stable_names, "new", is_open)?;
        Ok(self.nearby(matches, &Buckets::join(old, &new, &["stable_key"])?))
    }

    /// The unmatched new functions that an old one may have been renamed to, sorted, with their fingerprints taken.
    pub fn renamed_candidates(&self, matches: &Matches) -> Vec<NewFn> {
        let mut wanted = self.wanted_sizes(matches);
        // The old binary tells for sure what was there already, so only without it is the place asked.
        if self.old.binary.is_none() && !self.old.is_outlined() {
            let mut missing: Vec<_> = matches.unmatched_old().map(|old| self.old.fid[old]).collect();
            missing.sort_unstable();
            matches.anchors.undisturbed(&missing).for_each(|rows| wanted.as_mut_slice()[rows].fill(0));
        }
        for (caller, new) in matches.pairs() {
            let callees = self.old.counts.calls(caller).filter_map(|call| self.old.find(Fid(call.callee)));
            let lost = callees.filter(|&callee| matches.get(callee).is_none());
            if let Some(classes) = lost.map(|callee| self.size_classes(callee)).reduce(|a, b| a | b) {
                self.prints.of_new(new).callees.iter().for_each(|&callee| wanted[callee] |= classes);
            }
        }
        let is_open = |&new: &NewFn| wanted[new] >> size_class(self.new.function(new).size) & 1 == 1;
        let open: Vec<_> = matches.unmatched_new().filter(is_open).collect();
        let is_new = |&new: &NewFn| !self.prints.is_preexisting(new) && self.prints.of_new(new).block_count > 0;
        open.into_par_iter().filter(is_new).collect()
    }

    /// For each new row, a bit for each size class in which an unmatched old function is looked for there.
    fn wanted_sizes(&self, matches: &Matches) -> Column<NewFn, u64> {
        let (rows, mut everywhere) = (self.new.target.len(), 0);
        let mut wanted = Column::filled(0, rows);
        for old in matches.unmatched_old() {
            let classes = self.size_classes(old);
            let reach = reach(self.old.weight[old] / self.old.total_weight);
            if self.old.is_outlined() || self.old.total_weight == 0.0 {
                everywhere |= classes;
                continue;
            }
            for centre in matches.anchors.expected(self.old.fid[old]) {
                let [from, to] = [centre - reach, centre + reach].map(|row| row.clamp(0, rows as i64) as usize);
                wanted.as_mut_slice()[from..to].iter_mut().for_each(|wanted| *wanted |= classes);
            }
        }
        wanted.iter_mut().for_each(|wanted| *wanted |= everywhere);
        wanted
    }

    fn size_classes(&self, old: OldFn) -> u64 {
        self.old.size(old).map_or(u64::MAX, |size| 0b111 << (size_class(size.bytes) - 1))
    }
}

fn size_class(bytes: u32) -> usize {
    bytes.max(32).ilog2() as usize
}
