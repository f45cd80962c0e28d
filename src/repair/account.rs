//! Settles the ledger count by count, from where each old block landed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{BlockMatch, Buckets, FunctionMatch, Ledger, Relation, Rows};
use crate::binary::FuncId;
use crate::matching::{Matches, Sides, Stage};
use crate::names;
use crate::profile::{BlockProfile, FunctionProfile, Kind, Profile};
use crate::transfer::{Landing, Route};

// The confidence from which a count is `matched` rather than `weak`.
const STRONG: f32 = 0.6;

/// Where an old function's weight went, keyed by the new function; `None` for weight that found none.
type Shares = BTreeMap<Option<FuncId>, Share>;

#[derive(Default)]
struct Share {
    weight: Buckets,
    /// The sum of weight times confidence.
    trusted: f64,
    route: Option<Route>,
    blocks: Vec<BlockMatch>,
}

pub struct Accountant<'a> {
    pub sides: &'a Sides<'a>,
    pub matches: &'a Matches,
    pub source: u32,
    pub rows: Rows,
}

impl Accountant<'_> {
    /// `unplaced` is the weight that fitted no block when the profile was read. [`close`] adds what the output shows.
    pub fn account(&self, landings: Vec<Vec<Landing>>, unplaced: &[(String, u64)]) -> Ledger {
        let mut ledger = Ledger::default();
        let of_function = |(mut landings, old): (Vec<Landing>, u32)| {
            landings.sort_by_key(|landing| landing.old_block);
            self.rows(old, self.shares(old, &landings))
        };
        let rows: Vec<_> = landings.into_par_iter().zip(0..self.sides.weights.len() as u32).map(of_function).collect();
        for (row, blocks) in rows.into_iter().flatten() {
            let function = ledger.functions.len() as u32;
            ledger.blocks.extend(blocks.into_iter().map(|block| BlockMatch { function, ..block }));
            ledger.functions.push(row);
        }
        self.drop_unplaced(&mut ledger, unplaced);
        ledger
    }

    fn drop_unplaced(&self, ledger: &mut Ledger, unplaced: &[(String, u64)]) {
        let mut left: BTreeMap<&str, u64> = BTreeMap::new();
        unplaced.iter().for_each(|(name, weight)| *left.entry(name).or_default() += weight);
        for row in &mut ledger.functions {
            if let Some(weight) = row.old_name.as_deref().and_then(|name| left.remove(name)) {
                row.weight.dropped += weight;
                row.reason.get_or_insert("records_fit_no_block");
            }
        }
        ledger.functions.extend(left.into_iter().map(|(name, dropped)| FunctionMatch {
            old_name: Some(name.to_owned()),
            weight: Buckets { dropped, ..Buckets::default() },
            reason: Some("records_fit_no_block"),
            ..FunctionMatch::unpaired(self.source, Relation::Removed, "none")
        }));
    }

    fn shares(&self, old: u32, mut landings: &[Landing]) -> Shares {
        let function = self.sides.old(old);
        let entries = if self.sides.profile.header.kind == Kind::Branches { function.entries } else { 0 };
        let counts = if self.rows == Rows::Functions { Vec::new() } else { block_counts(function) };
        let items = function.blocks.iter().zip(counts.into_iter().chain(std::iter::repeat(0)));
        let items = items.map(|(block, count)| (Some(block.index), block.weight(), count));
        let (mut shares, matched) = (Shares::new(), self.matches.new_of(old));
        let is_exact = self.matches.get(old).is_some_and(|found| found.method == Stage::NameAndHash.name());
        for (block, weight, count) in [(None, entries, 0)].into_iter().chain(items) {
            landings = &landings[landings.iter().take_while(|landing| landing.old_block < block).count()..];
            let own =
                landings.iter().take_while(|landing| landing.old_block == block).filter(|landing| landing.share > 0.0);
            let total: f64 = own.clone().map(|landing| landing.share).sum();
            // Shared out by rounding the running total, so that the whole numbers add up.
            let (mut reached, mut given) = (0.0, 0);
            for landing in own {
                reached += landing.share / total.max(1.0);
                let upto =
                    if reached > 1.0 - 1e-5 { weight } else { ((weight as f64 * reached).round() as u64).min(weight) };
                let share = shares.entry(Some(landing.new)).or_default();
                share.add(landing, upto - given, is_exact && matched == Some(landing.new));
                given = upto;
                if let Some(old_block) = block.filter(|_| count > 0) {
                    let old_count = (count as f64 * landing.share / total.max(1.0)).round() as u64;
                    share.blocks.push(block_match(old_block, old_count, Some(landing)));
                }
            }
            if given < weight || total == 0.0 {
                let share = shares.entry(matched.filter(|_| total == 0.0)).or_default();
                share.weight.dropped += weight - given;
                let old_count = (count as f64 * (1.0 - reached)).round() as u64;
                share.blocks.extend(block.filter(|_| old_count > 0).map(|block| block_match(block, old_count, None)));
            }
        }
        let has_weight = shares.values().any(|share| share.weight.total() > 0);
        shares.retain(|&new, share| {
            share.weight.total() > 0 || !share.blocks.is_empty() || (!has_weight && new == matched)
        });
        if shares.is_empty() {
            shares.insert(matched, Share::default());
        }
        shares
    }

    fn rows(&self, old: u32, shares: Shares) -> Vec<(FunctionMatch, Vec<BlockMatch>)> {
        let row = |(new, share): (Option<FuncId>, Share)| {
            let (relation, method) = self.relation(old, new, share.route);
            let kept = share.weight.total();
            let reason = if new.is_none() { "no_matching_function" } else { "no_matching_block" };
            let row = FunctionMatch {
                source: self.source,
                old_name: Some(self.sides.old(old).name.clone()),
                new,
                method,
                relation,
                confidence: if kept == 0 { f32::from(new.is_some()) } else { (share.trusted / kept as f64) as f32 },
                rivals: self.matches.rivals(old).filter(|&rival| Some(rival) != new).collect(),
                weight: share.weight,
                reason: (share.weight.dropped > 0 || new.is_none()).then_some(reason),
            };
            (row, share.blocks)
        };
        shares.into_iter().map(row).collect()
    }

    fn relation(&self, old: u32, new: Option<FuncId>, route: Option<Route>) -> (Relation, &'static str) {
        let Some(new) = new else { return (Relation::Removed, "none") };
        let (old_name, new_name) = (&self.sides.old(old).name, &self.sides.new.function(new).name);
        let is_namesake = self.sides.share_stable_name(old, new);
        if let Some(found) = self.matches.get(old).filter(|found| found.new == new) {
            let is_same_symbol = |name: &str| names::symbol(name) == names::symbol(old_name);
            let relation = match is_namesake {
                _ if is_same_symbol(new_name) || self.sides.new.aliases(new).any(is_same_symbol) => Relation::Same,
                true if names::is_clone(new_name) && !names::is_clone(old_name) => Relation::Cloned,
                _ => Relation::Renamed,
            };
            return (relation, found.method);
        }
        match route {
            Some(Route::Inlined) => (Relation::Inlined, "block_alignment"),
            Some(Route::Outlined) if is_namesake || names::is_fragment(new_name) => {
                (Relation::Split, "block_alignment")
            }
            Some(Route::Outlined) => (Relation::Outlined, "block_alignment"),
            _ => (Relation::Cloned, "call_sites"),
        }
    }
}

