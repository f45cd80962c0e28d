//! The callees of both builds under one set of keys.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::binary::FuncId;
use crate::matching::{Matches, Sides, traits};

/// The key of a callee that we know nothing about.
pub const UNKNOWN: u32 = 0;

/// Calls that a site of the old build made to `id`, where the same site in the new build calls `new`.
#[derive(Clone, Copy, Debug)]
pub struct CallEvidence {
    pub id: u32,
    pub new: FuncId,
    pub count: f64,
}

#[derive(Clone, Copy)]
pub struct Callees<'a> {
    pub sides: &'a Sides<'a>,
    pub matches: &'a Matches,
    /// Ids that the profile calls but never names, such as PLT stubs, as unchanged callers reveal them.
    pub stubs: &'a FxHashMap<u32, FuncId>,
}

impl Callees<'_> {
    pub fn new_of(&self, id: u32) -> Option<FuncId> {
        match self.sides.row_of_id(id) {
            Some(row) => self.matches.new_of(row),
            None => self.stubs.get(&id).copied().or_else(|| self.sides.new.find(self.sides.name_of_id(id)?)),
        }
    }

    pub fn row_of(&self, id: u32) -> Option<u32> {
        self.sides.row_of_id(id).or_else(|| self.matches.old_of(*self.stubs.get(&id)?))
    }

    /// Keys follow stable names, so that twins share one and a wrong choice between them misleads nothing.
    pub fn new_key(&self, new: FuncId) -> u32 {
        traits::callee(self.sides.new_stable[new.index()])
    }

    pub fn old_key(&self, id: u32) -> u32 {
        let own = || self.sides.stable_key_of_id(id).map(traits::callee);
        self.new_of(id).map(|new| self.new_key(new)).or_else(own).unwrap_or(UNKNOWN)
    }
}

/// Sums the evidence for each pair, in order of id and then of function.
pub fn total(mut evidence: Vec<CallEvidence>) -> Vec<CallEvidence> {
    evidence.par_sort_by_key(|each| u64::from(each.id) << 32 | u64::from(each.new.0));
    let sum = |same: &[CallEvidence]| CallEvidence { count: same.iter().map(|each| each.count).sum(), ..same[0] };
    evidence.chunk_by(|a, b| (a.id, a.new) == (b.id, b.new)).map(sum).collect()
}

pub fn learn_stubs(sides: &Sides, evidence: &[CallEvidence]) -> FxHashMap<u32, FuncId> {
    let by_id = evidence.chunk_by(|a, b| a.id == b.id);
    let unnamed = by_id.filter(|same| same[0].id != 0 && sides.name_of_id(same[0].id).is_none());
    let likeliest = unnamed.filter_map(|same| same.iter().max_by(|a, b| a.count.total_cmp(&b.count)));
    likeliest.map(|each| (each.id, each.new)).collect()
}
