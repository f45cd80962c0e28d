//! Follows code across calls. A callee that is no longer called was inlined, so a copy of it joins the old body; a
//! callee that is newly called was outlined, so it joins the new one. The next alignment does the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::Aligned;
use super::body::{Body, Mnemonics};
use super::callees::Callees;
use super::counts::Counts;
use crate::binary::FuncId;
use crate::tune;

/// The most callees spliced into one side of one function in one round.
const MOST_SITES: usize = 64;

#[derive(Default)]
pub struct Splices {
    /// The calling node, its site, and the callee's row.
    old: Vec<(u32, usize, u32)>,
    new: Vec<(u32, usize)>,
}

pub struct Splicer<'a> {
    pub callees: Callees<'a>,
    /// Old ids and new functions between which counts already move as a whole.
    pub redirected: &'a FxHashSet<(u32, FuncId)>,
    /// Less weight than this is not worth another alignment.
    pub least_weight: f64,
    pub weights: &'a [u64],
}

impl Splicer<'_> {
    /// `None` if every call that matters is accounted for.
    pub fn choose(&self, aligned: &Aligned, counts: &Counts) -> Option<Splices> {
        let (old, new, callees) = (&aligned.old, &aligned.new, self.callees);
        let (mut old_settled, mut new_settled) = (FxHashSet::default(), FxHashSet::default());
        for (ours, theirs) in counts.origins() {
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
        let mut gained = open(new, &new_settled);
        gained.retain(|&(node, row)| counts.site_count(node, row) > 0.0);

        // A call that merely moved shows up on both sides, and cancels out.
        let mut surplus: FxHashMap<u32, f64> = FxHashMap::default();
        lost.iter()
            .for_each(|&(_, row)| *surplus.entry(old.sites[row].old_key(callees)).or_default() -= old.sites[row].count);
        gained.iter().for_each(|&(node, row)| {
            *surplus.entry(new.sites[row].new_key(callees)).or_default() += counts.site_count(node, row)
        });
        lost.retain(|&(_, row)| -surplus[&old.sites[row].old_key(callees)] > 0.5 * old.sites[row].count);
        gained.retain(|&(node, row)| surplus[&new.sites[row].new_key(callees)] > 0.5 * counts.site_count(node, row));

        let mut splices = Splices { old: self.inlined(old, lost), new: Vec::new() };
        let spliced = splices.old.iter().map(|&(_, site, row)| self.weight_through(old, site, row));
        let is_loose = |node: u32| aligned.of_old(node).is_none_or(|pair| pair.confidence < tune!("loose_conf", 0.6));
        let loose = old.indices().filter(|&node| !old.node(node).is_pass && is_loose(node));
        let homeless: f64 = loose.map(|node| old.node(node).count).chain(spliced).sum();
        if homeless > self.least_weight {
            gained.sort_by(|a, b| counts.site_count(b.0, b.1).total_cmp(&counts.site_count(a.0, a.1)));
            splices.new = self.outlined(new, gained);
        }
        (!splices.old.is_empty() || !splices.new.is_empty()).then_some(splices)
    }

    fn weight_through(&self, old: &Body, site: usize, row: u32) -> f64 {
        self.weights[row as usize] as f64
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

    fn outlined(&self, new: &Body, gained: Vec<(u32, usize)>) -> Vec<(u32, usize)> {
        let binary = self.callees.sides.new;
        let mut room = tune!("new_room", 2000.0) as usize;
        let splice = |(node, site): (u32, usize)| {
            let callee = new.sites[site].new_callee.filter(|&callee| !binary.function(callee).is_plt_stub)?;
            let is_conditional = new.sites[site].code?.is_tail && new.node(node).degree > 0;
            if is_conditional || new.call_chain(node).any(|caller| caller == callee.0) {
                return None;
            }
            room = room.checked_sub(binary.cfg(callee)?.blocks.len())?;
            Some((node, site))
        };
        let mut chosen: Vec<_> = gained.into_iter().filter_map(splice).take(MOST_SITES).collect();
        chosen.sort_unstable();
        chosen
    }
}

impl Splices {
    pub fn apply<'a>(
        self,
        aligned: Aligned<'a>,
        sides: &crate::matching::Sides<'a>,
        mnemonics: &Mnemonics,
        callees: Callees,
    ) -> Aligned<'a> {
        let Aligned { mut old, mut new, .. } = aligned;
        self.old.into_iter().for_each(|(node, site, row)| old.splice_old(sides, mnemonics, row, node, site));
        for (node, site) in self.new {
            new.splice_new(sides, node, site);
        }
        Aligned::new(old, new, callees)
    }
}
