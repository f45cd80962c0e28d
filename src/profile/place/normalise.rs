//! Checks a YAML profile against the binary that it was recorded on, and restates it in that binary's terms.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::keyed::is_whole_plt;
use super::misfit::Misfit;
use crate::binary::{Binary, Block, Callee, Cfg, Exit, FuncId};
use crate::profile::{BlockProfile, FunctionProfile, Hashes, Header, Loaded, Profile, sum};
use crate::support::Problem;

/// Gives layout order, xxh3 hashes and ids that are rows of `old` plus 1. A function that does not fit keeps its blocks,
/// and gets hash 0.
pub fn normalise(loaded: &mut Loaded, old: &Binary) -> Result<(), Problem> {
    let profile = &mut loaded.profile;
    let is_same_build = is_same_build(profile.header.build_id.as_deref(), old.build_id().as_deref());
    let found: Vec<_> = profile.functions.par_iter().map(|function| old.find(&function.name)).collect();
    let mut spare = old.functions().len() as u32 + 1..;
    let mut ids: FxHashMap<u32, u32> = (profile.functions.iter().zip(&found))
        .map(|(function, found)| (function.id, found.map(|id| id.0 + 1).or_else(|| spare.next()).unwrap_or(0)))
        .collect();
    for (id, name) in &mut profile.callee_names {
        *id =
            *ids.entry(*id).or_insert_with(|| old.find(name).map(|id| id.0 + 1).or_else(|| spare.next()).unwrap_or(0));
    }
    let restater = Restater { old, header: &profile.header, ids: &ids, needs_equal_hash: is_same_build == Some(false) };
    let fits: Vec<_> = (profile.functions.par_iter_mut().zip(found))
        .map(|(function, found)| restater.restate(function, found))
        .collect();
    let mut misfit = Misfit::default();
    for (function, fits) in profile.functions.iter().zip(fits) {
        misfit.count(&function.name, function.weight(profile.header.kind), fits);
    }
    let is_wrong = match is_same_build {
        // Some build systems give every build one id.
        Some(true) => misfit.functions * 2 > misfit.all_functions,
        Some(false) => misfit.functions > 0,
        None => misfit.is_beyond_noise(),
    };
    if is_wrong {
        return Err(misfit.wrong_binary(old));
    }
    loaded.warnings.extend(misfit.warning(old));
    profile.header =
        Header { dfs_order: false, hashes: Hashes::Xxh3, build_id: old.build_id(), ..profile.header.clone() };
    // Entries under two names of one function now share an id.
    profile.functions.sort_by_key(|function| function.id);
    profile.functions.dedup_by(|alias, first| {
        let is_alias = alias.id == first.id;
        if is_alias && (alias.hash, alias.block_count) == (first.hash, first.block_count) {
            sum::add_function(first, std::mem::take(alias));
        } else if is_alias {
            let lost = if first.hash == 0 { std::mem::replace(first, alias.clone()) } else { alias.clone() };
            loaded.unplaced.push((lost.name.clone(), lost.weight(profile.header.kind)));
        }
        is_alias
    });
    Ok(())
}

/// Whether the profile has the binary's build id, and each of its functions the shape of the one there. Some build
/// systems give every build one id.
pub fn fits_throughout(profile: &Profile, binary: &Binary) -> bool {
    let fits = |function: &FunctionProfile| {
        let Some(id) = binary.find(&function.name) else { return is_whole_plt(&function.name) };
        let Some(cfg) = binary.cfg(id) else { return true };
        if function.block_count == 0 {
            return true;
        }
        let order = profile.header.dfs_order.then(|| binary.dfs_order(cfg).0);
        has_size(function, cfg, order.as_deref())
            && function.blocks.iter().all(|block| has_shape(block, cfg, order.as_deref()))
    };
    is_same_build(profile.header.build_id.as_deref(), binary.build_id().as_deref()) == Some(true)
        && profile.functions.par_iter().all(fits)
}

/// BOLT marks its output by flipping the last bit of the build id, and perf2bolt writes that id.
fn is_same_build(recorded: Option<&str>, old: Option<&str>) -> Option<bool> {
    let all_but_last = |id: &str| id.get(..id.len().saturating_sub(1)).map(str::to_ascii_lowercase);
    Some(all_but_last(recorded?) == all_but_last(old?))
}

