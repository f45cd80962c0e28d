//! Adds what was carried into one profile of the new binary.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::binary::{Binary, FuncId};
use crate::profile::{FunctionProfile, Profile, sum};
use crate::tables::{Doubt, Fid, NewFn};

#[derive(Default)]
pub struct Assembly(pub BTreeMap<NewFn, Written>);

/// A function's new counts, and how sure they are.
#[derive(Default)]
pub struct Written {
    pub counts: FunctionProfile,
    pub doubt: Doubt,
}

impl From<FunctionProfile> for Written {
    fn from(counts: FunctionProfile) -> Self {
        Self { counts, doubt: Doubt::default() }
    }
}

impl Assembly {
    pub fn add(&mut self, profiles: impl IntoIterator<Item = (NewFn, Written)>, factor: f64) {
        if factor <= 0.0 {
            return;
        }
        for (function, Written { mut counts, doubt }) in profiles {
            counts.scale(factor);
            let total = match self.0.entry(function) {
                Entry::Vacant(free) => free.insert(counts.into()),
                Entry::Occupied(mut total) => {
                    sum::add_function(&mut total.get_mut().counts, counts);
                    total.into_mut()
                }
            };
            total.doubt.add(doubt, factor);
        }
    }

    /// llvm-bolt finds a jump table's end only if the next table's function is in the profile too. Without it, it may
    /// cut a function into other blocks than ours, and call it stale.
    pub fn name_table_neighbours(&mut self, binary: &Binary) {
        let neighbours = |id: FuncId| binary.cfg(id).into_iter().flat_map(|cfg| cfg.table_neighbours.iter().copied());
        let mut unnamed: Vec<_> = self.0.keys().flat_map(|&function| neighbours(function.into())).collect();
        while let Some(id) = unnamed.pop() {
            if let Entry::Vacant(free) = self.0.entry(id.into()) {
                unnamed.extend(neighbours(id));
                free.insert(Written::default());
            }
        }
    }

    /// In address order, each under its new name, id and hash.
    pub fn finish(self, binary: &Binary) -> Vec<FunctionProfile> {
        let name = |(new, written): (NewFn, Written)| {
            let (hash, block_count) = binary.cfg(new.into()).map_or((0, 0), |cfg| (cfg.hash, cfg.blocks.len() as u32));
            let name = binary.function(new.into()).name.clone();
            FunctionProfile { name, id: Fid::of(new).0, hash, block_count, ..written.counts }
        };
        self.0.into_iter().map(name).collect()
    }
}

/// The profile without these functions, so that they keep their layout; `None` if none can go. llvm-bolt reorders any
/// function that is listed, even with no counts, and in fdata a call to one lists it.
pub fn leave_out(profile: &Profile, functions: impl Iterator<Item = NewFn>, binary: &Binary) -> Option<Profile> {
    let mut gone: FxHashSet<u32> = functions.map(|function| Fid::of(function).0).collect();
    let cfgs = profile.functions.iter().filter_map(|function| binary.cfg(Fid(function.id).row()?));
    for &neighbour in cfgs.flat_map(|cfg| &cfg.table_neighbours) {
        gone.remove(&Fid::of(neighbour).0);
    }
    if gone.is_empty() {
        return None;
    }
    let without_calls = |function: &FunctionProfile| {
        let mut function = function.clone();
        function.blocks.iter_mut().for_each(|block| block.calls.retain(|call| !gone.contains(&call.callee)));
        function
    };
    let functions = profile.functions.par_iter().filter(|it| !gone.contains(&it.id)).map(without_calls).collect();
    Some(Profile { header: profile.header.clone(), functions, callee_names: Vec::new() })
}

/// The calls that these profiles make to the main entry of each wanted function, recursion aside.
pub fn arrivals<'a>(
    profiles: impl Iterator<Item = (&'a NewFn, &'a Written)>,
    if_wanted: impl Fn(NewFn) -> Option<NewFn>,
) -> BTreeMap<NewFn, u64> {
    let mut found = BTreeMap::new();
    for (caller, profile) in profiles {
        for call in
            profile.counts.blocks.iter().flat_map(|it| &it.calls).filter(|call| call.entry == 0 && call.count > 0)
        {
            if let Some(callee) = Fid(call.callee).row().and_then(|id| if_wanted(id.into())).filter(|it| it != caller) {
                sum::grow(found.entry(callee).or_default(), call.count);
            }
        }
    }
    found
}
