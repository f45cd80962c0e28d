//! Carries one old function onto one new function, and notes where each of its blocks lands.

use super::align::Aligned;
use super::body::{Body, Detail, Mnemonics};
use super::callees::Callees;
use super::counts::Counts;
use super::fit::Fit;
use super::infer::{Counting, Flows, Inference};
use super::unchanged::Unchanged;
use crate::binary::FuncId;

use crate::profile::FunctionProfile;

// The share of an outlined callee's flow that old counts must vouch for.
const LEAST_HELD: f64 = 0.313;

// The share of an inlined callee that must be found again, unless it is tiny.
const LEAST_FIT: f32 = 0.22;

const TINY: usize = 2;

/// How an old block's counts reached a new function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Unchanged,
    Aligned,
    /// Into a caller.
    Inlined,
    /// Into a callee.
    Outlined,
}

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// A row of the profile's functions.
    pub old: u32,
    /// `None` for the function's entry count.
    pub old_block: Option<u32>,
    /// How much of the block's counts this is.
    pub share: f64,
    pub new: FuncId,
    /// `None` if the block has no counterpart.
    pub new_block: Option<u32>,
    pub route: Route,
    pub confidence: f32,
}

#[derive(Default)]
pub struct Carried {
    pub profiles: Vec<(FuncId, FunctionProfile)>,
    pub landings: Vec<Landing>,
    /// The old callees that were inlined here, with the share of their counts that came along.
    pub taken: Vec<(u32, f64)>,
    /// The weight written on blocks that no old block was paired with.
    pub inferred: f64,
}

pub struct Carrier<'a> {
    pub callees: Callees<'a>,
    pub mnemonics: &'a Mnemonics,
    pub inference: Inference<'a>,
}

impl<'a> Carrier<'a> {
    pub fn carry(&self, old: u32, new: FuncId, fit: Fit<'a>) -> Carried {
        let function = self.inference.sides.old(old);
        let is_simple = self.inference.sides.new.cfg(new).is_some_and(|cfg| cfg.is_simple);
        let mut carried = match fit {
            Fit::Unchanged(unchanged) => self.carry_unchanged(old, new, &unchanged, is_simple),
            // Instrumentation skips such a function in every build, and llvm-bolt never lays one out.
            Fit::Changed(_) if super::is_blind(function) && !is_simple => self.entries_only(old, new),
            Fit::Changed(aligned) => self.collect(&aligned, &self.inference.solve(&aligned, function.entries as f64)),
            Fit::Opaque => self.entries_only(old, new),
        };
        if let Some((_, own)) = carried.profiles.first_mut() {
            own.entries =
                if self.inference.counting == Counting::SampledBlocks { function.entries } else { own.entries };
            own.external_entries = function.external_entries.min(own.entries.max(function.entries));
        }
        carried
    }

    fn entries_only(&self, old: u32, new: FuncId) -> Carried {
        let profile =
            FunctionProfile::entered(self.inference.sides.old(old).entries, self.inference.sides.new.cfg(new));
        let landing = Landing {
            old,
            old_block: None,
            share: 1.0,
            new,
            new_block: Some(0),
            route: Route::Aligned,
            confidence: 1.0,
        };
        Carried { profiles: vec![(new, profile)], landings: vec![landing], ..Carried::default() }
    }

    fn carry_unchanged(&self, old: u32, new: FuncId, unchanged: &Unchanged, is_simple: bool) -> Carried {
        let function = self.inference.sides.old(old);
        let landing = |old_block: Option<u32>| {
            let new_block = Some(unchanged.place(old_block.unwrap_or(0)));
            Landing { old, old_block, share: 1.0, new, new_block, route: Route::Unchanged, confidence: 1.0 }
        };
        let landings =
            [None].into_iter().chain(function.blocks.iter().map(|block| Some(block.index))).map(landing).collect();
        let is_noisy = self.inference.counting == Counting::SampledBranches && function.block_count > 1;
        let smoothed = || {
            let (ours, theirs) = (
                Body::of_old(self.inference.sides, self.mnemonics, old, Detail::Hashes),
                Body::of_new(self.inference.sides, new, Detail::Hashes)?,
            );
            let aligned = Aligned::in_place(ours, theirs, |block| unchanged.place(block));
            let flows = self.inference.solve(&aligned, function.entries as f64);
            Some(Counts::new(&aligned, &flows, self.callees, self.inference).of_part(0))
        };

        let profile = (is_noisy && is_simple).then(smoothed).flatten().unwrap_or_else(|| unchanged.copy(self.callees));
        Carried { profiles: vec![(new, profile)], landings, ..Carried::default() }
    }

