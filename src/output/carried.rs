//! What one old function gives to the new profile, and where each of its blocks was placed.

use super::assembly::Written;
use super::copy;
use super::solved::Solved;
use crate::profile::FunctionProfile;
use crate::tables::*;

/// An inlined callee of so few blocks need not be found again.
const TINY: usize = 2;

#[derive(Default)]
pub struct Carried {
    /// The new function itself, then the callees that code was outlined to.
    pub profiles: Vec<(NewFn, Written)>,
    pub placements: Vec<Placement>,
    /// The old callees that were inlined here, with the share of their counts that came along.
    pub inlined: Vec<(OldFn, f64)>,
    /// The weight written on blocks that no old block was paired with.
    pub inferred: f64,
}

impl Carried {
    pub fn entries_only(old: OldFn, new: NewFn, callees: CalleeMap) -> Self {
        let profile = FunctionProfile::entered(callees.old.counts.entries[old], callees.new.cfg(new)).into();
        // A stub, or a function that llvm-bolt cannot read, has nothing else to compare.
        let is_same = callees.new.cfg(new).is_none() && callees.old.name[old] == callees.new.function(new).name;
        let (share, route) = (1.0, if is_same { Route::Unchanged } else { Route::Aligned });
        let entry = Placement {
            old,
            old_block: None,
            share,
            new,
            new_block: Some(0),
            is_by_source: false,
            route,
            confidence: 1.0,
        };
        Self { profiles: vec![(new, profile)], placements: vec![entry], ..Self::default() }
    }

    /// With the old counts, unless `smoothed` ones are given.
    pub fn unchanged(map: &Unchanged, new: NewFn, smoothed: Option<Written>, callees: CalleeMap) -> Self {
        let place = |old_block: Option<u32>| {
            let new_block = Some(map.new_index(old_block.unwrap_or(0)));
            Placement {
                old: map.old,
                old_block,
                share: 1.0,
                new,
                new_block,
                is_by_source: false,
                route: Route::Unchanged,
                confidence: 1.0,
            }
        };
        let blocks = map.counts.indices(map.old).iter().copied().map(Some);
        let profile = smoothed.unwrap_or_else(|| copy::function(map, callees).into());
        Self {
            profiles: vec![(new, profile)],
            placements: [None].into_iter().chain(blocks).map(place).collect(),
            ..Self::default()
        }
    }

    pub fn changed(solved: &Solved) -> Self {
        let (map, matches, weights) = (solved.map, solved.callees.matches, &solved.model.inlining);
        let mut carried = Self::default();
        for (index, instance) in map.new.instances.iter().enumerate() {
            let working = instance.nodes().filter(|&node| !map.new.nodes[node].is_trampoline);
            let vouched = |node| Some(solved.flow.nodes[node] * f64::from(map.hot_pair(node)?.confidence));
            let total: f64 = working.clone().map(|node| solved.flow.nodes[node]).sum();
            let holds_old_code = working.filter_map(vouched).sum::<f64>() > weights.least_vouched * total;
            // Without old code in it, a callee's own profile knows better than a guess does.
            if index > 0 && !holds_old_code && matches.old_of(instance.function).is_some() {
                continue;
            }
            let profile = solved.function(index);
            let node_of = |block: u32| map.new.skip_trampolines(NewNode(instance.span.start as u32 + block));
            let unpaired = profile.counts.blocks.iter().filter(|block| map.of_new(node_of(block.index)).is_none());
            carried.inferred += unpaired.map(|block| block.weight() as f64).sum::<f64>();
            carried.profiles.push((instance.function, profile));
        }
        let mut is_kept = vec![true; map.old.instances.len()];
        for (index, instance) in map.old.instances.iter().enumerate() {
            if let Some(caller) = instance.caller {
                // A callee that lives on keeps its counts unless its code is found here: its calls may only have moved.
                let is_found = matches.new_of(instance.function).is_none()
                    || instance.span.len() <= TINY
                    || map.share_found(instance.nodes()) >= weights.least_found;
                is_kept[index] = is_found && is_kept[map.old.nodes[caller].instance as usize];
                if !is_kept[index] {
                    continue;
                }
                carried.inlined.push((instance.function, instance.scale));
            }
            carried.place(map, instance, solved.evidence.is_by_source);
        }
        carried
    }

    fn place(&mut self, map: &BlockMap, instance: &Instance<Old>, is_by_source: bool) {
        let own_route = if instance.caller.is_none() { Route::Aligned } else { Route::Inlined };
        let lost = Placement {
            old: instance.function,
            old_block: None,
            share: instance.scale,
            new: map.new.instances[0].function,
            new_block: None,
            is_by_source,
            route: own_route,
            confidence: 0.0,
        };
        let place = |node: OldNode| {
            let old_block = Some(map.old.nodes[node].block);
            // A trampoline goes where its target goes.
            let Some(pair) = map.of_old(map.old.skip_trampolines(node)) else { return Placement { old_block, ..lost } };
            let (new, to) = (map.new.instance_of(pair.new).function, &map.new.nodes[pair.new]);
            let route = if to.instance == 0 { own_route } else { Route::Outlined };
            Placement { old_block, new, new_block: Some(to.block), route, confidence: pair.confidence, ..lost }
        };
        let first = self.placements.len();
        self.placements.extend(instance.nodes().map(place));
        let surest = self.placements[first..].iter().max_by(|a, b| a.confidence.total_cmp(&b.confidence));
        let surest = surest.copied().unwrap_or(lost);
        self.placements.push(match instance.caller {
            None => Placement { new_block: Some(0), confidence: surest.confidence, ..lost },
            Some(_) => Placement { old_block: None, ..surest },
        });
    }
}
