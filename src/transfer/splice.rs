//! Follows code across calls. A callee that is no longer called was inlined, so a copy of it joins the old body; a
//! callee that is newly called was outlined, so it joins the new one. The next alignment does the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::{Aligned, Pair};
use super::body::{Body, Mnemonics};
use super::callees::Callees;
use super::shares::Job;

use crate::binary::FuncId;
use crate::matching::traits;
use crate::tune;

/// The most callees spliced into one side of one function in one round.
const MOST_SITES: usize = 64;

#[derive(Default)]
struct Splices {
    /// The calling node, its site, and the callee's row.
    old: Vec<(u32, usize, u32)>,
    new: Vec<(u32, usize)>,
}

pub struct Splicer<'a> {
    callees: Callees<'a>,
    mnemonics: &'a Mnemonics,
    /// Old ids and new functions between which counts already move as a whole.
    redirected: FxHashSet<(u32, FuncId)>,
    /// Less weight than this is not worth another alignment.
    least_weight: f64,
}

impl<'a> Splicer<'a> {
    pub fn new(callees: Callees<'a>, mnemonics: &'a Mnemonics, jobs: &[Job]) -> Self {
        let least_weight = callees.sides.total_weight * f64::from(tune!("least_splice", 1e-6));
        let redirected = jobs.iter().map(|job| (callees.sides.old(job.old).id, job.new)).collect();
        Self { callees, mnemonics, redirected, least_weight }
    }

