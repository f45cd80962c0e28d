//! Aligns one pair of functions, as closely as its weight deserves.

use super::{anchors, assignment, calls, edges, estimate, unchanged};
use crate::model::Model;
use crate::profile::Kind;
use crate::tables::*;

/// The shares of the profile's weight from which a closer look pays for its time.
const INSTRUCTIONS_FROM: f32 = 1e-5;
const SOURCE_FROM: f32 = 0.0003;

/// Graphs outlive `'m`, in which the matches behind `callees` hold.
#[derive(Clone, Copy)]
pub struct Aligner<'a, 'm> {
    pub old: &'a OldFunctions<'a>,
    pub new: &'a NewFunctions<'a>,
    pub prints: &'a Fingerprints<'a>,
    pub model: &'a Model,
    pub callees: CalleeMap<'m>,
    pub mnemonics: &'m Mnemonics,
}

impl<'a> Aligner<'a, '_> {
    pub fn unchanged(&self, old: OldFn, new: NewFn) -> Option<Alignment<'a>> {
        unchanged::check(self.old, self.prints, self.callees, old, new, self.new.cfg(new)?).map(Alignment::Unchanged)
    }

    pub fn align(&self, old: OldFn, new: NewFn) -> Alignment<'a> {
        if let Some(unchanged) = self.unchanged(old, new) {
            return unchanged;
        }
        let (is_entry_only, share) =
            (self.old.is_entry_only(old), (self.old.weight[old] / self.old.total_weight) as f32);
        let detail = if self.old.is_outlined() && self.old.counts.kind == Kind::Branches {
            Detail::Offsets
        } else if is_entry_only || self.old.code(old).is_none() {
            Detail::Hashes
        } else if share >= SOURCE_FROM {
            Detail::Source
        } else if share >= INSTRUCTIONS_FROM {
            Detail::Instructions
        } else {
            Detail::Hashes
        };
        let Some(new) = FlowGraph::of_new(self.new, new, detail) else { return Alignment::NoCfg };
        let mut map = BlockMap::unpaired(FlowGraph::of_old(self.old, self.mnemonics, old, detail), new);
        if !is_entry_only {
            let known = anchors::find(&map.old, &map.new, self.callees);
            assignment::complete(&mut map, &known, self.callees, self.model);
        }
        Alignment::Changed(Box::new(map))
    }

    /// An unchanged function as a pair of graphs, for when its counts cannot simply be copied.
    pub fn in_place(&self, unchanged: &Unchanged, new: NewFn) -> Option<BlockMap<'a>> {
        let old = FlowGraph::of_old(self.old, self.mnemonics, unchanged.old, Detail::Hashes);
        let mut map = BlockMap::unpaired(old, FlowGraph::of_new(self.new, new, Detail::Hashes)?);
        for old in map.old.nodes.ids() {
            map.add(Pair { old, new: NewNode(unchanged.new_index(map.old.nodes[old].block)), confidence: 1.0 });
        }
        Some(map)
    }

    /// Pairs edges and call sites, wherever flow can get.
    pub fn edge_map(&self, map: &BlockMap, entries: f64) -> EdgeMap {
        let estimate = estimate::counts(map, entries, &self.model.edges);
        let pairing = |(new, &estimate): (NewNode, &f64)| {
            let old = map.of_new(new).map(|pair| pair.old).or(map.original[new]).filter(|_| estimate > 0.0)?;
            Some((old, edges::pair(map, old, new, &self.model.edges)))
        };
        let mut sites = vec![None; map.new.sites.len()];
        for pair in map.pairs().filter(|pair| map.old.count(pair.old) > 0.0) {
            for (old, new) in calls::pair(map, pair, self.callees) {
                sites[new] = Some((old, map.old.sites[old].target.count / map.old.count(pair.old)));
            }
        }
        EdgeMap { edges: estimate.rows().map(pairing).collect(), calls: sites, estimate }
    }
}

/// From the matched functions. The old binary, if there is one, has the mnemonics themselves.
pub fn mnemonics(old: &OldFunctions, new: &NewFunctions, matches: &Matches) -> Mnemonics {
    let mut known = Mnemonics::default();
    if old.binary.is_none() {
        for block in matches.pairs().filter_map(|(_, function)| new.cfg(function)).flat_map(|cfg| &cfg.blocks) {
            known.entry(block.hash.loose()).or_insert(block.mnemonics);
        }
    }
    known
}
