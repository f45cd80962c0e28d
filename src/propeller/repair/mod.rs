//! Carries a cluster file and its symbol order to a new binary, through the matcher that repairs BOLT profiles.

mod account;
mod as_profile;
mod entries;
mod old_function;
mod order;
mod pairing;
mod place;

use std::path::Path;

use anyhow::Result;
use entries::{Entries, EntryWriter};
use old_function::OldFunction;
use order::OrderCarrier;
use pairing::Pairing;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::build::hot_order;
use super::machine::Machine;
use super::model::{ClusterFile, Entry};
use super::output::{Layout, Placed, drop_clashes, symbol_order};
use super::program::{AddressMap, Reach};
use super::read::Parsed;
use crate::binary::{Binary, FuncId};
use crate::callgraph::ProfiledCalls;
use crate::layout;
use crate::ledger::{self, Judgement};
use crate::matching::MatchOptions;
use crate::profile::{Loaded, sum};
use crate::repair::{self, Ledger, Source, Verdict};
use crate::support::Problem;

const GIVE_BASE_BUILD: &str = "give the very build that the clusters were made for as the old binary";

/// Repaired clusters, and where the old file's weight went.
pub struct ClusterRepair {
    pub layout: Layout,
    /// Weights are the file's `g` counts, or without them its listed blocks. Blocks go by their address-map ids.
    pub ledger: Ledger,
    pub verdict: Verdict,
    pub verdict_reason: String,
    pub warnings: Vec<Problem>,
}

/// Fails if the file is of another program, or if nothing of it is left.
/// Without `old_order`, the symbol order is made anew.
pub fn repair_clusters(
    new: &Binary,
    old: Binary,
    clusters: &Path,
    old_order: Option<&Path>,
    options: &MatchOptions,
) -> Result<ClusterRepair> {
    new.require_symbols()?;
    let parsed = Parsed::read(clusters)?;
    let reach = Reach::new(&parsed, &old)?;
    let (file, mut warnings) = (&parsed.file, parsed.warnings.clone());
    let (old_map, map) = (AddressMap::required(&old)?, &AddressMap::required(new)?);
    let functions = &mut old_functions(&parsed, &reach, &old, &old_map)?;
    let unknown = file.entries.len() - functions.iter().map(|function| function.index).collect::<FxHashSet<_>>().len();
    warnings.extend(
        drop_misfits(functions, &old)
            .map_err(|problem| problem.in_file(clusters))?
            .map(|warning| warning.in_file(clusters)),
    );

    let loaded = Loaded { profile: as_profile::profile(&old, functions), ..Loaded::default() };
    sum::check_size(&loaded.profile, 0).map_err(|problem| problem.in_file(clusters))?;
    let sources = [Source { path: clusters.to_owned(), loaded, old_binary: Some(old), weight: 1.0 }];
    let repaired = repair::repair(new, &sources, options, repair::Rows::FunctionsAndBlocks)?;
    repaired.refusal().map_or(Ok(()), Err)?;
    let old = sources[0].old_binary.as_ref().expect("it was just put there");
    let counts = repaired.all_counts();
    let (pairing, calls) = (Pairing::new(old, functions, &repaired.ledger), &ProfiledCalls::new(new, counts)?);

    let writer = EntryWriter { file, old, functions, new, map, accepted: layout::accept(new, counts) };
    let Entries { mut placed, matches, blocks, lost_paths } = writer.write(&pairing, calls);
    drop_clashes(new, &mut placed, &mut warnings);
    if placed.iter().all(|placed| says_nothing(&placed.entry)) {
        let cause = format!("none of its clusters fits {}", new.path().display());
        return Err(Problem::new("empty_clusters", cause, "record a new profile").in_file(clusters).into());
    }
    warnings.extend(losses(file, unknown, &placed, lost_paths).into_iter().map(|warning| warning.in_file(clusters)));

    let carrier = OrderCarrier { old, new, matches: &matches, placed: &placed, calls };
    let symbol_order = match old_order {
        Some(path) => carrier.carry(path, options, &mut warnings)?,
        None => symbol_order(new, &hot_order(calls, &placed), &placed),
    };
    let ledger = pairing.ledger(file, blocks, &placed);
    let entries = placed.into_iter().map(|placed| placed.entry).collect();
    warnings.extend_from_slice(&repaired.warnings);
    let layout = Layout { clusters: ClusterFile { version: file.version, entries }, symbol_order };
    let Judgement { verdict, reason: verdict_reason, .. } = ledger::judge(&ledger);
    if verdict == Verdict::WrongBinary {
        let cause = format!("was not made for {}: {verdict_reason}", old.path().display());
        return Err(Problem::new("wrong_binary", cause, GIVE_BASE_BUILD).in_file(clusters).into());
    }
    Ok(ClusterRepair { layout, ledger, verdict, verdict_reason, warnings })
}

