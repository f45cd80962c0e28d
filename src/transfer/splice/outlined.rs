//! Which of the newly called functions may hold the old code that has found no partner.

use rustc_hash::FxHashSet;

use super::unexplained::OddCall;
use super::{MOST_SITES, Splicer};
use crate::binary::FuncId;
use crate::matching::traits;
use crate::transfer::align::Aligned;
use crate::transfer::body::Body;

const SURE: f32 = 0.499;

// The most blocks spliced in one round: these, and so many for each that needs a home.
const SPARE_BLOCKS: f32 = 32.0;
const BLOCKS_PER_HOMELESS: f32 = 4.8;

// The rarity that a callee must share with the homeless code: a floor, and some for each of its traits.
const NEW_PER_TRAIT: f32 = 0.0752;
const PROFILED_FLOOR: f32 = 1.22;
const PROFILED_PER_TRAIT: f32 = 0.247;
const UNREACHED_FLOOR: f32 = 8.96;
const UNREACHED_PER_TRAIT: f32 = 0.34;
const HEAT_WEIGHT: f32 = 0.511;

impl Splicer<'_> {
    /// The callees that are about to be `inlined` need a home too.
    pub(super) fn outlined(
        &self,
        aligned: &Aligned,
        gained: Vec<OddCall>,
        inlined: &[(u32, usize, u32)],
    ) -> Vec<(u32, usize, FuncId)> {
        let (old, new, sides) = (&aligned.old, &aligned.new, self.callees.sides);
        let is_loose = |node: u32| aligned.of_old(node).is_none_or(|pair| pair.confidence < SURE);
        let working = old.indices().filter(|&node| old.node(node).count > 0.0 && !old.node(node).is_pass);
        let loose: Vec<_> = working.filter(|&node| is_loose(node)).collect();
        let spliced = inlined.iter().map(|&(_, site, row)| self.weight_through(old, site, row));
        if loose.iter().map(|&node| old.node(node).count).chain(spliced).sum::<f64>() <= self.least_weight {
            return Vec::new();
        }
        let homeless = self.traits_of(old, &loose, inlined);
        let rate = |call: OddCall| Some((self.appeal(new.sites[call.site].new_callee?, &homeless, call.count)?, call));
        let mut rated: Vec<_> = gained.into_iter().filter_map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));

        let blocks = loose.len() + inlined.iter().map(|&(_, _, row)| sides.old(row).blocks.len()).sum::<usize>();
        let mut room = (SPARE_BLOCKS + BLOCKS_PER_HOMELESS * blocks as f32) as usize;
        let splice = |(_, OddCall { node, site, .. }): (f32, OddCall)| {
            let callee = new.sites[site].new_callee.filter(|&callee| !sides.new.function(callee).is_plt_stub)?;
            let is_conditional = new.sites[site].code?.is_tail && new.node(node).degree > 0;
            if is_conditional || new.call_chain(node).any(|caller| caller == callee.0) {
                return None;
            }
            room = room.checked_sub(sides.new.cfg(callee)?.blocks.len())?;
            Some((node, site, callee))
        };
        let mut chosen: Vec<_> = rated.into_iter().filter_map(splice).take(MOST_SITES).collect();
        chosen.sort_unstable();
        chosen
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
            (None, true) => (0.0, NEW_PER_TRAIT),
            (Some(_), true) => (PROFILED_FLOOR, PROFILED_PER_TRAIT),
            (None, false) => (UNREACHED_FLOOR, UNREACHED_PER_TRAIT),
            (Some(_), false) => return None,
        };
        let own = &sides.sketch(callee).traits;
        let shared: f32 = own.iter().filter(|token| homeless.contains(token)).map(|&token| sides.rarity(token)).sum();
        let is_wrapper = sides.sketch(callee).block_count <= 2 && floor == 0.0;
        (is_wrapper || shared > floor + share * own.len() as f32)
            .then(|| shared / (own.len() as f32).sqrt() + HEAT_WEIGHT * heat.ln_1p() as f32)
    }
}
