//! A cluster file as a BOLT profile of the old binary, so that the one matcher can carry it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::OldFunction;

use crate::binary::{Binary, Callee, FuncId, rows};
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Profile};
use crate::propeller::machine::{Heat, Machine, Via};
use crate::propeller::model::Entry;

/// How often a function without counts is taken to run: enough to keep unlikely blocks above zero.
const ENTRIES: f64 = 100_000.0;
/// Odds of a successor that the old layout put next, that it put earlier (a loop), and of any other listed one.
const ODDS: [f64; 3] = [4.0, 3.0, 1.0];
const SWEEPS: usize = 24;

/// The entry's own counts, or else counts that would have led to its clusters. No block that it names is left at zero.
pub fn old_heat(machine: &Machine, entry: &Entry) -> Heat {
    let mut listed: Vec<_> = entry.listed_blocks().filter_map(|block| machine.row(block.base)).collect();
    let mut heat = Heat { blocks: vec![0; machine.blocks.len()], edges: vec![0; machine.edges.len()] };
    if has_counts(entry) {
        add_given(machine, entry, &mut heat);
    } else {
        add_plausible(machine, &listed, &mut heat);
    }
    listed.extend(entry.clone_paths.iter().flatten().filter_map(|&id| machine.row(id)).chain([0]));
    listed.into_iter().for_each(|row| heat.blocks[row as usize] = heat.blocks[row as usize].max(1));
    heat
}

pub fn has_counts(entry: &Entry) -> bool {
    entry.counts.iter().any(|value| value.count > 0)
}

fn add_given(machine: &Machine, entry: &Entry, heat: &mut Heat) {
    let mut seen = FxHashSet::default();
    // A later value replaces an earlier one, and a copy's counts go to its original.
    for value in entry.counts.iter().rev().filter(|value| seen.insert(value.block)) {
        let Some(from) = machine.row(value.block.base) else { continue };
        heat.blocks[from as usize] = heat.blocks[from as usize].saturating_add(value.count);
        for &(target, count) in &value.successors {
            if let Some(edge) = machine.row(target.base).and_then(|to| machine.edge(from, to)) {
                heat.edges[edge] = heat.edges[edge].saturating_add(count);
            }
        }
    }
}

fn add_plausible(machine: &Machine, listed: &[u32], heat: &mut Heat) {
    let neighbours: FxHashSet<_> = listed.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let position: FxHashMap<u32, usize> = listed.iter().copied().zip(0..listed.len()).rev().collect();
    let mut incoming = vec![Vec::new(); machine.blocks.len()];
    for (&from, place) in &position {
        let odds = |edge: usize| match (machine.edges[edge].to, position.get(&machine.edges[edge].to)) {
            (_, None) => 0.0,
            (to, _) if neighbours.contains(&(from, to)) => ODDS[0],
            (_, Some(target)) if target <= place => ODDS[1],
            _ => ODDS[2],
        };
        let total: f64 = machine.edges_from(from).map(odds).sum();
        for edge in machine.edges_from(from).filter(|&edge| odds(edge) > 0.0) {
            incoming[machine.edges[edge].to as usize].push((edge, from as usize, odds(edge) / total));
        }
    }
    let mut runs = vec![0.0; machine.blocks.len()];
    for row in std::iter::repeat_n(listed, SWEEPS).flatten().map(|&row| row as usize) {
        // A listed block that no edge leads to is a landing pad or the target of an indirect jump.
        let from_outside = if row == 0 { ENTRIES } else { ENTRIES / 10.0 * f64::from(incoming[row].is_empty()) };
        runs[row] = from_outside + incoming[row].iter().map(|&(_, from, share)| runs[from] * share).sum::<f64>();
    }
    for (row, edges) in incoming.iter().enumerate() {
        heat.blocks[row] = runs[row].ceil() as u64;
        edges.iter().for_each(|&(edge, from, share)| heat.edges[edge] = (runs[from] * share).ceil() as u64);
    }
}

