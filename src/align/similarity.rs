//! How alike an old and a new block are by themselves, in log-odds.

use super::bags::{Bags, InvertedIndex};
use super::line_shifts::LineShifts;
use super::{expected, outlines, rough};
use crate::model::Model;
use crate::support::Column;
use crate::support::sparse::dot;
use crate::tables::features::{self, token};
use crate::tables::*;

/// A token held by more new blocks than this suggests only those nearest to where the old block stood.
const FEW: usize = 6;

/// The tokens of which a block has one at most: its hashes, then its shape and its branch's test and location, or else
/// those of its outline. 0 for none.
type Keys = [u32; 5];

/// The nodes that are still to be paired.
pub struct Free {
    pub old: Column<OldNode, bool>,
    pub new: Column<NewNode, bool>,
}

pub struct Similarity<'a> {
    map: &'a BlockMap<'a>,
    model: &'a Model,
    old_keys: Column<OldNode, WeightedKeys>,
    new_keys: Column<NewNode, Keys>,
    expected: Column<OldNode, [f32; 2]>,
    /// Its index holds the keys too.
    callees: Channel,
    /// Compared as a whole, where both binaries are at hand: instructions, then source locations. Each has its weight
    /// and its neutral value.
    cosines: Vec<(Channel, f32, f32)>,
}

#[derive(Clone, Default)]
struct WeightedKeys {
    keys: Keys,
    weights: [f32; 5],
    /// For the old blocks whose loss would cost most.
    head_start: f32,
}

struct Channel {
    old: Bags<OldNode>,
    new: Bags<NewNode>,
    index: InvertedIndex,
}

impl<'a> Similarity<'a> {
    /// Only the free nodes can be compared.
    pub fn new(map: &'a BlockMap, known: &[Pair], free: &Free, callees: CalleeMap, model: &'a Model) -> Self {
        let (old, new, weights) = (&map.old, &map.new, &model.similarity);
        let wanted = old.nodes.ids().filter(|&node| free.old[node]).flat_map(|node| old.code.locations(node));
        let (ours, theirs) = (old.code.all_locations(), new.code.all_locations());
        let shifts = LineShifts::between(ours, theirs, wanted.map(|&(at, _)| at), weights.line_shift_decay);
        let follow = |location| shifts.follow(location);

        let keys_if_free = |node| if free.new[node] { keys(new, node, |location| location) } else { [0; 5] };
        let new_keys: Column<_, _> = new.nodes.ids().map(keys_if_free).collect();
        let new_callees = callee_keys(new, &free.new, |site| site.key(callees));
        let mut held = Vec::with_capacity(3 * new_keys.len());
        for (node, keys) in new_keys.rows() {
            held.extend(keys.iter().filter(|&&key| key != 0).map(|&key| (key, node)));
            held.extend(new_callees.of(node).iter().map(|&(key, _)| (key, node)));
        }
        let index = InvertedIndex::new(&held);
        let rarity = |token: u32| 1.0 + weights.rarity * idf(new.nodes.len(), &index, token);
        let mut old_callees = callee_keys(old, &free.old, |site| site.key(callees));
        old_callees.reweigh(|key| weights.callee * rarity(key));

        let hottest = old.nodes.iter().map(|node| node.counts.count).fold(1.0, f64::max);
        let base = [weights.loose_hash, weights.strict_hash, weights.shape, weights.test, weights.branch_location];
        let by_outline = [0.0, 0.0, model.outlines.same_length, model.outlines.same_size, model.outlines.same_jump];
        let weighted = |node: OldNode| {
            if !free.old[node] {
                return WeightedKeys::default();
            }
            let head_start = weights.hot * (((old.count(node) / hottest) as f32).sqrt().sqrt() - 0.5);
            let (keys, base) = (keys(old, node, follow), if old.outline(node).is_some() { by_outline } else { base });
            let weights = std::array::from_fn(|at| if keys[at] == 0 { 0.0 } else { base[at] * rarity(keys[at]) });
            WeightedKeys { keys, weights, head_start }
        };
        let old_keys: Column<_, _> = old.nodes.ids().map(weighted).collect();

        let mut cosines = Vec::new();
        if !old.code.is_empty() {
            let channel = Channel::cosine(instructions(old, &free.old), instructions(new, &free.new), new.nodes.len());
            cosines.push((channel, weights.instructions, weights.instructions_neutral));
        }
        if !ours.is_empty() {
            let line = weights.line_without_column;
            let (ours, theirs) = (locations(old, &free.old, line, follow), locations(new, &free.new, line, |at| at));
            cosines.push((
                Channel::cosine(ours, theirs, new.nodes.len()),
                weights.locations,
                weights.locations_neutral,
            ));
        }
        let callees = Channel { old: old_callees, new: new_callees, index };
        let expected = if old.outline(OldNode(0)).is_some() {
            expected::by_offsets(old, new, |node| {
                let tokens = callees.old.of(node).iter().map(|&(key, _)| key).chain([old_keys[node].keys[4]]);
                tokens.filter(|&token| token != 0).find_map(|token| match *callees.index.holders(token) {
                    [only] if new_keys[only][4] == token || callees.new.of(only).iter().any(|it| it.0 == token) => {
                        Some(only)
                    }
                    _ => None,
                })
            })
        } else {
            expected::blocks(old, new, known)
        };
        Self { map, model, old_keys, new_keys, expected, callees, cosines }
    }

