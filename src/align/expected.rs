//! Where each old block should be, had it moved as far as the known pairs around it. This tells copies apart.

use crate::support::Column;
use crate::tables::{FlowGraph, New, NewNode, Old, OldNode, Pair};

/// For each node of the old function itself, the new block that the known pair before it predicts, and the one after.
pub fn blocks(old: &FlowGraph<Old>, new: &FlowGraph<New>, known: &[Pair]) -> Column<OldNode, [f32; 2]> {
    let mut shifts = Column::<OldNode, _>::filled(None, old.instances[0].span.len());
    for pair in known.iter().filter(|pair| old.nodes[pair.old].instance == 0 && new.nodes[pair.new].instance == 0) {
        shifts[pair.old] = Some(new.nodes[pair.new].block as f32 - old.nodes[pair.old].block as f32);
    }
    let mut expected = Column::filled([0.0; 2], shifts.len());
    let mut shift = 0.0;
    for node in shifts.ids() {
        shift = shifts[node].unwrap_or(shift);
        expected[node][0] = old.nodes[node].block as f32 + shift;
    }
    let mut shift = None;
    for node in shifts.ids().rev() {
        shift = shifts[node].or(shift);
        let as_deep = old.nodes[node].depth * new.instances[0].span.len() as f32;
        expected[node][1] = shift.map_or(as_deep, |shift| old.nodes[node].block as f32 + shift);
    }
    expected
}

/// The same for a profile of offsets, whose blocks are numbered without the cold ones. `guide` gives the new node that
/// alone has one of an old node's callees, or its jump.
pub fn by_offsets(
    old: &FlowGraph<Old>,
    new: &FlowGraph<New>,
    guide: impl Fn(OldNode) -> Option<NewNode>,
) -> Column<OldNode, [f32; 2]> {
    let offset = |node: OldNode| old.outline(node).map_or(0, |it| i64::from(it.offset));
    let own = |node| Some((node, guide(node).filter(|&it| new.nodes[it].instance == 0)?));
    let guides: Vec<_> =
        [(OldNode(0), NewNode(0))].into_iter().chain(old.instances[0].nodes().filter_map(own)).collect();
    let predict = |node: OldNode| {
        let after = guides.partition_point(|guide| guide.0 <= node);
        [after - 1, after.min(guides.len() - 1)].map(|at| {
            let (from, to) = guides[at];
            new.node_beside(to, offset(node) - offset(from)).map_or(0.0, |(found, _)| found.0 as f32)
        })
    };
    old.instances[0].nodes().map(predict).collect()
}
