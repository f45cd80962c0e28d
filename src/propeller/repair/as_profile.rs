//! A cluster file as a BOLT profile of the old binary, so that the one matcher can carry it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::old_function::{ENTRIES, OldFunction};
use crate::binary::{Binary, Callee, FuncId, rows};
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Profile};
use crate::propeller::machine::{FlowCounts, Machine, Via};

pub fn profile(old: &Binary, functions: &[OldFunction]) -> Profile {
    let listed: FxHashSet<FuncId> =
        functions.iter().flat_map(|function| function.machine.pieces.iter().copied()).collect();
    let profiles = functions.par_iter().flat_map_iter(|OldFunction { machine, counts, .. }| {
        machine
            .pieces
            .iter()
            .filter_map(|&piece| function_profile(old, machine, counts, piece, |id| listed.contains(&id)))
    });
    let mut profile = Profile { functions: profiles.collect(), ..Profile::default() };
    profile.functions.sort_by_key(|function| function.id);
    profile.header.build_id = old.build_id();
    let made_up = functions.iter().filter(|function| !function.entry.has_counts());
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
    counts: &FlowCounts,
    piece: FuncId,
    is_listed: impl Fn(FuncId) -> bool,
) -> Option<FunctionProfile> {
    let (function, cfg) = (binary.function(piece), binary.cfg(piece)?);
    let (mut known, mut jumps_out) = (vec![None; cfg.edges.len()], FxHashMap::default());
    for (edge, &count) in machine.edges.iter().zip(&counts.edges) {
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
            machine.holding(function.address + u64::from(block.offset)).map_or(0, |row| counts.blocks[row as usize]);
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
        if count > 0 {
            blocks.push(listed);
        }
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
