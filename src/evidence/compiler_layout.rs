//! Signs that the compiler had a profile, in which case its own layout is strong evidence.

use rayon::prelude::*;

use crate::binary::{Architecture, Cfg, Exit, Role};
use crate::model;
use crate::tables::{BlockCounts, Build, KnownBranch, NewFunctions, OldFunctions, Transfer};

const FUNCTIONS_ASKED: usize = 256;
/// In bytes. Shorter functions have no layout to speak of, and longer ones would drown the rest.
const TELLING_SIZES: std::ops::Range<u32> = 256..6000;
/// With few cases, a share stays near that of a plain build.
const USUAL_CASES: f32 = 20.0;

/// `aligned` is the share of the old weight whose blocks were found, and so how far the `known` branches can be believed.
pub fn signs_of_pgo(
    new: &NewFunctions,
    transfers: &[Transfer],
    known: &[KnownBranch],
    aligned: f32,
    weights: &model::Layout,
) -> Build {
    let falls_through = |branch: &KnownBranch| {
        let cfg = new.cfg(branch.function)?;
        let is_forward = *cfg.successors(&cfg.blocks[branch.block as usize]).first()? > branch.block;
        is_forward.then_some([u32::from(branch.counts[1] >= branch.counts[0]), 1])
    };
    let falls_through = share(known.par_iter().filter_map(falls_through).reduce(|| [0; 2], add), 0.7);

    // Libraries that were compiled without the profile, as Rust's own is, are much of a binary and little of what runs.
    let ran = transfers.iter().map(|transfer| transfer.new);
    let sized: Vec<_> = ran.filter(|&function| TELLING_SIZES.contains(&new.function(function).size)).collect();
    let asked = sized.par_iter().step_by(1 + sized.len() / FUNCTIONS_ASKED);
    let habits = asked.filter_map(|&function| Some(habits(new.cfg(function)?)));
    let [back, jumps, padding, branches] = habits.reduce(|| [0; 4], add);
    let (jumps_back, padding) = (share([back, jumps], 0.3), share([padding, branches], 0.2));
    // Cold code moves to a function's end and jumps back from there, as in all of GCC's builds. But only with a profile
    // does a compiler know that most loops and targets are not worth aligning.
    let margin = f32::min(jumps_back / weights.least_jumps_back - 1.0, 1.0 - padding / weights.most_padding);
    Build {
        has_profile: (0.5 + 2.0 * margin).clamp(0.0, 1.0),
        jumps_back,
        leans_to_layout: (falls_through - 0.7) * aligned,
        aligned,
        follows_plain_build: false,
    }
}

/// Whether the profile's own branches fall through too seldom for a build whose compiler had one.
pub fn was_plain(old: &OldFunctions, weights: &model::Layout) -> bool {
    let falls_through = |block: BlockCounts| match block.successors {
        [taken, other] if taken.target > block.index => Some([u32::from(other.count >= taken.count), 1]),
        _ => None,
    };
    let blocks = old.fid.ids().flat_map(|function| old.counts.blocks(function));
    share(blocks.filter_map(falls_through).fold([0; 2], add), 0.7) < weights.least_fall_throughs
}

/// Jumps that go back, all jumps, no-ops and conditional branches.
fn habits(cfg: &Cfg) -> [u32; 4] {
    let of_block = |(index, block): (u32, _)| {
        let (code, target) = (cfg.instructions_in(block), cfg.successors(block).first());
        let is_jump = block.exit == Exit::Jump && target.is_some();
        [
            u32::from(is_jump && target <= Some(&index)),
            u32::from(is_jump),
            code.iter().filter(|each| each.role == Role::Nop).count() as u32,
            u32::from(matches!(block.exit, Exit::Branch(_))),
        ]
    };
    (0..).zip(&cfg.blocks).map(of_block).fold([0; 4], add)
}

/// Compilers align functions on x86-64, but not those that a profile shows to be cold.
pub fn is_unaligned(new: &NewFunctions, address: u64) -> bool {
    new.binary.architecture() == Architecture::X86_64 && !address.is_multiple_of(16)
}

fn add<const N: usize>(a: [u32; N], b: [u32; N]) -> [u32; N] {
    std::array::from_fn(|at| a[at] + b[at])
}

fn share([held, all]: [u32; 2], usual: f32) -> f32 {
    (held as f32 + usual * USUAL_CASES) / (all as f32 + USUAL_CASES)
}
