//! `profmatch publish`

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use jiff::civil::Date;

use super::values::{address, date};
use crate::lake::{Lake, Location};
use crate::support::{Problem, printable};
use crate::{batch, report};

/// Fold the results of a date's shards into the lake's tables and outputs
#[derive(clap::Args)]
#[command(after_help = "Example:
  profmatch run fleet.yaml --out lake --date 2027-01-02 --shard 0/2
  profmatch run fleet.yaml --out lake --date 2027-01-02 --shard 1/2
  profmatch publish lake --date 2027-01-02")]
pub struct Args {
    /// The lake: a folder or an s3:// URL
    #[arg(value_parser = address::<Location>())]
    lake: Location,
    /// The date that the shards ran for
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Date,
    /// Publish nothing unless every shard has finished, instead of warning
    #[arg(long)]
    all_shards: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let lake = Lake::open(&args.lake)?;
    let unknown =
        Problem::new("unknown_date", format!("has no results for {}", args.date), "check the lake and the date");
    let runs = lake.runs(args.date)?;
    ensure!(!runs.is_empty(), args.lake.blame(unknown));
    let missing = batch::missing_shards(&runs);
    if let Some(problem) = missing.first().filter(|_| args.all_shards) {
        bail!(problem.clone());
    }
    super::warn(&missing);
    let published = lake.publish(args.date)?;
    super::warn(&published.warnings);
    super::print(|out| {
        report::write_summary(out, &published.targets.iter().collect::<Vec<_>>())?;
        report::write_pruned(out, "Pruned", &published.pruned)?;
        writeln!(out, "Published {} to {}", args.date, printable(&args.lake.to_string()))
    })?;
    Ok(if published.warnings.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
