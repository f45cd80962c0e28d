//! The callees of both builds under one set of keys.

use rustc_hash::FxHashMap;

use super::features;
use super::ids::{Fid, NewFn, OldFn};
use super::matches::Matches;
use super::new_functions::NewFunctions;
use super::old_functions::OldFunctions;

#[derive(Clone, Copy)]
pub struct CalleeMap<'a> {
    pub old: &'a OldFunctions<'a>,
    pub new: &'a NewFunctions<'a>,
    pub matches: &'a Matches,
    /// Ids that the profile calls but never names, such as PLT stubs, as aligned callers reveal them.
    pub stubs: &'a FxHashMap<Fid, NewFn>,
}

impl CalleeMap<'_> {
    /// The key of a callee that we know nothing about.
    pub const UNKNOWN: u32 = 0;

    pub fn new_of(&self, callee: Fid) -> Option<NewFn> {
        match self.old.find(callee) {
            Some(old) => self.matches.new_of(old),
            None => self.stubs.get(&callee).copied().or_else(|| self.new.find(self.old.name_of(callee)?)),
        }
    }

    pub fn old_of(&self, callee: Fid) -> Option<OldFn> {
        self.old.find(callee).or_else(|| self.matches.old_of(*self.stubs.get(&callee)?))
    }

    /// Keys follow stable names, so that duplicates share one and a wrong choice between them misleads nothing.
    pub fn new_key(&self, new: NewFn) -> u32 {
        features::callee(self.new.stable_key[new])
    }

    pub fn old_key(&self, callee: Fid) -> u32 {
        let own = || self.old.stable_key_of(callee).map(features::callee);
        self.new_of(callee).map(|new| self.new_key(new)).or_else(own).unwrap_or(Self::UNKNOWN)
    }
}
