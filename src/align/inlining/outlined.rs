//! Which of the newly called functions may hold the old code that has found no partner.

use rustc_hash::FxHashSet;

use super::inlined;
use super::unexplained::Unexplained;
use crate::align::aligner::Aligner;
use crate::tables::{BlockMap, NewFn, NewNode, OldFn, OldNode, features};

/// The callees that are about to be `inlined` are unmatched code too.
pub fn choose(
    aligner: &Aligner,
    map: &BlockMap,
    gained: Vec<Unexplained<NewNode>>,
    inlined: &[(OldNode, usize, OldFn)],
    least_weight: f64,
    most: usize,
) -> Vec<(NewNode, usize, NewFn)> {
    let (old, new, weights) = (&map.old, &map.new, &aligner.model.inlining);
    let is_unmatched = |&node: &OldNode| map.of_old(node).is_none_or(|it| it.confidence < weights.unmatched_confidence);
    let working = old.nodes.ids().filter(|&node| old.count(node) > 0.0 && !old.nodes[node].is_trampoline);
    let unmatched: Vec<_> = working.filter(is_unmatched).collect();
    let in_callees = inlined.iter().map(|&(_, site, callee)| inlined::weight(aligner.old, map, site, callee));
    if unmatched.iter().map(|&node| old.count(node)).chain(in_callees).sum::<f64>() <= least_weight {
        return Vec::new();
    }
    let hashes = unmatched.iter().filter_map(|&node| old.nodes[node].hash);
    let keys = unmatched.iter().flat_map(|&node| old.open_sites(node)).map(|(_, site)| site.key(aligner.callees));
    let whole = inlined.iter().flat_map(|&(_, _, callee)| aligner.prints.of_old(callee)).map(|&(token, _)| token);
    let wanted = hashes.flat_map(|it| [features::loose(it), features::strict(it)]).chain(keys).chain(whole).collect();
    let rate = |call: Unexplained<_>| {
        let callee = new.sites[call.site].target?;
        Some((score(aligner, callee, &wanted, call.count)?, (call.node, call.site, callee)))
    };
    let mut rated: Vec<_> = gained.into_iter().filter_map(rate).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));

    let blocks = unmatched.len() + inlined.iter().map(|call| aligner.old.counts.indices(call.2).len()).sum::<usize>();
    let mut room = (weights.spare_blocks + weights.blocks_per_unmatched * blocks as f32) as usize;
    let choose = |(_, (node, site, callee)): (f32, (NewNode, usize, NewFn))| {
        let is_conditional = new.sites[site].is_tail() && new.nodes[node].degree > 0;
        if aligner.new.function(callee).is_plt_stub || is_conditional || new.is_inside(node, callee) {
            return None;
        }
        room = room.checked_sub(aligner.new.cfg(callee)?.blocks.len())?;
        Some((node, site, callee))
    };
    let mut chosen: Vec<_> = rated.into_iter().filter_map(choose).take(most).collect();
    chosen.sort_unstable();
    chosen
}

/// How much a callee looks like the unmatched code, if enough. One with counts of its own, or that no flow reaches, has
/// to look more like it.
fn score(aligner: &Aligner, callee: NewFn, wanted: &FxHashSet<u32>, count: f64) -> Option<f32> {
    let (prints, weights) = (aligner.prints, &aligner.model.inlining);
    let (floor, per_feature) = match (aligner.callees.matches.old_of(callee), count > 0.0) {
        (None, true) => (0.0, weights.new_per_feature),
        (Some(_), true) => (weights.profiled_floor, weights.profiled_per_feature),
        (None, false) => (weights.unreached_floor, weights.unreached_per_feature),
        (Some(_), false) => return None,
    };
    let own = &prints.of_new(callee).features;
    let shared: f32 = own.iter().filter(|token| wanted.contains(token)).map(|&token| prints.idf(token)).sum();
    let is_wrapper = prints.of_new(callee).block_count <= 2 && floor == 0.0;
    (is_wrapper || shared > floor + per_feature * own.len() as f32)
        .then(|| shared / (own.len() as f32).sqrt() + weights.hot_call * count.ln_1p() as f32)
}
