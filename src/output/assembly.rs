//! Adds what was carried into one profile of the new binary.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::binary::{Binary, FuncId};
use crate::profile::{FunctionProfile, sum};
use crate::tables::{Fid, NewFn};

#[derive(Default)]
pub struct Assembly(pub BTreeMap<NewFn, FunctionProfile>);

impl Assembly {
    pub fn add(&mut self, profiles: impl IntoIterator<Item = (NewFn, FunctionProfile)>, factor: f64) {
        if factor <= 0.0 {
            return;
        }
        for (function, mut profile) in profiles {
            profile.scale(factor);
            match self.0.entry(function) {
                Entry::Occupied(mut total) => sum::add_function(total.get_mut(), profile),
                Entry::Vacant(free) => _ = free.insert(profile),
            }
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
                free.insert(FunctionProfile::default());
            }
        }
    }

    /// In address order, each under its new name, id and hash.
    pub fn finish(self, binary: &Binary) -> Vec<FunctionProfile> {
        let name = |(new, profile): (NewFn, FunctionProfile)| {
            let (hash, block_count) = binary.cfg(new.into()).map_or((0, 0), |cfg| (cfg.hash, cfg.blocks.len() as u32));
            let name = binary.function(new.into()).name.clone();
            FunctionProfile { name, id: Fid::of(new).0, hash, block_count, ..profile }
        };
        self.0.into_iter().map(name).collect()
    }
}

/// The calls that these profiles make to the main entry of each wanted function, recursion aside.
pub fn arrivals<'a>(
    profiles: impl Iterator<Item = (&'a NewFn, &'a FunctionProfile)>,
    if_wanted: impl Fn(NewFn) -> Option<NewFn>,
) -> BTreeMap<NewFn, u64> {
    let mut found = BTreeMap::new();
    for (caller, profile) in profiles {
        for call in profile.blocks.iter().flat_map(|it| &it.calls).filter(|call| call.entry == 0 && call.count > 0) {
            if let Some(callee) = Fid(call.callee).row().and_then(|id| if_wanted(id.into())).filter(|it| it != caller) {
                sum::grow(found.entry(callee).or_default(), call.count);
            }
        }
    }
    found
}