pub fn profile(old: &Binary, functions: &[OldFunction]) -> Profile {
    let listed: FxHashSet<FuncId> =
        functions.iter().flat_map(|function| function.machine.pieces.iter().copied()).collect();
    let profiles = functions.par_iter().flat_map_iter(|OldFunction { machine, heat, .. }| {
        machine
            .pieces
            .iter()
            .filter_map(|&piece| function_profile(old, machine, heat, piece, |id| listed.contains(&id)))
    });
    let mut profile = Profile { functions: profiles.collect(), ..Profile::default() };
    profile.functions.sort_by_key(|function| function.id);
    profile.header.build_id = old.build_id();
    let made_up = functions.iter().filter(|function| !has_counts(function.entry));
    limit_calls(&mut profile, made_up.map(|function| function.machine.function.0 + 1));
    profile
}

/// Made-up calls must not explain all of a function's entries, or a caller that now inlines it would take them all.
fn limit_calls(profile: &mut Profile, callees: impl Iterator<Item = u32>) {
    let mut incoming: FxHashMap<u32, f64> = callees.map(|id| (id, 0.0)).collect();
    let mut calls: Vec<_> = profile
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
        .flat_map(|block| &mut block.calls)
        .collect();
    for call in &calls {
        incoming.entry(call.callee).and_modify(|total| *total += call.count as f64);
    }
    for call in &mut calls {
        let scale = incoming.get(&call.callee).map_or(1.0, |total| (0.9 * ENTRIES / total).min(1.0));
        call.count = (call.count as f64 * scale).ceil() as u64;
    }
}

/// One piece's counts on BOLT's blocks. Calls are given only to functions for which `is_listed`: the file does not
/// say that any other ran.
fn function_profile(
    binary: &Binary,
    machine: &Machine,
    heat: &Heat,
    piece: FuncId,
    is_listed: impl Fn(FuncId) -> bool,
) -> Option<FunctionProfile> {
    let (function, cfg) = (binary.function(piece), binary.cfg(piece)?);
    let (mut known, mut jumps_out) = (vec![None; cfg.edges.len()], FxHashMap::default());
    for (edge, &count) in machine.edges.iter().zip(&heat.edges) {
        match edge.via {
            Via::Edge { function, row } if function == piece => known[row as usize] = Some(count),
            Via::TailCall { function, block, offset } if function == piece => {
                jumps_out.insert((block, offset), count);
            }
            _ => {}
        }
    }
    let (mut inflow, mut blocks) = (vec![0u64; cfg.blocks.len()], Vec::new());
    for (index, block) in (0..).zip(&cfg.blocks) {
        let own =
            machine.holding(function.address + u64::from(block.offset)).map_or(0, |row| heat.blocks[row as usize]);
        let count = own.max(inflow[index as usize]);
        // An edge that the compiler does not see, out of padding or within one of its blocks, takes what is left.
        let mut left = known[rows(&block.edges)].iter().flatten().fold(count, |left, &edge| left.saturating_sub(edge));
        let mut listed = BlockProfile {
            index,
            instructions: block.instruction_count,
            hash: block.hash,
            count,
            ..BlockProfile::default()
        };
        for row in rows(&block.edges) {
            let (target, count) = (cfg.edges[row], known[row].unwrap_or_else(|| std::mem::take(&mut left)));
            inflow[target as usize] = inflow[target as usize].saturating_add(count);
            listed.successors.push(Edge { target, count, mispredictions: 0 });
        }
        for site in cfg.calls_in(block) {
            let Callee::Direct { function: callee, entry } = site.callee else { continue };
            let count =
                jumps_out.get(&(index, site.offset)).copied().unwrap_or(if site.is_tail { left } else { count });
            if count > 0 && is_listed(callee) {
                listed.calls.push(Call { offset: site.offset, callee: callee.0 + 1, entry, count, ..Call::default() });
            }
        }
        blocks.extend((count > 0).then_some(listed));
    }
    let entries = blocks.first().map(|first| if first.index == 0 { first.count } else { 0 })?;
    let (name, block_count) = (function.name.clone(), cfg.blocks.len() as u32);
    Some(FunctionProfile {
        name,
        id: piece.0 + 1,
        hash: cfg.hash,
        entries,
        block_count,
        blocks,
        ..FunctionProfile::default()
    })
}
