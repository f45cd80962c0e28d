//! Clusters and a symbol order from a BOLT profile.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::machine::{FlowCounts, Machine, Via};
use super::model::{BlockId, ClusterFile, Entry, Version};
use super::output::{Layout, Placed, drop_clashes, symbol_order};
use super::program::{AddressMap, CLANG_16_MAP};
use crate::binary::{Binary, FuncId};
use crate::callgraph::{ProfiledCalls, keep_first};
use crate::layout;
use crate::profile::Profile;
use crate::support::Problem;

/// Older compilers refuse a `g` line.
const FIRST_MAP_WITH_COUNTS: u8 = 5;

/// Lays out each function that ran. `profile` is fresh or repaired.
/// Without `version`, the file has the newest that the binary's compiler is known to read.
pub fn build_clusters(binary: &Binary, profile: &Profile, version: Option<Version>) -> Result<(Layout, Vec<Problem>)> {
    let map = AddressMap::required(binary)?;

    let version = version.unwrap_or(if map.version == CLANG_16_MAP { Version::V0 } else { Version::V1 });
    let accepted = layout::accept(binary, profile);
    let place = |function: &layout::AcceptedFunction| {
        let machine = map.machine(binary, function.id)?;
        let counts = machine.counts(&accepted);
        let runs = counts.blocks.iter().fold(function.entries, |most, &count| most.max(count));
        let mut entry = Entry {
            clusters: vec![hot_cluster(&machine, &counts)],
            ..map.heading(binary, function.id, version, false)
        };
        if version == Version::V1 && map.version >= FIRST_MAP_WITH_COUNTS && is_known(&machine, &counts) {
            (entry.counts, entry.hashes) = (machine.count_line(&counts), machine.hash_line());
        }
        (runs > 0).then(|| (runs, Placed::new(&machine, entry)))
    };
    let mut placed: Vec<_> = accepted.functions.par_iter().filter_map(place).collect();
    placed.sort_by_key(|&(runs, _)| std::cmp::Reverse(runs));
    let (mut placed, mut warnings) = (placed.into_iter().map(|(_, placed)| placed).collect(), Vec::new());
    drop_clashes(binary, &mut placed, &mut warnings);
    if placed.is_empty() {
        let cause = "no function in its address map has counts in the profile";
        return Err(Problem::new("empty_clusters", cause, "record the profile under a real workload")
            .in_file(binary.path())
            .into());
    }
    let symbol_order = symbol_order(binary, &hot_order(&ProfiledCalls::new(binary, profile)?, &placed), &placed);
    let entries = placed.into_iter().map(|placed| placed.entry).collect();
    Ok((Layout { clusters: ClusterFile { version, entries }, symbol_order }, warnings))
}

/// The profiled functions in the order that suits their hot pieces.
pub fn hot_order(calls: &ProfiledCalls, placed: &[Placed]) -> Vec<FuncId> {
    let sizes: FxHashMap<_, _> = placed.iter().map(|placed| (placed.function, placed.hot_size)).collect();
    calls.order_of_hot_parts(|id| sizes.get(&id).copied())
}

/// False for a function with an entry count and no branches, as instrumentation leaves an interpreter's loop.
fn is_known(machine: &Machine, counts: &FlowCounts) -> bool {
    let is_branch = |edge: usize| machine.edges[edge].via != Via::Inside;
    let branches = || (0..machine.edges.len()).filter(|&edge| is_branch(edge));
    branches().next().is_none() || branches().any(|edge| counts.edges[edge] > 0)
}

/// The entry and the blocks that ran, in their best order. A function whose flow is not known stays as it is.
pub fn hot_cluster(machine: &Machine, counts: &FlowCounts) -> Vec<BlockId> {
    let id = |row: u32| machine.block(row).id.into();
    if !is_known(machine, counts) {
        return machine.originals().map(id).collect();
    }
    let hot: Vec<_> =
        (0..machine.blocks.len() as u32).filter(|&row| row == 0 || counts.blocks[row as usize] > 0).collect();
    let mut cluster =
        machine.flow(counts, &hot).best_order().into_iter().map(|index| id(hot[index as usize])).collect();
    keep_first(&mut cluster);
    cluster
}