    pub fn follow_moved_code(&self, mut aligned: Aligned<'a>) -> Aligned<'a> {
        let function = self.callees.sides.old(aligned.old.parts[0].function);
        for _ in (0..tune!("splice_rounds", 3.0) as usize).filter(|_| !super::is_blind(function)) {
            let Some(splices) = self.choose(&aligned, function.entries as f64) else { break };
            aligned = self.apply(splices, aligned);
        }
        aligned
    }

    fn apply(&self, splices: Splices, aligned: Aligned<'a>) -> Aligned<'a> {
        let is_split = |pair: &Pair| {
            splices.old.binary_search_by_key(&pair.old, |site| site.0).is_ok()
                || splices.new.binary_search_by_key(&pair.new, |site| site.0).is_ok()
        };
        let known: Vec<_> =
            aligned.pairs().filter(|pair| pair.confidence >= tune!("keep_conf", 0.95) && !is_split(pair)).collect();
        let (Aligned { mut old, mut new, .. }, sides) = (aligned, self.callees.sides);
        splices.old.into_iter().for_each(|(node, site, row)| old.splice_old(sides, self.mnemonics, row, node, site));
        for (node, site) in splices.new {
            new.splice_new(sides, node, site);
        }
        Aligned::around(&known, old, new, self.callees)
    }

    /// `None` if every call that matters is accounted for.
    fn choose(&self, aligned: &Aligned, entries: f64) -> Option<Splices> {
        let (old, new, callees) = (&aligned.old, &aligned.new, self.callees);
        let (mut old_settled, mut new_settled) = (FxHashSet::default(), FxHashSet::default());
        for (ours, theirs) in aligned.pairs().flat_map(|pair| aligned.pair_sites(pair, callees)) {
            let is_same = match (old.sites[ours].old_callee(), new.sites[theirs].new_callee) {
                (Some(id), Some(callee)) => {
                    callees.old_key(id) == callees.new_key(callee)
                        || self.redirected.contains(&(callees.sides.old_target(id), callee))
                }
                (_, callee) => callee.is_none(),
            };
            if is_same {
                old_settled.insert(ours);
                new_settled.insert(theirs);
            }
        }
        let open = |body: &'_ Body, settled: &FxHashSet<usize>| -> Vec<(u32, usize)> {
            let sites = body.indices().flat_map(|node| body.open_sites(node).map(move |(row, _)| (node, row)));
            sites.filter(|(_, row)| !settled.contains(row)).collect()
        };
        let mut lost = open(old, &old_settled);
        lost.retain(|&(_, row)| old.sites[row].count > 0.0 && old.sites[row].old_callee().is_some());
        let warmth = aligned.warmth(entries);
        let heat = |node: u32| warmth[node as usize].floor();
        let mut gained = open(new, &new_settled);
        gained.retain(|&(_, row)| new.sites[row].new_callee.is_some());

        // A call that merely moved shows up on both sides, and cancels out.
        let mut surplus: FxHashMap<u32, f64> = FxHashMap::default();
        lost.iter()
            .for_each(|&(_, row)| *surplus.entry(old.sites[row].old_key(callees)).or_default() -= old.sites[row].count);
        gained
            .iter()
            .for_each(|&(node, row)| *surplus.entry(new.sites[row].new_key(callees)).or_default() += heat(node));
        lost.retain(|&(_, row)| -surplus[&old.sites[row].old_key(callees)] > 0.5 * old.sites[row].count);
        gained.retain(|&(node, row)| surplus[&new.sites[row].new_key(callees)] >= 0.5 * heat(node));
        // A call in the midst of code that has gone went with that code.
        let is_anchored = anchored(aligned);
        lost.retain(|&(node, _)| is_anchored[node as usize]);

        let mut splices = Splices { old: self.inlined(old, lost), new: Vec::new() };
        let is_loose = |node: u32| aligned.of_old(node).is_none_or(|pair| pair.confidence < tune!("loose_conf", 0.6));
        let loose: Vec<_> = old
            .indices()
            .filter(|&node| old.node(node).count > 0.0 && !old.node(node).is_pass && is_loose(node))
            .collect();
        let spliced = splices.old.iter().map(|&(_, site, row)| self.weight_through(old, site, row));
        if loose.iter().map(|&node| old.node(node).count).chain(spliced).sum::<f64>() > self.least_weight {
            let homeless = self.traits_of(old, &loose, &splices.old);
            let rate = |(node, row): (u32, usize)| {
                Some((self.appeal(new.sites[row].new_callee?, &homeless, heat(node))?, node, row))
            };
            let mut rated: Vec<_> = gained.into_iter().filter_map(rate).collect();
            rated.sort_by(|a, b| b.0.total_cmp(&a.0));
            let blocks =
                loose.len() + splices.old.iter().map(|&(_, _, row)| callees.sides.old(row).blocks.len()).sum::<usize>();
            let room = (tune!("room_0", 43.0) + tune!("room_x", 4.9) * blocks as f32) as usize;
            splices.new = self.outlined(new, rated.into_iter().map(|(_, node, row)| (node, row)), room);
        }
        self.spare_nested(aligned, &mut splices);
        (!splices.old.is_empty() || !splices.new.is_empty()).then_some(splices)
    }

    /// A call that has only moved into, or out of, another spliced callee will turn up there.
    fn spare_nested(&self, aligned: &Aligned, splices: &mut Splices) {
        let (sides, callees) = (self.callees.sides, self.callees);
        let outlined = splices.new.iter().filter_map(|&(_, site)| aligned.new.sites[site].new_callee);
        let new_inner: FxHashSet<u32> =
            outlined.flat_map(|callee| &sides.sketch(callee).callees).map(|&inner| callees.new_key(inner)).collect();
        splices.old.retain(|&(_, site, _)| !new_inner.contains(&aligned.old.sites[site].old_key(callees)));
        let inlined = splices.old.iter().flat_map(|&(_, _, row)| &sides.old(row).blocks).flat_map(|block| &block.calls);
        let old_inner: FxHashSet<u32> = inlined.map(|call| callees.old_key(call.callee)).collect();
        splices.new.retain(|&(_, site)| !old_inner.contains(&aligned.new.sites[site].new_key(callees)));
    }

    /// The traits of the old code that is looking for a home.
    fn traits_of(&self, old: &Body, nodes: &[u32], inlined: &[(u32, usize, u32)]) -> FxHashSet<u32> {
        let hashes = nodes.iter().filter_map(|&node| old.node(node).hash);
        let keys = nodes.iter().flat_map(|&node| old.open_sites(node)).map(|(_, site)| site.old_key(self.callees));
        let whole = inlined.iter().flat_map(|&(_, _, row)| self.callees.sides.old_traits(row)).map(|&(token, _)| token);
        hashes.flat_map(|hash| [traits::loose(hash), traits::strict(hash)]).chain(keys).chain(whole).collect()
    }

    /// How much a callee looks like the homeless code, if enough. One with counts of its own, or that no flow reaches,
    /// has to look more like it.
    fn appeal(&self, callee: FuncId, homeless: &FxHashSet<u32>, heat: f64) -> Option<f32> {
        let sides = self.callees.sides;
        let (floor, share) = match (self.callees.matches.old_of(callee), heat > 0.0) {
            (None, true) => (tune!("hold_new_0", 0.0), tune!("hold_new", 0.09)),
            (Some(_), true) => (tune!("hold_known_0", 1.2), tune!("hold_known", 0.24)),
            (None, false) => (tune!("hold_cold_0", 14.0), tune!("hold_cold", 0.4)),
            (Some(_), false) => return None,
        };
        let own = &sides.sketch(callee).traits;
        let shared: f32 = own.iter().filter(|token| homeless.contains(token)).map(|&token| sides.rarity(token)).sum();
        let is_wrapper = sides.sketch(callee).block_count <= 2 && floor == 0.0;
        (is_wrapper || shared > floor + share * own.len() as f32)
            .then(|| shared / (own.len() as f32).sqrt() + tune!("hold_heat", 0.27) * heat.ln_1p() as f32)
    }

    fn weight_through(&self, old: &Body, site: usize, row: u32) -> f64 {
        self.callees.sides.weights[row as usize]
            * (old.sites[site].count / self.callees.sides.old(row).entries as f64).min(1.0)
    }

    fn inlined(&self, old: &Body, mut lost: Vec<(u32, usize)>) -> Vec<(u32, usize, u32)> {
        let sides = self.callees.sides;
        lost.sort_by(|a, b| old.sites[b.1].count.total_cmp(&old.sites[a.1].count));
        let mut room = tune!("old_room", 2000.0) as usize;
        let splice = |(node, site): (u32, usize)| {
            let row = self.callees.row_of(old.sites[site].old_callee()?)?;
            let callee = sides.old(row);
            let is_plain = callee.entries > 0 && old.sites[site].calls.iter().all(|call| call.entry == 0);
            let is_worth =
                is_plain && !super::is_blind(callee) && self.weight_through(old, site, row) > self.least_weight;
            if !is_worth || old.call_chain(node).any(|caller| caller == row) {
                return None;
            }
            room = room.checked_sub(callee.blocks.len())?;
            Some((node, site, row))
        };
        let mut chosen: Vec<_> = lost.into_iter().filter_map(splice).take(MOST_SITES).collect();
        chosen.sort_unstable();
        chosen
    }

    fn outlined(&self, new: &Body, gained: impl Iterator<Item = (u32, usize)>, mut room: usize) -> Vec<(u32, usize)> {
        let binary = self.callees.sides.new;

        let splice = |(node, site): (u32, usize)| {
            let callee = new.sites[site].new_callee.filter(|&callee| !binary.function(callee).is_plt_stub)?;
            let is_conditional = new.sites[site].code?.is_tail && new.node(node).degree > 0;
            if is_conditional || new.call_chain(node).any(|caller| caller == callee.0) {
                return None;
            }
            room = room.checked_sub(binary.cfg(callee)?.blocks.len())?;
            Some((node, site))
        };
        let mut chosen: Vec<_> = gained.filter_map(splice).take(MOST_SITES).collect();
        chosen.sort_unstable();
        chosen
    }
}

/// The old nodes that are at an end of their part, or are surely paired, or follow or lead to one that is.
fn anchored(aligned: &Aligned) -> Vec<bool> {
    let old = &aligned.old;
    let is_sure = |node: u32| aligned.of_old(node).is_some_and(|pair| pair.confidence >= tune!("anchor_conf", 0.46));
    let mut found: Vec<bool> = old.indices().map(|node| node == old.entry || is_sure(node)).collect();
    for _ in 0..tune!("anchor_hops", 2.0) as usize {
        let before = found.clone();
        for (node, from) in old.nodes.iter().zip(0..) {
            for link in node.links.iter().filter(|link| link.count > 0.0) {
                found[from] |= before[link.to as usize];
                found[link.to as usize] |= before[from];
            }
        }
    }
    found
}
