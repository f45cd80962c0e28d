//! Which new call site each old one has become.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::tables::{BlockMap, CalleeMap, Pair};

/// Blocks with more calls than this, such as table initialisers, look only this far ahead for an equal callee.
const LOOK_AHEAD: usize = 64;

/// Rows of the old and the new sites: those with one callee, then the rest in order if they are equally many.
pub fn pair(map: &BlockMap, pair: Pair, callees: CalleeMap) -> SmallVec<[(usize, usize); 4]> {
    let mut pairs = SmallVec::new();
    if map.old.nodes[pair.old].open_calls == 0 || map.new.nodes[pair.new].open_calls == 0 {
        return pairs;
    }
    let mut theirs: VecDeque<_> = map.new.open_sites(pair.new).map(|(row, site)| (row, site.key(callees))).collect();
    let mut ours: SmallVec<[usize; 4]> = SmallVec::new();
    for (row, site) in map.old.open_sites(pair.old) {
        let key = site.key(callees);
        let same = theirs.iter().take(LOOK_AHEAD).position(|each| key != CalleeMap::UNKNOWN && each.1 == key);
        match same.and_then(|at| theirs.remove(at)) {
            Some((new, _)) => pairs.push((row, new)),
            None => ours.push(row),
        }
    }
    if ours.len() != theirs.len() {
        // Calls were added or inlined, but an indirect one is still indirect.
        theirs.retain(|&(_, key)| key == CalleeMap::UNKNOWN);
        ours.retain(|&mut row| map.old.sites[row].code.is_none() || map.old.sites[row].callee().is_none());
    }
    if ours.len() == theirs.len() {
        pairs.extend(ours.into_iter().zip(theirs.into_iter().map(|(row, _)| row)));
    }
    pairs
}
