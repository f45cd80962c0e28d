//! The block map of a function whose executed code is the same in both builds.

use super::counts::{BlockCounts, Counts};
use super::ids::OldFn;
use crate::binary::{Block, CallSite, Cfg};
use crate::profile::Call;

pub struct Unchanged<'a> {
    pub counts: &'a Counts<'a, OldFn>,
    pub old: OldFn,
    pub cfg: &'a Cfg,
    /// The new block for each old index, where the profile numbers them depth first.
    pub order: Option<Vec<u32>>,
}

impl<'a> Unchanged<'a> {
    pub fn old_blocks(&self) -> impl Iterator<Item = BlockCounts<'a>> + Clone + use<'a> {
        self.counts.blocks(self.old)
    }

    pub fn new_index(&self, old_index: u32) -> u32 {
        self.order.as_ref().map_or(old_index, |order| order[old_index as usize])
    }

    pub fn new_block(&self, old: &BlockCounts) -> &'a Block {
        &self.cfg.blocks[self.new_index(old.index) as usize]
    }

    /// Each old call site with its new one: by their order, since a wider operand shifts offsets, or else by offset.
    pub fn call_sites(
        &self,
        old: BlockCounts<'a>,
    ) -> impl Iterator<Item = (&'a [Call], Option<&'a CallSite>)> + use<'a> {
        let sites = self.cfg.calls_in(self.new_block(&old));
        let all_ran = old.call_sites().count() == sites.len() && old.calls.is_sorted_by_key(|call| call.offset);
        old.call_sites().enumerate().map(move |(at, calls)| {
            (calls, if all_ran { sites.get(at) } else { sites.iter().find(|site| site.offset == calls[0].offset) })
        })
    }

    pub fn all_call_sites(&self) -> impl Iterator<Item = (&'a [Call], Option<&'a CallSite>)> {
        self.old_blocks().flat_map(|old| self.call_sites(old))
    }
}
