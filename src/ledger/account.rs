//! Fills the ledger count by count, from where each old block was placed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::rows::{BlockMatch, Buckets, FunctionMatch, Ledger, Relation, Rows};
use crate::binary::FuncId;
use crate::profile::{Kind, Profile};
use crate::support::{Apportion, Column};
use crate::tables::*;
use crate::{model, names};

/// Where an old function's weight went, keyed by the new function; `None` for weight that found none.
type Shares = BTreeMap<Option<NewFn>, Share>;

#[derive(Default)]
struct Share {
    weight: Buckets,
    /// The sum of weight times confidence.
    trusted: f64,
    route: Option<Route>,
    blocks: Vec<BlockMatch>,
}

pub struct Accountant<'a> {
    pub old: &'a OldFunctions<'a>,
    pub new: &'a NewFunctions<'a>,
    pub matches: &'a Matches,
    pub certainties: &'a Column<OldFn, f32>,
    pub rows: Rows,
    pub weights: &'a model::Ledger,
}

impl Accountant<'_> {
    /// `unplaced` is the weight that fitted no block when the profile was read. [`close`] adds what the output shows.
    pub fn account(&self, mut placements: Column<OldFn, Vec<Placement>>, unplaced: &[(String, u64)]) -> Ledger {
        let of_function = |(old, placements): (OldFn, &mut Vec<Placement>)| {
            placements.sort_by_key(|placement| placement.old_block);
            self.shares(old, placements).into_iter().map(move |(new, share)| self.row(old, new, share))
        };
        let rows: Vec<_> = self.old.fid.par_ids().zip(placements.par_iter_mut()).flat_map_iter(of_function).collect();
        let mut ledger = Ledger::default();
        for (row, blocks) in rows {
            let function = ledger.functions.len() as u32;
            ledger.blocks.extend(blocks.into_iter().map(|block| BlockMatch { function, ..block }));
            ledger.functions.push(row);
        }
        drop_unplaced(&mut ledger, unplaced);
        ledger
    }

    fn shares(&self, old: OldFn, mut placements: &[Placement]) -> Shares {
        let counts = &self.old.counts;
        let entries = if counts.kind == Kind::Branches { counts.entries[old] } else { 0 };
        let runs = if self.rows == Rows::Functions { Vec::new() } else { counts.runs(old) };
        let blocks = counts.blocks(old).zip(runs.into_iter().chain(std::iter::repeat(0)));
        let items = blocks.map(|(block, runs)| (Some(block.index), block.weight(), runs as f64));
        let (mut shares, matched) = (Shares::new(), self.matches.new_of(old));
        let is_exact = self.matches.get(old).is_some_and(|found| {
            found.method == Method::Stage(Stage::NameAndHash) || self.new.cfg(found.new).is_none()
        });
        for (block, weight, runs) in [(None, entries, 0.0)].into_iter().chain(items) {
            placements = &placements[placements.iter().take_while(|it| it.old_block < block).count()..];
            let own = placements.iter().take_while(|it| it.old_block == block).filter(|it| it.share > 0.0);
            let total: f64 = own.clone().map(|placement| placement.share).sum();
            let mut weight = Apportion::new(weight);
            for placement in own {
                let share = shares.entry(Some(placement.new)).or_default();
                let is_strong = placement.confidence >= self.weights.strong_confidence;
                let part = weight.take(placement.share / total.max(1.0));
                let method = share.add(placement, part, is_exact && matched == Some(placement.new), is_strong);
                if let Some(old_block) = block
                    && runs > 0.0
                {
                    let old_count = (runs * placement.share / total.max(1.0)).round() as u64;
                    share.blocks.push(block_match(old_block, old_count, placement.new_block, method));
                }
            }
            if weight.left() > 0 || total == 0.0 {
                let share = shares.entry(if total == 0.0 { matched } else { None }).or_default();
                share.weight.dropped += weight.left();
                let old_count = (runs * weight.share_left()).round() as u64;
                if let Some(old_block) = block
                    && old_count > 0
                {
                    share.blocks.push(block_match(old_block, old_count, None, "dropped"));
                }
            }
        }
        let has_weight = shares.values().any(|share| share.weight.total() > 0);
        shares.retain(|&new, it| it.weight.total() > 0 || !it.blocks.is_empty() || (!has_weight && new == matched));
        if shares.is_empty() {
            shares.insert(matched, Share::default());
        }
        shares
    }

    fn row(&self, old: OldFn, new: Option<NewFn>, share: Share) -> (FunctionMatch, Vec<BlockMatch>) {
        let (relation, method) =
            new.map_or((Relation::Removed, Method::None), |new| self.relation(old, new, share.route));
        let kept = share.weight.total();
        let reason = if new.is_none() { "no_matching_function" } else { "no_matching_block" };
        let row = FunctionMatch {
            old_name: Some(self.old.name[old].to_owned()),
            new: new.map(FuncId::from),
            confidence: match new {
                None => 0.0,
                Some(_) if new == self.matches.new_of(old) => self.certainties[old],
                Some(_) => (share.trusted / kept.max(1) as f64) as f32,
            },
            rivals: self.matches.rivals(old).filter(|&rival| Some(rival) != new).map(FuncId::from).collect(),
            weight: share.weight,
            reason: (share.weight.dropped > 0 || new.is_none()).then_some(reason),
            ..FunctionMatch::unpaired(relation, method)
        };
        (row, share.blocks)
    }

    fn relation(&self, old: OldFn, new: NewFn, route: Option<Route>) -> (Relation, Method) {
        let (old_name, new_name) = (self.old.name[old], &self.new.function(new).name);
        let has_same_name = self.new.has_stable_key(new, self.old.stable_key[old]);
        if let Some(found) = self.matches.get(old).filter(|found| found.new == new) {
            let is_same_symbol = |name: &str| names::symbol(name) == names::symbol(old_name);
            let relation = if is_same_symbol(new_name) || self.new.binary.aliases(new.into()).any(is_same_symbol) {
                Relation::Same
            } else if has_same_name && names::is_clone(new_name) && !names::is_clone(old_name) {
                Relation::Cloned
            } else {
                Relation::Renamed
            };
            return (relation, found.method);
        }
        match route {
            Some(Route::Inlined) => (Relation::Inlined, Method::BlockAlignment),
            Some(Route::Outlined) if has_same_name || names::is_fragment(new_name) => {
                (Relation::Split, Method::BlockAlignment)
            }
            Some(Route::Outlined) => (Relation::Outlined, Method::BlockAlignment),
            _ => (Relation::Cloned, Method::CallSites),
        }
    }
}