    pub fn score(&self, old: OldNode, new: NewNode) -> f32 {
        let (a, b, w) = (&self.map.old.nodes[old], &self.map.new.nodes[new], &self.model.similarity);
        let (ours, theirs) = (&self.old_keys[old], &self.new_keys[new]);
        let mut score = ours.head_start + dot(self.callees.old.of(old), self.callees.new.of(new));
        score += (0..theirs.len()).map(|at| f32::from(ours.keys[at] == theirs[at]) * ours.weights[at]).sum::<f32>();
        score += w.both_entries * f32::from(old == self.map.old.entry && new == self.map.new.entry);
        let place = (a.instance == 0 && b.instance == 0).then(|| {
            let [before, after] = self.expected[old].map(|block| (block - b.block as f32).abs());
            rough::ln(1.0 + before.min(after) / w.near_blocks)
        });
        if let Some(by_outline) = outlines::score(self.map, old, new, &self.model.outlines) {
            let w = &self.model.outlines;
            return score + by_outline + place.map_or(0.0, |distance| w.in_place - w.out_of_place * distance);
        }
        for (channel, weight, neutral) in &self.cosines {
            let (ours, theirs) = (channel.old.of(old), channel.new.of(new));
            if !ours.is_empty() && !theirs.is_empty() {
                score += weight * (dot(ours, theirs) - neutral);
            }
        }
        if let (Some(ours), Some(theirs)) = (a.hash, b.hash) {
            score += w.same_predecessors * f32::from(ours.predecessors() == theirs.predecessors());
            score += w.same_successors * f32::from(ours.successors() == theirs.successors());
        } else {
            // Offsets are all that a profile without hashes tells of a block's code.
            let sites = self.map.old.open_sites(old).zip(self.map.new.open_sites(new));
            let same_offsets = sites.filter(|((_, ours), (_, theirs))| ours.offset == theirs.offset).count();
            score += w.unhashed
                + w.unhashed_same_size * f32::from(a.size == b.size)
                + w.unhashed_same_call_offset * same_offsets.min(2) as f32;
        }
        if a.instructions != 0 {
            let (ours, theirs) = (a.instructions as f32, b.instructions as f32);
            // Within a tenth of the logarithm of the ratio, up to a ratio of 3.
            score -= w.other_length * 2.0 * (ours - theirs).abs() / (ours + theirs);
            score += w.same_length * f32::from(a.instructions == b.instructions);
        }
        if a.mnemonics != 0 {
            let shared = (a.mnemonics & b.mnemonics).count_ones() as f32;
            score += w.mnemonics * (shared / (a.mnemonics | b.mnemonics).count_ones() as f32 - w.mnemonics_neutral);
        }
        if let Some(distance) = place {
            score += w.in_place - w.out_of_place * distance;
            score -= w.other_depth * (a.depth - b.depth).abs();
        }
        score += w.both_self_loops * f32::from(a.direction == Direction::Itself && b.direction == Direction::Itself);
        score -= w.other_direction * f32::from(a.direction != b.direction);
        score += w.same_size * f32::from(a.size == b.size);
        score -= w.other_degree * f32::from(a.degree.min(3) != b.degree.min(3));
        score += w.both_tables * f32::from(a.degree > 2 && b.degree > 2);
        score - w.call_on_one_side * f32::from((a.open_calls == 0) != (b.open_calls == 0))
    }