    fn collect(&self, aligned: &Aligned, flows: &Flows) -> Carried {
        let counts = Counts::new(aligned, flows, self.callees, self.inference);
        let mut carried = Carried::default();
        for (part, index) in aligned.new.parts.iter().zip(0..) {
            let id = FuncId(part.function);
            let paired = |node: u32| aligned.of_new(node).filter(|pair| aligned.old.node(pair.old).count > 0.0);
            let flows = || {
                part.nodes
                    .clone()
                    .filter(|&node| !aligned.new.node(node).is_pass)
                    .map(|node| (node, flows.nodes[node as usize]))
            };
            let held: f64 = flows().filter_map(|(node, flow)| Some(flow * f64::from(paired(node)?.confidence))).sum();
            let holds_old_code = held > LEAST_HELD * flows().map(|(_, flow)| flow).sum::<f64>();
            // Without old code in it, a callee's own profile knows better than a guess does.
            if index > 0 && !holds_old_code && self.callees.matches.old_of(id).is_some() {
                continue;
            }
            let profile = counts.of_part(index);
            let unpaired = profile.blocks.iter().filter(|block| {
                let node = aligned.new.skip_passes(part.nodes.start + block.index);
                aligned.of_new(node).is_none()
            });
            carried.inferred += unpaired.map(|block| block.weight() as f64).sum::<f64>();
            carried.profiles.push((id, profile));
        }
        let mut is_kept = vec![true; aligned.old.parts.len()];
        for (part, index) in aligned.old.parts.iter().zip(0..).skip(1) {
            // A callee that lives on keeps its counts unless its code is found here, since its calls may only have moved.
            let lives_on = self.callees.matches.new_of(part.function).is_some();
            let is_found = !lives_on || part.nodes.len() <= TINY || aligned.fit_of(part.nodes.clone()) >= LEAST_FIT;
            is_kept[index] =
                is_found && part.caller.is_some_and(|caller| is_kept[aligned.old.node(caller).part as usize]);
            carried.taken.extend(is_kept[index].then_some((part.function, part.scale)));
        }
        carried.landings = landings(aligned, &is_kept);
        carried
    }
}

fn landings(aligned: &Aligned, is_kept: &[bool]) -> Vec<Landing> {
    let (old, new) = (&aligned.old, &aligned.new);
    let root = FuncId(new.parts[0].function);
    let mut found = Vec::with_capacity(old.nodes.len() + old.parts.len());
    for (part, index) in old.parts.iter().zip(0..).filter(|&(_, index)| is_kept[index]) {
        let own_route = if index == 0 { Route::Aligned } else { Route::Inlined };
        let lost = Landing {
            old: part.function,
            old_block: None,
            share: part.scale,
            new: root,
            new_block: None,
            route: own_route,
            confidence: 0.0,
        };
        let landing = |node: u32| {
            // A block that only jumps goes where its target goes.
            let Some(pair) = aligned.of_old(old.skip_passes(node)) else { return lost };
            let route = if new.node(pair.new).part == 0 { own_route } else { Route::Outlined };
            let (function, block) = (FuncId(new.part_of(pair.new).function), new.node(pair.new).block);
            Landing { new: function, new_block: Some(block), route, confidence: pair.confidence, ..lost }
        };
        let first = found.len();
        found.extend(part.nodes.clone().map(|node| Landing { old_block: Some(old.node(node).block), ..landing(node) }));
        let surest =
            found[first..].iter().max_by(|a, b| a.confidence.total_cmp(&b.confidence)).copied().unwrap_or(lost);
        let entry =
            if index == 0 { Landing { new_block: Some(0), confidence: surest.confidence, ..lost } } else { surest };
        found.push(Landing { old_block: None, ..entry });
    }
    found
}