impl Share {
    /// Returns the method for the block's row.
    fn add(&mut self, placement: &Placement, weight: u64, is_exact: bool, is_strong: bool) -> &'static str {
        self.route = self.route.max(Some(placement.route));
        self.trusted += weight as f64 * f64::from(placement.confidence);
        let (bucket, method) = match placement {
            Placement { new_block: None, is_by_source: true, .. } => (&mut self.weight.weak, "source_lines"),
            Placement { new_block: None, .. } => (&mut self.weight.dropped, "dropped"),
            Placement { route: Route::Unchanged, .. } if is_exact => (&mut self.weight.exact, "unchanged"),
            Placement { route: Route::Unchanged, .. } => (&mut self.weight.matched, "unchanged"),
            _ if is_strong => (&mut self.weight.matched, "aligned"),
            _ => (&mut self.weight.weak, "aligned_weakly"),
        };
        *bucket += weight;
        method
    }
}

fn block_match(old_block: u32, old_count: u64, new_block: Option<u32>, method: &'static str) -> BlockMatch {
    BlockMatch { function: 0, old_block, new_block, method, old_count, new_count: 0 }
}

fn drop_unplaced(ledger: &mut Ledger, unplaced: &[(String, u64)]) {
    const REASON: &str = "records_fit_no_block";
    let mut left: BTreeMap<&str, u64> = BTreeMap::new();
    unplaced.iter().for_each(|(name, weight)| *left.entry(name).or_default() += weight);
    for row in &mut ledger.functions {
        if let Some(weight) = row.old_name.as_deref().and_then(|name| left.remove(name)) {
            row.weight.dropped += weight;
            row.reason.get_or_insert(REASON);
        }
    }
    ledger.functions.extend(left.into_iter().map(|(name, dropped)| FunctionMatch {
        old_name: Some(name.to_owned()),
        weight: Buckets { dropped, ..Buckets::default() },
        reason: Some(REASON),
        ..FunctionMatch::unpaired(Relation::Removed, Method::None)
    }));
}

/// The counts of these functions were carried from other source lines as they were read, so none is exact.
pub fn mark_moved(ledger: &mut Ledger, names: &[String]) {
    let moved: rustc_hash::FxHashSet<&str> = names.iter().map(String::as_str).collect();
    for row in
        ledger.functions.iter_mut().filter(|row| row.old_name.as_deref().is_some_and(|name| moved.contains(name)))
    {
        row.weight.matched += std::mem::take(&mut row.weight.exact);
    }
}

/// The owner dropped these functions of the profile, so they were carried without their counts.
pub fn mark_dropped(ledger: &mut Ledger, profile: &Profile, dropped: &[OldFn]) {
    let functions = dropped.iter().map(|old| &profile.functions[old.0 as usize]);
    let mut weights: BTreeMap<_, _> = functions.map(|it| (it.name.as_str(), it.weight(profile.header.kind))).collect();
    for row in &mut ledger.functions {
        if let Some(weight) = row.old_name.as_deref().and_then(|name| weights.remove(name)) {
            *row = FunctionMatch {
                old_name: row.old_name.take(),
                weight: Buckets { dropped: weight + row.weight.total(), ..Buckets::default() },
                reason: Some("override"),
                ..FunctionMatch::unpaired(Relation::Removed, Method::Override)
            };
        }
    }
}

/// Adds what only the summed output shows: its blocks' counts and the functions that are new in it.
pub fn close(ledger: &mut Ledger, output: &Profile) {
    let row_of = |id: FuncId| output.functions.binary_search_by_key(&Fid::of(id).0, |function| function.id).ok();
    let rows: Vec<_> = ledger.functions.iter().map(|row| row.new.and_then(row_of)).collect();
    if !ledger.blocks.is_empty() {
        let counts = Counts::<u32>::of(output);
        let runs: Vec<_> = counts.entries.par_ids().map(|row| counts.runs(row)).collect();
        let count =
            |(row, index): (usize, u32)| Some(runs[row][counts.indices(row as u32).binary_search(&index).ok()?]);
        for block in &mut ledger.blocks {
            block.new_count = rows[block.function as usize].zip(block.new_block).and_then(count).unwrap_or(0);
        }
    }
    let mut is_new = vec![true; output.functions.len()];
    rows.into_iter().flatten().for_each(|row| is_new[row] = false);
    for (function, _) in output.functions.iter().zip(is_new).filter(|&(it, is_new)| is_new && !it.blocks.is_empty()) {
        let added = FunctionMatch::unpaired(Relation::Added, Method::InferredFromCallers);
        ledger.functions.push(FunctionMatch { new: Fid(function.id).row(), ..added });
    }
}
