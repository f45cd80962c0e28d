//! What clang does with an entry's clone paths.

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::model::BlockId;

/// Follows the paths of one function in order, since each changes the edges and the clone numbers of the next.
pub struct Cloning<'a> {
    machine: &'a Machine<'a>,
    copies: FxHashMap<u32, u32>,
    /// Edges that now lead to a copy, by the ids of their ends.
    redirected: FxHashSet<(u32, u32)>,
}

impl<'a> Cloning<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        Self { machine, copies: FxHashMap::default(), redirected: FxHashSet::default() }
    }

    /// Why clang would drop this path if it came next.
    pub fn obstacle(&self, path: &[u32]) -> Option<String> {
        if let Some(missing) = path.iter().find(|&&id| self.machine.row(id).is_none()) {
            return Some(format!("there is no block {missing}"));
        }
        let mut copied = FxHashSet::default();
        path.windows(2).find_map(|pair| {
            let (&[from, to], machine) = (pair.as_array()?, self.machine);
            let (from_row, to_row) = (machine.row(from)?, machine.row(to)?);
            let is_edge = match &machine.block(from_row).successors {
                Some(successors) => successors.iter().any(|&(id, ..)| id == to),
                None => machine.edge(from_row, to_row).is_some(),
            };
            if machine.block(from_row).has_indirect_branch {
                Some(format!("block {from} ends in an indirect jump"))
            } else if !is_edge {
                Some(format!("block {to} is not a successor of block {from}"))
            } else if self.redirected.contains(&(from, to)) {
                Some(format!("an earlier path took the edge from block {from} to block {to}"))
            } else {
                (!copied.insert(to)).then(|| format!("block {to} is in it twice"))
            }
        })
    }

    /// The copies that the path makes, or why it is dropped. A dropped path still uses up numbers.
    pub fn apply(&mut self, path: &[u32]) -> Result<Vec<BlockId>, String> {
        let obstacle = self.obstacle(path);
        let numbered = path.iter().skip(obstacle.is_none().into()).map(|&base| {
            let copies = self.copies.entry(base).or_default();
            *copies += 1;
            BlockId { base, clone: *copies }
        });
        let copies = numbered.collect();
        if let (None, &[from, to, ..]) = (&obstacle, path) {
            self.redirected.insert((from, to));
        }
        obstacle.map_or(Ok(copies), Err)
    }
}