    /// Hands each of these old nodes the free new ones that share a token with it.
    pub fn suggest(
        &self,
        open: &[OldNode],
        is_free: &Column<NewNode, bool>,
        mut offer: impl FnMut(OldNode, &[NewNode]),
    ) {
        let free: Vec<_> = is_free.ids().filter(|&new| is_free[new]).collect();
        if free.len() <= FEW {
            return open.iter().for_each(|&old| offer(old, &free));
        }
        let (mut found, mut offered_to) = (Vec::new(), Column::<NewNode, _>::filled(None, is_free.len()));
        for &old in open {
            found.clear();
            let centre = self.expected[self.map.old.call_chain(old).last().unwrap_or(old)][0];
            let mut add = |nodes: &[NewNode]| {
                let middle = if nodes.len() > FEW { nodes.partition_point(|new| (new.0 as f32) < centre) } else { 0 };
                let first = middle.saturating_sub(FEW / 2).min(nodes.len().saturating_sub(FEW));
                found.extend(nodes[first..].iter().take(FEW).filter(|&&new| offered_to[new].replace(old) != Some(old)));
            };
            if old == self.map.old.entry && is_free[self.map.new.entry] {
                add(&[self.map.new.entry]);
            }
            let keys = self.old_keys[old].keys.into_iter().filter(|&key| key != 0);
            for token in keys.chain(self.callees.old.of(old).iter().map(|&(key, _)| key)) {
                add(self.callees.index.holders(token));
            }
            for (channel, ..) in &self.cosines {
                let holders = channel.old.of(old).iter().map(|&(token, _)| channel.index.holders(token));
                holders.filter(|nodes| nodes.len() <= FEW).for_each(&mut add);
            }
            offer(old, &found);
        }
    }
}

impl Channel {
    fn cosine(mut old: Bags<OldNode>, mut new: Bags<NewNode>, new_nodes: usize) -> Self {
        let index = InvertedIndex::new(&new.held());
        old.reweigh(|token| idf(new_nodes, &index, token));
        new.reweigh(|token| idf(new_nodes, &index, token));
        old.normalise();
        new.normalise();
        Self { old, new, index }
    }
}

fn idf(nodes: usize, index: &InvertedIndex, token: u32) -> f32 {
    rough::ln(1.0 + nodes as f32 / index.holders(token).len().clamp(1, nodes) as f32)
}

fn keys<S: Side>(graph: &FlowGraph<S>, node: S::Node, follow: impl Fn(Location) -> Location) -> Keys {
    let [loose, strict] = graph.nodes[node].hash.map_or([0; 2], |hash| [features::loose(hash), features::strict(hash)]);
    let Some(code) = graph.code.of(node) else {
        let [length, size, jump] = graph.outline(node).map_or([0; 3], features::of_outline);
        return [loose, strict, length, size, jump];
    };
    let location = code.branch_location.map_or(0, |location| token(follow(location)));
    [loose, strict, code.shape.unwrap_or(0), code.test.unwrap_or(0), location]
}

fn callee_keys<S: Side>(
    graph: &FlowGraph<S>,
    free: &Column<S::Node, bool>,
    key: impl Fn(&Site<S>) -> u32,
) -> Bags<S::Node> {
    Bags::collect(free, |node, bag| {
        let keys = graph.open_sites(node).map(|(_, site)| key(site)).filter(|&key| key != CalleeMap::UNKNOWN);
        bag.extend(keys.map(|key| (key, 1.0)));
    })
}

fn instructions<S: Side>(graph: &FlowGraph<S>, free: &Column<S::Node, bool>) -> Bags<S::Node> {
    Bags::collect(free, |node, bag| bag.extend(graph.code.tokens(node).iter().map(|&token| (token, 1.0))))
}

fn locations<S: Side>(
    graph: &FlowGraph<S>,
    free: &Column<S::Node, bool>,
    line_weight: f32,
    follow: impl Fn(Location) -> Location,
) -> Bags<S::Node> {
    Bags::collect(free, |node, bag| {
        for same in graph.code.locations(node).chunk_by(|a, b| a.0 == b.0) {
            let location = follow(same[0].0);
            bag.extend([(token(location), 1.0), (token((location.source, location.line)), line_weight)]);
        }
    })
}
