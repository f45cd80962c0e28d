//! Gives an old block the arm that its profile hides, once its partner shows that it is a two-way branch: one that
//! never ran, in a profile of offsets, or one that left for a `.cold` part and now stays in the function.

use super::outlines;
use crate::names;
use crate::profile::Outline;
use crate::tables::{BlockMap, OldFunctions, OldNode, Pair};

pub fn restore(map: &mut BlockMap, functions: &OldFunctions) {
    for old in map.old.nodes.ids() {
        let Some(pair) = map.of_old(old).filter(|pair| map.new.nodes[pair.new].degree == 2) else { continue };
        if map.old.nodes[old].degree != 1 || map.old.nodes[old].edges.len() != 1 {
            continue;
        }
        if let Some(outline) = map.old.outline(old).copied() {
            if outlines::may_branch(&outline) {
                map.add_old_arm(old, usize::from(!outline.falls_through), 0.0);
            } else if was_short_jump(map, pair, &outline) {
                map.add_old_arm(old, 1, 0.0);
            }
        } else if let Some(count) = conditional_tail_calls(map, old, functions) {
            map.add_old_arm(old, 0, count);
            map.old.pass_on_rest(old, 1);
        }
    }
}

/// Whether what looks like the old block's fall-through was its jump over a few bytes that never ran.
fn was_short_jump(map: &BlockMap, Pair { old, new, .. }: Pair, outline: &Outline) -> bool {
    let taken = map.new.skip_trampolines(map.new.nodes[new].edges[0].to);
    map.of_old(map.old.nodes[old].edges[0].to).is_some_and(|next| next.new == taken)
        || map.new.outline(new).is_some_and(|theirs| outlines::may_skip(outline, theirs))
}

/// How often the block left by its closing branch, if that leads to another function.
fn conditional_tail_calls(map: &BlockMap, old: OldNode, functions: &OldFunctions) -> Option<f64> {
    let (node, last) = (&map.old.nodes[old], map.old.open_sites(old).last().map(|(_, site)| site));
    let is_to_fragment = || last?.callee().and_then(|callee| functions.name_of(callee)).map(names::is_fragment);
    if node.condition.is_some() || is_to_fragment() == Some(true) {
        return last.map(|site| site.target.count);
    }
    // Instrumentation counts no fall-through behind such a call, so a block that ran seems to lead nowhere.
    let is_sure = map.of_old(old).is_some_and(|pair| map.new.nodes[pair.new].instructions == node.instructions);
    (is_sure && node.counts.count > 0.0 && node.edges[0].counts.count == 0.0).then_some(0.0)
}
