//! Finds the functions whose executed code is the same in both builds, and whose counts are therefore copied.

use rustc_hash::FxHashSet;

use crate::binary::{CallSite, Cfg};
use crate::tables::*;

/// An equal function hash is no proof, since two arms can swap under it, so every listed block is compared.
pub fn check<'a>(
    functions: &'a OldFunctions,
    prints: &Fingerprints,
    callees: CalleeMap,
    old: OldFn,
    new: NewFn,
    cfg: &'a Cfg,
) -> Option<Unchanged<'a>> {
    let is_hashed = functions.has_block_hashes[old];
    if functions.block_count[old] as usize != cfg.blocks.len() || (!is_hashed && !prints.agree(old, new)) {
        return None;
    }
    let order = functions.profile.header.dfs_order.then(|| callees.new.binary.dfs_order(cfg).0);
    if order.as_ref().is_some_and(|order| order.len() != cfg.blocks.len()) {
        return None;
    }
    let map = Unchanged { counts: &functions.counts, old, cfg, order };
    // Under an equal function hash only jumps can have come or gone, and tools differ on whether to count them.
    let same_hash = functions.has_hash[old] && prints.agree(old, new);
    let same_length =
        |it: &BlockCounts| same_hash || [0, map.new_block(it).instruction_count].contains(&it.instructions);
    let fits = map.old_blocks().all(|listed| same_length(&listed) && block_fits(&map, listed, is_hashed));
    (fits && !(is_hashed && blocks_have_swapped(&map)) && !calls_have_moved(&map, callees)).then_some(map)
}

fn block_fits<'a>(map: &Unchanged<'a>, listed: BlockCounts<'a>, is_hashed: bool) -> bool {
    let block = map.new_block(&listed);
    let successors = map.cfg.successors(block);
    let mut targets = listed.successors.iter().map(|edge| map.new_index(edge.target)).enumerate();
    // perf2bolt gives an unexplained jump edges that llvm-bolt's CFG lacks.
    let is_edge = |(at, to)| successors.get(at) == Some(&to) || successors.contains(&to) || successors.is_empty();
    (!is_hashed || listed.hash.loose() == block.hash.loose())
        && targets.all(is_edge)
        && map.call_sites(listed).all(|(_, site)| site.is_some())
}

/// Whether a block's operands turn up in another block that has changed as well.
fn blocks_have_swapped(map: &Unchanged) -> bool {
    let is_kept = |listed: &BlockCounts| listed.hash.strict() == map.new_block(listed).hash.strict();
    let lost: FxHashSet<u32> = map.old_blocks().filter(|it| !is_kept(it)).map(|it| features::strict(it.hash)).collect();
    if lost.is_empty() {
        return false;
    }
    let kept: FxHashSet<u32> = map.old_blocks().filter(is_kept).map(|listed| map.new_index(listed.index)).collect();
    (0..).zip(&map.cfg.blocks).any(|(at, block)| !kept.contains(&at) && lost.contains(&features::strict(block.hash)))
}

/// Whether a site's callee is now called from another site instead.
fn calls_have_moved(map: &Unchanged, callees: CalleeMap) -> bool {
    let key = |site: &CallSite| features::known_callee(site.callee).map(|new| callees.new_key(new.into()));
    map.all_call_sites().any(|(calls, site)| {
        let Some(new_key) = site.and_then(key) else { return false };
        let callee = Fid(calls[0].callee);
        let old_key = callees.old_key(callee);
        old_key != new_key && !callees.old.is_guessed(callee) && map.cfg.calls.iter().any(|it| key(it) == Some(old_key))
    })
}
