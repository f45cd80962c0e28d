//! What laying a function out by its new counts is expected to gain, and what the doubt in them to cost.

use crate::binary::Cfg;
use crate::model::Network;
use crate::profile::FunctionProfile;
use crate::tables::{Build, Doubt, NewFn, probability};

#[derive(Clone, Debug)]
pub struct Forecast {
    pub function: NewFn,
    /// The sum of its edge counts. The two below are taken branches, as shares of that.
    pub weight: f64,
    /// What a fresh profile would save.
    pub gain: f32,
    /// How much less these counts save. Above the gain, they do harm.
    pub loss: f32,
    pub inputs: [f32; 23],
    /// Only a compiler that had a profile is hard to beat, and only counts that were solved are in doubt.
    pub(super) may_harm: bool,
    pub(super) doubt: Doubt,
}

impl Forecast {
    /// `None` for a function that llvm-bolt would not lay out.
    pub fn of(
        function: NewFn,
        cfg: &Cfg,
        counts: &FunctionProfile,
        doubt: Doubt,
        (build, total_weight): (Build, f64),
        network: &Network,
    ) -> Option<Self> {
        let edges =
            counts.blocks.iter().flat_map(|block| block.successors.iter().map(|it| (it.count, block.index, it.target)));
        let mut edges: Vec<_> = edges.filter(|&(count, ..)| count > 0).collect();
        let sum = |edges: &[(u64, u32, u32)], is_counted: fn(u32, u32) -> bool| {
            edges.iter().filter(|edge| is_counted(edge.1, edge.2)).map(|edge| edge.0 as f64).sum::<f64>()
        };
        let weight = sum(&edges, |_, _| true);
        if weight == 0.0 || !cfg.is_simple {
            return None;
        }
        let (falling, backward) = (sum(&edges, |from, to| to == from + 1), sum(&edges, |from, to| to <= from));
        let share = |part: f64| (part / weight).clamp(0.0, 2.0) as f32;
        let saving = share(greedy_fall_throughs(&mut edges, cfg.blocks.len()) - falling);
        let root = |part: f64| 2.0 * share(part).sqrt();
        let [has_profile, jumps_back, leans_to_layout, aligned] = build.signs();
        let inputs = [
            4.0 * saving,
            2.0 * saving.sqrt(),
            2.0 * share(falling),
            2.0 * share(backward),
            4.0 * share(doubt.error),
            root(doubt.error),
            root(doubt.unpaired),
            8.0 * share(doubt.error_against_layout),
            root(doubt.error_against_layout),
            4.0 * share(doubt.saving_in_doubt),
            root(doubt.saving_in_doubt),
            ((doubt.error_against_layout / weight) as f32 / (saving + 0.005)).min(2.0),
            // A function that hardly ran may have been inlined where it was hot, so its few counts say little.
            1.0 + ((weight / total_weight).ln() as f32 / 8.0).max(-2.0),
            2.0 * share(counts.entries as f64),
            (doubt.solved > 0.0).into(),
            (doubt.sampled > 0.0).into(),
            if doubt.sampled > 0.0 { (weight.ln_1p() as f32 / 5.0).min(3.0) } else { 0.0 },
            (edges.len() as f32).ln_1p() / 4.0,
            share(doubt.by_source).min(1.0),
            has_profile,
            jumps_back,
            leans_to_layout,
            aligned,
        ];
        let may_harm = doubt.solved > 0.0 && build.is_pgo();
        let mut forecast = Self { function, weight, gain: 0.0, loss: 0.0, inputs, may_harm, doubt };
        forecast.predict(network);
        Some(forecast)
    }

    pub fn predict(&mut self, network: &Network) {
        [self.gain, self.loss] = network.apply(&self.inputs).map(probability);
    }
}

/// The count that falls through when blocks are chained along their hottest edges: a quick stand-in for a layout.
fn greedy_fall_throughs(edges: &mut [(u64, u32, u32)], blocks: usize) -> f64 {
    edges.sort_unstable_by_key(|&(count, from, to)| (std::cmp::Reverse(count), to != from + 1, from, to));
    let (mut is_last, mut is_first) = (vec![true; blocks], vec![true; blocks]);
    // For a block at either end of a chain, the one at the other end.
    let (mut far_end, mut total): (Vec<usize>, _) = ((0..blocks).collect(), 0.0);
    for &mut (count, from, to) in edges {
        let (from, to) = (from as usize, to as usize);
        if to != 0 && is_last[from] && is_first[to] && far_end[from] != to {
            let (first, last) = (far_end[from], far_end[to]);
            (is_last[from], is_first[to], far_end[first], far_end[last]) = (false, false, last, first);
            total += count as f64;
        }
    }
    total
}

#[test]
fn a_chain_takes_the_hot_arm_and_never_closes_a_loop() {
    let mut edges = [(90, 0, 2), (10, 0, 1), (10, 1, 2), (500, 2, 3), (400, 3, 2), (100, 3, 4)];
    assert_eq!(greedy_fall_throughs(&mut edges, 5), 690.0);
}
