//! Refuses, before any work, an output that would destroy one of the command's own files.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use clap::ArgMatches;

use crate::support::files;

const OUTPUTS: [&str; 2] = ["output", "output_order"];

/// The command, output and input that hold the same kind of file, so that one may update the other in place.
const UPDATES: [[&str; 3]; 6] = [
    ["repair", "output", "profile"],
    ["merge", "output", "profile"],
    ["pgo", "output", "profile"],
    ["order", "output", "stale_order"],
    ["repair", "output", "clusters"],
    ["repair", "output_order", "symbol_order"],
];

pub fn check(mut matches: &ArgMatches) -> Result<()> {
    let mut command = "";
    while let Some(inner) = matches.subcommand() {
        (command, matches) = inner;
    }
    let paths = |id| matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
    for (output, path) in OUTPUTS.into_iter().flat_map(|id| paths(id).map(move |path| (id, path))) {
        if path.extension().is_some_and(|extension| extension == "gz" || extension == "zst") {
            return Err(super::bad_usage(format!("{}: outputs are not compressed; use another name", path.display())));
        }
        let others = matches.ids().map(clap::Id::as_str);
        let mut others = others.filter(|id| *id != output && !UPDATES.contains(&[command, output, id]));
        if let Some(other) = others.find(|id| paths(id).any(|other| replaces(path, other))) {
            let [output, other] = [output, other].map(|id| id.replace('_', "-"));
            return Err(super::bad_usage(format!("--{output} and --{other} name the same file")));
        }
    }
    Ok(())
}

fn replaces(output: &Path, other: &Path) -> bool {
    let real = |path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
    !files::is_stream(output) && real(output) == real(other)
}
