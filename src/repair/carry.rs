//! The pipeline for one profile: match, align, gather evidence, infer, write, account.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::rounds::Rounds;
use super::solver::{Solver, Watch};
use super::source::Source;
use crate::align::{Aligner, Inliner, votes};
use crate::binary::Binary;
use crate::evidence::{self, Prior, SameCode, SourceLines, Sources};
use crate::ledger::{self, Accountant, Ledger, Rows};
use crate::matching::{self, MatchOptions, Scorer};
use crate::model::Model;
use crate::output::{self, Assembly, Carried};
use crate::support::timing::phase;
use crate::support::{Column, Problem};
use crate::tables::*;

/// Of the weight. Lighter functions are many, and teach the prior little.
const LEAST_TEACHING_SHARE: f64 = 1e-5;

pub struct Carry {
    pub assembly: Assembly,
    pub ledger: Ledger,
    pub build: Build,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub options: &'a MatchOptions,
    pub rows: Rows,
    pub model: &'a Model,
    pub watch: Option<Watch<'a>>,
    /// Is shown what the network sees of each doubtful match, in no fixed order.
    pub watch_matches: Option<WatchMatches<'a>>,
}

type WatchMatches<'a> = &'a (dyn Fn(OldFn, NewFn, &[f32]) + Sync);

impl<'a> Settings<'a> {
    pub fn new(options: &'a MatchOptions, rows: Rows, model: &'a Model) -> Self {
        Self { options, rows, model, watch: None, watch_matches: None }
    }
}

pub fn carry(new: &NewFunctions, source: &Source, settings: Settings) -> Result<Carry> {
    let Settings { options, rows, model, watch, .. } = settings;
    let rulings = options.overrides.resolve(&source.loaded.profile, new.binary)?;
    let (profile, old_binary) = (&*rulings.censor(&source.loaded.profile), source.old_binary.as_ref());
    let old = &phase("old functions", || OldFunctions::new(profile, old_binary, options.ignore_hash, new, model))?;
    let prints = &phase("fingerprints", || Fingerprints::new(old, new, &model.fingerprint));
    let scorer = Scorer { old, new, prints, options, weights: &model.matching };
    let (matches, warning) = phase("match functions", || matching::run(&scorer, &rulings))?;
    // Symbols, relocations and most of the code are done with, and debug data is next.
    old_binary.into_iter().chain([new.binary]).for_each(Binary::release_pages);

    let (rounds, transfers, alignments) = phase("align blocks", || Rounds::run(&scorer, matches, model));
    let (aligner, matches) = (rounds.aligner(), &rounds.matches);
    let certainties = &phase("rate matches", || rate_matches(&scorer, matches, (&transfers, &alignments), settings));
    let is_copied = |(transfer, alignment): (&Transfer, &Alignment)| match alignment {
        Alignment::Unchanged(_) => true,
        // Such as a PLT stub, which has an entry count and no code to compare.
        _ => old.counts.blocks(transfer.old).all(|block| block.weight() == 0) && new.cfg(transfer.new).is_none(),
    };
    let is_fresh =
        matches.unmatched_old().all(|it| old.weight[it] == 0.0) && transfers.iter().zip(&alignments).all(is_copied);
    let counting = match old.counts.counting() {
        // A fresh profile is taken as it is, however its branches were counted.
        Counting::SampledBranches if is_fresh => Counting::Exact,
        counting => counting,
    };
    let known = if is_fresh { Vec::new() } else { known_branches(old, &transfers, &alignments, model) };
    let (alignments, (prior, same_code)) = phase("follow inlining, learn odds", || {
        let learn = || {
            let history = evidence::summarise(old, new, prints, &transfers);
            let same_code = if is_fresh { SameCode::default() } else { SameCode::of(old) };
            (Prior::learn(new, history, known.clone(), &model.prior), same_code)
        };
        rayon::join(|| follow_moved_code(aligner, &transfers, alignments), learn)
    });
    old_binary.into_iter().chain([new.binary]).for_each(Binary::release_pages);
    let aligned = evidence::share_aligned(old, &transfers, &alignments);
    let mut build = evidence::signs_of_pgo(new, &transfers, &known, aligned as f32, &model.layout);
    let by_line = phase("count source lines", || SourceLines::prepare(old, &transfers, &alignments, aligned));
    build.follows_plain_build = build.is_pgo() && by_line.is_none() && evidence::was_plain(old, &model.layout);
    let lack_of_lines = evidence::lack_of_lines(old, aligned).filter(|_| by_line.is_none() && !is_fresh);
    let lines = phase("align source lines", || by_line.as_ref().map(|by_line| SourceLines::new(by_line, new)));

    let sources = Sources { old, new, prints, prior, same_code, lines, build, counting, model };
    let mut solver = Solver { aligner, sources, watch };
    if counting == Counting::SampledBlocks {
        phase("learn from clock samples", || learn_from_clock(&mut solver, &transfers, &alignments));
    }
    let carried: Vec<_> = phase("infer counts", || {
        transfers
            .par_iter()
            .zip(alignments)
            .with_max_len(1)
            .map(|(it, alignment)| solver.carry(it, alignment))
            .collect()
    });
    let (mut assembly, placements, mut inferred) = add_up(&transfers, carried, old.fid.len());
    // A function without clock samples is cold enough to leave out.
    if (!is_fresh || !source.loaded.moved.is_empty()) && counting != Counting::SampledBlocks {
        inferred += phase("infer new functions", || solver.guess_callees(&mut assembly));
    }
    // A dropped function's heir would still get guessed counts. It keeps any that others gave it.
    let heirs = rulings.dropped.iter().filter_map(|&dropped| matches.new_of(dropped));
    let mut heirs: FxHashSet<_> = heirs.collect();
    let others = placements.rows().filter(|(old, _)| rulings.dropped.binary_search(old).is_err());
    for placement in others.take_while(|_| !rulings.dropped.is_empty()).flat_map(|(_, placements)| placements) {
        heirs.remove(&placement.new);
    }
    assembly.0.retain(|function, _| !heirs.contains(function));
    let accountant = Accountant { old, new, matches, certainties, rows, weights: &model.ledger };
    let mut ledger = phase("ledger", || accountant.account(placements, &source.loaded.unplaced));
    ledger::mark_moved(&mut ledger, &source.loaded.moved);
    ledger::mark_dropped(&mut ledger, &source.loaded.profile, &rulings.dropped);
    ledger.weight_inferred = inferred as u64;
    let capped = warning.map(|it| it.in_file(&source.path));
    let warnings = rulings.warnings.iter().cloned().chain(capped).chain(lack_of_lines).collect();
    Ok(Carry { assembly, ledger, build: solver.sources.build, warnings })
}

