//! The order with the most fall-throughs, by trying every set of blocks. llvm-bolt uses it for small functions.

use super::Flow;

/// llvm-bolt's `-tsp-threshold`.
pub const MOST_BLOCKS: usize = 10;

/// Finds the heaviest path from the entry; blocks that add nothing to it follow in their old order.
pub fn order(flow: &Flow) -> Vec<u32> {
    let count = flow.blocks.len();
    if count == 0 {
        return Vec::new();
    }
    let mut weight = [[0u64; MOST_BLOCKS]; MOST_BLOCKS];
    flow.edges.iter().for_each(|edge| weight[edge.from as usize][edge.to as usize] = edge.count);
    let members = |set: usize| (0..count).filter(move |block| set >> block & 1 == 1);

    // By set of blocks and last block: the weight of the best path from the entry through that set.
    let mut paths = vec![[None::<u64>; MOST_BLOCKS]; 1 << count];
    paths[1][0] = Some(0);
    let (mut heaviest, mut set, mut last) = (0, 1, 0);
    for visited in (1..1 << count).step_by(2) {
        for end in members(visited) {
            let Some(so_far) = paths[visited][end] else { continue };
            for next in members(!visited) {
                let (longer, total) = (visited | 1 << next, so_far.saturating_add(weight[end][next]));
                paths[longer][next] = paths[longer][next].max(Some(total));
                if total > heaviest {
                    (heaviest, set, last) = (total, longer, next);
                }
            }
        }
    }

    let unplaced = members(!set);
    let mut backwards = vec![last];
    loop {
        set &= !(1 << last);
        let through = |block: usize| Some((paths[set][block]?.saturating_add(weight[block][last]), block));
        let Some((_, before)) = members(set).rev().filter_map(through).max_by_key(|&(total, _)| total) else { break };
        backwards.push(before);
        last = before;
    }
    backwards.into_iter().rev().chain(unplaced).map(|block| block as u32).collect()
}
