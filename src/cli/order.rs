//! `profmatch order`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::options::Matching;
use crate::binary::Binary;
use crate::callgraph::{self, Algorithm, ProfiledCalls, Reader, Successors};
use crate::support::Problem;
use crate::support::files;

use crate::repair;

/// Order a binary's functions for llvm-bolt or lld, from a profile of any age or an old order
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").required(true), after_help = "Examples:
  profmatch order --binary app --profile last-week.yaml --format lld \\
    --output order.txt
  profmatch order --binary app --stale-order old-order.txt --output order.txt")]
pub struct Args {
    /// The binary whose functions are to be ordered
    #[arg(long, value_name = "NEW")]
    binary: PathBuf,
    /// A BOLT profile, which is repaired first if it is stale
    #[arg(long, group = "input")]
    profile: Option<PathBuf>,
    /// An order file of an earlier build, to carry to the new names
    #[arg(long, group = "input", value_name = "FILE")]
    stale_order: Option<PathBuf>,
    /// The build that the profile or the old order is of
    #[arg(long, value_name = "OLD")]
    old_binary: Option<PathBuf>,
    /// How to order
    #[arg(long, value_enum, default_value_t, conflicts_with = "stale_order")]
    algorithm: Algorithm,
    /// What to write [default: bolt, or lld with --stale-order]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// How many of the heaviest arcs `--format dot` draws
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "stale_order")]
    top: usize,
    /// The file to write
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    matching: Matching,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For llvm-bolt -reorder-functions=user -function-order
    Bolt,
    /// For ld.lld --symbol-ordering-file
    Lld,
    /// For ld.lld --call-graph-ordering-file
    LldGraph,
    /// The hottest calls, for Graphviz
    Dot,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.stale_order.is_some() && matches!(args.format, Some(Format::LldGraph | Format::Dot)) {
        return Err(super::bad_usage(
            "an order file holds no calls, so --stale-order writes only --format lld or bolt",
        ));
    }
    if let Some(profile) = &args.profile {
        from_profile(&args, profile)?;
    }
    if let Some(order) = &args.stale_order {
        from_stale_order(&args, &args.matching.open(&args.binary)?, order)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn from_profile(args: &Args, path: &Path) -> Result<()> {
    let (binary, repair) = &args.matching.current_profile(&args.binary, path, args.old_binary.as_deref())?;
    let profile = repair.all_counts();
    if profile.weight() == 0 {
        let remedy = "record it again under a real workload";
        return Err(Problem::new("empty_profile", "it has no counts to order by", remedy).in_file(path).into());
    }
    let calls = ProfiledCalls::new(binary, profile)?;
    let lines = |reader| callgraph::order_lines(binary, &calls.order(args.algorithm), reader);
    Ok(files::write_whole(&args.output, |out| match args.format.unwrap_or(Format::Bolt) {
        Format::Bolt => callgraph::write_lines(out, &lines(Reader::Bolt)),
        Format::Lld => callgraph::write_lines(out, &lines(Reader::Lld)),
        Format::LldGraph => callgraph::write_lld_graph(out, binary, &calls),
        Format::Dot => callgraph::write_dot(out, binary, &calls, args.top),
    })?)
}

fn from_stale_order(args: &Args, binary: &Binary, path: &Path) -> Result<()> {
    binary.require_symbols()?;
    let old = args.old_binary.as_ref().map(|old| args.matching.open(old)).transpose()?;
    let reader = if args.format == Some(Format::Bolt) { Reader::Bolt } else { Reader::Lld };
    let listed = callgraph::read_order(path)?;
    let listed: Vec<_> = listed.iter().map(String::as_str).collect();
    let carried = repair::carry_names(&listed, old.as_ref(), binary, &args.matching.match_options()?)?;
    let (mut successors, mut lines, mut lost) = (Successors::new(binary, reader), Vec::new(), Vec::new());
    if old.is_none() {
        super::warn(successors.guess_among_duplicates(&listed).map(|warning| warning.in_file(path)).as_slice());
    }
    for (name, function) in listed.into_iter().zip(carried) {
        let now = successors.of(name, function);
        if now.is_empty() {
            lost.push(name);
        }
        lines.extend(now);
    }
    if lines.is_empty() {
        let cause = format!("it names nothing that is in {}", args.binary.display());
        return Err(Problem::new("empty_order", cause, "check that it is an order of this program")
            .in_file(path)
            .into());
    }
    super::warn(callgraph::lost_symbols(path, &lost).as_slice());
    callgraph::keep_first(&mut lines);
    Ok(files::write_whole(&args.output, |out| callgraph::write_lines(out, &lines))?)
}