struct Restater<'a> {
    old: &'a Binary,
    header: &'a Header,
    ids: &'a FxHashMap<u32, u32>,
    /// Otherwise the shape suffices, since another release of BOLT may hash the same code differently.
    needs_equal_hash: bool,
}

impl Restater<'_> {
    /// Whether the function can have been recorded on the old binary.
    fn restate(&self, function: &mut FunctionProfile, found: Option<FuncId>) -> bool {
        function.id = self.ids[&function.id];
        for call in function.blocks.iter_mut().flat_map(|block| &mut block.calls) {
            call.callee = self.ids.get(&call.callee).copied().unwrap_or(0);
        }
        let hash = std::mem::take(&mut function.hash);
        let Some(cfg) = found.and_then(|id| self.old.cfg(id)) else {
            return found.is_some() || is_whole_plt(&function.name);
        };
        let dfs = self.header.dfs_order.then(|| self.old.dfs_order(cfg));
        let order = dfs.as_ref().map(|(order, _)| order.as_slice());
        let has_equal_hash =
            [cfg.hash, cfg.strict_mode_hash].contains(&hash) || dfs.as_ref().is_some_and(|dfs| dfs.1 == hash);
        // perf2bolt lists a function that it did not decode with no hash and no blocks.
        let is_bare = function.block_count == 0;
        if !is_bare {
            let has_other_hash = self.header.hashes == Hashes::Xxh3 && !has_equal_hash;
            if !has_size(function, cfg, order) || has_other_hash && self.needs_equal_hash {
                return false;
            }
            if !has_equal_hash && !function.blocks.iter().all(|block| has_shape(block, cfg, order)) {
                return false;
            }
        }
        function.hash = cfg.hash;
        function.block_count = cfg.blocks.len() as u32;
        function.name.clone_from(&self.old.function(FuncId(function.id - 1)).name);
        for block in &mut function.blocks {
            restate_block(block, cfg, order);
        }
        function.blocks.sort_by_key(|block| block.index);
        true
    }
}

fn has_size(function: &FunctionProfile, cfg: &Cfg, order: Option<&[u32]>) -> bool {
    function.block_count as usize == cfg.blocks.len()
        && order.is_none_or(|order| is_numbered_within(function, order.len()))
}

/// Depth-first order has no number for a block that no entry reaches.
fn is_numbered_within(function: &FunctionProfile, reached: usize) -> bool {
    let targets = function.blocks.iter().flat_map(|block| &block.successors).map(|edge| edge.target);
    function.blocks.iter().map(|block| block.index).chain(targets).all(|index| (index as usize) < reached)
}

fn in_layout(index: u32, order: Option<&[u32]>) -> u32 {
    order.map_or(index, |order| order[index as usize])
}

fn ends_in_indirect_jump(block: &Block) -> bool {
    matches!(block.exit, Exit::Table | Exit::Unknown)
}

fn has_shape(counts: &BlockProfile, cfg: &Cfg, order: Option<&[u32]>) -> bool {
    let block = &cfg.blocks[in_layout(counts.index, order) as usize];
    let has_edge = |target: u32| cfg.successors(block).contains(&in_layout(target, order));
    let has_call = |offset: u32| cfg.call_at(block, offset).is_some();
    let has_offset = counts.hash.0 == 0 || counts.hash.offset() == block.hash.offset();
    has_offset
        && (ends_in_indirect_jump(block)
            || counts.successors.iter().all(|edge| has_edge(edge.target))
                && counts.calls.iter().all(|call| has_call(call.offset)))
}

fn restate_block(counts: &mut BlockProfile, cfg: &Cfg, order: Option<&[u32]>) {
    counts.index = in_layout(counts.index, order);
    let block = &cfg.blocks[counts.index as usize];
    counts.hash = block.hash;
    counts.instructions = block.instruction_count;
    for edge in &mut counts.successors {
        edge.target = in_layout(edge.target, order);
    }
    for call in &mut counts.calls {
        let site = cfg.call_at(block, call.offset);
        if let Some(Callee::Direct { function, entry }) = site.map(|site| site.callee) {
            (call.callee, call.entry) = (function.0 + 1, entry);
        }
    }
}
