//! The targets of indirect calls whose blocks found no partner.

use rustc_hash::FxHashSet;

use crate::tables::{BlockMap, CalleeMap, Flow, Old, Site};

/// The most indirect calls in one function that are paired by their counts alone.
const MOST_MOVED: usize = 256;

/// Gives each such call that runs the spare old site nearest to it in count. `sites` is as [`crate::tables::EdgeMap::calls`].
pub fn adopt_moved(map: &BlockMap, flow: &Flow, callees: CalleeMap, sites: &mut [Option<(usize, f64)>]) {
    let (old, new) = (&map.old, &map.new);
    let mut orphans = Vec::new();
    for node in new.nodes.ids() {
        if flow.nodes[node] == 0.0 {
            // The old site of a call that no longer runs is spare too.
            new.open_sites(node).for_each(|(row, _)| sites[row] = None);
        } else {
            let unpaired = new.open_sites(node).filter(|&(row, site)| site.target.is_none() && sites[row].is_none());
            orphans.extend(unpaired.map(|(row, _)| (node, row)));
        }
    }
    if orphans.is_empty() {
        return;
    }
    let taken: FxHashSet<usize> = sites.iter().flatten().map(|&(old, _)| old).collect();
    let direct: FxHashSet<u32> = new.sites.iter().map(|site| site.key(callees)).collect();
    let may_be_indirect = |site: &Site<Old>| {
        site.callee().is_none_or(|callee| {
            site.code.is_none() && callees.new_of(callee).is_some() && !direct.contains(&site.key(callees))
        })
    };
    let is_spare = |&(row, site): &(usize, &Site<Old>)| {
        !taken.contains(&row) && site.target.count > 0.0 && !site.is_inlined && may_be_indirect(site)
    };
    let mut spare: Vec<_> = old.sites.iter().enumerate().filter(is_spare).take(MOST_MOVED).collect();
    for (node, row) in orphans.into_iter().take(MOST_MOVED) {
        let gap = |at: usize| (spare[at].1.target.count / flow.nodes[node]).ln().abs();
        let nearest = (0..spare.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        // A lone target may have been a direct call that is inlined now, so its count must be close.
        if let Some(at) = nearest.filter(|&at| spare[at].1.callee().is_none() || gap(at) < 0.1) {
            sites[row] = Some((spare.swap_remove(at).0, 1.0));
        }
    }
}
