//! Signs that the compiler had a profile, in which case its own layout is strong evidence.

use rayon::prelude::*;

use crate::binary::Exit;
use crate::tables::{Build, KnownBranch, NewFunctions, Transfer};

const FUNCTIONS_ASKED: usize = 500;

pub fn signs_of_pgo(new: &NewFunctions, transfers: &[Transfer], known: &[KnownBranch]) -> Build {
    let falls_through = |branch: &KnownBranch| {
        let cfg = new.cfg(branch.function)?;
        let is_forward = *cfg.successors(&cfg.blocks[branch.block as usize]).first()? > branch.block;
        is_forward.then_some(branch.counts[1] >= branch.counts[0])
    };
    let asked = transfers.par_iter().step_by(1 + transfers.len() / FUNCTIONS_ASKED);
    let jumps_back = asked.filter_map(|transfer| new.cfg(transfer.new)).flat_map_iter(|cfg| {
        let jumps = (0..).zip(&cfg.blocks).filter(|(_, block)| block.exit == Exit::Jump);
        jumps.filter_map(|(index, block)| Some(*cfg.successors(block).first()? <= index))
    });
    let functions = new.binary.functions().par_iter().filter(|function| !function.is_plt_stub);
    Build {
        falls_through: share(known.par_iter().filter_map(falls_through), 0.7),
        unaligned: share(functions.map(|function| function.address % 16 != 0), 0.1),
        jumps_back: share(jumps_back, 0.6),
    }
}

/// With few cases it stays near the `usual` one.
fn share(cases: impl ParallelIterator<Item = bool>, usual: f32) -> f32 {
    const USUAL_CASES: f32 = 20.0;
    let (all, held) = cases.map(|holds| (1, u32::from(holds))).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    (held as f32 + usual * USUAL_CASES) / (all as f32 + USUAL_CASES)
}
