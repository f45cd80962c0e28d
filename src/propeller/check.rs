//! What clang refuses in a cluster file, and what it passes in silence.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::clones::Cloning;
use super::machine::Machine;
use super::model::{ClusterFile, Entry};
use super::program::{AddressMap, Reach, module_of};
use super::read::{EntryLines, Parsed};
use crate::binary::Binary;
use crate::callgraph::functions_named;
use crate::support::Problem;

const REPAIR: &str = "if the file is of an earlier build, run `profmatch clusters repair`";

/// The file and its warnings by line, or the error that clang would stop at.
/// Without a binary, every entry is taken to apply.
pub fn check_clusters(path: &Path, binary: Option<&Binary>) -> Result<(ClusterFile, Vec<Problem>), Problem> {
    let parsed = Parsed::read(path)?;
    let Some(binary) = binary else {
        return match parsed.refusal(|_| true) {
            Some(refusal) if parsed.refusal(|_| false).as_ref() == Some(&refusal) => Err(refusal),
            Some(refusal) => {
                let remedy =
                    format!("{} (clang skips a function that the program lacks; --binary tells which)", refusal.remedy);
                Err(Problem { remedy, ..refusal })
            }
            None => Ok((parsed.file, parsed.warnings)),
        };
    };
    let reach = Reach::new(&parsed, binary)?;
    let (entries, map) = (&parsed.file.entries, AddressMap::read(binary)?);
    let governing = reach.governing_entries();
    let mut warnings = Vec::new();
    for (index, (entry, lines)) in entries.iter().zip(&parsed.lines).enumerate() {
        if !reach.applies(index) {
            warnings.push(unknown_function(binary, entry).at_line(lines.names));
        }
        let hiding = reach.by_first_name(index).iter().map(|id| governing[id]).find(|&other| other != index);
        if let Some(other) = hiding {
            let cause = format!(
                "`{}` is also named at line {}, which hides this entry",
                entry.names[0], parsed.lines[other].names
            );
            warnings.push(Problem::new("hidden_entry", cause, "remove the alias or this entry").at_line(lines.names));
        }
    }
    for (id, index) in governing {
        // Copies have their originals' ids, so the edges from before the cloning cannot be told.
        if let Some(machine) = map.machine(binary, id).filter(|machine| !machine.has_clones()) {
            check_blocks(&binary.function(id).name, &machine, &entries[index], &parsed.lines[index], &mut warnings);
        }
    }
    let mut warnings: Vec<_> =
        warnings.into_iter().map(|warning| warning.in_file(path)).chain(parsed.warnings).collect();
    warnings.sort_by_key(|warning| warning.line);
    warnings.extend(
        map.absence(binary)
            .map(|problem| Problem { cause: format!("{}, so block ids were not checked", problem.cause), ..problem }),
    );
    Ok((parsed.file, warnings))
}

fn unknown_function(binary: &Binary, entry: &Entry) -> Problem {
    let name = &entry.names[0];
    let elsewhere = functions_named(binary, name).next().and_then(|id| module_of(binary, id));
    match entry.module.as_ref().zip(elsewhere) {
        Some((module, actual)) => {
            let cause = format!("`{name}` is in {actual}, not {module}, so clang ignores this entry");
            Problem::new("unknown_function", cause, "spell the file as the compiler is given it")
        }
        None => Problem::new(
            "unknown_function",
            format!("`{name}` is not in the binary, so clang ignores this entry"),
            REPAIR,
        ),
    }
}

fn check_blocks(name: &str, machine: &Machine, entry: &Entry, lines: &EntryLines, warnings: &mut Vec<Problem>) {
    let (mut cloning, mut copies) = (Cloning::new(machine), FxHashSet::default());
    for (path, &line) in entry.clone_paths.iter().zip(&lines.clone_paths) {
        match cloning.apply(path) {
            Ok(made) => copies.extend(made),
            Err(obstacle) => {
                let cause = format!("clang will drop this path: in `{name}`, {obstacle}");
                warnings.push(Problem::new("dropped_path", cause, REPAIR).at_line(line));
            }
        }
    }
    for (cluster, &line) in entry.clusters.iter().zip(&lines.clusters) {
        let unknown = cluster
            .iter()
            .filter(|block| if block.clone == 0 { machine.row(block.base).is_none() } else { !copies.contains(block) });
        let unknown: Vec<_> = unknown.map(ToString::to_string).collect();
        if !unknown.is_empty() {
            warnings.push(
                Problem::new("unknown_block", format!("`{name}` has no block {}", unknown.join(", ")), REPAIR)
                    .at_line(line),
            );
        }
    }
    if !entry.clusters.is_empty() && entry.listed_blocks().all(|block| block != machine.block(0).id.into()) {
        let cause = format!("the entry block of `{name}` is in no cluster, so its unlisted blocks are not split off");
        warnings.push(Problem::new("unlisted_entry", cause, "start a cluster with block 0").at_line(lines.names));
    }
}
