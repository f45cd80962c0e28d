//! An unchanged function's counts under the new hashes, offsets and ids.

use crate::binary::Callee;
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile};
use crate::tables::{BlockCounts, CalleeMap, Fid, Unchanged, features};

pub fn function<'a>(map: &Unchanged<'a>, callees: CalleeMap) -> FunctionProfile {
    let copy_block = |listed: BlockCounts<'a>| {
        let block = map.new_block(&listed);
        let mut copy = BlockProfile::empty(map.new_index(listed.index), block);
        (copy.count, copy.samples, copy.unused) = (listed.count, listed.samples, listed.unused.clone());
        if !block.edges.is_empty() {
            copy.successors.extend(listed.successors.iter().map(|it| Edge { target: map.new_index(it.target), ..*it }));
        }
        for (calls, site) in map.call_sites(listed).filter_map(|(calls, site)| Some((calls, site?))) {
            copy.calls.extend(calls.iter().map(|call| {
                let callee = match site.callee {
                    Callee::Direct { function, .. } => Some(function),
                    other => {
                        callees.new_of(Fid(call.callee)).map(|new| features::known_callee(other).unwrap_or(new.into()))
                    }
                };
                Call { offset: site.offset, callee: callee.map_or(Fid::UNKNOWN, Fid::of).0, ..*call }
            }));
        }
        copy
    };
    let mut blocks: Vec<_> = map.old_blocks().map(copy_block).collect();
    blocks.sort_by_key(|block| block.index);
    let unused = callees.old.profile.functions[map.old.0 as usize].unused.clone();
    FunctionProfile { entries: map.counts.entries[map.old], blocks, unused, ..FunctionProfile::default() }
}
