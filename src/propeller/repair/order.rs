//! An old symbol order, rewritten for the new names and cluster numbers.

use std::path::Path;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::binary::{Binary, FuncId};
use crate::callgraph::{self, ProfiledCalls, Reader, Successors};
use crate::matching::MatchOptions;
use crate::propeller::output::{Piece, Placed};
use crate::repair::carry_names;
use crate::support::Problem;

/// What an old function with an entry has become.
pub struct MatchedFunction {
    pub old: FuncId,
    pub new: FuncId,
    pub cluster_numbers: Vec<Option<u32>>,
}

pub struct OrderCarrier<'a> {
    pub old: &'a Binary,
    pub new: &'a Binary,
    pub matches: &'a [MatchedFunction],
    pub placed: &'a [Placed],
    pub calls: &'a ProfiledCalls,
}

impl OrderCarrier<'_> {
    pub fn carry(&self, path: &Path, options: &MatchOptions, warnings: &mut Vec<Problem>) -> Result<Vec<String>> {
        let listed = callgraph::read_order(path)?;
        let placed: FxHashMap<_, _> = self.placed.iter().map(|placed| (placed.function, placed)).collect();
        let mut matches: FxHashMap<FuncId, Vec<&MatchedFunction>> = FxHashMap::default();
        for matched in self.matches.iter().filter(|matched| placed.contains_key(&matched.new)) {
            matches.entry(matched.old).or_default().push(matched);
        }
        let matches_of = |line: &str| -> Vec<&MatchedFunction> {
            let functions = callgraph::functions_named(self.old, Piece::of(line).0);
            functions.filter_map(|id| matches.get(&id)).flatten().copied().collect()
        };
        let others: Vec<_> = listed.iter().map(String::as_str).filter(|line| matches_of(line).is_empty()).collect();
        let carried: FxHashMap<_, _> =
            others.iter().copied().zip(carry_names(&others, Some(self.old), self.new, options)?).collect();

        let (successors, mut lines, mut lost) = (Successors::new(self.new, Reader::Lld), Vec::new(), Vec::new());
        for line in &listed {
            if let Some(&function) = carried.get(line.as_str()) {
                let is_piece = Piece::of(line).1 != Piece::Main && self.new.find(line).is_none();
                let now = if is_piece { Vec::new() } else { successors.of(line, function) };
                if now.is_empty() && !is_piece {
                    lost.push(line.as_str());
                }
                lines.extend(now.into_iter().map(str::to_owned));
            }
            for matched in matches_of(line) {
                let piece = match Piece::of(line).1 {
                    Piece::Cluster(number) => {
                        matched.cluster_numbers.get(number as usize).copied().flatten().map(Piece::Cluster)
                    }
                    piece => Some(piece),
                };
                lines.extend(piece.and_then(|piece| placed[&matched.new].symbol(self.new, piece)));
            }
        }
        warnings.extend(callgraph::lost_symbols(path, &lost));
        Ok(self.with_new_pieces(lines))
    }

    /// A new function follows its heaviest caller, or else the last hot piece. New cold pieces go last.
    fn with_new_pieces(&self, lines: Vec<String>) -> Vec<String> {
        let position: FxHashMap<&str, usize> = lines.iter().map(String::as_str).zip(0..lines.len()).rev().collect();
        let last_hot = lines.iter().rposition(|line| Piece::of(line).1.is_hot()).unwrap_or(0);
        let mut anchors = FxHashMap::default();
        for (caller, callee, arc) in self.calls.arcs() {
            if let Some(&place) = callgraph::linker_name(self.new, caller).and_then(|name| position.get(name)) {
                let best = anchors.entry(callee).or_insert((arc.weight, place));
                *best = (arc.weight, place).max(*best);
            }
        }
        let inherited: FxHashSet<_> = self.matches.iter().map(|matched| matched.new).collect();
        let lists_cold = lines.iter().any(|line| !Piece::of(line).1.is_hot());
        let mut keyed: Vec<_> = lines.iter().cloned().enumerate().collect();
        for placed in self.placed {
            let is_listed =
                placed.symbol(self.new, Piece::Main).is_some_and(|main| position.contains_key(main.as_str()));
            let is_new = !inherited.contains(&placed.function);
            if is_new && !is_listed {
                let place = anchors.get(&placed.function).map_or(last_hot, |&(_, place)| place);
                keyed.extend(placed.symbols(self.new, true).map(|symbol| (place, symbol)));
            }
            if lists_cold && (is_new || is_listed) {
                keyed.extend(placed.symbols(self.new, false).map(|symbol| (usize::MAX, symbol)));
            }
        }
        keyed.sort_by_key(|&(place, _)| place);
        let mut lines = keyed.into_iter().map(|(_, line)| line).collect();
        callgraph::keep_first(&mut lines);
        lines
    }
}