/// The chance that each old function's match is right.
fn rate_matches(
    scorer: &Scorer,
    matches: &Matches,
    (transfers, alignments): (&[Transfer], &[Alignment]),
    settings: Settings,
) -> Column<OldFn, f32> {
    let rate = |(&Transfer { old, new, clone_share }, alignment): (&Transfer, &Alignment)| {
        let inputs = matching::confidence::inputs(scorer, matches, old, new, alignment.quality());
        let inputs = inputs.filter(|_| clone_share.is_none())?;
        settings.watch_matches.inspect(|watch| watch(old, new, &inputs));
        Some((old, probability(settings.model.networks.matches.apply(&inputs)[0])))
    };
    let mut certainties = Column::filled(1.0, scorer.old.fid.len());
    for (old, certainty) in transfers.par_iter().zip(alignments).filter_map(rate).collect::<Vec<_>>() {
        certainties[old] = certainty;
    }
    certainties
}

fn known_branches(
    old: &OldFunctions,
    transfers: &[Transfer],
    alignments: &[Alignment],
    model: &Model,
) -> Vec<KnownBranch> {
    let both = transfers.par_iter().zip(alignments);
    let both = both.filter(|(transfer, _)| old.weight[transfer.old] >= LEAST_TEACHING_SHARE * old.total_weight);
    both.flat_map_iter(|(transfer, alignment)| votes::known_branches(alignment, transfer.new, model)).collect()
}

/// Clock samples have no branches and no entries to learn from, until a first flow is fitted to them.
fn learn_from_clock(solver: &mut Solver, transfers: &[Transfer], alignments: &[Alignment]) {
    let both = transfers.par_iter().zip(alignments);
    let looks: Vec<_> = both.map(|(transfer, alignment)| solver.first_look(transfer, alignment)).collect();
    let (sources, mut known) = (&mut solver.sources, Vec::new());
    let mut history = std::mem::take(&mut sources.prior.history);
    for (transfer, (entries, branches)) in transfers.iter().zip(looks) {
        history[transfer.new].get_or_insert_default().entries += entries;
        known.extend(branches);
    }
    sources.build =
        evidence::signs_of_pgo(sources.new, transfers, &known, sources.build.aligned, &sources.model.layout);
    sources.prior = Prior::learn(sources.new, history, known, &sources.model.prior);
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
