//! `profmatch clusters`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::options::Matching;
use crate::binary::{Binary, OpenOptions};
use crate::propeller::{self, ClusterFile, Layout, Version};
use crate::repair::Buckets;
use crate::support::printable;

/// Check, repair or build Propeller's cluster files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch clusters check cc.txt --binary app")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(Check),
    Repair(Repair),
    Build(Build),
}

/// Fail on what clang refuses, and warn of what it passes in silence
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch clusters check cc.txt --binary app")]
struct Check {
    /// The cluster file
    file: PathBuf,
    /// The program that the file is for, built with -fbasic-block-address-map
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where to look for the debug file of a stripped binary (repeatable)
    #[arg(long, value_name = "DIR")]
    debug_dir: Vec<PathBuf>,
}

/// Carry clusters and their symbol order from an old build to a new one
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch clusters repair --binary app --old-binary old/app \\
    --clusters old/cc.txt --symbol-order old/ld.txt \\
    --output cc.txt --output-order ld.txt")]
struct Repair {
    /// The new build, with -fbasic-block-address-map
    #[arg(long, value_name = "NEW")]
    binary: PathBuf,
    /// The build that the clusters were made for, with -fbasic-block-address-map
    #[arg(long, value_name = "OLD")]
    old_binary: PathBuf,
    /// The old cluster file
    #[arg(long, value_name = "CC")]
    clusters: PathBuf,
    /// The old symbol order; without it, --output-order is made anew
    #[arg(long, value_name = "LD", requires = "output_order")]
    symbol_order: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    matching: Matching,
}

/// Make clusters and a symbol order from a BOLT profile, fresh or stale
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch clusters build --binary app --profile app.yaml \\
    --output cc.txt --output-order ld.txt")]
struct Build {
    /// The program, built with -fbasic-block-address-map
    #[arg(long, value_name = "NEW")]
    binary: PathBuf,
    /// A BOLT profile, which is repaired first if it is stale
    #[arg(long)]
    profile: PathBuf,
    /// The build that was profiled
    #[arg(long, value_name = "OLD")]
    old_binary: Option<PathBuf>,
    /// The version of the cluster file [default: 1, or 0 for a binary from clang 16]
    #[arg(long, value_enum, value_name = "N")]
    file_version: Option<Version>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    matching: Matching,
}

#[derive(clap::Args)]
struct Outputs {
    /// The cluster file to write, for clang -fbasic-block-sections=list=
    #[arg(long, value_name = "CC")]
    output: PathBuf,
    /// The symbol order to write, for ld.lld --symbol-ordering-file
    #[arg(long, value_name = "LD")]
    output_order: Option<PathBuf>,
}

impl Outputs {
    fn save(&self, layout: &Layout) -> Result<()> {
        layout.save(&self.output, self.output_order.as_deref())?;
        super::note(contents(&self.output, &layout.clusters));
        Ok(())
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Check(args) => check(args)?,
        Command::Repair(args) => repair(args)?,
        Command::Build(args) => build(args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn check(args: Check) -> Result<()> {
    let options = OpenOptions { debug_dirs: args.debug_dir, ..OpenOptions::default() };
    let binary = args.binary.map(|path| Binary::open(&path, &options)).transpose()?;
    let (file, warnings) = propeller::check_clusters(&args.file, binary.as_ref())?;
    super::warn(&warnings);
    Ok(super::print(|out| writeln!(out, "{}", contents(&args.file, &file)))?)
}

fn repair(args: Repair) -> Result<()> {
    let (new, old) = (args.matching.open(&args.binary)?, args.matching.open(&args.old_binary)?);
    let options = args.matching.match_options()?;
    let repair = propeller::repair_clusters(&new, old, &args.clusters, args.symbol_order.as_deref(), &options)?;
    super::warn(&repair.warnings);
    args.outputs.save(&repair.layout)?;
    let totals @ Buckets { exact, matched, weak, dropped } = repair.ledger.totals();
    let [exact, matched, weak, dropped] =
        [exact, matched, weak, dropped].map(|part| 100.0 * part as f64 / totals.total().max(1) as f64);
    let verdict = repair.verdict.name();
    super::note(format_args!(
        "{verdict}: {exact:.1}% exact, {matched:.1}% matched, {weak:.1}% weak, {dropped:.1}% dropped"
    ));
    Ok(())
}

fn build(args: Build) -> Result<()> {
    let (binary, repair) = args.matching.current_profile(&args.binary, &args.profile, args.old_binary.as_deref())?;
    let (layout, warnings) = propeller::build_clusters(&binary, &repair.profile, args.file_version)?;
    super::warn(&warnings);
    args.outputs.save(&layout)
}

fn contents(path: &Path, file: &ClusterFile) -> String {
    let (mut clusters, mut blocks, mut paths) = (0, 0, 0);
    for entry in &file.entries {
        clusters += entry.clusters.len();
        blocks += entry.listed_blocks().count();
        paths += entry.clone_paths.len();
    }
    let (path, functions) = (path.to_string_lossy(), file.entries.len());
    let path = printable(&path);
    format!("{path}: functions {functions}, clusters {clusters}, blocks {blocks}, clone paths {paths}")
}
