//! Refuses, before any work, an output that would destroy one of the command's own files.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use clap::ArgMatches;

use crate::profile;
use crate::support::files;

const OUTPUTS: [&str; 2] = ["output", "output_order"];

/// Whether the file that is both this input and this output is of the kind that will be written there.
fn is_update(command: &str, output: &str, input: &str, path: &Path) -> bool {
    match (command, output, input) {
        ("repair" | "merge", "output", "profile") => profile::has_format_of_its_name(path),
        ("pgo", "output", "profile") => profile::is_sample_profile(path),
        ("order", "output", "stale_order") | ("repair", "output", "clusters") => true,
        _ => (command, output, input) == ("repair", "output_order", "symbol_order"),
    }
}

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
        let mut replaced = others.filter(|id| *id != output && paths(id).any(|other| replaces(path, other)));
        if let Some(other) = replaced.find(|id| !is_update(command, output, id, path)) {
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