/// Adds what only the summed output shows: its blocks' counts and the functions that are new in it.
pub fn close(ledger: &mut Ledger, output: &Profile) {
    ledger.weight_inferred = ledger.weight_inferred.min(ledger.weight_written);
    let listed = if ledger.blocks.is_empty() { &[] } else { &output.functions[..] };
    let counts: Vec<_> = listed.par_iter().map(block_counts).collect();
    let row_of = |id: FuncId| output.functions.binary_search_by_key(&(id.0 + 1), |function| function.id).ok();
    let rows: Vec<_> = ledger.functions.iter().map(|row| row.new.and_then(row_of)).collect();
    for block in &mut ledger.blocks {
        let count = |(row, index): (usize, u32)| {
            Some(counts[row][output.functions[row].blocks.binary_search_by_key(&index, |listed| listed.index).ok()?])
        };
        block.new_count = rows[block.function as usize].zip(block.new_block).and_then(count).unwrap_or(0);
    }
    let mut is_new = vec![true; output.functions.len()];
    rows.into_iter().flatten().for_each(|row| is_new[row] = false);
    let added =
        output.functions.iter().zip(is_new).filter(|&(function, is_new)| is_new && !function.blocks.is_empty()).map(
            |(function, _)| FunctionMatch {
                new: Some(FuncId(function.id - 1)),
                ..FunctionMatch::unpaired(0, Relation::Added, "inferred_from_callers")
            },
        );
    ledger.functions.extend(added);
}

impl Share {
    fn add(&mut self, landing: &Landing, weight: u64, is_exact: bool) {
        self.route = self.route.max(Some(landing.route));
        self.trusted += weight as f64 * f64::from(landing.confidence);
        *match landing {
            Landing { new_block: None, .. } => &mut self.weight.dropped,
            Landing { route: Route::Unchanged, .. } if is_exact => &mut self.weight.exact,
            _ if is_strong(landing) => &mut self.weight.matched,
            _ => &mut self.weight.weak,
        } += weight;
    }
}

fn is_strong(landing: &Landing) -> bool {
    landing.confidence >= STRONG
}

fn block_match(old_block: u32, old_count: u64, landing: Option<&Landing>) -> BlockMatch {
    let method = match landing {
        None | Some(Landing { new_block: None, .. }) => "dropped",
        Some(Landing { route: Route::Unchanged, .. }) => "unchanged",
        Some(landing) if is_strong(landing) => "aligned",
        Some(_) => "aligned_weakly",
    };
    BlockMatch {
        function: 0,
        old_block,
        new_block: landing.and_then(|landing| landing.new_block),
        method,
        old_count,
        new_count: 0,
    }
}

/// How often each listed block ran: the highest of its own count, its edges in and its edges out.
fn block_counts(function: &FunctionProfile) -> Vec<u64> {
    let count = |(block, inflow): (&BlockProfile, u64)| block.count.max(block.samples).max(inflow).max(block.outflow());
    function.blocks.iter().zip(function.inflows()).map(count).collect()
}
