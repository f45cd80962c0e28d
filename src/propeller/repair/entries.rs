//! The new file's entries: those carried from the old one, and those of functions that have become hot.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::old_function::OldFunction;
use super::order::MatchedFunction;
use super::pairing::Pairing;
use super::place::Carrier;
use crate::binary::{Binary, FuncId};
use crate::callgraph::ProfiledCalls;
use crate::layout::Accepted;
use crate::names;
use crate::propeller::build::hot_cluster;
use crate::propeller::model::{ClusterFile, Entry};
use crate::propeller::output::Placed;
use crate::propeller::program::AddressMap;
use crate::repair::BlockMatch;

pub struct EntryWriter<'a> {
    pub file: &'a ClusterFile,
    pub old: &'a Binary,
    pub functions: &'a [OldFunction<'a>],
    pub new: &'a Binary,
    pub map: &'a AddressMap,
    /// The repaired profile.
    pub accepted: Accepted<'a>,
}

#[derive(Default)]
pub struct Entries {
    pub placed: Vec<Placed>,
    pub matches: Vec<MatchedFunction>,
    pub blocks: Vec<BlockMatch>,
    pub lost_paths: usize,
}

impl EntryWriter<'_> {
    pub fn write(&self, pairing: &Pairing, calls: &ProfiledCalls) -> Entries {
        let carried: Vec<_> =
            pairing.matches().into_par_iter().filter_map(|(index, id)| self.carry(pairing, index, id)).collect();
        let mut entries = Entries::default();
        for (placed, matched, blocks, lost_paths) in carried {
            entries.placed.push(placed);
            entries.matches.push(matched);
            entries.blocks.extend(blocks);
            entries.lost_paths += lost_paths;
        }
        entries.placed.extend(self.make(self.newly_hot(calls, &entries.matches)));
        entries
    }

    fn carry(
        &self,
        pairing: &Pairing,
        index: usize,
        id: FuncId,
    ) -> Option<(Placed, MatchedFunction, Vec<BlockMatch>, usize)> {
        let (OldFunction { entry, machine: old, .. }, new) = (&self.functions[index], self.map.machine(self.new, id)?);
        let (moved, counts) = (pairing.moved_blocks(index, &new), new.counts(&self.accepted));
        let blocks = pairing.block_rows(index, &new, &moved, &counts);
        let carried = Carrier { entry, old, new: &new, moved, counts: &counts }.carry();
        let Entry { names, module, .. } = self.map.heading(self.new, id, self.file.version, entry.module.is_some());
        let entry = Entry { names, module: module.or_else(|| entry.module.clone()), ..carried.entry };
        let matched = MatchedFunction { old: old.function, new: id, cluster_numbers: carried.cluster_numbers };
        Some((Placed::new(&new, entry), matched, blocks, carried.lost_paths))
    }

    /// The functions that hot code reaches now and did not reach before. One that a listed block already called was
    /// left out of the file on purpose.
    fn newly_hot(&self, calls: &ProfiledCalls, matches: &[MatchedFunction]) -> Vec<FuncId> {
        let (old, new, functions) = (self.old, self.new, self.functions);
        let callees = functions.iter().flat_map(|function| function.hot_callees(old));
        let left_out: FxHashSet<_> = callees.map(|id| names::stable(&old.function(id).name)).collect();
        let mut reached: Vec<_> = matches.iter().map(|matched| matched.new).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut visited = 0;
        while let Some(&caller) = reached.get(visited) {
            let callees =
                calls.callees(caller).filter(|&id| !left_out.contains(&names::stable(&new.function(id).name)));
            reached.extend(callees.filter(|&id| seen.insert(id)));
            visited += 1;
        }
        reached.split_off(matches.len())
    }

    /// Entries from inferred counts alone, with the kinds of lines that the file has.
    fn make(&self, functions: Vec<FuncId>) -> Vec<Placed> {
        let with_counts = self.file.entries.iter().any(Entry::has_counts);
        let with_hashes = self.file.entries.iter().any(|entry| !entry.hashes.is_empty());
        let make = |id: FuncId| {
            let machine = self.map.machine(self.new, id)?;
            let counts = machine.counts(&self.accepted);
            let entry = Entry {
                clusters: vec![hot_cluster(&machine, &counts)],
                counts: if with_counts { machine.count_line(&counts) } else { Vec::new() },
                hashes: if with_hashes { machine.hash_line() } else { Vec::new() },
                ..self.map.heading(self.new, id, self.file.version, false)
            };
            Some(Placed::new(&machine, entry))
        };
        functions.into_par_iter().filter_map(make).collect()
    }
}
