//! The pipeline for one profile: match, align, gather evidence, infer, write, account.

use anyhow::Result;
use rayon::prelude::*;

use super::rounds::Rounds;
use super::solver::Solver;
use super::source::Source;
use crate::align::{Aligner, Inliner, votes};
use crate::binary::Binary;
use crate::evidence::{self, Prior, Sources};
use crate::ledger::{Accountant, Ledger, Rows};
use crate::matching::{self, MatchOptions, Scorer};
use crate::model::Model;
use crate::output::{self, Assembly, Carried};
use crate::support::timing::phase;
use crate::support::{Column, Problem};
use crate::tables::*;

pub struct Carry {
    pub assembly: Assembly,
    pub ledger: Ledger,
    pub warning: Option<Problem>,
}

pub fn carry(new: &NewFunctions, source: &Source, options: &MatchOptions, rows: Rows, model: &Model) -> Result<Carry> {
    let (profile, old_binary) = (&source.loaded.profile, source.old_binary.as_ref());
    let old = &phase("old functions", || OldFunctions::new(profile, old_binary, options.ignore_hash, new, model))?;
    let prints = &phase("fingerprints", || Fingerprints::new(old, new, &model.fingerprint));
    let scorer = Scorer { old, new, prints, options, weights: &model.matching };
    let (matches, warning) = phase("match functions", || matching::run(&scorer))?;
    // Symbols, relocations and most of the code are done with, and debug data is next.
    old_binary.into_iter().chain([new.binary]).for_each(Binary::release_pages);

    let (rounds, transfers, alignments) = phase("align blocks", || Rounds::run(&scorer, matches, model));
    let (aligner, matches) = (rounds.aligner(), &rounds.matches);
    let is_unchanged = |alignment: &Alignment| matches!(alignment, Alignment::Unchanged(_));
    let is_fresh = matches.unmatched_old().next().is_none() && alignments.iter().all(is_unchanged);
    let known = if is_fresh { Vec::new() } else { known_branches(&transfers, &alignments, model) };
    let (alignments, prior) = phase("follow inlining, learn odds", || {
        rayon::join(
            || follow_moved_code(aligner, &transfers, alignments),
            || Prior::learn(new, evidence::summarise(old, new, prints, &transfers), known, &model.prior),
        )
    });

    let counting = match old.counts.counting() {
        // A fresh profile is taken as it is, however it was counted.
        Counting::SampledBranches if is_fresh => Counting::Exact,
        counting => counting,
    };
    let solver = Solver { aligner, sources: Sources { old, new, prints, prior, counting, model } };
    let carried: Vec<_> = phase("infer counts", || {
        transfers
            .par_iter()
            .zip(alignments)
            .with_max_len(1)
            .map(|(it, alignment)| solver.carry(it, alignment))
            .collect()
    });
    let (mut assembly, placements, mut inferred) = add_up(&transfers, carried, old.fid.len());
    if !is_fresh {
        inferred += phase("infer new functions", || solver.guess_callees(&mut assembly));
    }
    let accountant = Accountant { old, new, matches, rows, weights: &model.ledger };
    let mut ledger = phase("ledger", || accountant.account(placements, &source.loaded.unplaced));
    ledger.weight_inferred = inferred as u64;
    Ok(Carry { assembly, ledger, warning })
}

fn known_branches(transfers: &[Transfer], alignments: &[Alignment], model: &Model) -> Vec<KnownBranch> {
    let both = transfers.par_iter().zip(alignments);
    both.flat_map_iter(|(transfer, alignment)| votes::known_branches(alignment, transfer.new, model)).collect()
}

fn follow_moved_code<'a>(
    aligner: Aligner<'a, '_>,
    transfers: &[Transfer],
    all: Vec<Alignment<'a>>,
) -> Vec<Alignment<'a>> {
    let inliner = Inliner::new(aligner, transfers);
    let follow = |alignment| match alignment {
        Alignment::Changed(map) => Alignment::Changed(Box::new(inliner.follow_moved_code(*map))),
        other => other,
    };
    all.into_par_iter().with_max_len(1).map(follow).collect()
}

/// The new profile, each old function's placements, and the weight that was inferred.
fn add_up(
    transfers: &[Transfer],
    carried: Vec<Carried>,
    old_count: usize,
) -> (Assembly, Column<OldFn, Vec<Placement>>, f64) {
    let (mut assembly, mut placements, mut inferred) =
        (Assembly::default(), Column::filled(Vec::new(), old_count), 0.0);
    for (share, carried) in output::shares(transfers, &carried, old_count).into_iter().zip(carried) {
        assembly.add(carried.profiles, share);
        for same in carried.placements.chunk_by(|a, b| a.old == b.old) {
            placements[same[0].old].extend(same.iter().map(|it| Placement { share: it.share * share, ..*it }));
        }
        inferred += carried.inferred * share;
    }
    (assembly, placements, inferred)
}