fn says_nothing(entry: &Entry) -> bool {
    entry.clusters.is_empty() && entry.counts.is_empty()
}

/// The functions of the old binary that the file laid out, in the order of their entries.
fn old_functions<'a>(
    parsed: &'a Parsed,
    reach: &Reach,
    old: &Binary,
    map: &'a AddressMap,
) -> Result<Vec<OldFunction<'a>>, Problem> {
    let function = |(id, index): (FuncId, usize)| {
        Some(OldFunction::new(map.machine(old, id)?, &parsed.file.entries[index], index))
    };
    let mut functions: Vec<_> = reach.governing_entries().into_par_iter().filter_map(function).collect();
    functions.sort_by_key(|function| function.index);
    if functions.iter().all(|function| says_nothing(function.entry)) {
        let cause = format!("it has no clusters for any function of {}", old.path().display());
        let remedy = parsed.warnings.first().map_or("give the binary that it was made for".into(), Problem::to_string);
        return Err(Problem::new("empty_clusters", cause, remedy).in_file(&parsed.path));
    }
    check_is_base_build(old, &functions)?;
    Ok(functions)
}

/// The matcher joins a function with its cold piece, but not with several hot ones or with copies of its blocks.
fn check_is_base_build(old: &Binary, functions: &[OldFunction]) -> Result<(), Problem> {
    let is_apart = |machine: &Machine| machine.pieces.iter().skip(1).any(|&piece| old.parent(piece).is_none());
    let Some(function) = functions.iter().find(|function| function.machine.has_clones() || is_apart(&function.machine))
    else {
        return Ok(());
    };
    let cause = format!("`{}` is already laid out in clusters", function.entry.names[0]);
    Err(Problem::new("clustered_binary", cause, "give the old build that was made without the cluster file")
        .in_file(old.path()))
}

/// Where an entry names a block that is not there, its other ids are of other blocks too. If many do, so are those of
/// entries that happen to fit.
fn drop_misfits(functions: &mut Vec<OldFunction>, old: &Binary) -> Result<Option<Problem>, Problem> {
    let all = functions.len();
    let misfits: Vec<_> = functions.extract_if(.., |function| function.is_of_other_code()).collect();
    let Some(first) = misfits.first() else { return Ok(None) };
    let cause = format!(
        "{} of its {all} functions, among them `{}`, have blocks that {} lacks",
        misfits.len(),
        first.entry.names[0],
        old.path().display()
    );
    if functions.is_empty() || misfits.len() > 1 && misfits.len() * 20 > all {
        return Err(Problem::new("wrong_old_binary", cause, GIVE_BASE_BUILD));
    }
    Ok(Some(Problem::new("unknown_block", cause + ", and are dropped", GIVE_BASE_BUILD)))
}

fn losses(file: &ClusterFile, unknown: usize, placed: &[Placed], lost_paths: usize) -> Vec<Problem> {
    let mut warnings = Vec::new();
    if unknown > 0 {
        let cause = format!("{unknown} of its {} entries did not apply to the old binary", file.entries.len());
        warnings.push(Problem::new("unknown_function", cause, "`profmatch clusters check --binary OLD` lists them"));
    }
    if lost_paths > 0 {
        let cause = format!("{lost_paths} of its clone paths are no longer paths, and were dropped");
        warnings.push(Problem::new("dropped_path", cause, "a new profile will bring cloning back"));
    }
    if file.entries.iter().any(|entry| !entry.prefetch_hints.is_empty()) {
        warnings.push(Problem::new(
            "dropped_hints",
            "its `i` lines were dropped",
            "a new profile will bring prefetching back",
        ));
    }
    if file.entries.iter().any(|entry| !entry.hashes.is_empty())
        && placed.iter().all(|placed| placed.entry.hashes.is_empty())
    {
        let cause = "its `h` lines were dropped, since the new binary has no block hashes";
        warnings.push(Problem::new("dropped_hashes", cause, "build it with -mllvm -emit-bb-hash if they are needed"));
    }
    warnings
}
