//! `profmatch explain`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::options::Matching;
use crate::explain;
use crate::repair::ProfileFiles;

/// Show what a function was matched to, and where its counts came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch explain --binary app --profile last-week.yaml Parser::next")]
pub struct Args {
    /// A symbol, a BOLT name or a plain name, of the new binary or else of the profile
    function: String,
    /// The build to make a profile for
    #[arg(long, value_name = "NEW")]
    binary: PathBuf,
    /// The profile, in any form that `repair` takes
    #[arg(long, value_name = "P")]
    profile: PathBuf,
    /// The build that was profiled, before BOLT
    #[arg(long, value_name = "OLD")]
    old_binary: Option<PathBuf>,
    /// How to show it; `dot` is a picture of both graphs, for Graphviz
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
    #[command(flatten)]
    matching: Matching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = ProfileFiles { profiles: vec![args.profile], old_binary: args.old_binary, ..Default::default() };
    let inputs = args.matching.inputs(&args.binary, &[files])?;
    let (explanation, repair) = explain::explain(&inputs, &args.function, &args.matching.match_options()?)?;
    super::warn(&repair.warnings);
    super::warn(repair.refusal().as_slice());
    super::print(|out| match args.format {
        Format::Text => explain::text(&explanation, out),
        Format::Json => writeln!(out, "{}", serde_json::json!(explanation)),
        Format::Dot => explain::dot(&explanation, out),
    })?;
    Ok(ExitCode::SUCCESS)
}
