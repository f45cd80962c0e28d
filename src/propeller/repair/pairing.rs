//! The matcher's ledger, read in terms of entries and the compiler's blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::account;
use super::old_function::OldFunction;
use crate::binary::{Binary, FuncId};
use crate::propeller::machine::{FlowCounts, Machine};
use crate::propeller::model::ClusterFile;
use crate::propeller::output::Placed;
use crate::repair::{BlockMatch, Buckets, Ledger, Relation};

pub struct Pairing<'a> {
    functions: &'a [OldFunction<'a>],
    ledger: &'a Ledger,
    /// For each row of the ledger's functions, the old piece and the row of `functions` that it belongs to.
    owners: Vec<Option<(FuncId, usize)>>,
    /// The ledger's blocks for each old BOLT block.
    blocks: FxHashMap<(FuncId, u32), Vec<&'a BlockMatch>>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &Binary, functions: &'a [OldFunction<'a>], ledger: &'a Ledger) -> Self {
        let pieces = functions
            .iter()
            .enumerate()
            .flat_map(|(index, function)| function.machine.pieces.iter().map(move |&piece| (piece, index)));
        let by_name: FxHashMap<_, _> =
            pieces.map(|(piece, index)| (old.function(piece).name.as_str(), (piece, index))).collect();
        let owners: Vec<_> =
            ledger.functions.iter().map(|row| by_name.get(row.old_name.as_deref()?).copied()).collect();
        let mut blocks: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for block in &ledger.blocks {
            if let Some((piece, _)) = owners[block.function as usize] {
                blocks.entry((piece, block.old_block)).or_default().push(block);
            }
        }
        Self { functions, ledger, owners, blocks }
    }

    /// Each old function with each new one that takes its entry over, in the order of the file.
    pub fn matches(&self) -> Vec<(usize, FuncId)> {
        let mut claims = Vec::new();
        for (row, owner) in self.ledger.functions.iter().zip(&self.owners) {
            let main = owner.filter(|&(piece, index)| self.functions[index].machine.function == piece);
            if let (Some((_, index)), Some(new), Relation::Same | Relation::Renamed | Relation::Cloned) =
                (main, row.new, row.relation)
            {
                claims.push((new, row.relation != Relation::Same, std::cmp::Reverse(row.weight.total()), index));
            }
        }
        claims.sort_unstable();
        claims.dedup_by_key(|claim| claim.0);
        let mut matches: Vec<_> = claims.into_iter().map(|(new, .., index)| (index, new)).collect();
        matches.sort_unstable();
        matches
    }

    /// The match of an old block's BOLT block within the new function.
    fn block_match(&self, home: Option<(FuncId, u32)>, new: &Machine) -> Option<(&BlockMatch, (FuncId, u32))> {
        let placed = self.blocks.get(&home?)?.iter().rev().filter_map(|&block| {
            let piece =
                self.ledger.functions[block.function as usize].new.filter(|piece| new.pieces.contains(piece))?;
            Some((block, (piece, block.new_block?)))
        });
        placed.max_by_key(|(block, _)| block.new_count)
    }

    /// Each old block's new one. Blocks that start in one BOLT block pair off in order, empty ones apart.
    pub fn moved_blocks(&self, index: usize, new: &Machine) -> Vec<Option<u32>> {
        let keys = |machine: &Machine| {
            let mut seen: FxHashMap<_, u32> = FxHashMap::default();
            let homes = machine.homes.iter().zip(machine.blocks).map(|(&home, block)| (home, block.size == 0));
            homes
                .map(|key| (key.0, key.1, *seen.entry(key).and_modify(|rank| *rank += 1).or_default()))
                .collect::<Vec<_>>()
        };
        let new_rows: FxHashMap<_, u32> = keys(new).into_iter().zip(0..).collect();
        let moved =
            |(home, is_empty, rank)| new_rows.get(&(Some(self.block_match(home, new)?.1), is_empty, rank)).copied();
        keys(&self.functions[index].machine).into_iter().map(moved).collect()
    }

    /// Ledger rows for the blocks that ran. Counts that the file did not give are 0.
    pub fn block_rows(
        &self,
        index: usize,
        new: &Machine,
        moved: &[Option<u32>],
        counts: &FlowCounts,
    ) -> Vec<BlockMatch> {
        let old = &self.functions[index];
        let given = |count: u64| if old.entry.has_counts() { count } else { 0 };
        let row = |row: u32| {
            let (home, moved) = (old.machine.homes[row as usize], moved[row as usize]);
            let matched = self
                .block_match(home, new)
                .map(|(block, _)| block)
                .or_else(|| self.blocks.get(&home?)?.first().copied())?;
            Some(BlockMatch {
                old_block: old.machine.block(row).id,
                new_block: moved.map(|row| new.block(row).id),
                old_count: given(old.counts.blocks[row as usize]),
                new_count: given(moved.map_or(0, |row| counts.blocks[row as usize])),
                ..matched.clone()
            })
        };
        old.machine.originals().filter(|&row| old.counts.blocks[row as usize] > 0).filter_map(row).collect()
    }

    /// The ledger in the file's own units. An entry that applied to several functions is shared among them.
    pub fn ledger(&self, file: &ClusterFile, blocks: Vec<BlockMatch>, placed: &[Placed]) -> Ledger {
        let mut functions = self.ledger.functions.clone();
        let written: FxHashSet<_> = placed.iter().map(|placed| placed.function).collect();
        let mut rows_of_entry: Vec<Vec<_>> = file.entries.iter().map(|_| Vec::new()).collect();
        for (row, owner) in functions.iter_mut().zip(&self.owners) {
            let Some((_, index)) = *owner else { continue };
            if row.new.is_some_and(|new| !written.contains(&new)) {
                row.weight = Buckets { dropped: row.weight.total(), ..Buckets::default() };
                row.reason = Some("no_new_entry");
            }
            rows_of_entry[self.functions[index].index].push(row);
        }
        let mut unplaced = Vec::new();
        for (entry, mut rows) in file.entries.iter().zip(rows_of_entry) {
            account::share_out(account::weight(entry), &mut rows);
            if rows.is_empty() {
                unplaced.push(account::unplaced(entry, "not_in_old_binary"));
            }
        }
        functions.append(&mut unplaced);
        let weight_written = placed.iter().map(|placed| account::weight(&placed.entry)).fold(0, u64::saturating_add);
        let inferred_share = self.ledger.weight_inferred as f64 / self.ledger.weight_written.max(1) as f64;
        let (recordings, &Ledger { forecast, build, .. }) = (self.ledger.recordings.clone(), self.ledger);
        let weight_inferred = (weight_written as f64 * inferred_share) as u64;
        Ledger { functions, blocks, weight_written, weight_inferred, recordings, forecast, build }
    }
}
