//! The new file's entries: those carried from the old one, and those of functions that have become hot.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::as_profile::has_counts;
use super::order::Heir;
use super::pairing::{OldFunction, Pairing};
use super::place::Carrier;
use crate::binary::{Binary, FuncId};
use crate::callgraph::ProfiledCalls;
use crate::layout::Accepted;
use crate::names;
use crate::propeller::build::hot_cluster;
use crate::propeller::model::{ClusterFile, Entry};
use crate::propeller::output::Placed;
use crate::propeller::program::BlockMap;
use crate::repair::BlockMatch;

pub struct EntryWriter<'a> {
    pub file: &'a ClusterFile,
    pub old: &'a Binary,
    pub functions: &'a [OldFunction<'a>],
    pub new: &'a Binary,
    pub map: &'a BlockMap,
    /// The repaired profile.
    pub accepted: Accepted<'a>,
}

#[derive(Default)]
pub struct Entries {
    pub placed: Vec<Placed>,
    pub heirs: Vec<Heir>,
    pub blocks: Vec<BlockMatch>,
    pub lost_paths: usize,
}

impl EntryWriter<'_> {
    pub fn write(&self, pairing: &Pairing, calls: &ProfiledCalls) -> Entries {
        let carried: Vec<_> =
            pairing.heirs().into_par_iter().filter_map(|(index, id)| self.carry(pairing, index, id)).collect();
        let mut entries = Entries::default();
        for (placed, heir, blocks, lost_paths) in carried {
            entries.placed.push(placed);
            entries.heirs.push(heir);
            entries.blocks.extend(blocks);
            entries.lost_paths += lost_paths;
        }
        entries.placed.extend(self.make(self.newly_hot(calls, &entries.heirs)));
        entries
    }

    fn carry(&self, pairing: &Pairing, index: usize, id: FuncId) -> Option<(Placed, Heir, Vec<BlockMatch>, usize)> {
        let (OldFunction { entry, machine: old, .. }, new) = (&self.functions[index], self.map.machine(self.new, id)?);
        let (moved, heat) = (pairing.moved_blocks(index, &new), new.heat(&self.accepted));
        let blocks = pairing.block_rows(index, &new, &moved, &heat);
        let carried = Carrier { entry, old, new: &new, moved, heat: &heat }.carry();
        let Entry { names, module, .. } = self.map.heading(self.new, id, self.file.version, entry.module.is_some());
        let entry = Entry { names, module: module.or_else(|| entry.module.clone()), ..carried.entry };
        let heir = Heir { old: old.function, new: id, cluster_numbers: carried.cluster_numbers };
        Some((Placed::new(&new, entry), heir, blocks, carried.lost_paths))
    }

    /// The functions that hot code reaches now and did not reach before. One that a listed block already called was
    /// left out of the file on purpose.
    fn newly_hot(&self, calls: &ProfiledCalls, heirs: &[Heir]) -> Vec<FuncId> {
        let (old, new, functions) = (self.old, self.new, self.functions);
        let callees = functions.iter().flat_map(|function| function.hot_callees(old));
        let left_out: FxHashSet<_> = callees.map(|id| names::stable(&old.function(id).name)).collect();
        let mut reached: Vec<_> = heirs.iter().map(|heir| heir.new).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut visited = 0;
        while let Some(&caller) = reached.get(visited) {
            let callees =
                calls.callees(caller).filter(|&id| !left_out.contains(&names::stable(&new.function(id).name)));
            reached.extend(callees.filter(|&id| seen.insert(id)));
            visited += 1;
        }
        reached.split_off(heirs.len())
    }

    /// Entries from inferred counts alone, with the kinds of lines that the file has.
    fn make(&self, functions: Vec<FuncId>) -> Vec<Placed> {
        let with_counts = self.file.entries.iter().any(has_counts);
        let with_hashes = self.file.entries.iter().any(|entry| !entry.hashes.is_empty());
        let make = |id: FuncId| {
            let machine = self.map.machine(self.new, id)?;
            let heat = machine.heat(&self.accepted);
            let entry = Entry {
                clusters: vec![hot_cluster(&machine, &heat)],
                counts: if with_counts { machine.count_line(&heat) } else { Vec::new() },
                hashes: if with_hashes { machine.hash_line() } else { Vec::new() },
                ..self.map.heading(self.new, id, self.file.version, false)
            };
            Some(Placed::new(&machine, entry))
        };
        functions.into_par_iter().filter_map(make).collect()
    }
}
