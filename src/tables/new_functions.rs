//! The functions of the new binary.

use anyhow::Result;
use polars::prelude::{DataFrame, df};
use rayon::prelude::*;

use super::features;
use super::ids::NewFn;
use crate::binary::{Binary, CallSite, Cfg, FuncId, Function};
use crate::names;
use crate::support::{Column, sorted_set};

/// In bytes.
const LARGEST_STUB: u32 = 32;

pub struct NewFunctions<'a> {
    pub binary: &'a Binary,
    /// `new` and `name_key`, with a row for each alias.
    pub names: DataFrame,
    /// `new` and `stable_key`, with a row for each alias that has another key.
    pub stable_names: DataFrame,
    /// A stub has its target's.
    pub stable_key: Column<NewFn, u64>,
    /// The function that a call reaches: a stub's target, or else itself.
    pub target: Column<NewFn, NewFn>,
    /// Sorted.
    alias_keys: Vec<(NewFn, u64)>,
}

impl<'a> NewFunctions<'a> {
    pub fn new(binary: &'a Binary) -> Result<Self> {
        let target: Column<NewFn, NewFn> = call_targets(binary).map(NewFn::from).collect();
        let own_keys: Column<NewFn, _> =
            binary.functions().par_iter().map(|it| features::stable_key(&it.name)).collect();
        let other_keys = |new: NewFn| {
            let (symbol, own) = (names::symbol(&binary.function(new.into()).name), own_keys[new]);
            let others = binary.aliases(new.into()).filter(move |alias| names::symbol(alias) != symbol);
            others.map(features::stable_key).filter(move |&key| key != own).map(move |key| (new, key))
        };
        let alias_keys = sorted_set(target.par_ids().flat_map_iter(other_keys).collect());
        let stable_key: Column<NewFn, _> = target.iter().map(|&target| own_keys[target]).collect();

        let name_keys = |new: NewFn| {
            let names = binary.aliases(new.into()).chain([binary.function(new.into()).name.as_str()]);
            names.map(move |name| (new.0, features::name_key(name)))
        };
        let (ids, keys): (Vec<_>, Vec<_>) = target.par_ids().flat_map_iter(name_keys).unzip();
        let names = df!("new" => ids, "name_key" => keys)?;
        let stable_keys = stable_key.rows().map(|(new, &key)| (new, key)).chain(alias_keys.iter().copied());
        let (ids, keys): (Vec<_>, Vec<_>) = stable_keys.map(|(new, key)| (new.0, key)).unzip();
        Ok(Self {
            binary,
            names,
            stable_names: df!("new" => ids, "stable_key" => keys)?,
            stable_key,
            target,
            alias_keys,
        })
    }

    pub fn function(&self, new: NewFn) -> &'a Function {
        self.binary.function(new.into())
    }

    pub fn cfg(&self, new: NewFn) -> Option<&'a Cfg> {
        self.binary.cfg(new.into())
    }

    pub fn find(&self, name: &str) -> Option<NewFn> {
        self.binary.find(name).map(NewFn::from)
    }

    /// The function that a call site is sure to reach.
    pub fn callee(&self, site: &CallSite) -> Option<NewFn> {
        features::known_callee(site.callee).map(|callee| self.target[callee.into()])
    }

    pub fn has_stable_key(&self, new: NewFn, key: u64) -> bool {
        self.stable_key[new] == key || self.alias_keys.binary_search(&(new, key)).is_ok()
    }
}

/// For each function of a binary, the one that a call to it reaches.
pub(super) fn call_targets(binary: &Binary) -> impl IndexedParallelIterator<Item = FuncId> {
    (0..binary.functions().len() as u32)
        .into_par_iter()
        .map(FuncId)
        .map(|id| if binary.function(id).size <= LARGEST_STUB { binary.stub_target(id).unwrap_or(id) } else { id })
}
